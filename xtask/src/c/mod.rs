//! The C library: its header, its package and their tests.

mod abi;
mod dist;
mod header;
mod manual;
mod test;

pub(crate) use self::dist::dist;
pub(crate) use self::header::update as update_header;
pub(crate) use self::test::{lint, test};

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::{Outcome, root};

/// A file or folder of the C library's crate.
fn source(path: &str) -> PathBuf {
    root().join("crates/tangere-c").join(path)
}

/// Names the path in an error about it.
fn at<T>(path: &Path, result: Result<T, impl Display>) -> Outcome<T> {
    result.map_err(|error| format!("{}: {error}", path.display()))
}

fn read(path: &Path) -> Outcome<String> {
    at(path, fs::read_to_string(path))
}

/// Makes the file's folder too.
fn write(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    at(path, path.parent().map_or(Ok(()), fs::create_dir_all))?;
    at(path, fs::write(path, contents))
}

fn remove_folder(path: &Path) -> Outcome {
    if path.exists() { at(path, fs::remove_dir_all(path)) } else { Ok(()) }
}
