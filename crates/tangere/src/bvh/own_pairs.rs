//! Descending a tree against itself.
//!
//! Pairs of nodes are tested a batch at a time, all slots against all, and their overlaps are sorted
//! into lists without a branch. So the loads of a batch overlap, and little is mispredicted.

use std::ops::Range;

use fearless_simd::Simd;

use super::Tree;
use super::list::{List, ROOM};
use super::node::{Node, Slot, WIDTH};
use super::overlap::Region;
use super::walk::Probe;
use crate::math::Mask;

/// The pairs of lanes of one node, each once.
const LATER_LANES: u64 = 0x0080_c0e0_f0f8_fcfe;

/// Two nodes, and bit `8 * i + j` for each lane `i` of the first that overlaps lane `j` of the second.
type Overlaps = ([u32; 2], u64);

/// What is still to be opened. Going deepest first bounds these where all boxes overlap.
#[derive(Default)]
pub(crate) struct Backlog {
    nodes: Vec<[u32; 2]>,
    items_and_nodes: Vec<(Slot, u32)>,
}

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
        backlog: &mut Backlog,
        mut visit: impl FnMut(&[[u32; 2]]),
    ) {
        backlog.nodes.extend(forks.map(|fork| [fork as u32; 2]));
        let mut overlaps = List::<Overlaps>::new();
        let (mut items, mut nodes, mut mixed) = (List::new(), List::new(), List::new());
        while overlaps.count + backlog.nodes.len() + backlog.items_and_nodes.len() > 0 {
            let first = backlog.items_and_nodes.len().saturating_sub(ROOM - overlaps.count);
            for (slot, other) in backlog.items_and_nodes.drain(first..) {
                let lanes = lanes_over(simd, self.node(slot.node()), slot.lane(), self.node(other));
                overlaps.push_if(lanes != 0, ([slot.node(), other], lanes));
            }
            let first = backlog.nodes.len().saturating_sub(ROOM - overlaps.count);
            for pair @ [a, b] in backlog.nodes.drain(first..) {
                let mut lanes = 0;
                for lane in 0..WIDTH {
                    lanes |= lanes_over(simd, self.node(a), lane, self.node(b));
                }
                lanes &= if a == b { LATER_LANES } else { u64::MAX };
                overlaps.push_if(lanes != 0, (pair, lanes));
            }
            // Each gives up one overlap a round.
            for at in 0..overlaps.restart() {
                let (pair @ [a, b], lanes) = overlaps.get(at);
                let bit = lanes.trailing_zeros() as usize % 64;
                let slots = [Slot::new(a, bit / WIDTH), Slot::new(b, bit % WIDTH)];
                let children =
                    [self.node(a).children[bit / WIDTH], self.node(b).children[bit % WIDTH]];
                let (ids, [first, second]) = (
                    children.map(|child| child.id()),
                    children.map(|child| child.node().is_some()),
                );
                items.push_if(!first & !second, ids);
                nodes.push_if(first & second, ids);
                mixed
                    .push_if(first ^ second, (slots[usize::from(first)], ids[usize::from(second)]));
                overlaps.push_if(lanes & (lanes - 1) != 0, (pair, lanes & (lanes - 1)));
            }
            backlog.nodes.extend_from_slice(nodes.drain());
            backlog.items_and_nodes.extend_from_slice(mixed.drain());
            visit(items.drain());
        }
    }
}

/// The bits of [`Overlaps`] for one lane of the first node.
#[inline(always)]
fn lanes_over<S: Simd>(simd: S, first: &Node, lane: usize, second: &Node) -> u64 {
    u64::from(Region::of(simd, &first.get(lane)).test(second).0.bits()) << (WIDTH * lane)
}
