//! An opened trace, step by step, for the views.

mod history;
mod labels;
mod sequence;
mod view;
mod words;

pub use history::{MAX_TRACE_BYTES, TraceHistory};
pub use stopsign_trace::*;
pub use view::TraceView;
