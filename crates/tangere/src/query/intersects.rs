//! Whether two shapes meet, and at which triangles.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Simd;

use crate::bvh::overlap::{Crossing, Region};
use crate::bvh::pair::{Pairs, walk_pairs};
use crate::exact::{filter, meet};
use crate::math::Mask;
use crate::math::simd::{dispatch, set_bits};
use crate::shape::posed::Posed;
use crate::shape::triangle::{Intersection, Triangle};

/// A piece of the curve along which two surfaces meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IntersectionSegment {
    /// Its ends. They are equal where the triangles share one point.
    pub points: [[f64; 3]; 2],
    /// The triangle of the first shape and of the second.
    pub triangles: [u32; 2],
}

impl Posed<'_> {
    /// Whether the shapes share a point. Touching counts, and so does being buried in a solid.
    pub fn intersects(&self, other: &Posed) -> bool {
        for_each_meeting([self, other], &mut |_| Break(())).is_break()
            || buried_triangle(self, other, Search::Any).is_some()
            || buried_triangle(other, self, Search::Any).is_some()
    }

    /// Every pair of a triangle of this shape and one of the other that share a point, sorted.
    pub fn triangle_pairs(&self, other: &Posed) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        let _ = for_each_meeting([self, other], &mut |pair| {
            pairs.push(pair);
            Continue(())
        });
        sort_pairs(&mut pairs);
        pairs
    }

    /// Where the surfaces meet, in the order of [`triangle_pairs`](Self::triangle_pairs). Triangles
    /// that share an area give the sides of that polygon.
    pub fn intersection_segments(&self, other: &Posed) -> Vec<IntersectionSegment> {
        let mut segments = Vec::new();
        for triangles @ [a, b] in self.triangle_pairs(other) {
            let shared = Triangle(self.corners(a)).intersection(&Triangle(other.corners(b)));
            let points = shared.as_ref().map_or(&[][..], Intersection::points);
            let sides = if points.len() == 2 { 1 } else { points.len() };
            segments.extend((0..sides).map(|side| IntersectionSegment {
                points: [points[side], points[(side + 1) % points.len()]],
                triangles,
            }));
        }
        segments
    }
}

pub(super) fn sort_pairs(pairs: &mut [[u32; 2]]) {
    pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
}

/// Calls `found` with each pair of triangles that share a point, in no set order.
pub(super) fn for_each_meeting(
    shapes @ [a, b]: [&Posed; 2],
    found: &mut dyn FnMut([u32; 2]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if !(a.is_valid && b.is_valid && a.rough_bounds().intersects(&b.rough_bounds())) {
        return Continue(());
    }
    dispatch!(simd => {
        let frames = [&a.frame(), &b.frame()];
        let trees = [(&a.mesh().tree, frames[0]), (&b.mesh().tree, frames[1])];
        walk_pairs(trees, &Crossing::new(simd, frames), f32::INFINITY, #[inline(always)] |pairs| {
            for lane in set_bits(meeting_lanes(simd, shapes, &pairs)) {
                found(pairs.items[lane % 4])?;
            }
            Continue(f32::INFINITY)
        })
    })
}

/// The ids on one side of four pairs.
#[inline(always)]
pub(super) fn side_of(&[a, b, c, d]: &[[u32; 2]; 4], side: usize) -> [u32; 4] {
    [a[side], b[side], c[side], d[side]]
}

#[inline(always)]
fn meeting_lanes<S: Simd>(simd: S, [a, b]: [&Posed; 2], pairs: &Pairs) -> u32 {
    let first = a.four_corners(simd, side_of(&pairs.items, 0));
    let second = b.four_corners(simd, side_of(&pairs.items, 1));
    let verdict = filter::triangle_triangle(&first, &second);
    let mut hits = (verdict.hit & verdict.certain).bits();
    for lane in set_bits(!verdict.certain.bits() & pairs.lanes()) {
        let [of_a, of_b] = pairs.items[lane % 4];
        hits |= u32::from(meet::triangle_triangle(&a.corners(of_a), &b.corners(of_b))) << lane;
    }
    hits & pairs.lanes()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Search {
    Any,
    Lowest,
}

/// A triangle of `shape` whose first corner is in `solid`, given that their surfaces do not meet.
pub(super) fn buried_triangle(shape: &Posed, solid: &Posed, search: Search) -> Option<u32> {
    if solid.mesh().inside().is_none() || !(shape.is_valid && solid.is_valid) {
        return None;
    }
    let mut lowest = None;
    let _ = dispatch!(simd => {
        let region = Region::new(simd, &shape.frame(), &solid.rough_bounds());
        shape.mesh().anchors.walk(&region, 0.0, |piece| {
            let triangle = shape.mesh().anchor(piece);
            if lowest.is_none_or(|lowest| triangle < lowest) && solid.contains(shape.corners(triangle)[0]) {
                lowest = Some(triangle);
            }
            if lowest.is_some() && search == Search::Any { Break(()) } else { Continue(()) }
        })
    });
    lowest
}
