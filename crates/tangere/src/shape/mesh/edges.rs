//! The edges of a mesh. The WebAssembly module includes this file to find seams, so it uses nothing
//! else of the crate.

/// A side is three times its triangle plus the corner that it starts at.
pub(super) fn ends(triangles: &[[u32; 3]], side: usize) -> [u32; 2] {
    [triangles[side / 3][side % 3], triangles[side / 3][(side + 1) % 3]]
}

/// The sides that have a length, each after a key that is the same for all sides along one edge.
pub(super) fn sides_by_edge(welded: &[u32], triangles: &[[u32; 3]]) -> Vec<(u64, u32)> {
    let mut sides: Vec<(u64, u32)> = (0..3 * triangles.len())
        .map(|side| (ends(triangles, side).map(|vertex| welded[vertex as usize]), side as u32))
        .filter(|([from, to], _)| from != to)
        .map(|([from, to], side)| (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), side))
        .collect();
    sides.sort_unstable();
    sides
}

/// A side of each edge at which an odd number of triangles meet.
pub(super) fn open_sides(sides: &[(u64, u32)]) -> impl Iterator<Item = usize> {
    let edges = sides.chunk_by(|a, b| a.0 == b.0);
    edges.filter(|edge| edge.len() % 2 == 1).map(|edge| edge[0].1 as usize)
}
