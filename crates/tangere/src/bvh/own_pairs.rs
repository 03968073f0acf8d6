//! Descending a tree against itself.
//!
//! A step tests one box against the eight of a node. Steps are taken a batch at a time, and what they
//! find is packed onto lists without a branch. So the loads of a batch overlap, and little is mispredicted.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};

use super::Tree;
use super::node::{Node, Slot, WIDTH};
use super::overlap::Region;
use super::walk::Probe;
use crate::math::Mask;
use crate::math::simd::dispatch;

/// The steps in a batch.
const BATCH: usize = 64;

/// The most that a batch can find.
const ROOM: usize = BATCH * WIDTH;

/// The steps still to take, for boxes over nodes and over items: their slots, and the nodes to test
/// them against. Going deepest first bounds these where all boxes overlap.
#[derive(Default)]
pub(crate) struct Backlog([[Vec<u32>; 2]; 2]);

/// Pairs of numbers, which are added up to eight at a time.
struct Columns {
    columns: [[i32; ROOM + WIDTH]; 2],
    count: usize,
}

impl Columns {
    const EMPTY: Self = Self { columns: [[0; ROOM + WIDTH]; 2], count: 0 };

    /// Adds the chosen lanes of `many` to column `side`, each beside `one`.
    #[inline(always)]
    fn add<S: Simd>(&mut self, side: usize, many: i32x8<S>, chosen: mask32x8<S>, one: u32) {
        let (simd, at) = (many.simd, self.count % ROOM);
        simd.compress_i32x8(many, chosen).store_slice(&mut self.columns[side][at..at + WIDTH]);
        i32x8::splat(simd, one as i32).store_slice(&mut self.columns[side ^ 1][at..at + WIDTH]);
        self.count += chosen.bits().count_ones() as usize;
    }

    #[inline(always)]
    fn drain(&mut self) -> [&[u32]; 2] {
        let (count, [first, second]) = (std::mem::take(&mut self.count), &self.columns);
        [bytemuck::cast_slice(&first[..count]), bytemuck::cast_slice(&second[..count])]
    }
}

/// What a batch has found: further steps, as in [`Backlog`], and pairs of items.
struct Found {
    steps: [Columns; 2],
    pairs: Columns,
}

impl Found {
    /// Tests a lane of `own` against the lanes of a node from `first` on.
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        (slot, own): (Slot, &Node),
        (index, node): (u32, &Node),
        first: usize,
    ) {
        let lanes = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut hit = Region::of(simd, &own.get(slot.lane())).test(node).0;
        if first > 0 {
            hit &= lanes.simd_ge(first as i32);
        }
        let (codes, child) = (node.codes(simd), own.children[slot.lane()]);
        let (nodes, items) = (hit & codes.simd_ge(0), hit & codes.simd_lt(0));
        if let Some(below) = child.node() {
            let slots = lanes + Slot::new(index, 0).bits() as i32;
            self.steps[0].add(0, slots, nodes, below);
            self.steps[1].add(0, slots, items, below);
        } else {
            self.pairs.add(0, codes & i32::MAX, items, child.id());
            if nodes.bits() != 0 {
                self.steps[1].add(1, codes, nodes, slot.bits());
            }
        }
    }
}

impl Tree {
    /// The number of nodes, to share out among calls of [`Self::for_own_pairs`].
    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Visits each pair of items whose boxes overlap and whose paths part at one of the nodes `forks`.
    /// A visit gets the first items of some pairs, and their second items.
    pub(crate) fn for_own_pairs(
        &self,
        forks: Range<usize>,
        backlog: &mut Backlog,
        visit: &mut dyn FnMut([&[u32]; 2]),
    ) {
        dispatch!(simd => self.walk_own_pairs(simd, forks, backlog, visit));
    }

    #[inline(always)]
    fn walk_own_pairs<S: Simd>(
        &self,
        simd: S,
        mut forks: Range<usize>,
        Backlog(backlog): &mut Backlog,
        visit: &mut dyn FnMut([&[u32]; 2]),
    ) {
        let mut found = Found { steps: [Columns::EMPTY; 2], pairs: Columns::EMPTY };
        loop {
            let least = if forks.is_empty() { 1 } else { BATCH };
            if let Some([slots, nodes]) =
                backlog.iter_mut().rfind(|[slots, _]| slots.len() >= least)
            {
                let start = slots.len().saturating_sub(BATCH);
                for (&slot, &index) in slots[start..].iter().zip(&nodes[start..]) {
                    let slot = Slot::from_bits(slot);
                    found.step(simd, (slot, self.node(slot.node())), (index, self.node(index)), 0);
                }
                slots.truncate(start);
                nodes.truncate(start);
            } else if forks.is_empty() {
                return;
            } else {
                for fork in forks.by_ref().take(2 * BATCH / WIDTH) {
                    let (index, node) = (fork as u32, &self.nodes[fork]);
                    for lane in 0..WIDTH - 1 {
                        found.step(simd, (Slot::new(index, lane), node), (index, node), lane + 1);
                    }
                }
            }
            for (lists, steps) in backlog.iter_mut().zip(&mut found.steps) {
                lists
                    .iter_mut()
                    .zip(steps.drain())
                    .for_each(|(list, new)| list.extend_from_slice(new));
            }
            visit(found.pairs.drain());
        }
    }
}
