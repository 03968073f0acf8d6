//! Convex against convex: the path that every other query ends in.
//!
//! A convex piece is a support function and a radius. Two pieces are measured by a closed form
//! where one applies, and otherwise by GJK and EPA on their difference.

pub(crate) mod advance;
mod box_faces;
mod boxes;
mod closed_forms;
mod epa;
mod gjk;
pub(crate) mod hull;
pub(crate) mod manifold;
pub(crate) mod pair;
mod patch;
pub(crate) mod piece;
mod polytope;
mod quick_epa;
mod quickhull;
mod simplex;
pub(crate) mod turning;
