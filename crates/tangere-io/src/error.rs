//! Why a file could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why a file could not be read. Its text gives the file, the line where there is one, and the cause.
#[derive(Debug)]
pub struct Error {
    path: PathBuf,
    fault: Fault,
}

/// An error, before it is known which file it is in.
#[derive(Debug)]
pub(crate) struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub(crate) fn on_line(line: usize, cause: String) -> Self {
        Self { line: Some(line), cause }
    }

    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error { path: path.into(), fault: self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: ", self.path.display())?;
        if let Some(line) = self.fault.line {
            write!(formatter, "line {line}: ")?;
        }
        formatter.write_str(&self.fault.cause)
    }
}

impl std::error::Error for Error {}
