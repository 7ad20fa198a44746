//! Pictures that stand on their own, for slides, papers and other sites.

pub use stopsign_pictures::export::*;
use stopsign_trace::TraceHistory;
use stopsign_world::time::Step;

/// As [`svg`], of an opened trace.
pub fn trace_svg(trace: &TraceHistory, step: Step, options: &Options) -> String {
    svg(trace.history(), step, options)
}

/// As [`mermaid`], of an opened trace.
pub fn trace_mermaid(trace: &TraceHistory, step: Step, options: &Options) -> String {
    mermaid(trace.history(), step, options)
}
