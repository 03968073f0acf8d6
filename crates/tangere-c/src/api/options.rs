//! Option structs. They have no padding and no `bool`, so any bytes from C are a valid value.

use tangere::{BodyId, BodyOptions, Character, CharacterOptions, Filter, Ray, World};

use super::status::tangere_status;
use super::world::tangere_body;
use crate::boundary::arguments::Argument;
use crate::boundary::door::enter;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::sized::{self, SizedStruct};

/// How far a ray goes, and what it hits.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tangere_ray_options {
    /// Set by tangere_ray_options_defaults.
    pub struct_size: u32,
    /// If true, it hits only the side of a triangle a, b, c that (b - a) x (c - a) points to. The
    /// default is false.
    pub front_faces_only: u32,
    /// Where it ends, in lengths of its direction; a hit there counts. The default is infinity.
    pub max_t: f64,
}

/// What a body collides with, and what it carries.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tangere_body_options {
    /// Set by tangere_body_options_defaults.
    pub struct_size: u32,
    /// The layers that it is in, a bit each. The default is 1.
    pub layer: u32,
    /// The layers that it collides with; all by default. Two bodies collide if each is in the
    /// other's mask.
    pub mask: u32,
    /// Bodies of one group never collide with each other, and a query or character that leaves one
    /// out leaves all out. The default is 0, which is no group.
    pub group: u32,
    /// If true, it has collisions and events, but characters and default queries pass through it.
    pub sensor: u32,
    /// If true, it also collides with what it passed through since the last update.
    pub fast: u32,
    /// A value of your own, which events carry. A pointer fits.
    pub user: u64,
}

/// Which bodies a query sees. The default is all but sensors.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tangere_filter {
    /// Set by tangere_filter_defaults.
    pub struct_size: u32,
    /// A body must be in one of these layers.
    pub mask: u32,
    /// If true, sensors count.
    pub sensors: u32,
    /// Must be 0.
    pub reserved: u32,
    /// A body to leave out with the rest of its group, such as the one that is asking, or 0.
    pub except_body: tangere_body,
}

/// The settings of a character. Lengths are in the world's unit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tangere_character_options {
    /// Set by tangere_character_options_defaults and tangere_character_get_options.
    pub struct_size: u32,
    /// The layers whose bodies stop it. The default is all.
    pub mask: u32,
    /// The direction that it stands in. The default is +y.
    pub up: [f64; 3],
    /// In radians, the steepest slope that it stands on and climbs. The default is 45 degrees.
    pub max_slope: f64,
    /// The highest step that it walks up. The default is a fifth of its height.
    pub step_height: f64,
    /// How far it is pulled down to stay on the ground. The default is a fifth of its height.
    pub snap_distance: f64,
    /// The gap that it keeps from surfaces. The default is a fortieth of its radius.
    pub skin: f64,
    /// A body that stands for it in the world and that it passes through, or 0.
    pub own_body: tangere_body,
}

unsafe impl SizedStruct for tangere_ray_options {
    const FIRST_SIZE: usize = 16;
}

unsafe impl SizedStruct for tangere_body_options {
    const FIRST_SIZE: usize = 32;
}

unsafe impl SizedStruct for tangere_filter {
    const FIRST_SIZE: usize = 24;
}

unsafe impl SizedStruct for tangere_character_options {
    const FIRST_SIZE: usize = 72;
}

impl Default for tangere_ray_options {
    fn default() -> Self {
        Self { struct_size: 0, front_faces_only: 0, max_t: f64::INFINITY }
    }
}

impl Argument<*const Self> for tangere_ray_options {
    #[inline]
    unsafe fn take(name: &'static str, pointer: *const Self) -> Outcome<Self> {
        let options @ Self { max_t, .. } = sized::read_or(name, pointer, Self::default())?;
        if max_t >= 0.0 {
            return Ok(options);
        }
        Err(failure!(TANGERE_ERROR_NUMBER, "max_t", "max_t is {max_t:e}, but it must be 0 or more"))
    }
}

impl tangere_ray_options {
    #[inline(always)]
    pub(crate) fn on(&self, ray: Ray) -> Ray {
        ray.with_max_t(self.max_t).with_front_faces_only(self.front_faces_only != 0)
    }
}

impl From<BodyOptions> for tangere_body_options {
    fn from(BodyOptions { layer, mask, group, user, sensor, fast, .. }: BodyOptions) -> Self {
        let (sensor, fast) = (sensor.into(), fast.into());
        Self { struct_size: 0, layer, mask, group, sensor, fast, user }
    }
}

impl tangere_body_options {
    /// The caller's options, with those that it is too old to have taken from `options`.
    pub(crate) unsafe fn read_over(
        pointer: *const Self,
        mut options: BodyOptions,
    ) -> Outcome<BodyOptions> {
        let given = sized::read_over("options", pointer, options.into())?;
        (options.layer, options.mask, options.group) = (given.layer, given.mask, given.group);
        (options.sensor, options.fast) = (given.sensor != 0, given.fast != 0);
        options.user = given.user;
        Ok(options)
    }
}

impl From<Filter> for tangere_filter {
    fn from(Filter { mask, sensors, except, .. }: Filter) -> Self {
        let except_body = except.map_or(0, BodyId::to_bits);
        Self { struct_size: 0, mask, sensors: sensors.into(), reserved: 0, except_body }
    }
}

impl tangere_filter {
    pub(crate) unsafe fn read(pointer: *const Self, world: &World) -> Outcome<Filter> {
        let Self { mask, sensors, reserved, except_body, .. } =
            sized::read_or("filter", pointer, Filter::default().into())?;
        if reserved != 0 {
            return Err(failure!(
                TANGERE_ERROR_UNKNOWN,
                "filter",
                "filter.reserved is {reserved}, but it must be 0"
            ));
        }
        let filter = Filter::default().with_mask(mask).with_sensors(sensors != 0);
        let Some(body) = take!(except_body as Option<BodyId>) else { return Ok(filter) };
        world.body(body).map_err(|error| Failure::from(error).of("except_body"))?;
        Ok(filter.without(body))
    }
}

impl From<CharacterOptions> for tangere_character_options {
    fn from(options: CharacterOptions) -> Self {
        let CharacterOptions { up, max_slope, step_height, snap_distance, skin, mask, .. } =
            options;
        let own_body = options.own_body.map_or(0, BodyId::to_bits);
        Self { struct_size: 0, mask, up, max_slope, step_height, snap_distance, skin, own_body }
    }
}

impl tangere_character_options {
    /// The caller's options, with those that it is too old to have taken from `options`.
    pub(crate) unsafe fn read_over(
        pointer: *const Self,
        mut options: CharacterOptions,
    ) -> Outcome<CharacterOptions> {
        let given @ Self { own_body, .. } = sized::read_over("options", pointer, options.into())?;
        (options.mask, options.up, options.max_slope) = (given.mask, given.up, given.max_slope);
        (options.step_height, options.snap_distance) = (given.step_height, given.snap_distance);
        (options.skin, options.own_body) = (given.skin, take!(own_body as Option<BodyId>));
        Ok(options)
    }
}

/// Fills in the default options of a ray. `struct_size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_ray_options_defaults(
    options: *mut tangere_ray_options,
    struct_size: usize,
) -> tangere_status {
    enter(|| sized::write("options", options, struct_size, tangere_ray_options::default()))
}

/// Fills in the default options of a body. `struct_size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_body_options_defaults(
    options: *mut tangere_body_options,
    struct_size: usize,
) -> tangere_status {
    enter(|| sized::write("options", options, struct_size, BodyOptions::default().into()))
}

/// Fills in the default filter. `struct_size` is `sizeof *filter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_filter_defaults(
    filter: *mut tangere_filter,
    struct_size: usize,
) -> tangere_status {
    enter(|| sized::write("filter", filter, struct_size, Filter::default().into()))
}

/// Fills in the default options of a character of this size. `struct_size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_character_options_defaults(
    radius: f64,
    height: f64,
    options: *mut tangere_character_options,
    struct_size: usize,
) -> tangere_status {
    enter(|| {
        let defaults = Character::capsule(radius, height)?.options();
        sized::write("options", options, struct_size, defaults.into())
    })
}
