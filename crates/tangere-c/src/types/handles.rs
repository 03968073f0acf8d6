//! How C refers to bodies and shapes.

use tangere::Posed;

/// Names a body of one world. It is never 0, and once the body is removed it never names another.
pub type tangere_body = u64;

/// Geometry to ask questions of. It never changes, and keeps its own copy of what it was made from.
pub struct tangere_shape;

/// A shape in a pose, which answers every query. It borrows the shape, and needs no destroying.
#[repr(C)]
pub struct tangere_posed {
    /// The shape.
    pub shape: *const tangere_shape,
    /// Where it is.
    pub pose: [f64; 16],
}

impl From<Posed<'_>> for tangere_posed {
    fn from(posed: Posed) -> Self {
        Self { shape: std::ptr::from_ref(posed.shape()).cast(), pose: posed.pose().to_matrix() }
    }
}
