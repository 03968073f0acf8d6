//! The depth of two flat-sided cores that clearly overlap, in floating point alone. It is to
//! [`super::epa`] what a filter is to an exact predicate: it proves its answer, or gives up.
//!
//! The proof needs no convexity. The faces always make a closed surface whose corners are in the
//! cores' difference. If the origin is at least `h` inside every face's plane, that surface winds
//! around the ball of radius `h`, so the depth is at least `h`. A direction along which the cores
//! overlap by no more than that is then the shallowest.

use fearless_simd::{Simd, SimdFrom, f64x4};

use super::epa::{Penetration, witness};
use super::pair::Pair;
use super::piece::{Core, Piece};
use super::simplex::Vertex;
use crate::math::simd::dispatch;
use crate::math::vector::each_axis;
use crate::math::{Lanes, Mask, Vec3};

/// As many as there are bits in the masks.
const MAX_VERTICES: usize = 32;
const MAX_FACES: usize = 64;

/// A face with a smaller squared sine has a normal that is not good to a tenth of the tolerance.
const SLIVER: f64 = 1e-5;

/// Relative to the pair's size: the error allowed, and the least depth that is surely an overlap.
const TOLERANCE: f64 = 1e-12;
const CLEAR: f64 = 1e-8;

struct Surface {
    vertices: [Vertex; MAX_VERTICES],
    corners: [[u8; 3]; MAX_FACES],
    /// Unit normals, and the planes' distances from the origin: infinite where there is no face.
    normals: Vec3<[f64; MAX_FACES]>,
    heights: [f64; MAX_FACES],
    /// Faces fill the first places, since each step makes more than it removes.
    count: usize,
}

pub(super) fn penetration(pair: &Pair) -> Option<Penetration> {
    dispatch!(simd => search(simd, pair))
}

#[inline(always)]
fn search<S: Simd>(simd: S, pair: &Pair) -> Option<Penetration> {
    let (tolerance, clear) = (TOLERANCE * pair.size, CLEAR * pair.size + 4.0 * pair.slop);
    let mut surface = Surface::around_likeliest(simd, pair, clear)?;
    for apex in 4..=MAX_VERTICES {
        let face = surface.nearest(simd);
        let normal = each_axis!(all = Vec3::new(&surface.normals.x, &surface.normals.y, &surface.normals.z) => all[face]);
        let vertex = support(simd, pair, normal);
        let (depth, at_least) = (vertex.point.dot(normal), surface.heights[face]);
        if depth < clear {
            return None;
        }
        if depth - at_least <= tolerance {
            // Of faces in one plane, the nearest need not be the one under the deepest point.
            let level = surface.faces_below(simd, normal * depth, -100.0 * tolerance);
            let faces = bits(level).map(|face| {
                surface.corners[face].map(|corner| surface.vertices[usize::from(corner)])
            });
            return Some(Penetration { normal, depth, witness: witness(faces, normal * depth)? });
        }
        *surface.vertices.get_mut(apex)? = vertex;
        let seen = surface.faces_below(simd, vertex.point, 0.5 * tolerance);
        surface.replace(simd, seen, apex as u8)?;
    }
    None
}

/// [`Pair::support`], with the search of a hull in line, so that those of two overlap.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn support<S: Simd>(simd: S, pair: &Pair, direction: Vec3) -> Vertex {
    let (on_first, on_second) =
        (furthest(simd, pair.first, direction), furthest(simd, pair.second, -direction));
    Vertex { point: (on_first - on_second) - pair.offset, on_first }
}

#[inline(always)]
fn furthest<S: Simd>(simd: S, piece: &Piece, direction: Vec3) -> Vec3 {
    let Core::Hull(hull) = piece.core else { return piece.support(direction) };
    piece.axes.apply(hull.offset(hull.furthest_in(simd, piece.axes.transposed().apply(direction))))
}

#[inline(always)]
fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize % MAX_FACES);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

#[inline(always)]
fn four<S: Simd>(simd: S, all: &[f64; MAX_FACES], row: usize) -> f64x4<S> {
    f64x4::simd_from(simd, all.as_chunks::<4>().0[row % (MAX_FACES / 4)])
}

impl Surface {
    /// A tetrahedron with a face across the line between the origins, near which the answer mostly is.
    /// It need not hold the origin: a face that has that outside is the nearest, and grows first.
    #[inline(always)]
    fn around_likeliest<S: Simd>(simd: S, pair: &Pair, clear: f64) -> Option<Self> {
        let ahead = pair.offset.unit()?;
        let side = ahead.perpendicular().unit()?;
        let (other, tilt) = (ahead.cross(side), ahead * 0.8);
        let directions = [
            tilt + side * 0.6,
            tilt - side * 0.3 + other * 0.52,
            tilt - side * 0.3 - other * 0.52,
            -ahead,
        ];
        let mut surface = Self {
            vertices: [Vertex::default(); MAX_VERTICES],
            corners: [[0; 3]; MAX_FACES],
            normals: Vec3::all([0.0; MAX_FACES]),
            heights: [f64::INFINITY; MAX_FACES],
            count: 4,
        };
        for (vertex, direction) in surface.vertices.iter_mut().zip(directions) {
            *vertex = support(simd, pair, direction);
            if vertex.point.dot(direction) < clear {
                return None;
            }
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| surface.vertices[at].point);
        let (across, down) = ((b - a).cross(c - a), d - a);
        if across.dot(down) > 0.0 {
            surface.vertices.swap(0, 1);
        }
        surface.set_faces(simd, [0, 1, 2, 3], [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]])?;
        Some(surface)
    }

    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S) -> usize {
        let rows = 0..self.count.div_ceil(4);
        let mut least = four(simd, &self.heights, 0);
        for row in rows.clone() {
            least = least.lesser(four(simd, &self.heights, row));
        }
        let least = least.constant(least[0].lesser(least[1]).lesser(least[2].lesser(least[3])));
        let mut equal = 0;
        for row in rows {
            equal |= u64::from(four(simd, &self.heights, row).equals(least).bits()) << (4 * row);
        }
        equal.trailing_zeros() as usize % MAX_FACES
    }

    /// A bit for each face whose plane a point is more than `margin` above.
    #[inline(always)]
    fn faces_below<S: Simd>(&self, simd: S, point: Vec3, margin: f64) -> u64 {
        let mut below = 0;
        for row in 0..self.count.div_ceil(4) {
            let Vec3 { x, y, z } = &self.normals;
            let normal = Vec3::new(four(simd, x, row), four(simd, y, row), four(simd, z, row));
            let above = normal.dot(point.spread(normal.x)) - four(simd, &self.heights, row);
            below |= u64::from(above.constant(margin).below(above).bits()) << (4 * row);
        }
        below
    }

    /// Puts a cone from `apex` over the rim of some faces in their place.
    #[inline(always)]
    fn replace<S: Simd>(&mut self, simd: S, seen: u64, apex: u8) -> Option<()> {
        let vertex = |corner: u8| usize::from(corner) % MAX_VERTICES;
        let (mut edges_from, mut removed) = ([0_u32; MAX_VERTICES], [0; MAX_FACES]);
        let count = seen.count_ones() as usize;
        for (at, face) in bits(seen).enumerate() {
            let [a, b, c] = self.corners[face].map(vertex);
            edges_from[a] |= 1 << b;
            edges_from[b] |= 1 << c;
            edges_from[c] |= 1 << a;
            removed[at % MAX_FACES] = face as u8;
        }
        let (mut cone, mut sides, mut starts) = ([[0; 3]; MAX_FACES], 0, 0_u32);
        for &face in &removed[..count] {
            let [a, b, c] = self.corners[usize::from(face) % MAX_FACES];
            for [from, to] in [[a, b], [b, c], [c, a]] {
                let is_rim = !edges_from[vertex(to)] >> vertex(from) & 1;
                cone[sides % MAX_FACES] = [from, to, apex];
                starts |= is_rim << vertex(from);
                sides += is_rim as usize;
            }
        }
        // Anything but a disc with all its corners on its rim is left to exact arithmetic. A support
        // point is never inside the others' hull, so only rounding or a tie makes one.
        if sides != count + 2 || starts.count_ones() as usize != sides || self.count + 2 > MAX_FACES
        {
            return None;
        }
        (removed[count], removed[count + 1]) = (self.count as u8, self.count as u8 + 1);
        self.count += 2;
        for start in (0..sides).step_by(4) {
            let at = [0, 1, 2, 3].map(|lane| (start + lane).min(sides - 1) % MAX_FACES);
            self.set_faces(simd, at.map(|at| removed[at]), at.map(|at| cone[at]))?;
        }
        Some(())
    }

    /// Gives up on a sliver.
    #[inline(always)]
    fn set_faces<S: Simd>(&mut self, simd: S, places: [u8; 4], faces: [[u8; 3]; 4]) -> Option<()> {
        let point = |lane: usize, corner: usize| {
            &self.vertices[usize::from(faces[lane][corner]) % MAX_VERTICES].point
        };
        let Vec3 { x: a, y: b, z: c } = each_axis!(corner = Vec3::new(0, 1, 2) =>
            Vec3::gather(simd, [point(0, corner), point(1, corner), point(2, corner), point(3, corner)]));
        let (u, v) = (a - c, b - c);
        let across = u.cross(v);
        let squared = across.length_squared();
        let normal = across * (squared.constant(1.0) / squared.root());
        let height = normal.dot(c);
        for (lane, place) in places.into_iter().enumerate() {
            let place = usize::from(place) % MAX_FACES;
            (self.normals.x[place], self.normals.y[place], self.normals.z[place]) =
                (normal.x[lane], normal.y[lane], normal.z[lane]);
            (self.heights[place], self.corners[place]) = (height[lane], faces[lane]);
        }
        let least = u.length_squared() * v.length_squared() * SLIVER + 1e-280;
        least.below(squared).all().then_some(())
    }
}
