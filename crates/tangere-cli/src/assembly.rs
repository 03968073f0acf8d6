//! The parts of files, as shapes in poses.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use tangere::{Aabb, Pose, Posed, Shape, Triangle};
use tangere_io::{LoadOptions, Mesh, Model};

use crate::{Failure, progress};

/// A model, and where it came from and goes.
pub(crate) struct File {
    pub(crate) name: Arc<str>,
    pub(crate) model: Model,
    pub(crate) pose: Pose,
}

impl File {
    pub(crate) fn load_all(
        paths: &[PathBuf],
        poses: &[Pose],
        options: &LoadOptions,
    ) -> Result<Vec<Self>, Failure> {
        let progress = progress::stage("Reading files", paths.len());
        let load = |(path, &pose): (&PathBuf, &Pose)| {
            Self::load(path, pose, options).inspect(|_| progress.inc(1))
        };
        // Collected whole, so that the error is that of the first bad file on every run.
        paths.par_iter().zip(poses).map(load).collect::<Vec<_>>().into_iter().collect()
    }

    fn load(path: &Path, pose: Pose, options: &LoadOptions) -> Result<Self, Failure> {
        let model = Model::load_with(path, options).map_err(|error| match error.kind() {
            tangere_io::ErrorKind::Outside => format!("{error}; to allow it, use --buffers FOLDER"),
            _ => error.to_string(),
        })?;
        Ok(Self { name: path.display().to_string().into(), model, pose })
    }
}

/// What all instances of a mesh share.
pub(crate) struct Body {
    /// A solid if the mesh is closed, so that what is buried in it is found.
    pub(crate) shape: Shape,
    area: f64,
    /// Kept only where it is needed again.
    pub(crate) mesh: Option<Mesh>,
}

#[derive(Serialize)]
pub(crate) struct Part {
    pub(crate) name: String,
    #[serde(serialize_with = "as_text")]
    pub(crate) file: Arc<str>,
    pub(crate) triangles: usize,
    pub(crate) area: f64,
    #[serde(serialize_with = "as_corners")]
    pub(crate) bounds: Aabb,
    pub(crate) closed: bool,
    /// One file may be named twice.
    #[serde(skip)]
    pub(crate) file_number: usize,
    /// An index into [`Assembly::bodies`].
    #[serde(skip)]
    pub(crate) body: usize,
    #[serde(skip)]
    pub(crate) pose: Pose,
}

fn as_text<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(text)
}

pub(crate) fn as_corners<S: Serializer>(bounds: &Aabb, serializer: S) -> Result<S::Ok, S::Error> {
    [bounds.min(), bounds.max()].serialize(serializer)
}

#[derive(Serialize)]
pub(crate) struct Assembly {
    pub(crate) parts: Vec<Part>,
    #[serde(skip)]
    pub(crate) bodies: Vec<Body>,
}

impl Assembly {
    /// Builds a shape for each mesh that a part uses.
    pub(crate) fn build(files: Vec<File>, keep_meshes: bool) -> Result<Self, Failure> {
        let (mut meshes, mut placed) = (Vec::new(), Vec::new());
        for (file_number, File { name, model, pose }) in files.into_iter().enumerate() {
            let mut unused: Vec<Option<Mesh>> = model.meshes.into_iter().map(Some).collect();
            let mut bodies = vec![0; unused.len()];
            for mut part in model.parts {
                if let Some(mesh) = unused[part.mesh].take() {
                    bodies[part.mesh] = meshes.len();
                    meshes.push(mesh);
                }
                (part.mesh, part.pose) = (bodies[part.mesh], pose * part.pose);
                placed.push((part, name.clone(), file_number));
            }
        }
        let progress = progress::stage("Preparing parts", meshes.len() + placed.len());
        let build = |mesh| Body::new(mesh, keep_meshes).inspect(|_| progress.inc(1));
        let bodies: Vec<Body> = meshes.into_par_iter().map(build).collect::<Result<_, _>>()?;
        let place = |(part, file, number): (tangere_io::Part, _, _)| {
            let body = &bodies[part.mesh];
            Part::new(part, body, file, number).inspect(|_| progress.inc(1))
        };
        let parts: Vec<_> = placed.into_par_iter().map(place).collect();
        Ok(Self { parts: parts.into_iter().collect::<Result<_, _>>()?, bodies })
    }

    pub(crate) fn posed(&self, part: usize) -> Posed<'_> {
        let Part { body, pose, .. } = self.parts[part];
        self.bodies[body].shape.at(pose)
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles).sum()
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let boxes = self.parts.iter().map(|part| part.bounds);
        boxes.reduce(|all, next| all.union(&next)).expect("there is a part")
    }

    /// For each file's path, its name alone, unless another file has that name too.
    pub(crate) fn short_file_names(&self) -> BTreeMap<&str, &str> {
        let mut names = BTreeMap::new();
        for Part { file, .. } in &self.parts {
            let name = || Path::new(&**file).file_name()?.to_str();
            names.entry(&**file).or_insert_with(|| name().unwrap_or(file));
        }
        let mut uses = HashMap::<_, usize>::new();
        names.values().for_each(|&name| *uses.entry(name).or_default() += 1);
        names
            .into_iter()
            .map(|(path, name)| (path, if uses[name] > 1 { path } else { name }))
            .collect()
    }

    /// What people are shown for each part: its name, with its file if there are several, and its
    /// number if that still does not tell it from another.
    pub(crate) fn labels(&self) -> Vec<String> {
        let files = self.short_file_names();
        let mut uses = HashMap::<_, usize>::new();
        self.parts.iter().for_each(|part| *uses.entry((&part.name, &part.file)).or_default() += 1);
        let label = |(index, Part { name, file, .. }): (usize, &Part)| {
            let number = if uses[&(name, file)] > 1 { format!(" #{index}") } else { String::new() };
            match files.len() {
                1 => format!("{name}{number}"),
                _ => format!("{name}{number} ({})", files[&**file]),
            }
        };
        self.parts.iter().enumerate().map(label).collect()
    }
}

impl Body {
    fn new(mesh: Mesh, keep_mesh: bool) -> Result<Self, tangere::Error> {
        let shape = match Shape::solid(&mesh.vertices, &mesh.triangles) {
            Err(error) if error.kind() == tangere::ErrorKind::Open => {
                Shape::mesh(&mesh.vertices, &mesh.triangles)?
            }
            solid => solid?,
        };
        Ok(Self { area: area(shape.at(Pose::IDENTITY)), shape, mesh: keep_mesh.then_some(mesh) })
    }
}

impl Part {
    fn new(
        part: tangere_io::Part,
        body: &Body,
        file: Arc<str>,
        file_number: usize,
    ) -> Result<Self, String> {
        let tangere_io::Part { name, mesh, pose, .. } = part;
        let posed = (body.shape.try_at(pose))
            .map_err(|_| format!("{file}: the part {name:?} is placed beyond ±3.4e38"))?;
        Ok(Self {
            triangles: body.shape.triangle_count(),
            area: even_scale_squared(pose).map_or_else(|| area(posed), |factor| factor * body.area),
            bounds: posed.bounds(),
            closed: body.shape.is_solid(),
            body: mesh,
            name,
            file,
            file_number,
            pose,
        })
    }
}

pub(crate) fn triangles(posed: Posed) -> impl Iterator<Item = Triangle> {
    (0..).map_while(move |id| posed.triangle_at(id))
}

fn area(posed: Posed) -> f64 {
    triangles(posed).map(|triangle| triangle.area()).sum()
}

/// The factor on all areas, if the pose keeps angles to within rounding. Thousands of instances of
/// one mesh then need not be measured one by one.
fn even_scale_squared(pose: Pose) -> Option<f64> {
    let matrix = pose.to_matrix();
    let dot = |a: usize, b: usize| {
        (0..3).map(|row| matrix[4 * a + row] * matrix[4 * b + row]).sum::<f64>()
    };
    let factor = dot(0, 0);
    let departures = [dot(1, 1) - factor, dot(2, 2) - factor, dot(0, 1), dot(1, 2), dot(2, 0)];
    departures.iter().all(|departure| departure.abs() <= 1e-14 * factor).then_some(factor)
}
