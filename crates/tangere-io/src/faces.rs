//! Polygons and strips, as lists of corners.

use crate::error::{Result, fault};
use crate::limits::{Budget, MAX_FACE_CORNERS};
use crate::polygon::Triangulator;

/// Polygons that wait for their vertices, which a file may give later.
#[derive(Default)]
pub(crate) struct Faces {
    corners: Vec<u32>,
    sizes: Vec<u32>,
}

impl Faces {
    /// Adds a face. One of fewer than three corners is a point or a line, and is left out.
    #[inline]
    pub(crate) fn push(&mut self, corners: &[u32], budget: &Budget) -> Result {
        match corners.len() {
            0..3 => {}
            count @ 3..=MAX_FACE_CORNERS => {
                budget.spend::<[u32; 3]>(count - 2)?;
                self.corners.extend(corners);
                self.sizes.push(count as u32);
            }
            count => {
                return Err(fault!(
                    Limit,
                    "the face has {count} corners, more than the limit of {MAX_FACE_CORNERS}"
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    /// Appends the triangles. Every corner must be one of the vertices.
    pub(crate) fn triangulate(self, vertices: &[[f64; 3]], triangles: &mut Vec<[u32; 3]>) {
        triangles.reserve(self.corners.len() - 2 * self.sizes.len());
        let (mut triangulator, mut rest) = (Triangulator::default(), &self.corners[..]);
        for size in self.sizes {
            let corners;
            (corners, rest) = rest.split_at(size as usize);
            triangulator.triangulate(vertices, corners, triangles);
        }
    }
}

/// A vertex number that counts from 0, checked against the number of vertices.
#[inline]
pub(crate) fn corner(index: i64, vertex_count: usize) -> Result<u32> {
    u32::try_from(index).ok().filter(|&index| (index as usize) < vertex_count).ok_or_else(|| {
        fault!("a face uses vertex {index}, but there are {vertex_count} vertices, counted from 0")
    })
}

/// The triangles of a strip, all wound as the first is.
pub(crate) fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let orders = [[0, 1, 2], [0, 2, 1]].into_iter().cycle();
    corners.windows(3).zip(orders).map(|(window, order)| order.map(|at| window[at]))
}

/// Whether a triangle of a strip only leads on to the next strip. It is no part of the surface, and
/// would collide with whatever lies between the two.
pub(crate) fn is_stitch([a, b, c]: [[f64; 3]; 3]) -> bool {
    a == b || b == c || c == a
}
