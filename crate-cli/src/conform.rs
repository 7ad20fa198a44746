//! `stopsign conform`.

use stopsign_trace::{Conformance, conform};
use stopsign_world::text::counted;

use crate::console::Console;
use crate::source::Source;

/// Replay recorded traces against the core, and show the first call that differs
#[derive(clap::Args)]
pub struct Arguments {
    /// JSON Lines, plain or gzipped; `-` is standard input
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<Source>,
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    for trace in &arguments.traces {
        console.progress(|| format!("replaying {trace}"));
        let replayed =
            trace.open().and_then(|text| conform(text).map_err(|error| format!("{trace}:{error}")));
        match replayed {
            Ok(Conformance::Matches { calls: 0 }) => console.refuse(format_args!(
                "{trace}: The trace has no calls, so nothing was compared. Record it again."
            )),
            Ok(Conformance::Matches { calls }) => {
                console.say(format_args!("{trace}: ok, {}", counted(calls, "call")));
            }
            Ok(Conformance::Differs { line, difference }) => {
                console.fail(format_args!("{trace}:{line}:1: {difference}"));
            }
            Err(message) => console.refuse(message),
        }
    }
}
