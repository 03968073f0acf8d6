//! Generating `tangere.h`.

use super::{abi, source};
use crate::files::{read, write};
use crate::shell::{Outcome, cargo, in_root, output, root, run};

/// Pinned, since another version may lay the header out differently.
const CBINDGEN: &str = "0.29.4";

pub(super) const HEADER: &str = "include/tangere.h";
const PROMISES: &str = "abi.txt";

/// Writes the header, and records what it adds to the binary interface.
pub(crate) fn update() -> Outcome {
    let header = generate()?;
    let promises = abi::extended(&read(&source(PROMISES))?, &header)?;
    write(&source(PROMISES), promises)?;
    write(&source(HEADER), header)
}

/// Fails if the source breaks the binary interface, or if [`update`] would change a file.
pub(super) fn check() -> Outcome {
    let (header, promises) = (generate()?, read(&source(PROMISES))?);
    if abi::extended(&promises, &header)? != promises || header != read(&source(HEADER))? {
        return Err(format!("{HEADER} or {PROMISES} is out of date: run `cargo xtask header`"));
    }
    Ok(())
}

fn generate() -> Outcome<String> {
    // As a tool of its own and unoptimised, cbindgen is built quickly and slows no other task.
    let tools = root().join("target/tools");
    let install = format!("install cbindgen --quiet --locked --debug --version {CBINDGEN} --root");
    run(cargo(&install).arg(&tools))?;
    let mut cbindgen = in_root(tools.join("bin/cbindgen"), "--quiet --config");
    output(cbindgen.args([source("cbindgen.toml"), source("src/lib.rs")]))
        .map(|header| with_array_parameters(&header))
}

/// Turns `double (*point)[3]`, as cbindgen has a Rust pointer to an array, into `double point[3]`.
/// The address is the same, and the length in the header stays the one that Rust reads.
fn with_array_parameters(header: &str) -> String {
    let mut parts = header.split("double (*");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |all, part| all + "double " + &part.replacen(')', "", 1))
}
