//! Cutting polygon faces, concave ones too, into triangles.

use std::collections::HashMap;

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
        restore_skipped_corners(&mut cut, corners.len());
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

/// Ear clipping may pass over a corner in the middle of a straight side. The face next door still
/// has it, so without it a closed mesh would come out open.
fn restore_skipped_corners(triangles: &mut Vec<[usize; 3]>, count: usize) {
    let mut used = vec![false; count];
    triangles.as_flattened().iter().for_each(|&corner| used[corner] = true);
    let kept: Vec<usize> = (0..count).filter(|&corner| used[corner]).collect();
    let sides = kept.iter().copied().zip(kept.iter().copied().cycle().skip(1));
    let mut shortcuts: HashMap<usize, usize> =
        sides.filter(|&(from, to)| (from + 1) % count != to).collect();

    let mut index = 0;
    while index < triangles.len() && !shortcuts.is_empty() {
        let [a, b, c] = triangles[index];
        let sides = [[a, b, c], [b, c, a], [c, a, b]];
        let Some([from, to, apex]) =
            sides.into_iter().find(|[from, to, _]| shortcuts.get(from) == Some(to))
        else {
            index += 1;
            continue;
        };
        let skipped = (from + 1) % count;
        shortcuts.remove(&from);
        if (skipped + 1) % count != to {
            shortcuts.insert(skipped, to);
        }
        triangles[index] = [from, skipped, apex];
        triangles.push([skipped, to, apex]);
    }
}
