//! How far apart two shapes are, and where they are closest.

use std::ops::ControlFlow::{Break, Continue};

use super::intersects::{Search, buried_triangle, for_each_meeting, side_of};
use crate::bvh::discs::Discs;
use crate::bvh::gap::Separation;
use crate::bvh::pair::walk_pairs;
use crate::math::closest::{self, Nearest};
use crate::math::simd::{dispatch, set_bits};
use crate::math::{Lanes, Mask};
use crate::shape::posed::Posed;
use crate::shape::triangle::Triangle;

/// The closest points of two shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoints {
    /// 0 exactly when the shapes intersect.
    pub distance: f64,
    /// On the first shape and on the second. If they intersect, both are one point that they share.
    pub points: [[f64; 3]; 2],
    /// The triangle that each point is on, where it is on a mesh's surface.
    pub triangles: [Option<u32>; 2],
}

impl ClosestPoints {
    fn shared(point: [f64; 3], triangles: [Option<u32>; 2]) -> Self {
        Self { distance: 0.0, points: [point; 2], triangles }
    }

    fn apart(nearest: &Nearest, triangles: [Option<u32>; 2]) -> Self {
        let points = [nearest.first.array(), nearest.second.array()];
        Self { distance: gap(nearest.distance_squared), points, triangles }
    }
}

/// The distance between things that do not touch: above zero, even where rounding closes the gap.
#[inline(always)]
pub(super) fn gap(squared: f64) -> f64 {
    squared.sqrt().greater(f64::MIN_POSITIVE)
}

impl Triangle {
    /// The distance to another triangle: 0 exactly when they intersect.
    pub fn distance(&self, other: &Self) -> f64 {
        if self.intersects(other) {
            0.0
        } else {
            self.apart_from(other).map_or(f64::INFINITY, |closest| closest.distance)
        }
    }

    /// The closest points of two triangles, unless one is invalid.
    pub fn closest_points(&self, other: &Self) -> Option<ClosestPoints> {
        match self.intersection(other) {
            Some(shared) => Some(ClosestPoints::shared(shared.points()[0], [None; 2])),
            None => self.apart_from(other),
        }
    }

    fn apart_from(&self, other: &Self) -> Option<ClosestPoints> {
        (self.is_valid() && other.is_valid()).then(|| {
            ClosestPoints::apart(&closest::triangle_triangle(&self.0, &other.0), [None; 2])
        })
    }
}

impl Posed<'_> {
    /// The distance between the shapes: 0 exactly when they intersect.
    ///
    /// The first such query on a mesh builds tighter bounds for it, about 35 bytes a triangle.
    pub fn distance(&self, other: &Posed) -> f64 {
        if self.intersects(other) {
            0.0
        } else {
            self.apart_from(other).map_or(f64::INFINITY, |closest| closest.distance)
        }
    }

    /// The closest points of the shapes, unless a pose is invalid. Ties go to the lower triangles.
    pub fn closest_points(&self, other: &Posed) -> Option<ClosestPoints> {
        self.shared_point(other).or_else(|| self.apart_from(other))
    }

    /// Whether [`distance`](Self::distance) is at most `distance`. It stops at the first proof.
    pub fn is_within(&self, other: &Posed, distance: f64) -> bool {
        // Yes or no must not allocate, so this uses the discs only if they are there.
        let discs = self.mesh().discs_if_built().zip(other.mesh().discs_if_built());
        let is_near =
            || nearest_pair([self, other], discs.map(Into::into), distance, Search::Any).is_some();
        distance >= 0.0
            && self.is_valid
            && other.is_valid
            && ((distance > 0.0 && is_near()) || self.intersects(other))
    }

    fn shared_point(&self, other: &Posed) -> Option<ClosestPoints> {
        let mut lowest: Option<[u32; 2]> = None;
        let _ = for_each_meeting([self, other], &mut |pair| {
            lowest = Some(lowest.map_or(pair, |lowest| lowest.min(pair)));
            Continue(())
        });
        if let Some(pair @ [a, b]) = lowest {
            let shared = Triangle(self.corners(a)).intersection(&Triangle(other.corners(b)))?;
            return Some(ClosestPoints::shared(shared.points()[0], pair.map(Some)));
        }
        if let Some(own) = buried_triangle(self, other, Search::Lowest) {
            return Some(ClosestPoints::shared(self.corners(own)[0].array(), [Some(own), None]));
        }
        let theirs = buried_triangle(other, self, Search::Lowest)?;
        Some(ClosestPoints::shared(other.corners(theirs)[0].array(), [None, Some(theirs)]))
    }

    fn apart_from(&self, other: &Posed) -> Option<ClosestPoints> {
        if !(self.is_valid && other.is_valid) {
            return None;
        }
        let discs = [self.mesh().discs(), other.mesh().discs()];
        let (nearest, pair) =
            nearest_pair([self, other], Some(discs), f64::INFINITY, Search::Lowest)?;
        Some(ClosestPoints::apart(&nearest, pair.map(Some)))
    }
}

/// The nearest pair of triangles within `reach`, or any such pair. Triangles that cross may be
/// taken for further apart than they are.
fn nearest_pair(
    [a, b]: [&Posed; 2],
    discs: Option<[&Discs; 2]>,
    mut reach: f64,
    search: Search,
) -> Option<(Nearest, [u32; 2])> {
    let mut best: Option<(Nearest, [u32; 2])> = None;
    let _ = dispatch!(simd => {
        let frames = [&a.frame(), &b.frame()];
        let trees = [(&a.mesh().tree, frames[0]), (&b.mesh().tree, frames[1])];
        let probe = Separation::new(simd, frames, discs);
        walk_pairs(trees, &probe, probe.limit(reach), #[inline(always)] |pairs| {
            let first = a.four_corners(simd, side_of(&pairs.items, 0));
            let second = b.four_corners(simd, side_of(&pairs.items, 1));
            let found = closest::triangle_triangle(&first, &second);
            let distances = found.distance_squared.root();
            for lane in set_bits(distances.at_most(distances.constant(reach)).bits() & pairs.lanes()) {
                let (nearest, pair) = (found.lane(lane % 4), pairs.items[lane % 4]);
                let rank = (nearest.distance_squared, pair);
                if best.is_none_or(|(best, best_pair)| rank < (best.distance_squared, best_pair)) {
                    best = Some((nearest, pair));
                    reach = nearest.distance_squared.sqrt();
                }
            }
            if best.is_some() && search == Search::Any { Break(()) } else { Continue(probe.limit(reach)) }
        })
    });
    best
}
