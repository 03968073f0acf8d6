//! Descending one tree for many queries at once.
//!
//! A lone walk spends most of its time on mispredicted branches and on waiting for memory. Here
//! each query takes one step in turn, and what it does next is decided by which list it is put on,
//! with no branch. So the processor overlaps the steps of many queries.

use fearless_simd::Simd;

use super::list::{List, ROOM};
use super::walk::{Cutoff, Probe, Queue};
use super::{ROOT, Tree};

/// The most queries in a convoy.
pub(crate) const CONVOY: usize = ROOM;

/// Deeper trees are walked one query at a time. A hundred million triangles seldom need more.
const DEPTH: usize = 16;

/// A query, and the node or item that it has come to.
pub(crate) type Stop = [u32; 2];

/// Each unfinished query is on one list.
struct Convoy<'a, S: Simd> {
    tree: &'a Tree,
    /// By level and then query, so that the levels in use lie together.
    queues: [[Queue<S>; CONVOY]; DEPTH],
    nodes: [[u32; CONVOY]; DEPTH],
    heights: [u32; CONVOY],
    at_node: List<Stop>,
    at_item: List<Stop>,
    going_back: List<Stop>,
}

impl<S: Simd> Convoy<'_, S> {
    /// Sends a query to the nearest slot of a node, and stacks the others at `height`.
    #[inline(always)]
    fn go_on(&mut self, query: usize, height: u32, node: u32, mut queue: Queue<S>, limit: f32) {
        let cutoff = Cutoff::new(limit);
        let (lane, has_slot) = queue.pop_within(cutoff);
        let child = self.tree.node(node).children[lane];
        self.queues[height as usize % DEPTH][query] = queue;
        self.nodes[height as usize % DEPTH][query] = node;
        self.heights[query] = height + u32::from(queue.has_any(cutoff));
        let (stop, is_node) = ([query as u32, child.id()], child.node().is_some());
        self.at_node.push_if(has_slot & is_node, stop);
        self.at_item.push_if(has_slot & !is_node, stop);
        self.going_back.push_if(!has_slot & (height > 0), stop);
    }
}

impl Tree {
    /// Whether [`Self::walk_convoy`] can be used, and is worth setting up.
    pub(crate) fn suits_convoy(&self, queries: usize) -> bool {
        self.depth <= DEPTH && queries >= CONVOY / 4
    }

    /// As [`Self::walk_nearest`] for each probe. `visit` gets at most one item for each, and may lower
    /// their limits.
    #[inline(always)]
    pub(crate) fn walk_convoy<S: Simd>(
        &self,
        simd: S,
        probes: &[impl Probe<S>],
        limits: &mut [f32; CONVOY],
        mut visit: impl FnMut(&[Stop], &mut [f32; CONVOY]),
    ) {
        let mut convoy = Convoy {
            tree: self,
            queues: [[Queue::zeroed(simd); CONVOY]; DEPTH],
            nodes: [[0; CONVOY]; DEPTH],
            heights: [0; CONVOY],
            at_node: List::new(),
            at_item: List::new(),
            going_back: List::new(),
        };
        for query in 0..probes.len() as u32 {
            convoy.at_node.push_if(true, [query, ROOT]);
        }
        while convoy.at_node.count + convoy.at_item.count + convoy.going_back.count > 0 {
            for at in 0..convoy.at_node.restart() {
                let [query, node] = convoy.at_node.get(at);
                let query = query as usize % CONVOY;
                let queue = Queue::new(probes[query].test(self.node(node)));
                convoy.go_on(query, convoy.heights[query], node, queue, limits[query]);
            }
            // Visits wait until there are enough of them to fill their lanes and overlap their loads.
            if convoy.at_item.count > convoy.at_node.count / 2 {
                let stops = convoy.at_item.drain();
                visit(stops, limits);
                for &stop in stops {
                    convoy.going_back.push_if(convoy.heights[stop[0] as usize % CONVOY] > 0, stop);
                }
            }
            for at in 0..convoy.going_back.restart() {
                let query = convoy.going_back.get(at)[0] as usize % CONVOY;
                let height = convoy.heights[query] - 1;
                let level = height as usize % DEPTH;
                let (node, queue) = (convoy.nodes[level][query], convoy.queues[level][query]);
                convoy.go_on(query, height, node, queue, limits[query]);
            }
        }
    }
}
