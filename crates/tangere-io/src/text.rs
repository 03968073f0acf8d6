//! Text files as people save them: any common encoding and any line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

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

/// The lines with their numbers, whether they end in LF, CR LF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// A word of the file for an error message, cut to a readable length.
pub(crate) fn quoted(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &word[..end]),
        None => format!("{word:?}"),
    }
}

pub(crate) fn coordinate(word: &str) -> Result<f64, String> {
    match word.parse::<f64>() {
        Ok(value) if value.abs() <= f64::from(f32::MAX) => Ok(value),
        Ok(_) => Err(format!("{} is not a finite number within ±3.4e38", quoted(word))),
        Err(_) if word.replacen(',', ".", 1).parse::<f64>().is_ok() => Err(format!(
            "{} has a comma; numbers must use a decimal point and be parted by spaces",
            quoted(word)
        )),
        Err(_) => Err(format!("{} is not a number", quoted(word))),
    }
}
