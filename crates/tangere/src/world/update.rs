//! Finding the collisions of the bodies that have changed.

use std::ops::ControlFlow::Continue;

use super::World;
use super::broad_phase::{Home, LOOK_AHEAD};
use super::collisions::Key;
use crate::math::simd::{dispatch, level};
use crate::math::sort::sort;
use crate::math::threads::collect_over_ranges;
use crate::query::search::{Search, Target};

/// The nodes, and the bodies, in one share of the work.
const FORKS: usize = 512;
const BODIES: usize = 512;

/// The candidate pairs that are tested at a time.
const BATCH: usize = 1024;

/// The shares that a thread takes at a time.
const GRAIN: usize = 1;

impl World {
    /// Finds every pair of bodies that collide, and which pairs have started and stopped.
    ///
    /// The time goes to bodies that have changed: pairs in which nothing did cost nothing.
    pub fn update(&mut self) {
        self.broad_phase.settle(&self.bodies);
        let mut found = Vec::new();
        for group in self.broad_phase.groups.iter().filter(|group| group.is_moving) {
            let level = level();
            collect_over_ranges(
                group.tree.tree.node_count(),
                [FORKS, GRAIN],
                &mut found,
                |forks, backlog, found| {
                    let mut candidates = Vec::with_capacity(2 * BATCH);
                    dispatch!(level, simd => group.tree.tree.walk_own_pairs(simd, forks, backlog, #[inline(always)] |pairs| {
                        if candidates.len() >= BATCH {
                            self.test_all(&mut candidates, found);
                        }
                        candidates.extend(pairs.iter().map(|pair| pair.map(|item| group.members[item as usize])));
                    }));
                    self.test_all(&mut candidates, found);
                },
            );
        }
        if !self.broad_phase.is_one_moving_tree() {
            let changed = &self.bodies.changed;
            collect_over_ranges(
                changed.len(),
                [BODIES, GRAIN],
                &mut found,
                |range, _: &mut (), found| {
                    changed[range].iter().for_each(|&body| self.search_around(body, found));
                },
            );
        }
        let passed_through = self.sweep_fast_bodies();
        found.extend(passed_through.iter().map(|&[fast, other]| Key::new(fast, other)));
        sort(&mut found);
        found.dedup();

        self.collisions.replace(found, &self.bodies);
        self.bodies.finish_update();
        self.departures.clear();
        // A hit between two frames must end at the next update, even if nothing moves again.
        passed_through.into_iter().for_each(|[fast, _]| self.bodies.mark_changed(fast));
    }

    fn test_all(&self, candidates: &mut Vec<[u32; 2]>, found: &mut Vec<Key>) {
        for (at, &[a, b]) in candidates.iter().enumerate() {
            candidates
                .get(at + LOOK_AHEAD / 2)
                .into_iter()
                .flatten()
                .for_each(|&body| self.bodies.prefetch(body));
            self.test(a, b, found);
        }
        candidates.clear();
    }

    /// Pairs a changed body with those that searching its own tree against itself does not.
    #[inline]
    fn search_around(&self, body: u32, found: &mut Vec<Key>) {
        let (broad_phase, summaries) = (&self.broad_phase, &self.bodies.summaries);
        let home = broad_phase.homes[body as usize];
        let own_tree = if let Home::In(number, _) = home {
            Some(number).filter(|&number| broad_phase.groups[number as usize].is_moving)
        } else {
            None
        };
        if self.bodies.at(body).is_none() {
            return;
        }
        let target = Target::Around(summaries[body as usize].bounds, 0.0);
        let _ = broad_phase.search(
            &self.bodies,
            &Search::within(0.0),
            target,
            own_tree,
            &mut |other| {
                // Two that have both changed find each other.
                if other > body || !summaries[other as usize].has_changed {
                    self.test(body, other, found);
                }
                Continue(())
            },
        );
    }

    #[inline]
    fn test(&self, a: u32, b: u32, found: &mut Vec<Key>) {
        let (first, second) =
            (&self.bodies.summaries[a as usize], &self.bodies.summaries[b as usize]);
        let is_candidate = (first.has_changed | second.has_changed)
            & first.may_collide(second)
            & first.bounds.intersects(&second.bounds);
        let intersects = || {
            self.bodies
                .at(a)
                .zip(self.bodies.at(b))
                .is_some_and(|(a, b)| a.posed().intersects(&b.posed()))
        };
        if is_candidate && (first.surely_intersects(second) || intersects()) {
            found.push(Key::new(a, b));
        }
    }
}
