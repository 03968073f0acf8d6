//! tangere as a C library. `include/tangere.h` is generated from `types` and `api`, comments and all.
//!
//! # Safety
//! Every function has the one contract that the top of the header states: a pointer is null, or it
//! points to as much as its declaration and count say, and a handle is live and not being changed
//! by another thread. Nothing else is assumed, neither alignment nor initialised outputs.

#![allow(non_camel_case_types, reason = "the types have their C names")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "all pointers share the contract above, and only `boundary` dereferences them"
)]

#[cfg(panic = "abort")]
compile_error!("the C library turns panics into statuses, which needs `panic = \"unwind\"`");

// Each module uses only those above it.
pub mod types;

#[macro_use]
mod boundary;

pub mod api;
