//! An opened trace.

use std::rc::Rc;

use stopsign_trace::{TraceError, TraceHistory};
use stopsign_world::history::History;
use stopsign_world::scenario::Playhead;
use stopsign_world::time::Step;
use stopsign_world::world::World;

/// A trace at one of its steps. Cloning one is cheap.
#[derive(Clone)]
pub struct OpenTrace {
    history: Rc<History>,
    playhead: Rc<Playhead>,
}

/// At the first call that the core answers differently, or else at the start.
pub fn open_trace(bytes: &[u8]) -> Result<OpenTrace, TraceError> {
    let trace = TraceHistory::open(bytes)?;
    let history = Rc::new(trace.history().clone());
    let step = if trace.difference().is_some() { history.steps() } else { 0 };
    Ok(OpenTrace { playhead: Rc::new(history.at(step)), history })
}

impl OpenTrace {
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
