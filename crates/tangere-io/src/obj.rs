//! Wavefront OBJ. Only positions, faces, objects and groups matter; other statements are skipped.

use std::collections::HashMap;

use crate::error::Fault;
use crate::model::Part;
use crate::polygon::Triangulator;
use crate::text::{self, quoted};

struct Face {
    /// Where its corners end in [`Reader::corners`].
    end: usize,
    line: usize,
    object: usize,
    group: usize,
}

/// The objects or the groups. A name that comes again continues its part. Number 0 has no name.
#[derive(Default)]
struct Names {
    numbers: HashMap<String, usize>,
    current: usize,
}

impl Names {
    fn enter(&mut self, name: &str) {
        let next = self.numbers.len() + 1;
        self.current =
            if name.is_empty() { 0 } else { *self.numbers.entry(name.into()).or_insert(next) };
    }
}

#[derive(Default)]
struct Reader {
    vertices: Vec<[f64; 3]>,
    corners: Vec<u32>,
    faces: Vec<Face>,
    objects: Names,
    groups: Names,
}

pub(crate) fn parse(bytes: &[u8], default_name: &str) -> Result<Vec<Part>, Fault> {
    let text = text::decode(bytes);
    let mut reader = Reader::default();
    let mut lines = text::lines(&text);
    while let Some((number, mut line)) = lines.next() {
        let mut joined = String::new();
        while let Some(start) = without_comment(line).strip_suffix('\\') {
            joined.extend([start, " "]);
            line = lines.next().map_or("", |(_, next)| next);
        }
        if !joined.is_empty() {
            joined.push_str(line);
            line = &joined;
        }
        reader
            .statement(without_comment(line), number)
            .map_err(|cause| Fault::on_line(number, cause))?;
    }
    reader.into_parts(default_name)
}

/// Files that were joined end to end can have a byte-order mark on any line.
fn without_comment(line: &str) -> &str {
    let line =
        line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\0' | '\u{1a}'));
    // CAD programs name parts like "Bolt #2".
    let is_name = matches!(line.as_bytes(), [b'o' | b'g', b' ' | b'\t', ..]);
    let starts_comment = |&(at, _): &(usize, &str)| {
        !is_name
            || (line[..at].ends_with(char::is_whitespace)
                && line[at + 1..].starts_with(char::is_whitespace))
    };
    line.match_indices('#').find(starts_comment).map_or(line, |(at, _)| line[..at].trim_end())
}

impl Reader {
    fn statement(&mut self, line: &str, number: usize) -> Result<(), String> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match keyword {
            "v" | "V" => self.vertex(rest)?,
            "f" | "F" => self.face(rest, number)?,
            "o" | "O" => self.objects.enter(rest.trim_start()),
            "g" | "G" => self.groups.enter(rest.trim_start()),
            "surf" => {
                return Err("free-form surfaces are not supported; export them as polygons".into());
            }
            _ => {}
        }
        Ok(())
    }

    /// A weight or a colour may follow the position.
    fn vertex(&mut self, words: &str) -> Result<(), String> {
        let mut words = words.split_whitespace();
        let mut position = [0.0; 3];
        for (count, coordinate) in position.iter_mut().enumerate() {
            let word = words
                .next()
                .ok_or_else(|| format!("a vertex needs 3 coordinates, but has {count}"))?;
            *coordinate = text::coordinate(word)?;
        }
        self.vertices.push(position);
        Ok(())
    }

    fn face(&mut self, words: &str, line: usize) -> Result<(), String> {
        let start = self.corners.len();
        for word in words.split_whitespace() {
            let index = word.split_once('/').map_or(word, |(position, _)| position);
            let index: i64 =
                index.parse().map_err(|_| format!("{} is not a vertex number", quoted(word)))?;
            let count = self.vertices.len();
            let vertex = match index {
                0 => return Err("the face uses vertex 0, but vertices count from 1".into()),
                1.. => index - 1,
                _ => count as i64 + index,
            };
            let missing =
                |_| format!("the face uses vertex {index}, but {count} vertices come before it");
            self.corners.push(vertex.try_into().map_err(missing)?);
        }
        let count = self.corners.len() - start;
        if count < 3 {
            return Err(format!("a face needs at least 3 corners, but has {count}"));
        }
        self.faces.push(Face {
            end: self.corners.len(),
            line,
            object: self.objects.current,
            group: self.groups.current,
        });
        Ok(())
    }

    fn into_parts(self, default_name: &str) -> Result<Vec<Part>, Fault> {
        let by_object = self.faces.iter().any(|face| face.object != 0);
        let numbers = if by_object { self.objects.numbers } else { self.groups.numbers };
        let mut parts = vec![(default_name.to_owned(), Vec::new()); numbers.len() + 1];
        for (name, number) in numbers {
            parts[number].0 = name;
        }

        let (mut triangulator, mut start, count) =
            (Triangulator::default(), 0, self.vertices.len());
        for face in &self.faces {
            let corners = &self.corners[std::mem::replace(&mut start, face.end)..face.end];
            // Faces may come before their vertices, so this could not be checked sooner.
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= count) {
                let cause = format!(
                    "the face uses vertex {}, but the file has {count} vertices",
                    u64::from(vertex) + 1
                );
                return Err(Fault::on_line(face.line, cause));
            }
            let triangles = &mut parts[if by_object { face.object } else { face.group }].1;
            triangulator.triangulate(&self.vertices, corners, triangles);
        }

        let mut renumbered = vec![u32::MAX; count];
        let filled = parts.into_iter().filter(|(_, triangles)| !triangles.is_empty());
        Ok(filled
            .map(|(name, triangles)| extract(name, triangles, &self.vertices, &mut renumbered))
            .collect())
    }
}

/// A part with only its own vertices, in the file's order. `renumbered` is scratch space, one
/// number a vertex, that is all `u32::MAX` before and after.
fn extract(
    name: String,
    mut triangles: Vec<[u32; 3]>,
    vertices: &[[f64; 3]],
    renumbered: &mut [u32],
) -> Part {
    let is_new = |&vertex: &u32| std::mem::replace(&mut renumbered[vertex as usize], 0) == u32::MAX;
    let mut used: Vec<u32> = triangles.as_flattened().iter().copied().filter(is_new).collect();
    used.sort_unstable();
    (0..).zip(&used).for_each(|(new, &old)| renumbered[old as usize] = new);
    triangles
        .as_flattened_mut()
        .iter_mut()
        .for_each(|vertex| *vertex = renumbered[*vertex as usize]);
    used.iter().for_each(|&old| renumbered[old as usize] = u32::MAX);
    Part { name, vertices: used.iter().map(|&old| vertices[old as usize]).collect(), triangles }
}
