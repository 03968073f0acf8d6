//! The parts of files, as shapes.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use tangere::{Aabb, ErrorKind, Pose, Posed, Shape};
use tangere_io::Model;

use crate::Failure;

#[derive(Serialize)]
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) triangles: usize,
    pub(crate) area: f64,
    pub(crate) bounds: [[f64; 3]; 2],
    pub(crate) closed: bool,
    #[serde(skip)]
    pub(crate) shape: Shape,
}

impl Part {
    /// A closed part is a solid, so that what is buried in it is found.
    fn new(path: &Path, part: tangere_io::Part) -> Result<Self, Failure> {
        let shape = match Shape::solid(&part.vertices, &part.triangles) {
            Err(error) if error.kind() == ErrorKind::Open => {
                Shape::mesh(&part.vertices, &part.triangles)
            }
            solid => solid,
        };
        let shape =
            shape.map_err(|error| format!("{}: part {:?}: {error}", path.display(), part.name))?;
        let bounds = shape.at(Pose::IDENTITY).bounds();
        Ok(Self {
            name: part.name,
            file: path.display().to_string(),
            triangles: shape.triangle_count(),
            area: (0..).map_while(|id| shape.triangle_at(id)).map(|triangle| triangle.area()).sum(),
            bounds: [bounds.min(), bounds.max()],
            closed: shape.is_solid(),
            shape,
        })
    }

    pub(crate) fn posed(&self) -> Posed<'_> {
        self.shape.at(Pose::IDENTITY)
    }

    pub(crate) fn aabb(&self) -> Aabb {
        Aabb::from_corners(self.bounds[0], self.bounds[1])
    }
}

pub(crate) fn load(path: &Path) -> Result<Vec<Part>, Failure> {
    Model::load(path)?.parts.into_par_iter().map(|part| Part::new(path, part)).collect()
}
