//! Descending a tree against itself.

use std::ops::Range;

use fearless_simd::Simd;

use super::Tree;
use super::node::{Slot, WIDTH};
use super::overlap::Region;
use super::pair::Pairs;
use super::walk::Probe;
use crate::math::Mask;
use crate::math::simd::set_bits;

/// How many pairs to collect before visiting them. It bounds memory where all boxes overlap.
const BACKLOG: usize = 1024;

impl Tree {
    /// The number of nodes, to share out among calls of [`Self::walk_own_pairs`].
    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Visits each pair of items whose boxes overlap and whose paths part at one of the nodes `forks`.
    #[inline(always)]
    pub(crate) fn walk_own_pairs<S: Simd>(
        &self,
        simd: S,
        forks: Range<usize>,
        backlog: &mut Vec<[u32; 2]>,
        mut visit: impl FnMut(Pairs),
    ) {
        let mut search = Search { simd, tree: self, stack: Vec::new(), found: backlog };
        for fork in forks.start as u32..forks.end as u32 {
            for lane in 0..WIDTH - 1 {
                let later_lanes = 0xfe << lane;
                search.pair_up(Slot::new(fork, lane), fork, later_lanes);
            }
        }
        while !(search.stack.is_empty() && search.found.is_empty()) {
            while search.found.len() < BACKLOG
                && let Some(slots) = search.stack.pop()
            {
                search.open(slots);
            }
            for run in search.found.chunks(4) {
                let items =
                    run.try_into().unwrap_or_else(|_| [0, 1, 2, 3].map(|at| run[at % run.len()]));
                visit(Pairs { items, count: run.len() });
            }
            search.found.clear();
        }
    }
}

struct Search<'a, S> {
    simd: S,
    tree: &'a Tree,
    /// Overlapping slots, at least one of which holds a node.
    stack: Vec<[Slot; 2]>,
    found: &'a mut Vec<[u32; 2]>,
}

impl<S: Simd> Search<'_, S> {
    /// Opens both sides at once: neighbours in one tree are mostly of a size.
    #[inline(always)]
    fn open(&mut self, [a, b]: [Slot; 2]) {
        let ((child_a, _), (child_b, bounds_b)) = (self.tree.slot(a), self.tree.slot(b));
        match (child_a.node(), child_b.node()) {
            (Some(node_a), Some(node_b)) => {
                let (near_b, _) = Region::of(self.simd, &bounds_b).test(self.tree.node(node_a));
                for lane in set_bits(near_b.bits()) {
                    self.pair_up(Slot::new(node_a, lane), node_b, 0xff);
                }
            }
            (Some(node_a), None) => self.pair_up(b, node_a, 0xff),
            (None, _) => self.pair_up(a, child_b.id(), 0xff),
        }
    }

    /// Pairs a slot with those of a node's `lanes` that it overlaps.
    #[inline(always)]
    fn pair_up(&mut self, slot: Slot, index: u32, lanes: u32) {
        let ((child, bounds), node) = (self.tree.slot(slot), self.tree.node(index));
        for lane in set_bits(Region::of(self.simd, &bounds).test(node).0.bits() & lanes) {
            let other = node.children[lane];
            if child.node().is_none() & other.node().is_none() {
                self.found.push([child.id(), other.id()]);
            } else {
                self.stack.push([slot, Slot::new(index, lane)]);
            }
        }
    }
}
