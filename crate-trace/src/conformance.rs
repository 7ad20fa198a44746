//! Checking a whole trace, in constant memory but for the journals.

use std::io::BufRead;

use crate::difference::Difference;
use crate::reader::{Reader, TraceError, decompressed};
use crate::replayer::Replayer;

/// How a whole trace compares with the core.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conformance {
    /// Every output of every call is as recorded.
    Matches { calls: usize },
    /// The call on `line` is the first that is answered differently.
    Differs { line: usize, difference: Box<Difference> },
}

/// Replays a trace, plain or gzipped, up to its first difference.
pub fn conform(source: impl BufRead) -> Result<Conformance, TraceError> {
    let (header, mut reader) = Reader::open(decompressed(source)?)?;
    let mut replayer = Replayer::new(&header).map_err(|cause| reader.error(cause))?;
    while let Some(call) = reader.next_call()? {
        if let Some(difference) = replayer.apply(&call).map_err(|cause| reader.error(cause))? {
            let difference = Box::new(difference);
            return Ok(Conformance::Differs { line: reader.line(), difference });
        }
    }
    Ok(Conformance::Matches { calls: replayer.calls() })
}
