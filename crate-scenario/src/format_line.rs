//! The line that says which format a text is in.

use std::borrow::Cow;

use crate::cursor::lines;
use crate::statement::FORMAT;

/// The longest line that [`in_format`] adds.
pub const FORMAT_LINE_BYTES: usize = "format 1\r\n".len();

pub fn has_format_line(text: &str) -> bool {
    lines(text).any(|mut cursor| cursor.accept("format"))
}

/// The text as the product writes it out: with a `format` line on top, unless it has one.
pub fn with_format_line(text: &str) -> Cow<'_, str> {
    in_format(FORMAT, text)
}

/// The text with a line on top that gives `format`, unless it gives its own.
pub fn in_format(format: u32, text: &str) -> Cow<'_, str> {
    if has_format_line(text) {
        return text.into();
    }
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    format!("format {format}{line_break}{}", text.trim_start_matches('\u{feff}')).into()
}

/// What follows the line, if the text begins with one as [`in_format`] writes it.
pub(crate) fn after_format_line(text: &[u8]) -> &[u8] {
    match text.strip_prefix(b"format ") {
        Some([b'1'..=b'9', b'\n', rest @ ..] | [b'1'..=b'9', b'\r', b'\n', rest @ ..]) => rest,
        _ => text,
    }
}
