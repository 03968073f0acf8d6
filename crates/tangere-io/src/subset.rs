//! Giving a mesh only the vertices that its triangles use.

use crate::model::Mesh;

const UNUSED: u32 = u32::MAX;

/// Many meshes may draw on one long list of vertices, so each costs only what it uses.
#[derive(Default)]
pub(crate) struct Subsets {
    /// For each vertex of the list. All are `UNUSED` between calls.
    new_numbers: Vec<u32>,
}

impl Subsets {
    /// Renumbers triangles that use some of `count` vertices, and returns the old number of each
    /// new vertex. The vertices keep their order.
    pub(crate) fn renumber(&mut self, triangles: &mut [[u32; 3]], count: usize) -> Vec<u32> {
        let numbers = &mut self.new_numbers;
        numbers.resize(count.max(numbers.len()), UNUSED);
        let corners = triangles.as_flattened_mut();
        let is_new = |&old: &u32| std::mem::replace(&mut numbers[old as usize], 0) == UNUSED;
        let mut used: Vec<u32> = corners.iter().copied().filter(is_new).collect();
        if used.len() == count {
            numbers[..count].fill(UNUSED);
            return (0..count as u32).collect();
        }
        used.sort_unstable();
        (0..).zip(&used).for_each(|(new, &old)| numbers[old as usize] = new);
        corners.iter_mut().for_each(|corner| *corner = numbers[*corner as usize]);
        used.iter().for_each(|&old| numbers[old as usize] = UNUSED);
        used
    }

    pub(crate) fn mesh(&mut self, vertices: &[[f64; 3]], mut triangles: Vec<[u32; 3]>) -> Mesh {
        let used = self.renumber(&mut triangles, vertices.len());
        Mesh { vertices: used.iter().map(|&old| vertices[old as usize]).collect(), triangles }
    }
}
