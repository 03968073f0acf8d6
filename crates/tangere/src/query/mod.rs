//! The questions that shapes answer, one to a file.
//!
//! Each has three paths. `search` opens compounds and meshes into pairs of convex parts, `convex`
//! measures a pair, and `mesh` holds the SIMD paths for triangles against triangles, rays and points.

pub(crate) mod aabb;
pub(crate) mod answers;
mod bounds;
mod buried;
pub(crate) mod contact;
pub(crate) mod distance;
pub(crate) mod intersects;
pub(crate) mod manifold;
mod mesh;
pub(crate) mod part;
mod point;
mod ray;
pub(crate) mod search;
pub(crate) mod sweep;
mod touch;
mod turning_sweep;
