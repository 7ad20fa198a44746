//! Answers to "why" and "why not", from the events so far and the observer's books.
//!
//! Summaries point at the few steps that may matter, and those are replayed to see what they did.
//! Replays are rationed, so a search can come back empty: only one that was thorough may say that
//! there was nothing to find.

mod answer;
mod call;
mod configuration;
mod detour;
mod elections;
mod envelope;
mod guest;
mod hold_ups;
mod holding;
mod inquiry;
mod lag;
mod leadership;
mod origin;
mod refusal;
mod role;
mod selection;
mod slot;
mod step;
mod violation;

pub use answer::{Explanation, Reason};
use inquiry::{Inquiry, PastSteps};
use stopsign_scenario::history::History;
use stopsign_world::selection::Selection;
use stopsign_world::world::World;

const MOST_EXPLANATIONS: usize = 3;

/// The most relevant question comes first. `world` is that of some step of `history`, and with no
/// selection that step is explained.
pub fn explain(history: &History, world: &World, selection: Option<Selection>) -> Vec<Explanation> {
    let past = PastSteps::default();
    let inquiry = Inquiry { history, world, past: &past };
    let mut explanations = match selection.unwrap_or(Selection::Step(world.steps())) {
        selection if world.guest().is_some() => guest::about_selection(inquiry, selection),
        Selection::Step(step) => inquiry.as_of(step, step::about_step),
        Selection::Slot(slot, None) => selection::about_slot(inquiry, slot),
        Selection::Slot(slot, Some(id)) => selection::about_cell(inquiry, slot, id),
        Selection::Node(id) => selection::about_machine(inquiry, id),
        Selection::Link(..) => inquiry.as_of(world.steps(), step::about_step),
        Selection::Call(id) => call::about_call(inquiry, id),
        Selection::Envelope(id) => envelope::about_envelope(inquiry, id),
    };
    explanations.retain(|explanation| !explanation.reasons.is_empty());
    explanations.dedup_by(|one, other| one.question == other.question);
    explanations.truncate(MOST_EXPLANATIONS);
    for Explanation { question, reasons } in &mut explanations {
        let lines = reasons.iter_mut().map(|reason| &mut reason.sentence.0);
        world.names().put_in_each(lines.chain([question]));
    }
    explanations
}
