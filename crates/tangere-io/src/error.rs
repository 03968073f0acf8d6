//! Why a file could not be read.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// Why a file could not be read. Its text gives the file, the place in it, and the cause.
///
/// ```
/// use tangere_io::{ErrorKind, Model};
///
/// let error = Model::from_bytes("lid.obj", b"v 0 0 0\nv 1 0\n").unwrap_err();
/// assert_eq!(error.to_string(), "lid.obj: line 2: a vertex needs 3 coordinates, but has 2");
/// assert_eq!(error.kind(), ErrorKind::Malformed);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    path: PathBuf,
    fault: Fault,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not open or read a file.
    Read,
    /// The file is cut short, or breaks the rules of its format.
    Malformed,
    /// The format, its version or an extension that the file needs is not supported.
    Unsupported,
    /// The file is beyond a stated limit.
    Limit,
    /// The file holds no triangles.
    Empty,
    /// A glTF buffer is outside the folders that may be read.
    Outside,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.fault.kind
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.fault.message)
    }
}

impl std::error::Error for Error {}

/// An error, before it is known which file it is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    kind: ErrorKind,
    message: String,
}

pub(crate) type Result<T = (), E = Fault> = std::result::Result<T, E>;

impl Fault {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, message: cause.to_string() }
    }

    /// Puts a place, such as a line or an entry of a list, before the message.
    #[cold]
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn at_byte(self, offset: usize) -> Self {
        self.at(format_args!("byte {offset}"))
    }

    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error { path: path.into(), fault: self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Read, error)
    }
}

/// A [`Fault`] with a formatted cause. Its kind is `Malformed` unless another comes first.
macro_rules! fault {
    ($kind:ident, $($cause:tt)+) => {
        $crate::error::Fault::new($crate::ErrorKind::$kind, format_args!($($cause)+))
    };
    ($($cause:tt)+) => { $crate::error::fault!(Malformed, $($cause)+) };
}
pub(crate) use fault;

/// Text of the file for an error message, cut to a readable length.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
