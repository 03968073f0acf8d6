//! `cargo xtask bench`: the native rows, and then those in JavaScript.

use crate::js;
use crate::shell::{Outcome, cargo, in_root, run};

const JS_ROWS: [&str; 4] = ["three-meshes", "three-rays", "three-events", "download"];
/// This one is measured both ways.
const SHARED_ROW: &str = "character";

pub(crate) fn run_rows(arguments: &[&str]) -> Outcome {
    let rows: Vec<&str> =
        arguments.iter().copied().take_while(|word| !word.starts_with('-')).collect();
    let is_js = |row: &&str| JS_ROWS.contains(row);
    if rows.is_empty() || !rows.iter().all(is_js) {
        let native = arguments.iter().filter(|word| !is_js(word));
        run(cargo("run --locked --release --manifest-path bench/Cargo.toml --").args(native))?;
    }
    if arguments.contains(&"--help") || arguments.contains(&"-h") {
        println!("\nRows in JavaScript: {SHARED_ROW}, {}", JS_ROWS.join(", "));
    } else if rows.is_empty() || rows.contains(&SHARED_ROW) || rows.iter().any(is_js) {
        js::dist()?;
        js::install_packages("bench/js")?;
        // As a copy, so that it and the peers share one Three.js.
        let tarball = format!("../../dist/tangere-{}.tgz", env!("CARGO_PKG_VERSION"));
        run(js::npm("bench/js", "install --no-save --no-audit --no-fund").arg(tarball))?;
        run(in_root("node", "bench/js/main.js").args(arguments))?;
    }
    Ok(())
}
