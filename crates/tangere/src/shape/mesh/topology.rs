//! How a mesh's triangles join. Vertices are joined by position, since exporters split them.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::edges::{ends, open_sides, sides_by_edge};
use super::indexed::Triangles;
use crate::error::{Error, ErrorKind};
use crate::math::vector::inward;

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
    /// For each side, the one that it is paired with, or itself. Only contacts and sweeps need it.
    neighbors: OnceLock<Vec<u32>>,
}

impl Topology {
    pub(super) fn new(surface: &Triangles, solid: bool) -> Result<Self, Error> {
        let (welded, triangles) = (weld(&surface.vertices), &surface.indices[..]);
        Ok(Self {
            inside: solid.then(|| inside_rule(&welded, triangles)).transpose()?,
            twins: (0..)
                .zip(&welded)
                .filter(|(own, first)| own != *first)
                .map(|(own, &first)| [own, first])
                .collect(),
            anchors: anchors(welded, triangles),
            neighbors: OnceLock::new(),
        })
    }

    pub(super) fn across(&self, surface: &Triangles, side: u32) -> Option<u32> {
        let neighbors = self.neighbors.get_or_init(|| pair_sides(&self.welded(surface), surface));
        Some(neighbors[side as usize]).filter(|&other| other != side)
    }

    pub(super) fn open_edge_count(&self, surface: &Triangles) -> usize {
        match self.inside {
            Some(_) => 0,
            None => open_sides(&sides_by_edge(&self.welded(surface), &surface.indices)).count(),
        }
    }

    fn welded(&self, surface: &Triangles) -> Vec<u32> {
        let mut welded: Vec<u32> = (0..surface.vertices.len() as u32).collect();
        self.twins.iter().for_each(|&[twin, first]| welded[twin as usize] = first);
        welded
    }

    /// Whether everything that was joined is still joined at these positions.
    pub(super) fn holds_for(&self, vertices: &[[f64; 3]]) -> bool {
        self.twins.iter().all(|&[a, b]| vertices[a as usize] == vertices[b as usize])
    }
}

/// For each vertex, the first one at its position.
fn weld(vertices: &[[f64; 3]]) -> Vec<u32> {
    // Holding only indices keeps the table in the cache.
    let (mut first, hasher) = (HashTable::with_capacity(vertices.len()), RandomState::default());
    // Adding zero turns −0 into 0.
    let hash = |&index: &u32| {
        let [x, y, z] = vertices[index as usize].map(|value| (value + 0.0).to_bits());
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

/// Where more than two triangles meet, as where a wall stands on a floor, each side is paired with
/// the one that carries on most nearly straight.
fn pair_sides(welded: &[u32], surface: &Triangles) -> Vec<u32> {
    /// More triangles than this at one edge are not compared, which keeps the time linear.
    const MAX_COMPARED: usize = 8;
    let inward = |side: u32| inward(&surface.get(side / 3), side);
    let mut neighbors: Vec<u32> = (0..3 * surface.count() as u32).collect();
    for edge in sides_by_edge(welded, &surface.indices).chunk_by(|a, b| a.0 == b.0) {
        for &(_, side) in edge {
            let others = edge
                .iter()
                .take(MAX_COMPARED)
                .map(|&(_, other)| other)
                .filter(|&other| other != side);
            let bend = |other: u32| inward(side).dot(inward(other));
            neighbors[side as usize] = others
                .reduce(|best, next| if bend(next) < bend(best) { next } else { best })
                .unwrap_or(side);
        }
    }
    neighbors
}

/// A mesh is closed if an even number of triangles meet at each edge, and consistently wound if
/// half of them run each way.
fn inside_rule(welded: &[u32], triangles: &[[u32; 3]]) -> Result<Inside, Error> {
    let sides = sides_by_edge(welded, triangles);
    let edges = || sides.chunk_by(|a, b| a.0 == b.0);

    let open = || open_sides(&sides);
    if let Some(side) = open().min() {
        let (triangle, [from, to], count) = (side / 3, ends(triangles, side), open().count());
        let message = format_args!(
            "a solid must be closed, but the edge of triangle {triangle} from vertex {from} to vertex \
             {to} is open ({count} open edges in all); make it a mesh if it is only a surface"
        );
        return Err(Error::new(ErrorKind::Open, "triangles", message).at(triangle));
    }
    let runs_up = |side: &&(u64, u32)| {
        ends(triangles, side.1 as usize).map(|vertex| welded[vertex as usize]).is_sorted()
    };
    let balanced = edges().all(|edge| 2 * edge.iter().filter(runs_up).count() == edge.len());
    Ok(if balanced { Inside::NonZeroWinding } else { Inside::OddCrossings })
}
