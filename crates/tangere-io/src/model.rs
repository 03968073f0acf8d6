//! What a file holds.

use std::path::Path;

use crate::error::{Error, Fault};
use crate::obj;

/// The triangles of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// At least one, in the order of the file.
    pub parts: Vec<Part>,
}

/// An object of an OBJ file, or a group if the file has no objects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Its name in the file, or else the file's name without the extension.
    pub name: String,
    /// The positions that its triangles use.
    pub vertices: Vec<[f64; 3]>,
    /// At least one, as indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
}

impl Model {
    /// Reads a file, in the format that its extension names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = || {
            check_format(path)?;
            // A device or pipe might never end.
            if !std::fs::metadata(path).map_err(Fault::new)?.is_file() {
                return Err(Fault::new("this is not a regular file"));
            }
            std::fs::read(path).map_err(Fault::new)
        };
        Self::from_bytes(path, &read().map_err(|fault| fault.in_file(path))?)
    }

    /// Reads a file that is already in memory. `name` gives the format, and appears in errors.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let path = name.as_ref();
        let parse = || {
            check_format(path)?;
            let parts = obj::parse(bytes, &path.file_stem().unwrap_or_default().to_string_lossy())?;
            if parts.is_empty() {
                return Err(Fault::new("the file holds no triangles"));
            }
            Ok(Self { parts })
        };
        parse().map_err(|fault| fault.in_file(path))
    }

    /// All parts as one mesh, their vertices and triangles, in order.
    pub fn merged(&self) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for part in &self.parts {
            let first = vertices.len() as u32;
            vertices.extend(&part.vertices);
            triangles
                .extend(part.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        }
        (vertices, triangles)
    }
}

fn check_format(path: &Path) -> Result<(), Fault> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj")) {
        Ok(())
    } else {
        Err(Fault::new("the format is not supported: the name must end in .obj"))
    }
}
