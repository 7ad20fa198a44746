//! An opened trace. It is a trait so that the lean player, which opens none, is built without them.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use stopsign_core::Slot;
use stopsign_sim::narrate::{FactGroup, Sentence};
use stopsign_sim::picture::{ClusterScene, SequenceFilter, SequenceScene, SlotsScene};
use stopsign_sim::selection::Selection;
use stopsign_sim::time::Step;
use stopsign_sim::trace::{TraceError, TraceHistory, TraceView};

/// A trace at one of its steps.
pub trait OpenTrace {
    fn history(&self) -> &Rc<TraceHistory>;
    fn at(&self, step: Step) -> Rc<dyn OpenTrace>;
    fn step(&self) -> Step;
    fn title(&self) -> String;
    fn sentence(&self) -> Sentence;
    fn facts(&self) -> Vec<(FactGroup, String)>;
    fn cluster_scene(&self, selection: Option<Selection>) -> ClusterScene;
    fn slots_scene(&self, slots: RangeInclusive<Slot>, selection: Option<Selection>) -> SlotsScene;
    fn last_slot(&self) -> Slot;
    fn slot_in_action(&self) -> Option<Slot>;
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

    fn step(&self) -> Step {
        self.view.step()
    }

    fn title(&self) -> String {
        self.history.title()
    }

    fn sentence(&self) -> Sentence {
        self.view.sentence()
    }

    fn facts(&self) -> Vec<(FactGroup, String)> {
        self.view.facts()
    }

    fn cluster_scene(&self, selection: Option<Selection>) -> ClusterScene {
        self.view.cluster_scene(selection)
    }

    fn slots_scene(&self, slots: RangeInclusive<Slot>, selection: Option<Selection>) -> SlotsScene {
        self.view.slots_scene(slots, selection)
    }

    fn last_slot(&self) -> Slot {
        self.view.last_slot()
    }

    fn slot_in_action(&self) -> Option<Slot> {
        self.view.slot_in_action()
    }

    fn sequence_steps(&self, filter: &SequenceFilter) -> Vec<Step> {
        self.history.sequence_steps(filter)
    }

    fn sequence_scene(&self, steps: &[Step], window: Range<usize>) -> SequenceScene {
        self.history.sequence_scene(self.step(), steps, window)
    }
}
