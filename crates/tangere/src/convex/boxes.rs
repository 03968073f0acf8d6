//! The separating axis test for two boxes, in any pose.
//!
//! Their difference is spanned by their six axes, so each of its faces is square to the cross
//! product of two of them: fifteen directions, tried four at a time.

use fearless_simd::{Simd, f64x4};

use super::pair::Pair;
use crate::math::simd::dispatch;
use crate::math::{Lanes, Mask, Vec3};

/// The faces' directions come first. The last is a spare.
const CROSSES: [[[usize; 2]; 4]; 4] = [
    [[2, 0], [0, 1], [1, 2], [5, 3]],
    [[3, 4], [4, 5], [0, 3], [0, 4]],
    [[0, 5], [1, 3], [1, 4], [1, 5]],
    [[2, 3], [2, 4], [2, 5], [2, 5]],
];

pub(super) struct Axis {
    pub(super) normal: Vec3,
    /// Negative if the boxes are apart along it.
    pub(super) overlap: f64,
}

/// `None` if the difference is nearly flat, when these directions are not enough.
#[inline]
pub(super) fn least_overlap(pair: &Pair) -> Option<Axis> {
    dispatch!(simd => search(simd, pair))
}

#[inline(always)]
fn search<S: Simd>(simd: S, pair: &Pair) -> Option<Axis> {
    let (first, second) = (pair.first.axes.0, pair.second.axes.0);
    let axes = [first.x, first.y, first.z, second.x, second.y, second.z];
    // Written out, so that the rounds overlap and their lanes are picked when compiling.
    let rounds = [
        round(simd, pair, &axes, CROSSES[0]),
        round(simd, pair, &axes, CROSSES[1]),
        round(simd, pair, &axes, CROSSES[2]),
        round(simd, pair, &axes, CROSSES[3]),
    ];
    let overlaps = [rounds[0].0, rounds[1].0, rounds[2].0, rounds[3].0];
    // Within rounding the earliest direction wins, so that a face is preferred and stays so.
    let least = overlaps[0].lesser(overlaps[1]).lesser(overlaps[2].lesser(overlaps[3]));
    let good_enough = least
        .constant(least[0].lesser(least[1]).lesser(least[2].lesser(least[3])) + 0.25 * pair.slop);
    let mut winners = 0;
    for (round, overlap) in overlaps.iter().enumerate() {
        winners |= overlap.at_most(good_enough).bits() << (4 * round);
    }
    let best = winners.trailing_zeros() as usize % 16;
    let overlap = overlaps[best / 4][best % 4];
    let normal = {
        let (_, across, length) = &rounds[best / 4];
        overlap.is_finite().then(|| across.lane(best % 4) / length[best % 4])?
    };
    let apart = pair.offset.dot(normal);
    let is_thick = overlap + apart.abs() > 1e-4 * (pair.first.size + pair.second.size);
    is_thick.then_some(Axis { normal: normal * [1.0, -1.0][usize::from(apart < 0.0)], overlap })
}

/// The overlaps along four directions, those directions, and their lengths.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn round<S: Simd>(
    simd: S,
    pair: &Pair,
    axes: &[Vec3; 6],
    [p, q, r, s]: [[usize; 2]; 4],
) -> (f64x4<S>, Vec3<f64x4<S>>, f64x4<S>) {
    let u = Vec3::gather(simd, [&axes[p[0]], &axes[q[0]], &axes[r[0]], &axes[s[0]]]);
    let v = Vec3::gather(simd, [&axes[p[1]], &axes[q[1]], &axes[r[1]], &axes[s[1]]]);
    // Taking `u` out of `v` first keeps the product square to both when they are nearly parallel.
    let across = u.cross(v - u * (u.dot(v) / u.length_squared()));
    let length = across.length();
    let mut overlap = -pair.offset.spread(length).dot(across).magnitude();
    for axis in axes {
        overlap += axis.spread(length).dot(across).magnitude();
    }
    let is_usable = length.constant(1e-140).below(length);
    (Lanes::choose(is_usable, overlap / length, length.constant(f64::INFINITY)), across, length)
}
