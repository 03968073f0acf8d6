//! Clipping a face of one box against a face of another, with no branch until the points are known.
//!
//! In the clipping face's own coordinates it is the square from −1 to 1. The overlap's corners are
//! among 24 candidates, which are tried four at a time: the other face's corners, where its edges
//! cross each side of the square, and the square's corners.

use fearless_simd::{Simd, SimdFrom, f64x4};

use super::manifold::{FACE, feature};
use super::patch::CuboidFace;
use crate::math::simd::dispatch;
use crate::math::{Lanes, Mask, Vec3};

/// The corners of the square, in the order of a face's.
const XS: [f64; 4] = [-1.0, 1.0, 1.0, -1.0];
const YS: [f64; 4] = [-1.0, -1.0, 1.0, 1.0];

/// Calls `found` with each corner of the overlap whose height along `up` above `clipper` is at most
/// `limit`: with the point of `clipper` under it, that height, and its feature of each face.
#[inline]
pub(super) fn clip(
    [clipper, subject]: [&CuboidFace; 2],
    up: Vec3,
    [limit, slop]: [f64; 2],
    mut found: impl FnMut(Vec3, f64, [u32; 2]),
) {
    let mut places = [Vec3::all([0.0; 4]); 6];
    let (kept, doubtful, doubt) =
        dispatch!(simd => candidates(simd, [clipper, subject], up, [limit, slop], &mut places));
    let place = |at: usize| {
        let four = &places[at / 4 % 6];
        Vec3::new(four.x[at % 4], four.y[at % 4], four.z[at % 4])
    };
    let mut rest = kept;
    while rest != 0 {
        let at = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        let Vec3 { x, y, z: height } = place(at);
        // At a corner of the square, one point may be found in two or three ways.
        let is_same = |other: usize| {
            let apart = (place(other) - place(at)).abs();
            kept >> other & 1 == 1 && apart.x <= 8.0 * doubt[0] && apart.y <= 8.0 * doubt[1]
        };
        if doubtful >> at & 1 == 1 && (0..at).any(is_same) {
            continue;
        }
        let (row, lane) = (at / 4, at % 4);
        let edge = |face: &CuboidFace, from: usize, step: usize| {
            feature(face.ids[from % 4], face.ids[(from + step) % 4])
        };
        let of_clipper = [FACE, edge(clipper, row + 3, 1), edge(clipper, lane, 0)]
            [usize::from(row > 0) + usize::from(row > 4)];
        let of_subject = [edge(subject, lane, usize::from(row > 0)), FACE][usize::from(row > 4)];
        found(clipper.center + clipper.u * x + clipper.v * y, height, [of_clipper, of_subject]);
    }
}

/// Fills in the candidates. Returns a bit for each that counts, one for each that is within
/// rounding of a corner of the square, and that rounding on each axis.
#[inline(always)]
fn candidates<S: Simd>(
    simd: S,
    [clipper, subject]: [&CuboidFace; 2],
    up: Vec3,
    [limit, slop]: [f64; 2],
    places: &mut [Vec3<[f64; 4]>; 6],
) -> (u32, u32, [f64; 2]) {
    let across = clipper.u.cross(clipper.v);
    let scale = 1.0 / across.dot(up);
    let rows = [clipper.v.cross(up) * scale, up.cross(clipper.u) * scale, across * scale];
    let local =
        |vector: Vec3| Vec3::new(rows[0].dot(vector), rows[1].dot(vector), rows[2].dot(vector));
    let (center, u, v) =
        (local(subject.center - clipper.center), local(subject.u), local(subject.v));
    let doubt = [slop * rows[0].abs().sum(), slop * rows[1].abs().sum()];

    let (xs, ys) = (f64x4::simd_from(simd, XS), f64x4::simd_from(simd, YS));
    let lanes = |value: f64| f64x4::simd_from(simd, value);
    let from = center.spread(xs) + u.spread(xs) * xs + v.spread(xs) * ys;
    let to = center.spread(xs) - u.spread(xs) * ys + v.spread(xs) * xs;
    let mut all = [from; 6];
    let mut counts = [lanes(0.0).equals(lanes(0.0)); 6];
    for (side, (axis, sign)) in [(1, -1.0), (0, 1.0), (1, 1.0), (0, -1.0)].into_iter().enumerate() {
        let (was, is) = (lanes(1.0) - from[axis] * sign, lanes(1.0) - to[axis] * sign);
        // A corner within rounding of a side is kept as it is, so that flush faces give no slivers.
        counts[side + 1] =
            was.lesser(is).below(lanes(-doubt[axis])) & lanes(doubt[axis]).below(was.greater(is));
        all[side + 1] = from + (to - from) * (was / (was - is));
        all[side + 1][axis] = lanes(sign);
    }
    let scale = 1.0 / (u.x * v.y - u.y * v.x);
    let (x, y) = (xs - center.x, ys - center.y);
    let (along_u, along_v) = ((x * v.y - y * v.x) * scale, (y * u.x - x * u.y) * scale);
    let reach =
        |edge: Vec3| lanes(1.0 + (doubt[0] * edge.y.abs() + doubt[1] * edge.x.abs()) * scale.abs());
    counts[5] = along_u.magnitude().at_most(reach(v)) & along_v.magnitude().at_most(reach(u));
    all[5] = Vec3::new(xs, ys, along_u * u.z + along_v * v.z + center.z);

    let (mut kept, mut doubtful) = (0, 0);
    for (row, (point, counts)) in all.into_iter().zip(counts).enumerate() {
        let (x, y) = (point.x.magnitude(), point.y.magnitude());
        let is_over = x.at_most(lanes(1.0 + doubt[0])) & y.at_most(lanes(1.0 + doubt[1]));
        kept |= (counts & is_over & point.z.at_most(lanes(limit))).bits() << (4 * row);
        doubtful |= (lanes(1.0 - 4.0 * doubt[0]).at_most(x)
            & lanes(1.0 - 4.0 * doubt[1]).at_most(y))
        .bits()
            << (4 * row);
        places[row] = Vec3::new(*point.x, *point.y, *point.z);
    }
    // The square's own corners are there by design, and repeat only what else is near them.
    (kept, if doubtful & kept & 0xf_ffff == 0 { 0 } else { doubtful }, doubt)
}
