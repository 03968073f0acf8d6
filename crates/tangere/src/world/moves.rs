//! Storing new poses, on all cores where there are many.

use super::body::{Body, BodyId};
use super::summary::Summary;
use crate::math::pose::Pose;
use crate::math::simd::dispatch;
use crate::math::threads;

/// Below this many poses, handing half to another thread costs more than it saves.
pub(super) const GRAIN: usize = 8192;

/// What setting poses did. A world keeps one, so that setting a single pose allocates nothing.
#[derive(Clone, Default)]
pub(super) struct Moves {
    pub(super) moved: Vec<u32>,
    /// Those that had not changed since the last update.
    pub(super) newly_changed: Vec<u32>,
    /// The fast ones, with where they were.
    pub(super) departures: Vec<(u32, Pose)>,
}

/// A run of the table of bodies.
pub(super) struct Places<'a> {
    pub(super) first: usize,
    pub(super) bodies: &'a mut [Option<Body>],
    pub(super) summaries: &'a mut [Summary],
}

impl Places<'_> {
    pub(super) fn set_poses(self, ids: &[BodyId], poses: &[Pose], moves: &mut Moves) {
        // Only ids in order let each thread have a part of the table to itself.
        if ids.len() > GRAIN && threads::available() && ids.is_sorted_by(|a, b| a.index < b.index) {
            self.share_out(ids, poses, moves);
        } else {
            self.store(ids, poses, moves);
        }
    }

    fn share_out(self, ids: &[BodyId], poses: &[Pose], moves: &mut Moves) {
        if ids.len() <= GRAIN {
            return self.store(ids, poses, moves);
        }
        let (half, mut later) = (ids.len() / 2, Moves::default());
        let cut = ids[half].index as usize - self.first;
        let (bodies, summaries) = (self.bodies.split_at_mut(cut), self.summaries.split_at_mut(cut));
        let low = Places { first: self.first, bodies: bodies.0, summaries: summaries.0 };
        let high = Places { first: self.first + cut, bodies: bodies.1, summaries: summaries.1 };
        threads::join(
            || low.share_out(&ids[..half], &poses[..half], moves),
            || high.share_out(&ids[half..], &poses[half..], &mut later),
        );
        moves.moved.append(&mut later.moved);
        moves.newly_changed.append(&mut later.newly_changed);
        moves.departures.append(&mut later.departures);
    }

    fn store(self, ids: &[BodyId], poses: &[Pose], moves: &mut Moves) {
        dispatch!(_simd => for (&BodyId { index, .. }, pose) in ids.iter().zip(poses) {
            let at = index as usize - self.first;
            let Some(body) = self.bodies[at].as_mut().filter(|body| body.pose != *pose) else { continue };
            if body.options.fast {
                moves.departures.push((index, body.pose));
            }
            body.pose = *pose;
            self.summaries[at].place(body);
            moves.moved.push(index);
            if !std::mem::replace(&mut self.summaries[at].has_changed, true) {
                moves.newly_changed.push(index);
            }
        });
    }
}
