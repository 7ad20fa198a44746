//! Traces recorded from another implementation, replayed against the core.
//!
//! A [`Reader`] parses a trace line by line, and a [`Replayer`] makes one call at a time.
//! [`conform`] joins the two to check a trace, and [`TraceHistory`] to show it.
//! `conformance/README.md` describes the format.

mod conformance;
mod difference;
mod format;
mod history;
mod reader;
mod replayer;
mod translator;

pub use conformance::{Conformance, conform};
pub use difference::Difference;
pub use format::{Call, Header, Input};
pub use history::{MAX_TRACE_BYTES, TraceHistory};
pub use reader::{MAX_LINE_BYTES, Reader, TraceError, decompressed};
pub use replayer::{Replayer, Unplayable};
