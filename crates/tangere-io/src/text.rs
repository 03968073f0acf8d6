//! Text as people save it: any common encoding, and numbers that are never misread.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Fault, Result, fault, quoted};
use crate::limits::is_in_range;

/// Follows a byte-order mark. Without one, zero bytes mean UTF-16, and what is not UTF-8 is Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [0, 1..=127, ..]) => UTF_16BE,
        (None, [1..=127, 0, ..]) => UTF_16LE,
        (None, _) => match str::from_utf8(bytes) {
            Ok(text) => return text.into(),
            Err(_) => WINDOWS_1252,
        },
    };
    encoding.decode(bytes).0
}

/// Whether bytes after the end of a file's data hold nothing.
pub(crate) fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_whitespace() || matches!(byte, 0 | 0x1a))
}

pub(crate) fn coordinate(word: &str) -> Result<f64> {
    // Fortran writes exponents with a D.
    match word.parse().or_else(|_| word.replacen(['D', 'd'], "e", 1).parse()) {
        Ok(value) if is_in_range(value) => Ok(value),
        Ok(_) => Err(fault!("{} is not a finite number within ±3.4e38", quoted(word))),
        Err(_) => Err(misread(word, "a number")),
    }
}

/// `what` is the number's role, with its article.
pub(crate) fn integer(word: &str, what: &str) -> Result<i64> {
    // Programs that hold everything as floats write 3.0.
    let digits = || word.trim_end_matches('0').strip_suffix('.')?.parse().ok();
    word.parse().ok().or_else(digits).ok_or_else(|| misread(word, what))
}

pub(crate) fn count(word: &str) -> Result<usize> {
    usize::try_from(integer(word, "a count")?).map_err(|_| misread(word, "a count"))
}

fn misread(word: &str, what: &str) -> Fault {
    if word.contains(',') && word.contains(|c: char| c.is_ascii_digit()) {
        fault!(
            "{} has a comma; a decimal comma must be a point, and only spaces may part numbers",
            quoted(word)
        )
    } else {
        fault!("{} is not {what}", quoted(word))
    }
}
