//! A trace is refused with its place, or it can be checked and viewed, with the same verdict.

use stopsign_pictures::picture::{Drawable, SequenceFilter};
use stopsign_pictures::trace::{Conformance, Reader, Replayer, TraceHistory, conform};
use stopsign_world::time::Step;

use super::{assert_harmless, draw};

pub fn check(bytes: &[u8]) {
    replay_past_differences(bytes);
    match (conform(bytes), TraceHistory::open(bytes)) {
        (Ok(Conformance::Matches { calls }), Ok(history)) => {
            assert_eq!((history.steps() as usize, history.difference()), (calls, None));
            view(&history, history.steps());
        }
        (Ok(Conformance::Differs { difference, .. }), Ok(history)) => {
            assert_eq!(history.difference(), Some(&*difference));
            assert!(!difference.mismatches().is_empty());
            view(&history, history.steps());
        }
        (Err(error), opened) => assert_eq!(opened.err(), Some(error)),
        (Ok(_), Err(error)) => panic!("{error}"),
    }
}

/// A changed call mostly changes its answer, which would end the replay. A trace with the right
/// answers could go on, so the core must bear what comes after.
fn replay_past_differences(bytes: &[u8]) -> Option<()> {
    let (header, mut reader) = Reader::open(bytes).ok()?;
    let mut replayer = Replayer::new(&header).ok()?;
    loop {
        replayer.apply(&reader.next_call().ok()??).ok()?;
    }
}

fn view(history: &TraceHistory, step: Step) {
    let view = history.at(step);
    assert_harmless(history.title());
    assert_harmless(view.sentence(false));
    view.facts().into_iter().for_each(|(_, fact)| assert_harmless(fact));
    let slot = view.slot_in_action().unwrap_or(view.last_slot()).max(1);
    let filter = SequenceFilter { past_of: Some(step), ..SequenceFilter::default() };
    let steps = history.sequence_steps(&filter);
    draw(
        &view.cluster_scene(None, false),
        &view.slots_scene(slot..=slot.saturating_add(3), None),
        &history.sequence_scene(step, &steps, steps.len().saturating_sub(4)..steps.len()),
    );
}
