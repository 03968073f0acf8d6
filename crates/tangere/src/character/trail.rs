//! The straight legs of a move, for the tests to check.

use std::cell::RefCell;

use crate::math::Vec3;

thread_local!(static LEGS: RefCell<Vec<[Vec3; 2]>> = const { RefCell::new(Vec::new()) });

pub(super) fn note(from: Vec3, to: Vec3) {
    LEGS.with_borrow_mut(|legs| legs.push([from, to]));
}

/// The result of `work`, and every leg that it took or tried.
pub(crate) fn record<R>(work: impl FnOnce() -> R) -> (R, Vec<[Vec3; 2]>) {
    LEGS.take();
    (work(), LEGS.take())
}
