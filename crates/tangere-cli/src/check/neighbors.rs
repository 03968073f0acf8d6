//! Which parts are near enough to be worth comparing, from a world's broad phase.

use tangere::{Aabb, BodyId, Error, Filter, Pose, Shape, World};

use crate::assembly::Part;

/// Boxes are cut off here, to leave room for their margins. Two that met still meet.
const REACH: f64 = 1e38;

/// Far more than the 1e-9 of their size to which the world compares cuboids.
const MARGIN: f64 = 1e-7;

/// A world with a cuboid around each part, grown by half the clearance.
pub(super) struct Neighbors<'a> {
    parts: &'a [Part],
    between_files: bool,
    world: World,
    bodies: Vec<BodyId>,
}

impl<'a> Neighbors<'a> {
    pub(super) fn new(
        parts: &'a [Part],
        clearance: f64,
        between_files: bool,
    ) -> Result<Self, Error> {
        let (cube, mut world) = (Shape::cuboid([1.0; 3])?, World::new());
        let insert = |(index, part): (usize, &Part)| {
            let mut options = tangere::BodyOptions::default();
            options.user = index as u64;
            options.layer = layer(part);
            world.insert_with(cube.clone(), around(&part.bounds, clearance / 2.0), options)
        };
        let bodies = parts.iter().enumerate().map(insert).collect::<Result<_, _>>()?;
        Ok(Self { parts, between_files, world, bodies })
    }

    /// The later parts that this one may touch or be too near, in order.
    pub(super) fn after(&self, index: usize) -> Vec<usize> {
        let (part, mut filter) = (&self.parts[index], Filter::default());
        if self.between_files && layer(part) != SHARED_LAYER {
            filter.mask = !layer(part);
        }
        let cuboid = self.world.body(self.bodies[index]).expect("no body is removed");
        let bodies = self.world.intersecting(&cuboid, filter).into_iter();
        let mut others: Vec<usize> = bodies
            .filter_map(|body| Some(self.world.options(body).ok()?.user as usize))
            .filter(|&other| other > index)
            .filter(|&other| {
                !self.between_files || self.parts[other].file_number != part.file_number
            })
            .collect();
        others.sort_unstable();
        others
    }
}

/// The first 31 files have a layer each, so that the world itself can pass over a part's own file.
const SHARED_LAYER: u32 = 1 << 31;

fn layer(part: &Part) -> u32 {
    1 << part.file_number.min(31)
}

/// The pose that takes the unit cube to a box around `bounds`, at least `gap` from it.
fn around(bounds: &Aabb, gap: f64) -> Pose {
    let [low, high] = [(bounds.min(), -gap), (bounds.max(), gap)]
        .map(|(corner, step)| corner.map(|value| (value + step).clamp(-REACH, REACH)));
    let grown = Aabb::from_corners(low, high);
    let largest =
        |values: [f64; 3]| values.into_iter().fold(0.0, |most, value| value.abs().max(most));
    let rounding = 1e-14 * largest(low).max(largest(high)) + f64::from(f32::MIN_POSITIVE);
    let margin = MARGIN * largest(grown.size()) + rounding;
    Pose::from_translation(grown.center()).with_scale(grown.size().map(|size| size + 2.0 * margin))
}
