//! The box around a shape in a pose.

use crate::bvh::extreme::Extreme;
use crate::bvh::walk::Group;
use crate::math::aabb::Aabb;
use crate::math::simd::dispatch;
use crate::math::vector::span;
use crate::shape::posed::Posed;

impl Posed<'_> {
    /// The smallest box around the shape in the world. It is invalid if the pose is.
    pub fn bounds(&self) -> Aabb {
        if !self.is_valid {
            return Aabb::INVALID;
        }
        if self.pose.linear.keeps_axes() {
            return self.rough_bounds();
        }
        let (frame, mut bounds) = (self.frame(), Aabb::EMPTY);
        dispatch!(simd => for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let probe = Extreme::new(simd, &frame, axis, sign);
            self.mesh().tree.walk_nearest(&probe, f32::INFINITY, |Group { items: [id], .. }| {
                bounds = bounds.including(span(&self.corners(id)));
                probe.limit(if sign < 0.0 { bounds.min[axis] } else { bounds.max[axis] })
            });
        });
        bounds
    }
}
