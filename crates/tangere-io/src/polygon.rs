//! Cutting polygon faces, concave ones too, into triangles.

use std::collections::{BTreeMap, HashMap};

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

/// Holds the scratch space, which is shared by many faces.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 3]>,
    flat: Vec<[f64; 2]>,
    cut: Vec<usize>,
}

impl Triangulator {
    /// Appends triangles that keep the face's winding and all of its sides.
    pub(crate) fn triangulate(
        &mut self,
        vertices: &[[f64; 3]],
        corners: &[u32],
        triangles: &mut Vec<[u32; 3]>,
    ) {
        self.cut.clear();
        if corners.len() > 3 && self.flatten(vertices, corners) && !self.is_convex() {
            self.earcut.earcut(self.flat.iter().copied(), &[], &mut self.cut);
        }
        if self.cut.is_empty() {
            return triangles
                .extend(corners[1..].windows(2).map(|side| [corners[0], side[0], side[1]]));
        }
        let mut cut: Vec<[usize; 3]> = self.cut.as_chunks().0.to_vec();
        // A triangle wound as its polygon is has its corners in the polygon's order.
        cut.iter_mut().for_each(|triangle| triangle.sort_unstable());
        if cut.len() < corners.len() - 2 {
            fill_gaps(&mut cut, &self.flat);
        }
        triangles.extend(cut.iter().map(|triangle| triangle.map(|corner| corners[corner])));
    }

    /// Lays the face in a plane, unless it has no area. It is first brought to the origin and to
    /// about unit size, so that neither its place nor its scale matters.
    fn flatten(&mut self, vertices: &[[f64; 3]], corners: &[u32]) -> bool {
        const EXPONENT_BITS: u64 = 0x7ff << 52;
        let origin = vertices[corners[0] as usize];
        let offset = |&at: &u32| [0, 1, 2].map(|axis| vertices[at as usize][axis] - origin[axis]);
        self.outline.clear();
        self.outline.extend(corners.iter().map(offset));
        let values = self.outline.as_flattened_mut();
        let size = values.iter().fold(f64::MIN_POSITIVE, |size, value| size.max(value.abs()));
        // A power of two rounds nothing.
        let scale = f64::from_bits(size.to_bits() & EXPONENT_BITS).recip();
        values.iter_mut().for_each(|value| *value *= scale);
        project3d_to_2d(&self.outline, corners.len(), &mut self.flat)
    }

    fn is_convex(&self) -> bool {
        let count = self.flat.len();
        let turn = |at: usize| {
            let [a, b, c] = [0, 1, 2].map(|step| self.flat[(at + step) % count]);
            (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        };
        (0..count).all(|at| turn(at) > 0.0) || (0..count).all(|at| turn(at) < 0.0)
    }
}

/// Ear clipping passes over corners that are in line, and gives up on tangles. The faces next door
/// still have those corners, so without them a closed mesh would come out open.
fn fill_gaps(triangles: &mut Vec<[usize; 3]>, flat: &[[f64; 2]]) {
    let sides = |[a, b, c]: [usize; 3]| [[a, b], [b, c], [c, a]];
    let mut owners = HashMap::new();
    for (index, &triangle) in triangles.iter().enumerate() {
        owners.extend(sides(triangle).map(|side| (side, index)));
    }
    for mut gap in gaps(triangles, flat.len()) {
        let length = |at: &usize| {
            let ([a, b], [c, d]) = (flat[gap[*at]], flat[gap[(at + 1) % gap.len()]]);
            (a - c).abs() + (b - d).abs()
        };
        let longest = (0..gap.len()).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or(0);
        gap.rotate_left(longest + 1);
        let (first, last) = (gap[0], gap[gap.len() - 1]);
        // Splitting the triangle across the longest side makes none that lacks area.
        let mut free = owners.remove(&[first, last]);
        let apex = free.map_or(last, |index| triangles[index].iter().sum::<usize>() - first - last);
        for side in gap.windows(2).filter(|side| side[1] != apex) {
            let triangle = [side[0], side[1], apex];
            let index = free.take().unwrap_or(triangles.len());
            triangles.resize(triangles.len().max(index + 1), triangle);
            triangles[index] = triangle;
            owners.extend(sides(triangle).map(|side| (side, index)));
        }
    }
}

/// The corners of each piece of a polygon that its triangles leave uncovered. Each triangle's
/// corners rise, so its span from first to last parts it from the triangle before it.
fn gaps(triangles: &[[usize; 3]], count: usize) -> Vec<Vec<usize>> {
    let middles: BTreeMap<_, _> = triangles.iter().map(|&[a, b, c]| ([a, c], b)).collect();
    let (mut gaps, mut spans) = (Vec::new(), vec![[0, count - 1]]);
    while let Some(span @ [start, end]) = spans.pop() {
        if let Some(&middle) = middles.get(&span) {
            spans.extend([[start, middle], [middle, end]]);
        } else if end > start + 1 {
            let next = |&at: &usize| {
                let furthest = || middles.range([at, at]..=[at, end]).next_back();
                (at < end).then(|| furthest().map_or(at + 1, |(&[_, last], _)| last))
            };
            let gap: Vec<usize> = std::iter::successors(Some(start), next).collect();
            spans.extend(gap.windows(2).map(|side| [side[0], side[1]]));
            gaps.push(gap);
        }
    }
    gaps
}
