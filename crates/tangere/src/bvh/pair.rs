//! Descending two trees together.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::frame::Frame;
use super::node::{Bounds, Child, Node, Slot};
use super::walk::{Cutoff, Group, Queue};
use super::{MAX_DEPTH, Tree};
use crate::math::{Lanes, Vec3};

/// A test of the eight boxes of a node of tree `side` against one box of the other tree.
pub(crate) trait PairProbe<S: Simd> {
    /// As [`super::walk::Probe::test`].
    fn test(
        &self,
        side: usize,
        index: u32,
        node: &Node,
        other_slot: Slot,
        other: &Bounds,
    ) -> (mask32x8<S>, f32x8<S>);
}

/// Pairs of items, for testing in the four lanes of `f64` SIMD.
pub(crate) type Pairs = Group<[u32; 2], 4>;

/// An opened node, and the slot of the other tree that its children are paired with.
#[derive(Clone, Copy)]
struct Opened<S: Simd> {
    queue: Queue<S>,
    side: usize,
    node: u32,
    other: Slot,
}

/// Visits pairs of items of two posed trees, nearest first. Each visit returns the new limit, or
/// stops the walk. Of two boxes, the larger is opened.
#[inline(always)]
pub(crate) fn walk_pairs<S: Simd>(
    [(first, first_frame), (second, second_frame)]: [(&Tree, &Frame); 2],
    probe: &impl PairProbe<S>,
    limit: f32,
    mut visit: impl FnMut(Pairs) -> ControlFlow<(), f32>,
) -> ControlFlow<()> {
    let trees = [first, second];
    let lengths = [first_frame.axis_lengths(), second_frame.axis_lengths()];
    let longest = lengths[0].max(lengths[1]).largest().greater(1e-300);
    let weights: [Vec3<f32>; 2] =
        [(lengths[0] / longest).single(), (lengths[1] / longest).single()];
    let mut stack = ArrayVec::<Opened<S>, { 2 * MAX_DEPTH }>::new();
    let mut cutoff = Cutoff::new(limit);
    let queue = Queue::new(probe.test(0, 0, first.node(0), Slot::TOP, &second.slot(Slot::TOP).1));
    let mut top = Opened { queue, side: 0, node: 0, other: Slot::TOP };
    loop {
        let mut pairs = Pairs::new();
        'fill: while pairs.count < pairs.items.len() {
            while !top.queue.has_any(cutoff) {
                let Some(next) = stack.pop() else { break 'fill };
                top = next;
            }
            let (side, slot) = (top.side & 1, Slot::new(top.node, top.queue.pop()));
            let ((own, own_bounds), (other, other_bounds)) =
                (trees[side].slot(slot), trees[side ^ 1].slot(top.other));
            if own.node().is_none() & other.node().is_none() {
                pairs.push(if side == 0 { [own.id(), other.id()] } else { [other.id(), own.id()] });
                continue;
            }
            if top.queue.has_any(cutoff) {
                stack.push(top);
            }
            let keep_side = size(own, &own_bounds, weights[side])
                >= size(other, &other_bounds, weights[side ^ 1]);
            let (side, node, other) =
                if keep_side { (side, own.id(), top.other) } else { (side ^ 1, other.id(), slot) };
            let bounds = trees[side ^ 1].slot(other).1;
            let queue = Queue::new(probe.test(side, node, trees[side].node(node), other, &bounds));
            top = Opened { queue, side, node, other };
        }
        if pairs.count == 0 {
            return ControlFlow::Continue(());
        }
        cutoff = Cutoff::new(visit(pairs)?);
    }
}

/// Negative for an item, which cannot be opened.
#[inline(always)]
fn size(child: Child, bounds: &Bounds, weights: Vec3<f32>) -> f32 {
    if child.node().is_some() { (bounds.high - bounds.low).dot_loose(weights) } else { -1.0 }
}
