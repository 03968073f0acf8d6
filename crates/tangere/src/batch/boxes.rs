//! One box against many. The test is so short that unpacking the boxes first would double its time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x2, f64x4};

use super::items::{Argument, Source};
use super::run::VALUE_GRAIN;
use crate::math::aabb::Aabb;
use crate::math::range::LIMIT;
use crate::math::simd::{dispatch, level};
use crate::math::threads::try_for_runs;
use crate::math::{Lanes, Mask, Vec3};

/// Fills `hits` if the arguments are one box and many of the same count, all valid, as values or
/// as packed `f32`. Otherwise the general path must do the work, or explain what is wrong.
pub(super) fn try_one_against_many(
    first: &Argument<Aabb>,
    second: &Argument<Aabb>,
    hits: &mut [bool],
) -> bool {
    let ((Source::One(one), many) | (many, Source::One(one))) = (first.source, second.source)
    else {
        return false;
    };
    let (level, count) = (level(), hits.len());
    let finish = |all_valid: bool| if all_valid { Ok(()) } else { Err(()) };
    one.is_valid()
        && match many {
            Source::Many(boxes) if boxes.len() == count => try_for_runs(hits, VALUE_GRAIN, |start, hits| {
                finish(dispatch!(level, simd => against_values(simd, one, &boxes[start..], hits)))
            })
            .is_ok(),
            Source::Buffer(vertices) if vertices.len() == 2 * count => vertices.packed_singles().is_some_and(|numbers| {
                let run = |start: usize, hits: &mut [bool]| {
                    finish(dispatch!(level, simd => against_singles(simd, one, &numbers.as_chunks().0[start..], hits)))
                };
                try_for_runs(hits, VALUE_GRAIN, run).is_ok()
            }),
            _ => false,
        }
}

/// Runs through four parts of the input at once, which keeps more reads from memory in flight.
#[inline(always)]
fn fill<T>(items: &[T], hits: &mut [bool], mut test: impl FnMut(&T) -> bool) {
    let (items, quarter) = (&items[..hits.len()], hits.len() / 4);
    for step in 0..quarter {
        for part in 0..4 {
            hits[part * quarter + step] = test(&items[part * quarter + step]);
        }
    }
    for at in 4 * quarter..hits.len() {
        hits[at] = test(&items[at]);
    }
}

#[inline(always)]
fn against_values<S: Simd>(simd: S, one: &Aabb, boxes: &[Aabb], hits: &mut [bool]) -> bool {
    let ceiling = f64x4::simd_from(simd, [one.max.x, one.max.y, one.max.z, f64::INFINITY]);
    let floor = f64x4::simd_from(simd, [f64::NEG_INFINITY, one.min.x, one.min.y, one.min.z]);
    let mut valid = f64x2::splat(simd, 0.0).simd_eq(0.0);
    fill(
        boxes,
        hits,
        #[inline(always)]
        |Aabb { min, max }| {
            let low = f64x4::simd_from(simd, [min.x, min.y, min.z, max.x]);
            let high = f64x4::simd_from(simd, [min.z, max.x, max.y, max.z]);
            valid &= low.split().0.simd_le(LIMIT);
            (low.at_most(ceiling) & floor.at_most(high)).all()
        },
    );
    valid.all_true()
}

#[inline(always)]
fn against_singles<S: Simd>(simd: S, one: &Aabb, corners: &[[f32; 6]], hits: &mut [bool]) -> bool {
    // An `f32` is at most a number exactly if it is at most that number rounded down.
    let down = |value: f64| {
        if f64::from(value as f32) > value { (value as f32).next_down() } else { value as f32 }
    };
    let limits =
        |Vec3 { x, y, z }: Vec3| f32x4::simd_from(simd, [down(x), down(y), down(z), f32::INFINITY]);
    let (ceiling, floor) = (limits(one.max), -limits(-one.min));
    let mut valid = f32x8::splat(simd, 0.0).simd_eq(0.0);
    fill(
        corners,
        hits,
        #[inline(always)]
        |numbers| {
            let (a, b) = (
                f32x4::from_slice(simd, &numbers[..4]),
                f32x4::from_slice(simd, &numbers[2..]).rotate_elements_left::<1>(),
            );
            valid &= a.combine(b).abs().simd_le(f32::MAX);
            (a.lesser(b).at_most(ceiling) & floor.at_most(a.greater(b))).all()
        },
    );
    valid.all_true()
}
