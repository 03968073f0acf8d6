//! Reads mesh files as named parts, for the `tangere` crate.
//!
//! ```
//! let text = "o lid\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
//! let model = tangere_io::Model::from_bytes("box.obj", text.as_bytes())?;
//! assert_eq!(model.parts[0].name, "lid");
//! assert_eq!(model.parts[0].triangles.len(), 2);
//! # Ok::<(), tangere_io::Error>(())
//! ```

#![forbid(unsafe_code)]

mod error;
mod model;
mod obj;
mod polygon;
mod text;

pub use error::Error;
pub use model::{Model, Part};
