//! How a mesh's triangles join. Vertices are joined by position, since exporters split them.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::error::{Error, ErrorKind};
use crate::math::Vec3;

/// What counts as inside a closed mesh.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inside {
    NonZeroWinding,
    OddCrossings,
}

pub(super) struct Topology {
    /// Each vertex that repeats a position, with the first vertex there.
    twins: Vec<[u32; 2]>,
    /// The first triangle of each connected piece.
    pub(super) anchors: Vec<u32>,
    pub(super) inside: Option<Inside>,
}

impl Topology {
    pub(super) fn new(
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        solid: bool,
    ) -> Result<Self, Error> {
        let welded = weld(vertices);
        Ok(Self {
            inside: solid.then(|| inside_rule(&welded, triangles)).transpose()?,
            twins: (0..)
                .zip(&welded)
                .filter(|(own, first)| own != *first)
                .map(|(own, &first)| [own, first])
                .collect(),
            anchors: anchors(welded, triangles),
        })
    }

    /// Whether everything that was joined is still joined at these positions.
    pub(super) fn holds_for(&self, vertices: &[Vec3]) -> bool {
        self.twins.iter().all(|&[a, b]| vertices[a as usize] == vertices[b as usize])
    }
}

/// For each vertex, the first one at its position.
fn weld(vertices: &[Vec3]) -> Vec<u32> {
    // Holding only indices keeps the table in the cache.
    let (mut first, hasher) = (HashTable::with_capacity(vertices.len()), RandomState::default());
    // Adding zero turns −0 into 0.
    let hash = |&index: &u32| {
        let [x, y, z] = (vertices[index as usize] + Vec3::ZERO).array().map(f64::to_bits);
        hasher.hash_one((x, y, z))
    };
    let first_of = |index: u32| {
        let is_same = |&other: &u32| vertices[other as usize] == vertices[index as usize];
        *first.entry(hash(&index), is_same, hash).or_insert(index).get()
    };
    (0..vertices.len() as u32).map(first_of).collect()
}

/// Union–find with path halving, starting from the welds.
fn anchors(mut parents: Vec<u32>, triangles: &[[u32; 3]]) -> Vec<u32> {
    fn root(parents: &mut [u32], vertex: u32) -> usize {
        let mut at = vertex as usize;
        while parents[at] as usize != at {
            parents[at] = parents[parents[at] as usize];
            at = parents[at] as usize;
        }
        at
    }
    for &[a, b, c] in triangles {
        let [a, b, c] = [root(&mut parents, a), root(&mut parents, b), root(&mut parents, c)];
        let lowest = a.min(b).min(c) as u32;
        (parents[a], parents[b], parents[c]) = (lowest, lowest, lowest);
    }
    let mut seen = vec![false; parents.len()];
    let is_first = |&id: &u32| {
        !std::mem::replace(&mut seen[root(&mut parents, triangles[id as usize][0])], true)
    };
    (0..triangles.len() as u32).filter(is_first).collect()
}

/// A mesh is closed if an even number of triangles meet at each edge, and consistently wound if
/// half of them run each way.
fn inside_rule(welded: &[u32], triangles: &[[u32; 3]]) -> Result<Inside, Error> {
    let ends = |side: usize| {
        let (triangle, corner) = (triangles[side / 3], side % 3);
        [triangle[corner], triangle[(corner + 1) % 3]]
    };
    let welded_ends = |side: usize| ends(side).map(|vertex| welded[vertex as usize]);
    let mut sides: Vec<(u64, u32)> = (0..3 * triangles.len())
        .map(|side| (welded_ends(side), side as u32))
        .filter(|([from, to], _)| from != to)
        .map(|([from, to], side)| (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), side))
        .collect();
    sides.sort_unstable();
    let edges = || sides.chunk_by(|a, b| a.0 == b.0);

    let open = || edges().filter(|edge| edge.len() % 2 == 1).map(|edge| edge[0].1 as usize);
    if let Some(side) = open().min() {
        let (triangle, [from, to], count) = (side / 3, ends(side), open().count());
        let message = format_args!(
            "a solid must be closed, but the edge of triangle {triangle} from vertex {from} to vertex \
             {to} is open ({count} open edges in all); make it a mesh if it is only a surface"
        );
        return Err(Error::new(ErrorKind::Open, "triangles", message).at(triangle));
    }
    let runs_up = |side: &&(u64, u32)| welded_ends(side.1 as usize).is_sorted();
    let balanced = edges().all(|edge| 2 * edge.iter().filter(runs_up).count() == edge.len());
    Ok(if balanced { Inside::NonZeroWinding } else { Inside::OddCrossings })
}
