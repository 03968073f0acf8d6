//! The questions that shapes answer, one to a file.

mod bounds;
pub(crate) mod distance;
pub(crate) mod intersects;
pub(crate) mod point;
pub(crate) mod ray;
mod self_intersections;
