//! Text for a terminal, and JSON.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::Failure;

pub(crate) fn render(report: &(impl Serialize + Display), json: bool) -> Result<String, Failure> {
    Ok(if json { serde_json::to_string_pretty(report)? + "\n" } else { report.to_string() })
}

/// Text from a file or the command line, with anything that could steer a terminal spelled out.
pub(crate) fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// A number to six significant digits.
pub(crate) fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

pub(crate) fn point([x, y, z]: [f64; 3]) -> String {
    format!("({}, {}, {})", number(x), number(y), number(z))
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Writes rows under a header, in columns as wide as their longest cell.
pub(crate) fn table<const N: usize>(
    formatter: &mut fmt::Formatter,
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let rows = rows.into_iter().map(|row| row.map(|cell| printable(&cell)));
    let rows: Vec<[String; N]> = std::iter::once(header.map(String::from)).chain(rows).collect();
    // One very long name should not push every row's columns off the screen.
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    for row in &rows {
        let line: String =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(formatter, "{}", line.trim_end())?;
    }
    Ok(())
}
