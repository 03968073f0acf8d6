//! Vectors, poses, boxes and SIMD lanes.

pub(crate) mod aabb;
pub(crate) mod buffers;
pub(crate) mod closest;
pub(crate) mod lanes;
pub(crate) mod matrix;
pub(crate) mod motion;
pub(crate) mod pose;
pub(crate) mod range;
pub(crate) mod ray;
pub(crate) mod shown;
pub(crate) mod simd;
pub(crate) mod sort;
pub(crate) mod threads;
pub(crate) mod vector;

pub(crate) use lanes::{Lanes, Mask};
pub(crate) use matrix::Matrix;
pub(crate) use vector::{Corners, Vec3};

/// The largest relative error of one rounded `f64` operation.
pub(crate) const ROUNDOFF: f64 = f64::EPSILON / 2.0;
