//! Which steps the sequence view has rows for.

use stopsign_core::{NodeId, Slot};
use stopsign_scenario::history::{History, Mark, Summary};
use stopsign_world::envelope::Kind;
use stopsign_world::limits::MAX_MACHINES;
use stopsign_world::time::Step;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SequenceFilter {
    /// Keeps what happens on this machine, and what becomes of envelopes from it or to it.
    pub node: Option<NodeId>,
    pub slot: Option<Slot>,
    /// Keeps the steps in which such an envelope arrives, is lost or is acted on.
    pub kind: Option<Kind>,
    /// Keeps this event and those that could have influenced it.
    pub past_of: Option<Step>,
    /// Keeps heartbeats, `status` and the clock.
    pub quiet: bool,
    /// Leaves out the steps of these kinds of envelope.
    pub hidden: Vec<Kind>,
}

impl SequenceFilter {
    pub fn hides(&self, step: &Summary) -> bool {
        self.hidden.iter().any(|&kind| step.carries(kind))
    }
}

/// The steps of the whole history that pass `filter`, in order.
pub fn sequence_steps(history: &History, filter: &SequenceFilter) -> Vec<Step> {
    let mut steps = Vec::new();
    update_sequence_steps(&mut steps, 0, history, filter);
    steps
}

/// Brings `steps` up to date, given that they are right below `first_stale`. A run that grows step
/// by step then need not be read again each time.
pub fn update_sequence_steps(
    steps: &mut Vec<Step>,
    first_stale: Step,
    history: &History,
    filter: &SequenceFilter,
) {
    let first_stale = if filter.past_of.is_some() { 0 } else { first_stale };
    steps.truncate(steps.partition_point(|&step| step < first_stale));
    let index = filter.node.map(|id| history.end().index_of(id));
    let keeps_quiet = filter.quiet || filter.kind.is_some_and(Kind::is_quiet);
    let passes = |step: Step, summary: &Summary| {
        (keeps_quiet || !summary.is_quiet() || filter.past_of == Some(step))
            && index.is_none_or(|index| index.is_some_and(|index| summary.involves(index)))
            && filter.slot.is_none_or(|slot| summary.concerns(slot))
            && filter.kind.is_none_or(|kind| summary.carries(kind))
            && !filter.hides(summary)
    };
    // `collect` would take the summaries one by one, and `for_each` takes a page at a time.
    let keep = |(step, summary)| {
        if passes(step, summary) {
            steps.push(step);
        }
    };
    match filter.past_of {
        None => history.summaries(first_stale..history.steps() + 1).for_each(keep),
        Some(event) if event > history.steps() => {}
        Some(event) => {
            causal_past(history, event).for_each(keep);
            steps.reverse();
        }
    }
}

/// Latest first. All that a machine did before an event of the past belongs to it too, so one step
/// for each machine marks its edge.
fn causal_past(history: &History, event: Step) -> impl Iterator<Item = (Step, &Summary)> {
    let mut edge = [0; MAX_MACHINES];
    history.summaries(0..event + 1).rev().filter(move |&(step, summary)| {
        if step != event && summary.machine_index().is_none_or(|index| edge[index] < step) {
            return false;
        }
        let mut reach = |index: usize, step: Step| edge[index] = step.max(edge[index]);
        summary.machine_index().into_iter().for_each(|index| reach(index, step));
        if let Some((_, sent_in)) = summary.envelope() {
            history
                .summary(sent_in)
                .machine_index()
                .into_iter()
                .for_each(|index| reach(index, sent_in));
        } else if summary.has(Mark::Loaded) {
            // A handover by hand takes a peer's checkpoint without an envelope.
            (0..MAX_MACHINES)
                .filter(|&index| summary.involves(index))
                .for_each(|index| reach(index, step));
        }
        true
    })
}
