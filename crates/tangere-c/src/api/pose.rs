//! Making and combining poses.

use std::ffi::c_void;

use tangere::Pose;

use crate::boundary::arguments::pose_of;
use crate::boundary::buffer::Buffer;
use crate::boundary::failure::Outcome;
use crate::boundary::pointers::read;
use crate::boundary::values::{Point, checked, in_range};
use crate::types::status::tangere_status;

/// The matrix of a pose that was worked out. If it is not valid, `argument` is blamed for `fault`.
fn matrix_of(pose: Pose, argument: &'static str, fault: &str) -> Outcome<[f64; 16]> {
    Some(pose.to_matrix())
        .filter(|matrix| in_range(matrix))
        .ok_or_else(|| failure!(TANGERE_ERROR_NUMBER, argument, "{argument} {fault}"))
}

const TOO_FAR: &str = "takes the pose beyond ±3.4e38";

/// Rotates by a quaternion x, y, z, w of any length but zero, then translates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_new(
    translation: *const [f64; 3],
    rotation: *const [f64; 4],
    pose: *mut [f64; 16],
) -> tangere_status {
    answer!(pose, {
        let rotation = checked("rotation", read("rotation", rotation)?)?;
        matrix_of(Pose::new(take!(translation as Point), rotation), "rotation", "is zero")?
    })
}

/// Translates only.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_from_translation(
    translation: *const [f64; 3],
    pose: *mut [f64; 16],
) -> tangere_status {
    answer!(pose, Pose::from_translation(take!(translation as Point)).to_matrix())
}

/// Rotates about an axis through the origin. A quarter turn about z takes x to y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_from_axis_angle(
    axis: *const [f64; 3],
    radians: f64,
    pose: *mut [f64; 16],
) -> tangere_status {
    answer!(pose, {
        let turn = Pose::from_axis_angle(take!(axis as Point), finite("radians", radians)?);
        matrix_of(turn, "axis", "is zero")?
    })
}

fn finite(name: &'static str, number: f64) -> Outcome<f64> {
    if in_range(&[number]) {
        return Ok(number);
    }
    Err(failure!(TANGERE_ERROR_NUMBER, name, "{name} is {number:e}, but it must be within ±3.4e38"))
}

/// Checks and copies a matrix of 16 numbers, whose `scalar` is TANGERE_F32 or TANGERE_F64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_from_matrix(
    matrix: *const c_void,
    scalar: u32,
    pose: *mut [f64; 16],
) -> tangere_status {
    answer!(
        pose,
        pose_of("matrix", Buffer::new("matrix", matrix, 1, 0, scalar)?.get(0))?.to_matrix()
    )
}

/// The pose, with the shape first scaled along its own axes. A negative factor mirrors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_with_scale(
    pose: *const [f64; 16],
    scale: *const [f64; 3],
    scaled: *mut [f64; 16],
) -> tangere_status {
    answer!(
        scaled,
        matrix_of(take!(pose as Pose).with_scale(take!(scale as Point)), "scale", TOO_FAR)?
    )
}

/// The pose that applies `child` first and then `parent`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_multiply(
    parent: *const [f64; 16],
    child: *const [f64; 16],
    product: *mut [f64; 16],
) -> tangere_status {
    answer!(product, matrix_of(take!(parent as Pose) * take!(child as Pose), "child", TOO_FAR)?)
}

/// The pose that undoes this one. One that flattens has none, which is TANGERE_ERROR_NUMBER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_inverse(
    pose: *const [f64; 16],
    inverse: *mut [f64; 16],
) -> tangere_status {
    let flattens = || failure!(TANGERE_ERROR_NUMBER, "pose", "pose flattens, so it has no inverse");
    answer!(inverse, take!(pose as Pose).inverse().ok_or_else(flattens)?.to_matrix())
}

/// The pose a `fraction` of the way from `start` to `end`, on the path of tangere_posed_sweep_to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_interpolate(
    start: *const [f64; 16],
    end: *const [f64; 16],
    fraction: f64,
    pose: *mut [f64; 16],
) -> tangere_status {
    answer!(pose, {
        let (start, end) = (take!(start as Pose), take!(end as Pose));
        matrix_of(start.interpolate(&end, finite("fraction", fraction)?), "fraction", TOO_FAR)?
    })
}

/// Where a point of a shape is in the world. Queries are exact on these coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tangere_pose_transform_point(
    pose: *const [f64; 16],
    point: *const [f64; 3],
    transformed: *mut [f64; 3],
) -> tangere_status {
    answer!(transformed, take!(pose as Pose).transform_point(take!(point as Point)))
}
