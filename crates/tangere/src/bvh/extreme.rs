//! Finding what reaches furthest along an axis of the world.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::frame::Frame;
use super::node::Node;
use super::space::power_of_two_above;
use super::walk::Probe;
use crate::math::{Lanes, Vec3};

/// The measure is how far a box falls short of a plane beyond the whole tree, which is at 2.
pub(crate) struct Extreme<S: Simd> {
    direction: Vec3<f32x8<S>>,
    origin: f64,
    noise: f64,
    scale: f64,
}

impl<S: Simd> Extreme<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, frame: &Frame, axis: usize, sign: f64) -> Self {
        let row = frame.forward.transposed().0[axis];
        let scale = sign / power_of_two_above(row.abs().sum());
        let direction = (row * scale).single().spread(f32x8::splat(simd, 0.0));
        Self { direction, origin: frame.origin[axis], noise: frame.noise[axis], scale }
    }

    /// The measure up to which something beyond this coordinate can be.
    #[inline(always)]
    pub(crate) fn limit(&self, coordinate: f64) -> f32 {
        let shortfall =
            2.0 - (coordinate - self.origin) * self.scale + self.noise * self.scale.abs();
        shortfall as f32 + 4.0 * super::PAD
    }
}

impl<S: Simd> Probe<S> for Extreme<S> {
    #[inline(always)]
    fn test(&self, node: &Node) -> (mask32x8<S>, f32x8<S>) {
        let bounds = node.bounds(self.direction.x.simd);
        let reach = bounds.low.times(self.direction).max(bounds.high.times(self.direction)).sum();
        (bounds.low.x.at_most(bounds.high.x), reach.constant(2.0) - reach)
    }
}
