//! A shape in a pose.

use fearless_simd::{Simd, f64x4};

use super::Shape;
use super::mesh::Mesh;
use super::triangle::Triangle;
use crate::bvh::frame::Frame;
use crate::exact::determinant::Sign;
use crate::math::aabb::Aabb;
use crate::math::lanes::Doubles;
use crate::math::pose::Pose;
use crate::math::{Corners, Matrix};

/// A shape in a pose, from [`Shape::at`]. It answers every query, in world space.
///
/// A pose is invalid if it holds a NaN, or if it or the shape's box under it goes beyond ±3.4e38.
/// Queries then report no hit and an infinite distance.
#[derive(Clone, Copy, Debug)]
pub struct Posed<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) pose: Pose,
    is_translation: bool,
    pub(crate) is_valid: bool,
}

impl<'a> Posed<'a> {
    #[inline]
    pub(super) fn new(shape: &'a Shape, pose: Pose) -> Self {
        let [low, high] = pose.span(&shape.0.bounds);
        Self {
            shape,
            pose,
            is_translation: pose.linear == Matrix::IDENTITY,
            is_valid: pose.in_range() & low.in_range() & high.in_range(),
        }
    }

    /// The shape.
    pub fn shape(&self) -> &'a Shape {
        self.shape
    }

    /// The pose.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// A triangle by its id, in world space: the one that queries are exact on.
    pub fn triangle(&self, id: u32) -> Option<Triangle> {
        self.shape.triangle(id).map(|_| Triangle(self.corners(id)))
    }

    #[inline(always)]
    pub(crate) fn mesh(&self) -> &'a Mesh {
        &self.shape.0
    }

    #[inline(always)]
    pub(crate) fn frame(&self) -> Frame {
        Frame::new(&self.mesh().tree.space, &self.pose, self.is_translation)
    }

    /// The side of a triangle in the world that is its front: a mirror reverses the corners.
    #[inline(always)]
    pub(crate) fn front(&self) -> Sign {
        if !self.is_translation && self.pose.linear.determinant() < 0.0 { -1 } else { 1 }
    }

    /// A box around the shape in the world; loose if the pose rotates.
    #[inline]
    pub(crate) fn rough_bounds(&self) -> Aabb {
        let [min, max] = self.pose.span(&self.mesh().bounds);
        Aabb { min, max }
    }

    #[inline(always)]
    pub(crate) fn corners(&self, id: u32) -> Corners {
        self.place(self.mesh().corners(id))
    }

    #[inline(always)]
    pub(crate) fn four_corners<S: Simd>(&self, simd: S, ids: [u32; 4]) -> Corners<f64x4<S>> {
        self.place(self.mesh().four_corners(simd, ids))
    }

    #[inline(always)]
    fn place<L: Doubles>(&self, [a, b, c]: Corners<L>) -> Corners<L> {
        if self.is_translation {
            // The same numbers as the full formula gives.
            let shift = self.pose.translation.spread(a.x);
            [a + shift, b + shift, c + shift]
        } else {
            [self.pose.apply(a), self.pose.apply(b), self.pose.apply(c)]
        }
    }
}
