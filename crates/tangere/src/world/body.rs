//! A body, its id and its options.

use std::num::NonZeroU32;

use crate::math::pose::Pose;
use crate::shape::Shape;
use crate::shape::posed::Posed;

/// Names a body of one [`World`](crate::World). Once that is removed, it never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(super) index: u32,
    pub(super) generation: NonZeroU32,
}

impl BodyId {
    /// The id as a number, for another system's tables. It is never zero, and sorts as the id does.
    pub fn to_bits(self) -> u64 {
        u64::from(self.index) << 32 | u64::from(self.generation.get())
    }

    /// The id that [`to_bits`](Self::to_bits) gave this number for, unless no id has it.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { index: (bits >> 32) as u32, generation: NonZeroU32::new(bits as u32)? })
    }
}

/// What a body collides with, and what it carries.
///
/// ```
/// let mut trigger = tangere::BodyOptions::default();
/// trigger.sensor = true;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodyOptions {
    /// The layers that it is in, a bit each. The default is 1.
    pub layer: u32,
    /// The layers that it collides with; all by default. Two bodies collide if each is in the other's mask.
    pub mask: u32,
    /// Bodies of one group are parts of one thing: they never collide with each other, and a query
    /// or character that leaves one out leaves all out. The default is 0, which is no group.
    pub group: u32,
    /// A value of your own, which events carry.
    pub user: u64,
    /// A sensor has collisions and events, but characters pass through it, and queries do by default.
    pub sensor: bool,
    /// A fast body also collides with what it passed through since the last update.
    pub fast: bool,
}

impl Default for BodyOptions {
    fn default() -> Self {
        Self { layer: 1, mask: u32::MAX, group: 0, user: 0, sensor: false, fast: false }
    }
}

#[derive(Clone)]
pub(crate) struct Body {
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
    pub(crate) options: BodyOptions,
}

impl Body {
    #[inline]
    pub(crate) fn posed(&self) -> Posed<'_> {
        self.shape.at(self.pose)
    }
}
