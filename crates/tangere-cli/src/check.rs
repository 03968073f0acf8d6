//! `tangere check`

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use crate::Failure;
use crate::arguments::CheckOptions;
use crate::output::{counted, number, point, table};
use crate::parts::{self, Part};

#[derive(Serialize)]
pub(crate) struct Report {
    parts: Vec<Part>,
    pub(crate) collisions: Vec<Collision>,
}

#[derive(Serialize)]
pub(crate) struct Collision {
    a: usize,
    b: usize,
    kind: Kind,
    triangle_pairs: usize,
    distance: f64,
    /// The closest points of `a` and `b`; one point twice where they meet.
    points: [[f64; 3]; 2],
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Intersect,
    /// `a` is buried in `b`.
    Inside,
    Clearance,
    #[serde(rename = "self")]
    Itself,
}

pub(crate) fn run(options: &CheckOptions) -> Result<Report, Failure> {
    let files: Vec<_> = options.files.par_iter().map(|file| parts::load(file)).collect();
    let parts: Vec<Part> =
        files.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    let clearance = options.clearance.unwrap_or(0.0);
    let boxes: &Vec<_> = &parts.iter().map(Part::aabb).collect();
    let near = |a: usize| {
        (a..boxes.len())
            .filter(move |&b| boxes[a].distance(&boxes[b]) <= clearance)
            .map(move |b| (a, b))
    };
    let candidates: Vec<_> = (0..parts.len()).into_par_iter().flat_map_iter(near).collect();
    let collisions = candidates
        .into_par_iter()
        .filter_map(|(a, b)| match a == b {
            true => options.self_intersections.then(|| with_itself(&parts[a], a)).flatten(),
            false => between(&parts, [a, b], clearance),
        })
        .collect();
    Ok(Report { parts, collisions })
}

fn between(parts: &[Part], [a, b]: [usize; 2], clearance: f64) -> Option<Collision> {
    let (first, second) = (parts[a].posed(), parts[b].posed());
    if !first.is_within(&second, clearance) {
        return None;
    }
    let closest = first.closest_points(&second)?;
    let found = |kind, [a, b]: [usize; 2], triangle_pairs| {
        Some(Collision {
            a,
            b,
            kind,
            triangle_pairs,
            distance: closest.distance,
            points: closest.points,
        })
    };
    match closest.triangles {
        _ if closest.distance > 0.0 => {
            found(Kind::Clearance, [a, b], 0).filter(|_| closest.distance < clearance)
        }
        [Some(_), Some(_)] => found(Kind::Intersect, [a, b], first.triangle_pairs(&second).len()),
        [Some(_), None] => found(Kind::Inside, [a, b], 0),
        [None, _] => found(Kind::Inside, [b, a], 0),
    }
}

fn with_itself(part: &Part, index: usize) -> Option<Collision> {
    let pairs = part.shape.self_intersections();
    let [first, second] = pairs.first()?.map(|id| part.shape.triangle_at(id));
    let shared = first?.intersection(&second?)?;
    // The middle of what they share, since a corner of it may be one that they have in common.
    let middle = [0, 1, 2].map(|axis| {
        shared.points().iter().map(|point| point[axis]).sum::<f64>() / shared.points().len() as f64
    });
    Some(Collision {
        a: index,
        b: index,
        kind: Kind::Itself,
        triangle_pairs: pairs.len(),
        distance: 0.0,
        points: [middle; 2],
    })
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let one_file = self.parts.iter().all(|part| part.file == self.parts[0].file);
        let label = |index: usize| {
            let Part { name, file, .. } = &self.parts[index];
            if one_file { name.clone() } else { format!("{name} ({file})") }
        };
        let row = |collision: &Collision| {
            let pairs = counted(collision.triangle_pairs, "triangle pair");
            let (verb, other, detail) = match collision.kind {
                Kind::Intersect => ("intersects", label(collision.b), pairs),
                Kind::Inside => ("is inside", label(collision.b), String::new()),
                Kind::Clearance => (
                    "is too near",
                    label(collision.b),
                    format!("{} apart", number(collision.distance)),
                ),
                Kind::Itself => ("crosses", "itself".into(), pairs),
            };
            [label(collision.a), verb.into(), other, detail, point(collision.points[0])]
        };
        if !self.collisions.is_empty() {
            table(
                formatter,
                ["part", "finding", "other", "detail", "at"],
                self.collisions.iter().map(row),
            )?;
            writeln!(formatter)?;
        }
        let triangles = counted(self.parts.iter().map(|part| part.triangles).sum(), "triangle");
        let (collisions, parts) =
            (counted(self.collisions.len(), "collision"), counted(self.parts.len(), "part"));
        writeln!(formatter, "{collisions} among {parts} ({triangles})")
    }
}
