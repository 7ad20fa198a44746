//! A trace is refused with its place, or it can be checked and viewed, with the same verdict.

use stopsign_pictures::picture::{
    ClusterScene, SequenceFilter, SequenceScene, SlotsScene, sequence_steps,
};
use stopsign_trace::{Conformance, Reader, Replayer, TraceHistory, conform};
use stopsign_words::narrate::{describe_event, describe_facts};

use super::{assert_harmless, draw};

pub fn check(bytes: &[u8]) {
    replay_past_differences(bytes);
    match (conform(bytes), TraceHistory::open(bytes)) {
        (Ok(Conformance::Matches { calls }), Ok(history)) => {
            assert_eq!((history.steps() as usize, history.difference()), (calls, None));
            view_last_step(&history);
        }
        (Ok(Conformance::Differs { difference, .. }), Ok(history)) => {
            assert_eq!(history.difference(), Some(&*difference));
            assert!(!difference.mismatches().is_empty());
            view_last_step(&history);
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

fn view_last_step(trace: &TraceHistory) {
    let (history, world) = (trace.history(), trace.history().end());
    assert_harmless(trace.title());
    assert_harmless(describe_event(world));
    describe_facts(world).for_each(|(_, fact)| assert_harmless(fact));
    let slot = SlotsScene::slot_in_action(world).unwrap_or(SlotsScene::last_slot(world)).max(1);
    let filter = SequenceFilter { past_of: Some(trace.steps()), ..SequenceFilter::default() };
    let steps = sequence_steps(history, &filter);
    draw(
        &ClusterScene::of(world, None, false),
        &SlotsScene::of(world, slot..=slot.saturating_add(3), None),
        &SequenceScene::of(history, world, &steps, steps.len().saturating_sub(4)..steps.len(), &[]),
    );
}
