//! What finding pairs reads of a body.

use super::body::{Body, BodyOptions};
use crate::convex::pair::FUZZ;
use crate::math::aabb::Aabb;
use crate::math::{ROUNDOFF, Vec3};

/// It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Summary {
    /// With room for the tolerance within which shapes touch.
    pub(super) bounds: Aabb,
    layer: u32,
    mask: u32,
    group: u32,
    /// Whether the shape fills its bounds, less that room.
    is_box: bool,
    pub(super) is_unbounded: bool,
    /// Since the last update.
    pub(super) has_changed: bool,
    pub(super) state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// No update has seen the body, so no collision names its place.
    New,
    Known,
    /// Removed since the last update, which saw it.
    Leaving,
    Free,
}

impl Summary {
    /// The room, relative to the box's size.
    const ROOM: f64 = 4.0 * FUZZ[1];

    pub(super) const VACANT: Self = Self {
        bounds: Aabb::EMPTY,
        layer: 0,
        mask: 0,
        group: 0,
        is_box: false,
        is_unbounded: false,
        has_changed: false,
        state: State::Free,
    };

    /// Catches up with the body's pose.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn place(&mut self, Body { shape, pose, .. }: &Body) {
        let (middle, half) = (shape.0.bounds.middle(), shape.0.bounds.half());
        let (center, reach) = (pose.apply(middle), pose.linear.abs().apply(half));
        // Well above the rounding of the pose formula, here and in any query.
        let noise = (pose.linear.abs().apply(middle.abs()) + pose.translation.abs()).sum()
            * (16.0 * ROUNDOFF);
        let bounds = Aabb::at(center)
            .grown(reach + Vec3::all(Self::ROOM * reach.sum() + noise + f64::MIN_POSITIVE));
        self.bounds = if self.is_unbounded { Aabb::EVERYTHING } else { bounds };
        self.is_box =
            shape.is_aligned_box() & pose.linear.is_diagonal() & middle.equals(Vec3::ZERO);
    }

    /// Catches up with anything.
    pub(super) fn renew(&mut self, body: &Body) {
        let BodyOptions { layer, mask, group, .. } = body.options;
        *self = Self { layer, mask, group, is_unbounded: body.shape.0.is_unbounded, ..*self };
        self.place(body);
    }

    #[inline]
    pub(super) fn may_collide(&self, other: &Self) -> bool {
        let are_separate = (self.group != other.group) | (self.group == 0);
        are_separate & (self.layer & other.mask != 0) & (other.layer & self.mask != 0)
    }

    /// Whether the bounds alone prove that the shapes intersect.
    #[inline]
    pub(super) fn surely_intersects(&self, other: &Self) -> bool {
        let (a, b) = (&self.bounds, &other.bounds);
        let doubt = 2.0 * Self::ROOM * (a.half() + b.half()).sum()
            + 1e-14 * a.min.abs().max(a.max.abs()).sum();
        self.is_box & other.is_box & ((a.max - b.min).min(b.max - a.min).smallest() > doubt)
    }
}
