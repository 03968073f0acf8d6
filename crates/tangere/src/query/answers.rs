//! What the paths for meshes and for other shapes both give back.

use crate::math::ray::Ray;
use crate::math::{Lanes, Vec3};

/// Whether a search stops at its first find.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Any,
    Best,
}

/// Where a ray meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How far along the ray, in lengths of its direction.
    pub t: f64,
    /// `origin + t * direction`.
    pub point: [f64; 3],
    /// The surface's unit normal, on the side that the ray came from. For a triangle met edge on,
    /// it points back along the ray.
    pub normal: [f64; 3],
    /// Whether the ray met the front of the surface: see [`Ray::with_front_faces_only`].
    pub front_face: bool,
    /// The piece, if the shape is a compound.
    pub piece: Option<u32>,
    /// The triangle, if the shape or piece is a mesh.
    pub triangle: Option<u32>,
}

impl RayHit {
    #[inline(always)]
    pub(super) fn new(ray: &Ray, t: f64, normal: Vec3, front_face: bool) -> Self {
        Self {
            t,
            point: ray.point_at(t),
            normal: (normal + Vec3::ZERO).array(),
            front_face,
            piece: None,
            triangle: None,
        }
    }

    pub(super) fn rank(&self) -> (u64, Option<u32>, Option<u32>) {
        (self.t.to_bits(), self.piece, self.triangle)
    }
}

/// The point of a shape that is closest to a given one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoint {
    /// The closest point: the given one, if the shape contains it.
    pub point: [f64; 3],
    /// 0 exactly when the shape contains the given point.
    pub distance: f64,
    /// The piece that it is on, where the shape is a compound.
    pub piece: Option<u32>,
    /// The triangle that it is on, where it is on a mesh's surface.
    pub triangle: Option<u32>,
}

impl ClosestPoint {
    pub(super) fn itself(point: Vec3) -> Self {
        Self { point: point.array(), distance: 0.0, piece: None, triangle: None }
    }
}

/// The distance between things that do not touch: above zero, even where rounding closes the gap.
#[inline(always)]
pub(super) fn gap(squared: f64) -> f64 {
    squared.sqrt().greater(f64::MIN_POSITIVE)
}
