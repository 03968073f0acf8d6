//! A tree whose items can be moved and removed one at a time.

use super::node::{Bounds, Child, Node, Slot};
use super::space::Space;
use super::{MAX_DECAY, Tree};
use crate::math::Vec3;
use crate::math::aabb::Aabb;

/// The space is this many times the size of the items, to leave them room to move.
const HEADROOM: f64 = 4.0;

#[derive(Clone)]
pub(crate) struct EditableTree {
    pub(crate) tree: Tree,
    /// Where each item is, and the slot above each node.
    places: Vec<Slot>,
    parents: Vec<Slot>,
    scatter_when_built: f32,
}

/// How a new box suits an item's place in the tree.
pub(crate) enum Fit {
    /// No other box has to change.
    Within,
    /// Boxes above it have to grow.
    Nearby,
    Elsewhere,
}

impl EditableTree {
    /// A tree over `members`, which it puts in the order of its nodes: item `i` is then `members[i]`,
    /// and a refit reads them front to back.
    pub(crate) fn new(members: &mut [u32], span_of: impl Fn(u32) -> [Vec3; 2] + Sync) -> Self {
        let (count, given) = (members.len(), members.to_vec());
        let span = |item: u32| span_of(given[item as usize]);
        let bounds = (0..count as u32).fold(Aabb::EMPTY, |all, item| all.including(span(item)));
        let room = bounds.grown(bounds.half() * (HEADROOM - 1.0));
        let mut tree =
            Tree::build(count, Space::covering(&room, count, |item| span(item as u32)[0]), span);
        let (mut places, mut parents) =
            (Vec::with_capacity(count), vec![Slot::TOP; tree.nodes.len()]);
        for (index, node) in (0..).zip(&mut tree.nodes) {
            for (lane, child) in node.children.iter_mut().enumerate() {
                if let Some(below) = child.node() {
                    parents[below as usize] = Slot::new(index, lane);
                } else if let Some(item) = child.item() {
                    (members[places.len()], *child) =
                        (given[item as usize], Child::of_item(places.len() as u32));
                    places.push(Slot::new(index, lane));
                }
            }
        }
        Self { scatter_when_built: tree.scatter(), tree, places, parents }
    }

    pub(crate) fn fit(&self, item: u32, span: [Vec3; 2]) -> Fit {
        let own = self.tree.space.bounds(span).padded();
        let above = self.tree.slot(self.parents[self.places[item as usize].node() as usize]).1;
        match () {
            () if !own.is_in_space() => Fit::Elsewhere,
            () if above.contains(&own) => Fit::Within,
            () if above.low.at_most(own.high) && own.low.at_most(above.high) => Fit::Nearby,
            () => Fit::Elsewhere,
        }
    }

    /// Gives an item a new box, which must not fit [`Fit::Elsewhere`], and grows those above it.
    pub(crate) fn set(&mut self, item: u32, span: [Vec3; 2]) {
        let (mut slot, mut bounds) =
            (self.places[item as usize], self.tree.space.bounds(span).padded());
        loop {
            self.tree.nodes[slot.node() as usize].set(slot.lane(), bounds);
            let parent = self.parents[slot.node() as usize];
            let above = self.tree.slot(parent).1;
            if slot.node() == 0 || above.contains(&bounds) {
                return;
            }
            (slot, bounds) = (
                parent,
                Bounds { low: above.low.min(bounds.low), high: above.high.max(bounds.high) }
                    .padded(),
            );
        }
    }

    pub(crate) fn remove(&mut self, item: u32) {
        let slot = self.places[item as usize];
        let node = &mut self.tree.nodes[slot.node() as usize];
        node.children[slot.lane()] = Child::NONE;
        node.set(slot.lane(), Node::EMPTY.get(0));
    }

    /// Fits all boxes to where the items are now. If this returns false, the tree must be rebuilt.
    pub(crate) fn refit(&mut self, span: impl Fn(u32) -> [Vec3; 2] + Sync) -> bool {
        self.tree.refit(self.tree.space, span);
        self.tree.slot(Slot::TOP).1.is_in_space()
            && self.tree.scatter() <= MAX_DECAY * self.scatter_when_built
    }
}

impl Bounds {
    fn is_in_space(&self) -> bool {
        Self { low: Vec3::all(-1.0), high: Vec3::all(1.0) }.contains(self)
    }

    fn contains(&self, other: &Self) -> bool {
        self.low.at_most(other.low) && other.high.at_most(self.high)
    }
}
