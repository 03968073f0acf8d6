//! The report: one page with the model, the findings and a viewer for them.

mod destination;
mod scene;

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub(crate) use self::destination::Destination;
use self::scene::Scene;
use crate::check::Findings;
use crate::output::Escaping;
use crate::progress;

/// The viewer's modules, each after those that it imports. They become one script.
const MODULES: [&str; 6] = [
    include_str!("scene.js"),
    include_str!("camera.js"),
    include_str!("painter.js"),
    include_str!("stage.js"),
    include_str!("list.js"),
    include_str!("viewer.js"),
];

/// Browsers limit the length of one string, so the numbers go in many elements.
const BLOCK_BYTES: usize = 3 << 20;

pub(crate) fn write(findings: &Findings, out: &mut impl Write) -> io::Result<()> {
    let (scene, numbers) = Scene::of(findings)?;
    out.write_all(include_bytes!("page.html"))?;

    write!(out, "<script id=\"scene\" type=\"application/json\">")?;
    // Without a `<`, no name can end the element or open a comment.
    serde_json::to_writer(Escaping { out: &mut *out, also: &['<'] }, &scene)?;
    writeln!(out, "</script>")?;

    let progress = progress::stage("Writing the report", numbers.len().div_ceil(BLOCK_BYTES));
    for block in progress.wrap_iter(numbers.chunks(BLOCK_BYTES)) {
        let text = STANDARD.encode(block);
        writeln!(out, "<script class=\"numbers\" type=\"text/plain\">{text}</script>")?;
    }

    writeln!(out, "<script type=\"module\">")?;
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines
        .filter(|line| !line.starts_with("import "))
        .try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(out, "</script>")
}
