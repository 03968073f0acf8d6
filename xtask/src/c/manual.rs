//! Following `docs/c.md` as a reader would.

use std::path::Path;

use crate::files::{read, write};
use crate::shell::{Outcome, in_root, root, run};

/// In a folder that holds `dist/c`, saves each code block under the name that follows its language,
/// and runs each `sh` block. Those that call cargo are left out: they make what is already there.
pub(super) fn follow(folder: &Path, has_mono: bool) -> Outcome {
    let page = read(&root().join("docs/c.md"))?;
    let mut programs = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (label, code) = block.split_once('\n').unwrap_or_default();
        match label.split_once(' ') {
            Some((_, name)) => {
                write(&folder.join(name), code)?;
                programs.push(name);
            }
            None if label == "sh" => {
                programs.retain(|name| !code.contains(name));
                if !code.contains("cargo ") && (has_mono || !code.contains("mono ")) {
                    run(in_root("sh", "-ec").arg(code).current_dir(folder))?;
                }
            }
            None => return Err(format!("a `{label}` block in docs/c.md has no file name")),
        }
    }
    programs.first().map_or(Ok(()), |name| Err(format!("docs/c.md never builds {name}")))
}
