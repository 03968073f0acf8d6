//! Where a mesh crosses itself.

use std::ops::Range;

use fearless_simd::Simd;

use super::meetings::{side_of, sort_pairs};
use crate::bvh::own_pairs::Backlog;
use crate::exact::neighbors;
use crate::math::simd::{dispatch, level, padded, set_bits};
use crate::math::{Mask, threads};
use crate::shape::mesh::Mesh;
use crate::shape::{Kind, Shape};

/// The nodes searched at a time: few enough that their candidates are still in the cache when tested.
const FORKS: usize = 64;

/// How many such searches a thread takes at a time.
const GRAIN: usize = 2;

impl Shape {
    /// Every pair of triangles that share more than their common corners and edge: sorted, with the
    /// lower id first. Corners are common if they are at the same position. Only a mesh or solid has any.
    pub fn self_intersections(&self) -> Vec<[u32; 2]> {
        let mesh = match &self.0.kind {
            Kind::Mesh(mesh) if !mesh.is_grid() => mesh,
            _ => return Vec::new(),
        };
        let (level, mut pairs) = (level(), Vec::new());
        threads::collect_over_ranges(
            mesh.tree.node_count(),
            [FORKS, GRAIN],
            &mut pairs,
            |forks, backlog, found| {
                dispatch!(level, simd => search(simd, mesh, forks, backlog, found));
            },
        );
        sort_pairs(&mut pairs);
        pairs
    }
}

#[inline(always)]
fn search<S: Simd>(
    simd: S,
    mesh: &Mesh,
    forks: Range<usize>,
    backlog: &mut Backlog,
    found: &mut Vec<[u32; 2]>,
) {
    mesh.tree.walk_own_pairs(
        simd,
        forks,
        backlog,
        #[inline(always)]
        |candidates| {
            for run in candidates.chunks(4) {
                let four = padded(run);
                let first = mesh.four_corners(simd, side_of(&four, 0));
                let second = mesh.four_corners(simd, side_of(&four, 1));
                for lane in set_bits(
                    !neighbors::surely_apart(&first, &second).bits() & ((1 << run.len()) - 1),
                ) {
                    let [a, b] = four[lane % 4];
                    if neighbors::cross(&mesh.corners(a), &mesh.corners(b)) {
                        found.push([a.min(b), a.max(b)]);
                    }
                }
            }
        },
    );
}
