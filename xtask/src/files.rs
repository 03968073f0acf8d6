//! Reading and writing files, with errors that name them.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use crate::shell::Outcome;

/// Names the path in an error about it.
pub(crate) fn at<T>(path: &Path, result: Result<T, impl Display>) -> Outcome<T> {
    result.map_err(|error| format!("{}: {error}", path.display()))
}

pub(crate) fn read(path: &Path) -> Outcome<String> {
    at(path, fs::read_to_string(path))
}

/// Makes the file's folder too.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Outcome {
    at(path, path.parent().map_or(Ok(()), fs::create_dir_all))?;
    at(path, fs::write(path, contents))
}

pub(crate) fn remove_folder(path: &Path) -> Outcome {
    if path.exists() { at(path, fs::remove_dir_all(path)) } else { Ok(()) }
}
