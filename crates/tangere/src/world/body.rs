//! Bodies, and the table that holds them.

use std::num::NonZeroU32;

use crate::bvh::MAX_ITEMS;
use crate::convex::pair::FUZZ;
use crate::error::{Error, ErrorKind};
use crate::math::aabb::Aabb;
use crate::math::pose::Pose;
use crate::math::simd::prefetch;
use crate::math::{ROUNDOFF, Vec3};
use crate::shape::Shape;
use crate::shape::posed::Posed;

/// Names a body of one [`World`](crate::World). Once that is removed, it never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(super) index: u32,
    generation: NonZeroU32,
}

impl BodyId {
    /// The id as a number, which is never zero, for storing in another system's tables.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }

    /// The id that [`to_bits`](Self::to_bits) gave this number for, unless no id has it.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { index: bits as u32, generation: NonZeroU32::new((bits >> 32) as u32)? })
    }
}

/// What a body collides with, and what it carries.
///
/// ```
/// let mut trigger = tangere::BodyOptions::default();
/// trigger.sensor = true;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodyOptions {
    /// The layers that it is in, a bit each. The default is 1.
    pub layer: u32,
    /// The layers that it collides with; all by default. Two bodies collide if each is in the other's mask.
    pub mask: u32,
    /// Bodies of one group are parts of one thing: they never collide with each other, and a query
    /// or character that leaves one out leaves all out. The default is 0, which is no group.
    pub group: u32,
    /// A value of your own, which events carry.
    pub user: u64,
    /// A sensor has collisions and events, but characters pass through it, and queries do by default.
    pub sensor: bool,
    /// A fast body also collides with what it passed through since the last update.
    pub fast: bool,
}

impl Default for BodyOptions {
    fn default() -> Self {
        Self { layer: 1, mask: u32::MAX, group: 0, user: 0, sensor: false, fast: false }
    }
}

#[derive(Clone)]
pub(crate) struct Body {
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
    pub(crate) options: BodyOptions,
}

impl Body {
    #[inline]
    pub(crate) fn posed(&self) -> Posed<'_> {
        self.shape.at(self.pose)
    }
}

/// What finding pairs reads of a body, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Summary {
    /// With room for the tolerance within which shapes touch.
    pub(super) bounds: Aabb,
    layer: u32,
    mask: u32,
    group: u32,
    /// Whether the shape fills its bounds, less that room.
    is_box: bool,
    pub(super) is_unbounded: bool,
    /// Since the last update.
    pub(super) has_changed: bool,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No update has seen the body, so no collision names its place.
    New,
    Known,
    /// Removed since the last update, which saw it.
    Leaving,
    Free,
}

impl Summary {
    /// The room, relative to the box's size.
    const ROOM: f64 = 4.0 * FUZZ[1];

    const VACANT: Self = Self {
        bounds: Aabb::EMPTY,
        layer: 0,
        mask: 0,
        group: 0,
        is_box: false,
        is_unbounded: false,
        has_changed: false,
        state: State::Free,
    };

    /// Catches up with the body's pose.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn place(&mut self, Body { shape, pose, .. }: &Body) {
        let (middle, half) = (shape.0.bounds.middle(), shape.0.bounds.half());
        let (center, reach) = (pose.apply(middle), pose.linear.abs().apply(half));
        // Well above the rounding of the pose formula, here and in any query.
        let noise = (pose.linear.abs().apply(middle.abs()) + pose.translation.abs()).sum()
            * (16.0 * ROUNDOFF);
        let bounds = Aabb::at(center)
            .grown(reach + Vec3::all(Self::ROOM * reach.sum() + noise + f64::MIN_POSITIVE));
        self.bounds = if self.is_unbounded { Aabb::EVERYTHING } else { bounds };
        self.is_box =
            shape.is_aligned_box() & pose.linear.is_diagonal() & middle.equals(Vec3::ZERO);
    }

    /// Catches up with anything.
    fn renew(&mut self, body: &Body) {
        let BodyOptions { layer, mask, group, .. } = body.options;
        *self = Self { layer, mask, group, is_unbounded: body.shape.0.is_unbounded, ..*self };
        self.place(body);
    }

    #[inline]
    pub(super) fn may_collide(&self, other: &Self) -> bool {
        let are_separate = (self.group != other.group) | (self.group == 0);
        are_separate & (self.layer & other.mask != 0) & (other.layer & self.mask != 0)
    }

    /// Whether the bounds alone prove that the shapes intersect.
    #[inline]
    pub(super) fn surely_intersects(&self, other: &Self) -> bool {
        let (a, b) = (&self.bounds, &other.bounds);
        let doubt = 2.0 * Self::ROOM * (a.half() + b.half()).sum()
            + 1e-14 * a.min.abs().max(a.max.abs()).sum();
        self.is_box & other.is_box & ((a.max - b.min).min(b.max - a.min).smallest() > doubt)
    }
}

/// What checking an id and a pose reads of a place. These lie close together, unlike the bodies.
#[derive(Clone, Copy)]
struct Ticket {
    generation: NonZeroU32,
    is_taken: bool,
    /// Whether the shape can take any pose that is itself modest.
    is_modest: bool,
}

#[derive(Clone, Default)]
pub(super) struct Bodies {
    places: Vec<Option<Body>>,
    tickets: Vec<Ticket>,
    /// They outlive the bodies, for the events of their removal.
    users: Vec<u64>,
    pub(super) summaries: Vec<Summary>,
    /// The places whose summaries say that they have changed.
    pub(super) changed: Vec<u32>,
    free: Vec<u32>,
    count: usize,
}

impl Bodies {
    pub(super) fn len(&self) -> usize {
        self.count
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = BodyId> {
        (0..self.places.len() as u32)
            .filter(|&index| self.at(index).is_some())
            .map(|index| self.id(index))
    }

    #[inline]
    pub(super) fn id(&self, index: u32) -> BodyId {
        BodyId { index, generation: self.tickets[index as usize].generation }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, index: u32) {
        prefetch(self.summaries.as_ptr().wrapping_add(index as usize));
    }

    pub(super) fn user(&self, index: u32) -> u64 {
        self.users[index as usize]
    }

    #[inline]
    pub(super) fn at(&self, index: u32) -> Option<&Body> {
        self.places[index as usize].as_ref()
    }

    #[inline]
    pub(super) fn get(&self, id: BodyId) -> Result<&Body, Error> {
        let stale = || {
            Error::new(
                ErrorKind::Stale,
                "body",
                format_args!(
                    "body {} (generation {}) has been removed, or is of another world",
                    id.index, id.generation
                ),
            )
        };
        self.ticket(id).and_then(|_| self.at(id.index)).ok_or_else(stale)
    }

    #[inline(always)]
    fn ticket(&self, id: BodyId) -> Option<&Ticket> {
        self.tickets
            .get(id.index as usize)
            .filter(|ticket| ticket.is_taken && ticket.generation == id.generation)
    }

    /// Whether the body is there and can take the pose, as far as shows without reading it.
    #[inline(always)]
    pub(super) fn surely_takes(&self, id: BodyId, pose: &Pose) -> bool {
        self.ticket(id).is_some_and(|ticket| ticket.is_modest) & pose.is_modest()
    }

    pub(super) fn insert(&mut self, body: Body) -> Result<BodyId, Error> {
        let index = self.free.pop().unwrap_or(self.places.len() as u32);
        if index as usize == self.places.len() {
            if self.places.len() == MAX_ITEMS {
                return Err(Error::new(
                    ErrorKind::Limit,
                    "shape",
                    format_args!("the world is at its limit of {MAX_ITEMS} bodies"),
                ));
            }
            self.summaries.push(Summary::VACANT);
            self.tickets.push(Ticket {
                generation: NonZeroU32::MIN,
                is_taken: false,
                is_modest: false,
            });
            self.users.push(0);
            self.places.push(None);
        }
        self.places[index as usize] = Some(body);
        self.summaries[index as usize].state = State::New;
        self.tickets[index as usize].is_taken = true;
        self.count += 1;
        self.change(index, |_| ());
        Ok(self.id(index))
    }

    pub(super) fn change(&mut self, index: u32, edit: impl FnOnce(&mut Body)) {
        let Some(body) = &mut self.places[index as usize] else { return };
        edit(body);
        self.summaries[index as usize].renew(body);
        self.tickets[index as usize].is_modest = body.shape.is_modest();
        self.users[index as usize] = body.options.user;
        self.mark_changed(index);
    }

    /// As [`Self::change`], for the pose alone.
    #[inline(always)]
    pub(super) fn set_pose(&mut self, index: u32, pose: &Pose) {
        let Some(body) = &mut self.places[index as usize] else { return };
        body.pose = *pose;
        self.summaries[index as usize].place(body);
        self.mark_changed(index);
    }

    #[inline(always)]
    pub(super) fn mark_changed(&mut self, index: u32) {
        if !std::mem::replace(&mut self.summaries[index as usize].has_changed, true) {
            self.changed.push(index);
        }
    }

    /// A place that collisions may name is not used again until the next update has ended them.
    pub(super) fn remove(&mut self, index: u32) {
        self.mark_changed(index);
        self.places[index as usize] = None;
        self.tickets[index as usize].is_taken = false;
        self.count -= 1;
        match &mut self.summaries[index as usize].state {
            State::New => self.release(index),
            state => *state = State::Leaving,
        }
    }

    /// A place whose generations have run out is never used again.
    fn release(&mut self, index: u32) {
        let ticket = &mut self.tickets[index as usize];
        self.summaries[index as usize].state = State::Free;
        if let Some(next) = ticket.generation.checked_add(1) {
            ticket.generation = next;
            self.free.push(index);
        }
    }

    pub(super) fn finish_update(&mut self) {
        let mut changed = std::mem::take(&mut self.changed);
        for index in changed.drain(..) {
            let summary = &mut self.summaries[index as usize];
            summary.has_changed = false;
            match summary.state {
                State::New => summary.state = State::Known,
                State::Leaving => self.release(index),
                State::Known | State::Free => {}
            }
        }
        self.changed = changed;
    }
}
