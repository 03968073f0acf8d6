//! Boxes against the boxes of a tree: one from the world, or those of a second tree.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::frame::Frame;
use super::node::{Bounds, Node, Slot};
use super::pair::PairProbe;
use super::walk::Probe;
use super::{MIN_PAD, PAD};
use crate::math::aabb::Aabb;
use crate::math::vector::each_axis;
use crate::math::{Lanes, Matrix, ROUNDOFF, Vec3};

/// Far outside any tree, and small enough to square in `f32`.
const FAR: f64 = 1e15;

/// A box in a tree's space.
pub(crate) struct Region<S: Simd>(pub(super) Bounds<f32x8<S>>);

impl<S: Simd> Region<S> {
    /// Covers a box in the world.
    #[inline(always)]
    pub(crate) fn new(simd: S, frame: &Frame, aabb: &Aabb) -> Self {
        let center = aabb.middle();
        let [center, slack] = frame.locate(center, (aabb.max - center).max(center - aabb.min));
        let pad = slack + (center.abs() + slack) * (4.0 * ROUNDOFF);
        let clamp = |side: Vec3| side.min(Vec3::all(FAR)).max(Vec3::all(-FAR)).single();
        let (low, high) = (clamp(center - pad), clamp(center + pad));
        let padded = Bounds { low: low - low.abs() * PAD, high: high + high.abs() * PAD };
        Self::of(simd, &padded)
    }

    #[inline(always)]
    pub(super) fn of(simd: S, bounds: &Bounds) -> Self {
        let like = f32x8::splat(simd, 0.0);
        Self(Bounds { low: bounds.low.spread(like), high: bounds.high.spread(like) })
    }
}

impl<S: Simd> Probe<S> for Region<S> {
    #[inline(always)]
    fn test(&self, node: &Node) -> (mask32x8<S>, f32x8<S>) {
        let Bounds { low, high } = node.bounds(self.0.low.x.simd);
        (low.at_most(self.0.high) & self.0.low.at_most(high), low.x.constant(0.0))
    }
}

/// The map from one tree's space to another's.
struct Transfer {
    linear: Matrix<f32>,
    magnitudes: Matrix<f32>,
    offset: Vec3<f32>,
    slack: Vec3<f32>,
}

impl Transfer {
    #[inline(always)]
    fn new(from: &Frame, to: &Frame) -> Self {
        let mut linear = to.backward.after(&from.forward);
        let [mut offset, mut slack] = to.locate(from.origin, from.noise);
        let is_usable = (linear.reach() + offset.abs() + slack).sum() < FAR;
        if !is_usable {
            // The target is a speck beside the source. The map the other way does the culling.
            (linear, offset, slack) = (Matrix::ZERO, Vec3::ZERO, Vec3::all(FAR));
        }
        let (linear, offset) = (linear.single(), offset.single());
        let slack = slack.single() * (1.0 + PAD) + offset.abs() * PAD + Vec3::all(MIN_PAD);
        Self { linear, magnitudes: linear.abs(), offset, slack }
    }

    /// The centre and half size of a box around the image of a box.
    #[inline(always)]
    fn apply<L: Lanes<Number = f32>>(
        &self,
        [center, half]: [Vec3<L>; 2],
        grow: Vec3<L>,
    ) -> [Vec3<L>; 2] {
        [
            self.linear.apply_loose(center, self.offset.spread(center.x)),
            self.magnitudes.apply_loose(half, self.slack.spread(center.x) + grow),
        ]
    }
}

/// Tests boxes of two posed trees along the six axes of their faces. The measure only orders the
/// search: boxes whose centres are close are the likeliest to hold a hit.
pub(crate) struct Crossing<S: Simd> {
    simd: S,
    /// From each tree to the other.
    transfers: [Transfer; 2],
}

impl<S: Simd> Crossing<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, [a, b]: [&Frame; 2]) -> Self {
        Self { simd, transfers: [Transfer::new(a, b), Transfer::new(b, a)] }
    }
}

impl<S: Simd> PairProbe<S> for Crossing<S> {
    #[inline(always)]
    fn test(
        &self,
        side: usize,
        _: u32,
        node: &Node,
        _: Slot,
        other: &Bounds,
    ) -> (mask32x8<S>, f32x8<S>) {
        let own @ [center, half] = node.bounds(self.simd).center_and_half();
        let other @ [other_center, other_half] = Region::of(self.simd, other).0.center_and_half();
        let [visitor, reach] = self.transfers[side ^ 1].apply(other, half);
        let [image, image_reach] = self.transfers[side].apply(own, other_half);
        let (here, there) = ((center - visitor).abs(), (image - other_center).abs());
        let closeness = each_axis!(gap = here => gap * gap).sum();
        (here.at_most(reach) & there.at_most(image_reach), closeness)
    }
}
