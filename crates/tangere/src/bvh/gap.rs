//! Lower bounds on distances in the world, from the boxes of a posed tree.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::discs::{Disc, Discs};
use super::frame::Frame;
use super::node::{Bounds, Node, Slot};
use super::overlap::Region;
use super::pair::PairProbe;
use super::space::power_of_two_above;
use super::walk::Probe;
use super::{MIN_PAD, PAD};
use crate::math::aabb::Aabb;
use crate::math::vector::each_axis;
use crate::math::{Lanes, Matrix, Vec3};

/// Converts world distances to a probe's measure.
#[derive(Clone, Copy)]
struct Ruler {
    per_unit: f64,
    /// How much shorter than the true one a computed distance can be.
    noise: f64,
}

impl Ruler {
    #[inline(always)]
    fn limit(self, distance: f64) -> f32 {
        (((distance + self.noise) * self.per_unit) as f32).mul_add_loose(1.0 + PAD, MIN_PAD)
    }
}

/// A tree's boxes as parallelepipeds in the world, in a unit that keeps them within `f32`.
struct Projection {
    forward: Matrix<f32>,
    /// What rounding can cost for each unit of a box's coordinates.
    error: Vec3<f32>,
}

impl Projection {
    #[inline(always)]
    fn new(frame: &Frame, per_unit: f64) -> Self {
        let forward = frame.forward.scaled(Vec3::all(per_unit)).single();
        Self { forward, error: each_axis!(axis = forward.0 => axis.abs().sum() * PAD) }
    }

    /// How far the contents of a box reach from its centre along a world direction, times the
    /// direction's length.
    #[inline(always)]
    fn support<L: Lanes<Number = f32>>(
        &self,
        half: Vec3<L>,
        disc: Option<Disc<L>>,
        direction: Vec3<L>,
    ) -> L {
        let local =
            self.forward.transposed().apply_loose(direction, Vec3::all(half.x.constant(-0.0)));
        let of_box = local.abs().dot_loose(half);
        match disc {
            Some(disc) => disc.support(local).lesser(of_box),
            None => of_box,
        }
    }

    #[inline(always)]
    fn error<L: Lanes<Number = f32>>(&self, [center, half]: [Vec3<L>; 2]) -> L {
        (center.abs() + half).dot_loose(self.error.spread(half.x))
    }
}

/// The gap along the line between two centres, given how far the two things reach along it.
#[inline(always)]
fn gap_along<L: Lanes<Number = f32>>(line: Vec3<L>, reach: L, error: L) -> L {
    let squared = line.dot_loose(line);
    let length = squared.greater(squared.constant(MIN_PAD * MIN_PAD)).root();
    (squared - reach) / length - error
}

/// The squared distance from a box in the world, often a point, to the boxes of a tree.
pub(crate) struct Proximity<S: Simd> {
    region: Region<S>,
    weights: Vec3<f32x8<S>>,
    /// Where the tree's axes are skewed or flattened in the world, the gaps along them fall short
    /// of the distance by a fixed share, and would not shrink the search.
    skewed: Option<Skewed>,
    ruler: Ruler,
}

struct Skewed {
    projection: Projection,
    offset: Vec3<f32>,
    radius: f32,
}

impl<S: Simd> Proximity<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, frame: &Frame, aabb: &Aabb) -> Self {
        let offset = frame.origin - aabb.middle();
        let size = frame.forward.reach().largest();
        let per_unit = 1.0 / power_of_two_above(size + offset.abs().largest() * 1e-12);
        let noise =
            frame.noise.sum() + aabb.min.abs().max(aabb.max.abs()).sum() * super::frame::NOISE;

        // A gap of `g` along a row `n` of the inverse is `g / |n|` in the world. The squares of the
        // three add up to at most the squared distance times the rows' `spread` (Gershgorin).
        let rows = frame.backward.transposed().0;
        let squares = each_axis!(row = rows => row.length_squared());
        let inverses =
            each_axis!(square = squares => if square > 1e-200 { 1.0 / square } else { 0.0 });
        let cosine_squared = |i: usize, j: usize| {
            let product = rows[i].dot(rows[j]);
            (product * inverses[i]) * (product * inverses[j])
        };
        let skew = cosine_squared(0, 1) + cosine_squared(1, 2) + cosine_squared(2, 0);
        let spread = if skew < 1e-12 { 1.0 + 2e-6 } else { 1.0 + (2.0 * skew).sqrt() + 2e-6 };
        let weights = (inverses * per_unit * (per_unit / spread)).min(Vec3::all(1e6)).single();
        let skewed = (skew > 1e-8 || frame.slack.largest() > 0.5).then(|| {
            let (offset, radius) =
                (offset * per_unit, (aabb.max - aabb.min).length() * 0.5 * per_unit);
            let radius = (radius + (offset.abs().sum() + radius) * f64::from(PAD)) as f32;
            Skewed { projection: Projection::new(frame, per_unit), offset: offset.single(), radius }
        });
        Self {
            region: Region::new(simd, frame, aabb),
            weights: weights.spread(f32x8::splat(simd, 0.0)),
            skewed,
            ruler: Ruler { per_unit, noise: 2.0 * noise },
        }
    }

    /// The measure up to which something at a computed `distance` or nearer can be.
    #[inline(always)]
    pub(crate) fn limit(&self, distance: f64) -> f32 {
        let limit = self.ruler.limit(distance);
        limit * limit
    }
}

impl<S: Simd> Probe<S> for Proximity<S> {
    #[inline(always)]
    fn test(&self, node: &Node) -> (mask32x8<S>, f32x8<S>) {
        let bounds @ Bounds { low, high } = node.bounds(self.weights.x.simd);
        let zero = low.x.constant(0.0);
        let gaps = (low - self.region.0.high).max(self.region.0.low - high).max(Vec3::all(zero));
        let mut squared = gaps.times(gaps).dot_loose(self.weights);
        if let Some(Skewed { projection, offset, radius }) = &self.skewed {
            let own @ [center, half] = bounds.center_and_half();
            let line = projection.forward.apply_loose(center, offset.spread(zero));
            let error = projection.error(own) + zero.constant(*radius);
            let gap = gap_along(line, projection.support(half, None, line), error).greater(zero);
            squared = (gap * gap).greater(squared);
        }
        (low.x.at_most(high.x), squared)
    }
}

/// The distance between the boxes of two posed trees, and their discs where those are at hand.
pub(crate) struct Separation<'a, S: Simd> {
    simd: S,
    projections: [Projection; 2],
    discs: Option<[&'a Discs; 2]>,
    /// From the other tree's origin to each one's.
    offsets: [Vec3<f32>; 2],
    offset_error: f32,
    ruler: Ruler,
}

impl<'a, S: Simd> Separation<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, [a, b]: [&Frame; 2], discs: Option<[&'a Discs; 2]>) -> Self {
        let offset = a.origin - b.origin;
        let per_unit = 1.0
            / power_of_two_above((a.forward.reach() + b.forward.reach() + offset.abs()).largest());
        let offset = (offset * per_unit).single();
        Self {
            simd,
            projections: [Projection::new(a, per_unit), Projection::new(b, per_unit)],
            discs,
            offsets: [offset, -offset],
            offset_error: offset.abs().sum() * PAD,
            ruler: Ruler { per_unit, noise: 2.0 * (a.noise + b.noise).sum() },
        }
    }

    /// The measure up to which a pair at a computed `distance` or nearer can be.
    #[inline(always)]
    pub(crate) fn limit(&self, distance: f64) -> f32 {
        self.ruler.limit(distance)
    }
}

impl<S: Simd> PairProbe<S> for Separation<'_, S> {
    #[inline(always)]
    fn test(
        &self,
        side: usize,
        index: u32,
        node: &Node,
        other_slot: Slot,
        other: &Bounds,
    ) -> (mask32x8<S>, f32x8<S>) {
        let (near, far) = (&self.projections[side], &self.projections[side ^ 1]);
        let bounds = node.bounds(self.simd);
        let like = bounds.low.x;
        let (own @ [center, half], other @ [other_center, other_half]) =
            (bounds.center_and_half(), other.center_and_half());
        let start = self.offsets[side] - far.forward.apply(other_center);
        let line = near.forward.apply_loose(center, start.spread(like));
        let (own_disc, other_disc) = match self.discs {
            Some(discs) => (
                Some(discs[side].of_node(self.simd, index)),
                Some(discs[side ^ 1].of_slot(self.simd, other_slot)),
            ),
            None => (None, None),
        };
        let reach = near.support(half, own_disc, -line)
            + far.support(other_half.spread(like), other_disc, line);
        let error = near.error(own) + like.constant(far.error(other) + self.offset_error);
        let gap = gap_along(line, reach, error);
        // Of boxes that overlap, those with the closest centres go first.
        let order = gap.below(like.constant(0.0)).select(-line.dot_loose(line), gap);
        (bounds.low.x.at_most(bounds.high.x), order)
    }
}
