//! An opened trace.

use std::rc::Rc;

use stopsign_scenario::Playhead;
use stopsign_scenario::history::History;
use stopsign_trace::{TraceError, TraceHistory};
use stopsign_world::time::Step;
use stopsign_world::world::World;

/// Whether the core answers a trace's calls as the trace does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceVerdict {
    /// With no calls, nothing was compared.
    Empty,
    Matches {
        calls: Step,
    },
    Differs {
        step: Step,
    },
}

/// A trace at one of its steps. Cloning one is cheap.
#[derive(Clone)]
pub struct OpenTrace {
    history: Rc<History>,
    playhead: Rc<Playhead>,
    differs: bool,
}

/// At the first call that the core answers differently, or else at the start.
pub fn open_trace(bytes: &[u8]) -> Result<OpenTrace, TraceError> {
    let trace = TraceHistory::open(bytes)?;
    let history = Rc::new(trace.history().clone());
    let differs = trace.difference().is_some();
    let step = if differs { history.steps() } else { 0 };
    Ok(OpenTrace { differs, playhead: Rc::new(history.at(step)), history })
}

impl OpenTrace {
    pub fn verdict(&self) -> TraceVerdict {
        match (self.differs, self.history.steps()) {
            (true, step) => TraceVerdict::Differs { step },
            (false, 0) => TraceVerdict::Empty,
            (false, calls) => TraceVerdict::Matches { calls },
        }
    }

    pub fn history(&self) -> &Rc<History> {
        &self.history
    }

    pub(super) fn world(&self) -> &World {
        &self.playhead.world
    }

    pub(super) fn seek(&mut self, step: Step) {
        self.history.seek(Rc::make_mut(&mut self.playhead), step);
    }
}
