//! An opened trace. It is a trait so that the lean player, which opens none, is built without them.

use std::ops::Range;
use std::rc::Rc;

use stopsign_pictures::picture::{Drawable, SequenceFilter, SequenceScene};
use stopsign_pictures::trace::{TraceError, TraceHistory, TraceView};
use stopsign_words::narrate::FactGroup;
use stopsign_world::time::Step;

/// A trace at one of its steps.
pub trait OpenTrace {
    fn history(&self) -> &Rc<TraceHistory>;
    fn at(&self, step: Step) -> Rc<dyn OpenTrace>;
    fn shown(&self) -> &dyn Drawable;
    fn title(&self) -> String;
    fn facts(&self) -> Vec<(FactGroup, String)>;
    fn sequence_steps(&self, filter: &SequenceFilter) -> Vec<Step>;
    fn sequence_scene(&self, steps: &[Step], window: Range<usize>) -> SequenceScene;
}

/// At the first call that the core answers differently, or else at the start.
pub fn open_trace(bytes: &[u8]) -> Result<Rc<dyn OpenTrace>, TraceError> {
    let history = Rc::new(TraceHistory::open(bytes)?);
    let step = if history.difference().is_some() { history.steps() } else { 0 };
    Ok(Rc::new(Opened { view: history.at(step), history }))
}

struct Opened {
    history: Rc<TraceHistory>,
    view: TraceView,
}

impl OpenTrace for Opened {
    fn history(&self) -> &Rc<TraceHistory> {
        &self.history
    }

    fn at(&self, step: Step) -> Rc<dyn OpenTrace> {
        Rc::new(Self { history: self.history.clone(), view: self.history.at(step) })
    }

    fn shown(&self) -> &dyn Drawable {
        &self.view
    }

    fn title(&self) -> String {
        self.history.title()
    }

    fn facts(&self) -> Vec<(FactGroup, String)> {
        self.view.facts()
    }

    fn sequence_steps(&self, filter: &SequenceFilter) -> Vec<Step> {
        self.history.sequence_steps(filter)
    }

    fn sequence_scene(&self, steps: &[Step], window: Range<usize>) -> SequenceScene {
        self.history.sequence_scene(self.view.step(), steps, window)
    }
}
