//! From bytes to a header and calls, one bounded line at a time.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use stopsign_world::text::{harmless, shortened};

use crate::format::{Call, Header};

/// The longest line that is read. A real one stays below a tenth of this.
pub const MAX_LINE_BYTES: usize = 4 << 20;

const FORMAT: u64 = 1;

/// Why a trace cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct TraceError {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The cause and the likely mend.
    pub message: String,
}

fn unreadable(line: usize, cause: std::io::Error) -> TraceError {
    let message = format!("Cannot read on: {cause}. Check that this is a whole trace file.");
    TraceError { line, column: 1, message }
}

/// The text of `source`, whether or not it is gzipped.
pub fn decompressed<'a>(
    mut source: impl BufRead + 'a,
) -> Result<Box<dyn BufRead + 'a>, TraceError> {
    // No JSON starts with gzip's first byte, and a pipe may not have delivered the second yet.
    let gzipped = source.fill_buf().map_err(|cause| unreadable(1, cause))?.starts_with(&[0x1f]);
    Ok(if gzipped {
        Box::new(BufReader::new(MultiGzDecoder::new(source)))
    } else {
        Box::new(source)
    })
}

/// Reads the calls of a plain trace. Blank lines are skipped.
pub struct Reader<R> {
    source: R,
    line: usize,
    text: Vec<u8>,
}

impl<R: BufRead> Reader<R> {
    /// Reads the header.
    pub fn open(source: R) -> Result<(Header, Self), TraceError> {
        #[derive(Deserialize)]
        #[serde(expecting = "a trace header")]
        struct Version {
            format: u64,
        }

        const MEND: &str =
            "A trace begins with a header: one JSON object that describes the cluster.";
        let mut reader = Self { source, line: 0, text: Vec::new() };
        if !reader.advance()? {
            return Err(reader.error(format_args!("The trace is empty. {MEND}")));
        }
        // The version comes first, because another one may have other fields.
        let Version { format } = reader.parse(MEND)?;
        if format != FORMAT {
            return Err(reader.error(format_args!(
                "The trace has format {format}. Record it in format {FORMAT}, or use a newer stopsign."
            )));
        }
        Ok((reader.parse(MEND)?, reader))
    }

    /// The next call, or `None` at the end.
    pub fn next_call(&mut self) -> Result<Option<Call>, TraceError> {
        const MEND: &str = "Write each call as one JSON object on one line, with all its fields.";
        self.advance()?.then(|| self.parse(MEND)).transpose()
    }

    /// The number of the line last read.
    pub(crate) fn line(&self) -> usize {
        self.line
    }

    pub(crate) fn source(&self) -> &R {
        &self.source
    }

    /// Blames the line last read.
    pub(crate) fn error(&self, message: impl Display) -> TraceError {
        TraceError { line: self.line, column: 1, message: harmless(&message.to_string()) }
    }

    /// Moves to the next line that is not blank, and returns whether there is one.
    fn advance(&mut self) -> Result<bool, TraceError> {
        let mut skipped = 0;
        while skipped <= MAX_LINE_BYTES {
            self.line += 1;
            self.text.clear();
            let mut bounded = self.source.by_ref().take(MAX_LINE_BYTES as u64 + 1);
            let read = bounded.read_until(b'\n', &mut self.text);
            if read.map_err(|cause| unreadable(self.line, cause))? == 0 {
                return Ok(false);
            }
            self.text.pop_if(|byte| *byte == b'\n');
            if self.text.len() > MAX_LINE_BYTES {
                return Err(self.error(format_args!(
                    "The line is longer than {} MB. A trace has one call on each line.",
                    MAX_LINE_BYTES >> 20
                )));
            }
            if !self.text.trim_ascii().is_empty() {
                return Ok(true);
            }
            skipped += self.text.len() + 1;
        }
        Err(self.error(format_args!(
            "There are over {} MB of blank lines here. Remove them.",
            MAX_LINE_BYTES >> 20
        )))
    }

    fn parse<T: DeserializeOwned>(&self, mend: &str) -> Result<T, TraceError> {
        let text = str::from_utf8(&self.text)
            .map_err(|_| self.error("This is not UTF-8 text. Save the trace as UTF-8."))?;
        let text = text.trim_start_matches('\u{feff}');
        serde_json::from_str(text).map_err(|error| {
            let position = format!(" at line {} column {}", error.line(), error.column());
            let cause = error.to_string();
            // It can quote megabytes of the line.
            let cause = shortened(cause.strip_suffix(&position).unwrap_or(&cause), 300);
            let column = text[..text.ceil_char_boundary(error.column())].chars().count().max(1);
            TraceError { column, ..self.error(format_args!("Cannot parse this: {cause}. {mend}")) }
        })
    }
}
