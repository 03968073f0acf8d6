//! Everything that C sees. The header lists the functions in the order of these modules, which the
//! blank lines keep rustfmt from sorting.

pub mod status;

pub mod version;

pub mod buffers;

pub mod options;

pub mod results;

pub mod aabb;

pub mod triangle;

pub mod pose;

pub mod shape;

pub mod posed;

pub mod batch;

pub mod world;

pub mod world_queries;

pub mod character;
