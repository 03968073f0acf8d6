//! Queries on posed meshes that run in SIMD lanes.

pub(super) mod extent;
pub(super) mod meetings;
pub(super) mod nearest;
pub(super) mod point;
pub(super) mod ray;
mod self_intersections;
