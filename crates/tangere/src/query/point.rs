//! Points against shapes.

use std::ops::ControlFlow::{Break, Continue};

use super::distance::gap;
use crate::bvh::gap::Proximity;
use crate::bvh::overlap::Region;
use crate::bvh::slabs::Slabs;
use crate::bvh::walk::Group;
use crate::exact::meet;
use crate::exact::winding::{Crossing, crossing};
use crate::math::aabb::Aabb;
use crate::math::closest;
use crate::math::simd::{dispatch, set_bits};
use crate::math::{Lanes, Mask, Vec3};
use crate::shape::mesh::Inside;
use crate::shape::posed::Posed;
use crate::shape::triangle::Triangle;

/// The point of a shape that is closest to a given one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoint {
    /// The closest point: the given one, if the shape contains it.
    pub point: [f64; 3],
    /// 0 exactly when the shape contains the given point.
    pub distance: f64,
    /// The triangle that it is on, where it is on a mesh's surface.
    pub triangle: Option<u32>,
}

impl ClosestPoint {
    fn itself(point: Vec3, triangle: Option<u32>) -> Self {
        Self { point: point.array(), distance: 0.0, triangle }
    }
}

impl Triangle {
    /// The triangle's closest point to a given one, unless either is invalid.
    pub fn closest_point(&self, point: impl Into<[f64; 3]>) -> Option<ClosestPoint> {
        let point = Vec3::of(point);
        if !(self.is_valid() && point.in_range()) {
            return None;
        }
        if meet::point_triangle(point, &self.0) {
            return Some(ClosestPoint::itself(point, None));
        }
        let nearest = closest::point_triangle(point, &self.0);
        Some(ClosestPoint {
            point: nearest.second.array(),
            distance: gap(nearest.distance_squared),
            triangle: None,
        })
    }
}

enum Location {
    Outside,
    /// On this triangle, and no lower one.
    On(u32),
    Inside,
}

impl Posed<'_> {
    /// Whether the point is on the shape's surface, or inside a solid.
    pub fn contains_point(&self, point: impl Into<[f64; 3]>) -> bool {
        let point = Vec3::of(point);
        self.is_valid && self.contains(point)
    }

    /// The shape's closest point to a given one, unless that or the pose is invalid. Ties go to the
    /// lower triangle.
    pub fn closest_point(&self, point: impl Into<[f64; 3]>) -> Option<ClosestPoint> {
        let point = Vec3::of(point);
        if !(self.is_valid && point.in_range()) {
            return None;
        }
        Some(match self.locate_in_solid(point) {
            Location::Outside => self.closest_on_surface(point),
            Location::On(triangle) => ClosestPoint::itself(point, Some(triangle)),
            Location::Inside => ClosestPoint::itself(point, None),
        })
    }

    /// The distance to the shape's surface: negative inside a solid, 0 exactly on the surface, and
    /// infinite if the point or pose is invalid.
    pub fn signed_distance(&self, point: impl Into<[f64; 3]>) -> f64 {
        let point = Vec3::of(point);
        if !(self.is_valid && point.in_range()) {
            return f64::INFINITY;
        }
        match self.locate_in_solid(point) {
            Location::Outside => self.closest_on_surface(point).distance,
            Location::On(_) => 0.0,
            Location::Inside => -self.closest_on_surface(point).distance,
        }
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        if self.mesh().inside().is_some() {
            !matches!(self.locate_in_solid(point), Location::Outside)
        } else {
            self.triangle_at(point).is_some()
        }
    }

    /// The lowest triangle that the point is on.
    fn triangle_at(&self, point: Vec3) -> Option<u32> {
        if !self.rough_bounds().contains_point(point.array()) {
            return None;
        }
        let mut lowest = None;
        let _ = dispatch!(simd => {
            let region = Region::new(simd, &self.frame(), &Aabb { min: point, max: point });
            self.mesh().tree.walk(&region, 0.0, |id| {
                if lowest.is_none_or(|lowest| id < lowest) && meet::point_triangle(point, &self.corners(id)) {
                    lowest = Some(id);
                }
                Continue::<()>(())
            })
        });
        lowest
    }

    /// Every point is outside a mesh that is no solid.
    #[inline]
    fn locate_in_solid(&self, point: Vec3) -> Location {
        match self.mesh().inside() {
            Some(rule) if self.rough_bounds().contains_point(point.array()) => {
                self.count_crossings(point, rule)
            }
            _ => Location::Outside,
        }
    }

    fn count_crossings(&self, point: Vec3, rule: Inside) -> Location {
        let mut winding = 0;
        let walk = dispatch!(simd => {
            let slabs = Slabs::new(simd, &self.frame(), point, Vec3::X);
            self.mesh().tree.walk(&slabs, f32::INFINITY, |id| {
                let Crossing::Through(sign) = crossing(point, &self.corners(id)) else { return Break(id) };
                winding += sign;
                Continue(())
            })
        });
        match (walk, rule) {
            (Break(id), _) => Location::On(self.triangle_at(point).unwrap_or(id)),
            (_, Inside::NonZeroWinding) if winding != 0 => Location::Inside,
            (_, Inside::OddCrossings) if winding % 2 != 0 => Location::Inside,
            _ => Location::Outside,
        }
    }

    fn closest_on_surface(&self, point: Vec3) -> ClosestPoint {
        let (mut squared, mut triangle, mut nearest) = (f64::INFINITY, 0, point);
        dispatch!(simd => {
            let probe = Proximity::new(simd, &self.frame(), &Aabb { min: point, max: point });
            self.mesh().tree.walk_nearest(&probe, f32::INFINITY, #[inline(always)] |group: Group<u32, 4>| {
                let corners = self.four_corners(simd, group.items);
                let like = corners[0].x;
                let found = closest::point_triangle(point.spread(like), &corners);
                for lane in set_bits(found.distance_squared.at_most(like.constant(squared)).bits()) {
                    let rank = (found.distance_squared[lane % 4], group.items[lane % 4]);
                    if rank < (squared, triangle) {
                        ((squared, triangle), nearest) = (rank, found.second.lane(lane % 4));
                    }
                }
                probe.limit(squared.sqrt())
            })
        });
        let distance = gap(squared);
        // Rounding can leave a point that is on the surface a little off it.
        let corners = self.corners(triangle);
        let scale = corners[0].abs().max(corners[1].abs()).max(corners[2].abs()).largest();
        if distance <= scale * 1e-9 + f64::MIN_POSITIVE
            && let Some(triangle) = self.triangle_at(point)
        {
            return ClosestPoint::itself(point, Some(triangle));
        }
        ClosestPoint { point: nearest.array(), distance, triangle: Some(triangle) }
    }
}
