//! The Object File Format: counts, vertices, then faces.

use crate::error::{Result, fault, quoted};
use crate::faces::{self, Faces};
use crate::limits::{Budget, check_count};
use crate::model::{Mesh, Model};
use crate::scanner::Scanner;
use crate::source::Source;
use crate::subset::Subsets;
use crate::text;

/// "0 0 0" and "0", each after a line end.
const LEAST_VERTEX_BYTES: usize = 6;
const LEAST_FACE_BYTES: usize = 2;

pub(crate) fn read(source: &Source) -> Result<Model> {
    let mesh = Scanner::scan(&text::decode(source.bytes), |scanner| mesh(scanner, &source.budget))?;
    let mut model = Model::empty();
    model.push(source.stem, mesh);
    Ok(model)
}

/// Normals, colours and texture coordinates come last on their lines, and are dropped.
fn mesh(scanner: &mut Scanner, budget: &Budget) -> Result<Mesh> {
    let [vertex_count, face_count] = counts(scanner)?;
    let left = scanner.rest().len();
    check_count(vertex_count, "vertices", LEAST_VERTEX_BYTES, left)?;
    check_count(face_count, "faces", LEAST_FACE_BYTES, left)?;
    budget.spend::<[f64; 3]>(vertex_count)?;

    let mut vertices = Vec::with_capacity(vertex_count);
    for done in 0..vertex_count {
        next_record(scanner, done, vertex_count, "vertices")?;
        vertices.push(scanner.position()?);
    }
    let (mut faces, mut corners) = (Faces::default(), Vec::new());
    for done in 0..face_count {
        next_record(scanner, done, face_count, "faces")?;
        let size = text::count(scanner.word().unwrap_or_default())?;
        corners.clear();
        for count in 0..size {
            let missing = || fault!("the face counts {size} corners, but has {count}");
            let index = text::integer(scanner.word().ok_or_else(missing)?, "a vertex number")?;
            corners.push(faces::corner(index, vertex_count)?);
        }
        faces.push(&corners, budget)?;
    }
    scanner.finish_line();
    scanner.expect_end()?;

    let mut triangles = Vec::new();
    faces.triangulate(&vertices, &mut triangles);
    Ok(Subsets::default().mesh(&vertices, triangles))
}

fn next_record(scanner: &mut Scanner, done: usize, count: usize, what: &str) -> Result {
    scanner.finish_line();
    let ended = || fault!("the file ends after {done} of its {count} {what}");
    scanner.find_word().then_some(()).ok_or_else(ended)
}

/// The keyword is optional, and some data sets leave no space after it.
fn counts(scanner: &mut Scanner) -> Result<[usize; 2]> {
    let mut word = || scanner.any_word().ok_or_else(|| fault!("the file ends before its counts"));
    let keyword = word()?;
    let first = match keyword.to_ascii_uppercase().find("OFF") {
        Some(at) if keyword[..at].contains(['4', 'n']) => {
            return Err(fault!(Unsupported, "{} is not in three dimensions", quoted(keyword)));
        }
        Some(at) if at + 3 == keyword.len() => word()?,
        Some(at) => &keyword[at + 3..],
        None if keyword.starts_with(|c: char| c.is_ascii_digit()) => keyword,
        None => return Err(fault!("the file starts with {}, not \"OFF\"", quoted(keyword))),
    };
    if first.eq_ignore_ascii_case("binary") {
        return Err(fault!(Unsupported, "binary OFF is not supported; save it as text"));
    }
    Ok([text::count(first)?, text::count(word()?)?])
}
