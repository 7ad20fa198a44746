//! A trace opened for viewing. Step `k` of its history is its `k`-th call.

use std::io::Read;

use stopsign_scenario::history::History;
use stopsign_world::time::Step;

use crate::difference::Difference;
use crate::reader::{Reader, TraceError, decompressed};
use crate::replayer::Replayer;
use crate::translator::Translator;

/// The most text that is opened for viewing, where every call stays in memory: some 60,000 calls.
pub const MAX_TRACE_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub struct TraceHistory {
    history: History,
    difference: Option<Difference>,
}

impl TraceHistory {
    /// Replays a trace, plain or gzipped, up to and including the first call where the recording
    /// and the core differ. No more than [`MAX_TRACE_BYTES`] of it are read.
    pub fn open(bytes: &[u8]) -> Result<Self, TraceError> {
        let (header, mut reader) =
            Reader::open(decompressed(bytes)?.take(MAX_TRACE_BYTES as u64 + 1))?;
        let mut replayer = Replayer::new(&header).map_err(|cause| reader.error(cause))?;
        let mut translator = Translator::new(&header, &replayer);
        let mut difference = None;
        while difference.is_none() {
            let call = reader.next_call();
            if reader.source().limit() == 0 {
                return Err(reader.error(format_args!(
                    "The trace is longer than {} MB. Keep the lines before this one, or check all of it with `stopsign conform`.",
                    MAX_TRACE_BYTES >> 20
                )));
            }
            let Some(call) = call? else { break };
            let answer = replayer.answer(&call).map_err(|cause| reader.error(cause))?;
            difference = Difference::between(replayer.calls(), &call, &answer.outputs);
            translator.add(&call.input, &answer, difference.as_ref(), replayer.node(call.node));
        }
        Ok(Self { history: History::of_recording(translator.finish()), difference })
    }

    /// What pictures and words read. Where the trace differs, it has the core's answer.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The last step.
    pub fn steps(&self) -> Step {
        self.history.steps()
    }

    pub fn title(&self) -> &str {
        &self.history.scenario().setup.title
    }

    /// If there is one, it is at the last step.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }
}
