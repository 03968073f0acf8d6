//! Shapes, and shapes in a pose.

pub(crate) mod mesh;
pub(crate) mod posed;
mod topology;
pub(crate) mod triangle;

use std::fmt;
use std::sync::Arc;

use self::mesh::Mesh;
use self::posed::Posed;
use self::triangle::Triangle;
use crate::error::Error;
use crate::math::buffers::{Indices, Vertices};
use crate::math::pose::Pose;

/// Geometry to ask questions of, once it is [placed](Self::at).
///
/// A shape never changes, and its clones share its data. It keeps its own copy of what it was made
/// from.
///
/// ```
/// use tangere::{Pose, Shape};
///
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let pyramid = Shape::solid(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// let here = pyramid.at(Pose::IDENTITY);
/// assert!(here.intersects(&pyramid.at(Pose::from_translation([1.0, 0.0, 0.0]))));
/// assert_eq!(here.distance(&pyramid.at(Pose::from_translation([3.0, 0.0, 0.0]))), 2.0);
/// # Ok::<(), tangere::Error>(())
/// ```
#[derive(Clone)]
pub struct Shape(pub(crate) Arc<Mesh>);

impl Shape {
    /// A surface of triangles, such as a level or cloth. It has no inside.
    ///
    /// # Errors
    /// A coordinate that is NaN or beyond ±3.4e38, an index out of range, or no triangles.
    pub fn mesh(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Self::mesh_from_buffers(vertices, triangles)
    }

    /// A closed mesh with its inside, so that something buried in it intersects it.
    ///
    /// Vertices at the same position count as one. If the triangles' windings agree, the inside is
    /// where the winding number is not zero; otherwise it is where a line crosses an odd number.
    ///
    /// # Errors
    /// As [`mesh`](Self::mesh), or a hole: the error names an open edge.
    pub fn solid(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Self::solid_from_buffers(vertices, triangles)
    }

    /// As [`mesh`](Self::mesh), from `f32` or `f64` positions at any stride, and 16- or 32-bit
    /// indices or none.
    ///
    /// ```
    /// use tangere::{Indices, Shape, Vertices};
    ///
    /// // Position and UV.
    /// let buffer: [f32; 15] = [0., 0., 0., 0., 0.,   1., 0., 0., 1., 0.,   0., 1., 0., 0., 1.];
    /// let shape = Shape::mesh_from_buffers(Vertices::from_f32(&buffer, 5)?, Indices::NONE)?;
    /// assert_eq!(shape.triangle_count(), 1);
    /// # Ok::<(), tangere::Error>(())
    /// ```
    pub fn mesh_from_buffers<'a>(
        vertices: impl Into<Vertices<'a>>,
        triangles: impl Into<Indices<'a>>,
    ) -> Result<Self, Error> {
        Mesh::new(vertices.into(), triangles.into(), false).map(Self::from_mesh)
    }

    /// As [`solid`](Self::solid), from the buffers that [`mesh_from_buffers`](Self::mesh_from_buffers) takes.
    pub fn solid_from_buffers<'a>(
        vertices: impl Into<Vertices<'a>>,
        triangles: impl Into<Indices<'a>>,
    ) -> Result<Self, Error> {
        Mesh::new(vertices.into(), triangles.into(), true).map(Self::from_mesh)
    }

    /// The same triangles with new vertex positions, for animation.
    ///
    /// This refits the tree, several times faster than building one. Answers stay exact however
    /// far the vertices move, but queries slow down if neighbours drift apart: build anew then.
    ///
    /// # Errors
    /// Another number of vertices, a bad coordinate, or a solid whose seam has opened.
    pub fn with_vertices<'a>(&self, vertices: impl Into<Vertices<'a>>) -> Result<Self, Error> {
        self.0.with_vertices(vertices.into()).map(Self::from_mesh)
    }

    fn from_mesh(mesh: Mesh) -> Self {
        Self(Arc::new(mesh))
    }

    /// This shape in a pose, ready for queries. It copies no geometry.
    #[inline]
    pub fn at(&self, pose: Pose) -> Posed<'_> {
        Posed::new(self, pose)
    }

    /// Whether the shape has an inside.
    pub fn is_solid(&self) -> bool {
        self.0.inside().is_some()
    }

    /// The number of triangles. Their ids count from 0, in the order they were given.
    pub fn triangle_count(&self) -> usize {
        self.0.triangle_count()
    }

    /// A triangle by its id, in the shape's own space.
    pub fn triangle(&self, id: u32) -> Option<Triangle> {
        ((id as usize) < self.triangle_count()).then(|| Triangle(self.0.corners(id)))
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.is_solid() { "solid" } else { "mesh" };
        write!(formatter, "Shape({kind} of {} triangles)", self.triangle_count())
    }
}
