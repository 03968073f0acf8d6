//! The samples, and measures of a model that do not use the library.

use std::path::{Path, PathBuf};

use tangere_io::Model;

pub(crate) type Point = [f64; 3];

pub(crate) fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")
}

pub(crate) fn sample(name: &str) -> Vec<u8> {
    std::fs::read(samples().join(name)).unwrap()
}

pub(crate) fn sample_text(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap()
}

/// The names of the samples that start with `prefix`, in order.
pub(crate) fn sample_names(prefix: &str) -> Vec<String> {
    let entries = std::fs::read_dir(samples()).unwrap();
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter(|name| name.starts_with(prefix) && name.starts_with(char::is_lowercase))
        .collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

pub(crate) fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model, String> {
    Model::from_bytes(name, bytes.as_ref()).map_err(|error| error.to_string())
}

#[track_caller]
pub(crate) fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, message: &str) {
    let error = parse(name, bytes).expect_err(message);
    assert!(error.starts_with(&format!("{name}: {message}")), "{error}\nis not: {message}");
}

pub(crate) fn triangles(model: &Model) -> Vec<[Point; 3]> {
    let (vertices, triangles) = model.merged();
    triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize])).collect()
}

pub(crate) fn area_vector([a, b, c]: [Point; 3]) -> Point {
    [(1, 2), (2, 0), (0, 1)]
        .map(|(i, j)| ((b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i])) / 2.0)
}

#[derive(Debug)]
pub(crate) struct Measures {
    pub(crate) triangles: usize,
    pub(crate) area: f64,
    /// Signed, so it shows a wrong winding too.
    pub(crate) volume: f64,
    pub(crate) bounds: [Point; 2],
}

impl Measures {
    pub(crate) fn of(model: &Model) -> Self {
        let all = triangles(model);
        let dot = |a: Point, b: Point| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let end = |pick: fn(f64, f64) -> f64| {
            [0, 1, 2]
                .map(|axis| all.iter().flatten().map(|point| point[axis]).reduce(pick).unwrap())
        };
        Self {
            triangles: all.len(),
            area: all.iter().map(|&one| dot(area_vector(one), area_vector(one)).sqrt()).sum(),
            volume: all.iter().map(|&one| dot(one[0], area_vector(one))).sum::<f64>() / 3.0,
            bounds: [end(f64::min), end(f64::max)],
        }
    }

    pub(crate) fn has_bounds(&self, bounds: &[f64], tolerance: f64) -> bool {
        let own = self.bounds.as_flattened();
        bounds.len() == 6
            && own.iter().zip(bounds).all(|(own, other)| (own - other).abs() <= tolerance)
    }
}

#[track_caller]
pub(crate) fn assert_is_bracket(model: &Model) {
    let Measures { triangles, area, volume, bounds } = Measures::of(model);
    assert_eq!((triangles, area, volume, bounds), (20, 10.0, 1.5, [[0.0; 3], [2.0, 2.0, 0.5]]));
}

pub(crate) fn names(model: &Model) -> Vec<&str> {
    model.parts.iter().map(|part| &*part.name).collect()
}
