//! Welding the open edges of a mesh whose seams differ by rounding.

use super::Point;
use super::edges::{ends, open_sides, sides_by_edge};

/// Ends of open edges are welded if they are within this share of the largest coordinate, which is
/// four to eight steps of an `f32`...
const ROUNDING: f64 = 5e-7;
/// ...and this share of the longest edge at each, so that a small mesh far from its origin does not collapse.
const EDGE_SHARE: f64 = 1e-3;

/// Vertices are sorted along this direction, which no grid lines up with. Its parts sum to 1.
const ACROSS: Point = [0.287_113_469_5, 0.267_949_192_4, 0.444_937_338_1];

#[derive(Clone, Default)]
pub(super) struct Seams {
    /// A vertex, the one that it is moved onto, and how far apart they may be.
    welds: Vec<(u32, u32, f64)>,
    /// If the mesh stays open, the ends of an open edge, each with a reach and the number of
    /// vertices within that. The edge cannot close until one of those numbers changes.
    hole: Option<[(u32, f64, usize); 2]>,
}

impl Seams {
    /// The indices must be in range.
    pub(super) fn find(vertices: &[Point], triangles: &[[u32; 3]]) -> Self {
        let mut leaders: Vec<u32> = (0..vertices.len() as u32).collect();
        let everything = leaders.clone();
        gather(vertices, &everything, |_| 0.0, &mut leaders);
        let exact = leaders.clone();

        let largest = vertices.iter().fold(0.0, |most, vertex| gap(vertex, &[0.0; 3]).max(most));
        let mut longest = vec![0.0_f64; vertices.len()];
        for side in 0..3 * triangles.len() {
            let [a, b] = ends(triangles, side).map(|end| exact[end as usize]);
            let length = gap(&vertices[a as usize], &vertices[b as usize]);
            [a, b]
                .iter()
                .for_each(|&end| longest[end as usize] = length.max(longest[end as usize]));
        }
        let reach = |vertex: u32| {
            (ROUNDING * largest).min(EDGE_SHARE * longest[exact[vertex as usize] as usize])
        };
        gather(vertices, open_edges(triangles, &exact).as_flattened(), reach, &mut leaders);
        let leaders: Vec<u32> = exact.iter().map(|&twin| leaders[twin as usize]).collect();

        let Some(edge) = open_edges(triangles, &leaders).first().copied() else {
            let moved = everything
                .into_iter()
                .filter(|&vertex| leaders[vertex as usize] != exact[vertex as usize]);
            let welds = moved.map(|vertex| (vertex, leaders[vertex as usize], reach(vertex)));
            return Self { welds: welds.collect(), hole: None };
        };
        Self {
            welds: Vec::new(),
            hole: Some(edge.map(|end| (end, reach(end), crowd(vertices, end, reach(end))))),
        }
    }

    pub(super) fn close_the_mesh(&self) -> bool {
        self.hole.is_none()
    }

    /// The vertices with the same welds, unless those no longer hold or a hole may have closed.
    pub(super) fn weld(&self, vertices: &[Point]) -> Option<Vec<Point>> {
        let mut welded = vertices.to_vec();
        for &(vertex, leader, reach) in &self.welds {
            let [own, target] = [vertex, leader].map(|index| &vertices[index as usize]);
            welded[vertex as usize] = (gap(own, target) <= reach).then_some(*target)?;
        }
        let is_as_before =
            |&(end, reach, count): &(u32, f64, usize)| crowd(vertices, end, reach) == count;
        self.hole.iter().flatten().all(is_as_before).then_some(welded)
    }
}

/// Along the axis on which it is largest.
fn gap(a: &Point, b: &Point) -> f64 {
    (a[0] - b[0]).abs().max((a[1] - b[1]).abs()).max((a[2] - b[2]).abs())
}

fn crowd(vertices: &[Point], around: u32, reach: f64) -> usize {
    vertices.iter().filter(|vertex| gap(vertex, &vertices[around as usize]) <= reach).count()
}

/// Gives each of `members` that is within reach of an earlier leader that one as its leader.
fn gather(vertices: &[Point], members: &[u32], reach: impl Fn(u32) -> f64, leaders: &mut [u32]) {
    let place = |vertex: u32| {
        (0..3).map(|axis| vertices[vertex as usize][axis] * ACROSS[axis]).sum::<f64>() + 0.0
    };
    // Keys in the order of the numbers, so that the library's sort serves here too.
    let key = |bits: u64| if bits >> 63 == 0 { bits | 1 << 63 } else { !bits };
    let mut sorted: Vec<(u64, u32)> =
        members.iter().map(|&vertex| (key(place(vertex).to_bits()), vertex)).collect();
    sorted.sort_unstable();
    sorted.dedup();
    let mut earlier: Vec<u32> = Vec::new();
    for (_, vertex) in sorted {
        let (own, from) = (&vertices[vertex as usize], place(vertex) - reach(vertex));
        let mut near = earlier.iter().rev().take_while(|&&other| place(other) >= from);
        match near
            .find(|&&other| gap(own, &vertices[other as usize]) <= reach(vertex).min(reach(other)))
        {
            Some(&leader) => leaders[vertex as usize] = leader,
            None => earlier.push(vertex),
        }
    }
}

/// By the leaders of their ends.
fn open_edges(triangles: &[[u32; 3]], leaders: &[u32]) -> Vec<[u32; 2]> {
    let joined = |side| ends(triangles, side).map(|end| leaders[end as usize]);
    open_sides(&sides_by_edge(leaders, triangles)).map(joined).collect()
}
