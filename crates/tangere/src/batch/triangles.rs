//! The triangle test over a block of pairs, four at a time.

use fearless_simd::{Level, Simd};

use crate::exact::filter;
use crate::math::simd::{dispatch, set_bits};
use crate::math::{Mask, Vec3};
use crate::shape::triangle::Triangle;

/// Returns whether every triangle was valid. The filter is never certain of one that is not, so
/// only the doubtful ones need a look.
pub(super) fn intersect(
    level: Level,
    first: &[Triangle],
    second: &[Triangle],
    hits: &mut [bool],
) -> bool {
    dispatch!(level, simd => intersect_in_lanes(simd, first, second, hits))
}

#[inline(always)]
fn intersect_in_lanes<S: Simd>(
    simd: S,
    first: &[Triangle],
    second: &[Triangle],
    hits: &mut [bool],
) -> bool {
    let ((first, first_rest), (second, second_rest)) =
        (first.as_chunks::<4>(), second.as_chunks::<4>());
    let (hits, hits_rest) = hits.as_chunks_mut::<4>();
    let mut all_valid = true;
    for ((a, b), hits) in first.iter().zip(second).zip(hits) {
        let verdict = filter::triangle_triangle(
            &Vec3::gather_corners(simd, [&a[0].0, &a[1].0, &a[2].0, &a[3].0]),
            &Vec3::gather_corners(simd, [&b[0].0, &b[1].0, &b[2].0, &b[3].0]),
        );
        let bits = verdict.hit.bits();
        *hits = [bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0];
        for lane in set_bits((!verdict.certain).bits()) {
            let (a, b) = (&a[lane % 4], &b[lane % 4]);
            all_valid &= a.is_valid() & b.is_valid();
            hits[lane % 4] = a.intersects_exactly(b);
        }
    }
    for ((a, b), hit) in first_rest.iter().zip(second_rest).zip(hits_rest) {
        all_valid &= a.is_valid() & b.is_valid();
        *hit = a.intersects(b);
    }
    all_valid
}
