//! `tangere info`

use std::fmt;

use serde::Serialize;
use tangere::Aabb;

use crate::Failure;
use crate::arguments::InfoOptions;
use crate::output::{counted, number, point, table};
use crate::parts::{self, Part};

#[derive(Serialize)]
pub(crate) struct Report {
    triangles: usize,
    area: f64,
    bounds: [[f64; 3]; 2],
    parts: Vec<Part>,
}

pub(crate) fn run(options: &InfoOptions) -> Result<Report, Failure> {
    let parts = parts::load(&options.file)?;
    let bounds = Aabb::from_points(parts.iter().flat_map(|part| part.bounds))
        .ok_or("the file has no parts")?;
    Ok(Report {
        triangles: parts.iter().map(|part| part.triangles).sum(),
        area: parts.iter().map(|part| part.area).sum(),
        bounds: [bounds.min(), bounds.max()],
        parts,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let row = |part: &Part| {
            let closed = if part.closed { "yes" } else { "no" };
            [
                part.name.clone(),
                part.triangles.to_string(),
                number(part.area),
                closed.into(),
                point(part.aabb().size()),
            ]
        };
        table(
            formatter,
            ["part", "triangles", "area", "closed", "size"],
            self.parts.iter().map(row),
        )?;
        let (parts, triangles) =
            (counted(self.parts.len(), "part"), counted(self.triangles, "triangle"));
        let (area, [from, to]) = (number(self.area), self.bounds.map(point));
        writeln!(formatter, "\n{parts}, {triangles}, area {area}, from {from} to {to}")
    }
}
