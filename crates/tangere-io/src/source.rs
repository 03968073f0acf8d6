//! The bytes that a reader is given, and getting them from a file.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::error::{Result, fault};
use crate::limits::{Budget, MAX_FILE_BYTES};

/// A file, and what a reader needs to know about it.
pub(crate) struct Source<'a> {
    pub(crate) bytes: &'a [u8],
    /// The name of a part that has none.
    pub(crate) stem: &'a str,
    /// The file's own folder if it has one, and then the user's.
    pub(crate) folders: Vec<&'a Path>,
    pub(crate) budget: Budget,
}

pub(crate) fn check_size(size: u64) -> Result<usize> {
    usize::try_from(size).ok().filter(|_| size <= MAX_FILE_BYTES).ok_or_else(|| {
        fault!(Limit, "the file has {size} bytes, more than the limit of {MAX_FILE_BYTES}")
    })
}

pub(crate) fn file_size(path: &Path) -> Result<usize> {
    let metadata = fs::metadata(path)?;
    // A device or pipe might never end.
    if !metadata.is_file() {
        return Err(fault!(Read, "this is not a regular file"));
    }
    check_size(metadata.len())
}

pub(crate) fn read_start(path: &Path, length: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|error| fault!(Read, "{error}"))?;
    File::open(path)?.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
