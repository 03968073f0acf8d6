//! The pairs that collided at the last update, and the events that it gave.

use std::collections::BTreeSet;

use super::World;
use super::bodies::Bodies;
use super::body::BodyId;
use crate::math::sort::sort;
use crate::query::contact::Contact;

/// Two bodies began or ceased to collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Which of the two it was.
    pub kind: EventKind,
    /// The lower id first. One may be of a body that has been removed.
    pub bodies: [BodyId; 2],
    /// Their [`user`](crate::BodyOptions::user) values.
    pub users: [u64; 2],
}

/// What an [`Event`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// They collide now, and did not at the update before.
    Started,
    /// They no longer collide, or one has been removed.
    Stopped,
}

/// Two bodies' places in one number, which sorts by the first and then the second.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    fn of(first: u32, second: u32) -> Self {
        Self(u64::from(first) << 32 | u64::from(second))
    }

    #[inline]
    pub(super) fn new(a: u32, b: u32) -> Self {
        Self::of(a.min(b), a.max(b))
    }

    #[inline]
    fn places(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }

    fn reversed(self) -> Self {
        Self(self.0.rotate_left(32))
    }
}

/// Pairs in which something moved are redone at each update, for which a list is fastest. The rest
/// are put aside where only a change to one of their bodies looks at them.
#[derive(Clone, Default)]
pub(super) struct Collisions {
    /// Sorted.
    moving: Vec<Key>,
    /// Each pair both ways round.
    resting: BTreeSet<Key>,
    events: Vec<Event>,
}

impl Collisions {
    /// `found` holds, sorted, the colliding pairs that have a changed body.
    pub(super) fn replace(&mut self, found: Vec<Key>, bodies: &Bodies) {
        let mut before = std::mem::replace(&mut self.moving, found);
        let count = before.len();
        for &body in &bodies.changed {
            if self.resting.is_empty() {
                break;
            }
            for key in self
                .resting
                .extract_if(Key::of(body, 0)..=Key::of(body, u32::MAX), |_| true)
                .collect::<Vec<_>>()
            {
                self.resting.remove(&key.reversed());
                before.push(key.min(key.reversed()));
            }
        }
        if before.len() > count {
            sort(&mut before);
        }

        self.events.clear();
        let (mut old, mut new) =
            (before.into_iter().peekable(), self.moving.iter().copied().peekable());
        while let Some(key) = old.peek().into_iter().chain(new.peek()).min().copied() {
            let places = key.places();
            let kind = match (old.next_if_eq(&key), new.next_if_eq(&key)) {
                (Some(_), Some(_)) => continue,
                (None, _) => EventKind::Started,
                _ if places.iter().any(|&body| bodies.summaries[body as usize].has_changed) => {
                    EventKind::Stopped
                }
                _ => {
                    self.resting.extend([key, key.reversed()]);
                    continue;
                }
            };
            self.events.push(Event {
                kind,
                bodies: places.map(|body| bodies.id(body)),
                users: places.map(|body| bodies.user(body)),
            });
        }
    }
}

impl World {
    /// Every pair of bodies that collided at the last update, sorted, with the lower id first.
    pub fn collisions(&self) -> impl Iterator<Item = (BodyId, BodyId)> {
        let mut moving = self.collisions.moving.iter().peekable();
        let mut resting =
            self.collisions.resting.iter().filter(|&&key| key < key.reversed()).peekable();
        let keys = std::iter::from_fn(move || {
            moving
                .next_if(|key| resting.peek().is_none_or(|other| key < other))
                .or_else(|| resting.next())
        });
        keys.map(|key| key.places().map(|body| self.bodies.id(body)).into())
    }

    /// The collisions that started or stopped at the last update, sorted by their bodies.
    pub fn events(&self) -> &[Event] {
        &self.collisions.events
    }

    /// The contact of each of the [`collisions`](Self::collisions) whose bodies still touch, worked
    /// out as it is asked for.
    pub fn contacts(&self) -> impl Iterator<Item = (BodyId, BodyId, Contact)> {
        self.collisions()
            .filter_map(|(a, b)| Some((a, b, self.body(a).ok()?.contact(&self.body(b).ok()?)?)))
    }
}
