//! From the bytes of a file to its text.

use stopsign_world::limits::MAX_SCENARIO_BYTES;

use crate::cursor::{Parsed, lines};
use crate::format_line::after_format_line;
use crate::problem::Problem;

/// A `format` line on top does not count, so that any scenario can be given one.
pub fn is_too_large(text: &[u8]) -> bool {
    after_format_line(text).len() > MAX_SCENARIO_BYTES
}

pub(crate) fn check_size(bytes: &[u8]) -> Parsed<()> {
    if is_too_large(bytes) {
        let message = format!("the scenario is larger than {} MB", MAX_SCENARIO_BYTES >> 20);
        return Err(Problem::unusable(0..0, message, "shorten it, or split it into several"));
    }
    Ok(())
}

/// Whether a file is meant as a trace and not as a scenario: it is gzipped, or starts as JSON does.
pub fn looks_like_trace(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    bytes.starts_with(&[0x1f, 0x8b]) || text.starts_with(b"{")
}

/// The text of a scenario.
pub fn decode(bytes: &[u8]) -> Result<&str, Problem> {
    let refuse = |at, message: &str, help: &str| Problem::unusable(at..at, message, help);
    let save = "save the file as UTF-8";
    if looks_like_trace(bytes) {
        let help = "unpack it if it is a scenario; `stopsign conform` reads traces";
        return Err(refuse(0, "this is JSON or gzip, not a scenario", help));
    }
    // Without its byte-order mark, UTF-16 can pass for UTF-8 with NULs.
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, _, 0, ..] | [_, 0, _, 0, ..] = bytes {
        return Err(refuse(0, "this is UTF-16, not UTF-8 text", save));
    }
    check_size(bytes)?;
    str::from_utf8(bytes)
        .map_err(|error| refuse(error.valid_up_to(), "this is not UTF-8 text", save))
}

/// An empty text is a run to go on from, but an empty file is a mistake that would pass as a test.
pub fn decode_file(bytes: &[u8]) -> Result<&str, Problem> {
    let text = decode(bytes)?;
    let empty =
        || Problem::unusable(0..0, "the file has no statements", "write one, such as `campaign 1`");
    lines(text).next().map(|_| text).ok_or_else(empty)
}
