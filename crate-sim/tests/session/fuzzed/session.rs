//! Whatever is done to a session, it can be shown, and its text replays to the same run.

use stopsign_app::session::Session;
use stopsign_pictures::picture::{
    ClusterScene, SequenceFilter, SequenceScene, SlotsScene, sequence_steps,
};
use stopsign_sim::scenario::parse_action;
use stopsign_words::explain::explain;
use stopsign_words::inspect::{changes, journal, memory_and_disk};
use stopsign_words::narrate::{describe_event, describe_facts};
use stopsign_world::action::Action;
use stopsign_world::fingerprint::fingerprint;
use stopsign_world::random::Random;
use stopsign_world::selection::Selection;
use stopsign_world::world::World;

use super::{MOST_STEPS, assert_harmless, draw, record};
use crate::clicker::Clicker;
use crate::replay::{replayed, state};

const MOST_LINES: usize = 60;
const MOST_IN_FLIGHT: usize = 500;

/// The text up to the first blank line is opened. Each later line is done if it is an action, and
/// otherwise seeds a click.
pub fn check(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (opened, done) = text.split_once("\n\n").unwrap_or(("", &text));
    let Ok(Some(history)) = record(opened) else { return };
    let mut session = Session::new(history);
    for line in done.split(['\n', '\r']).take(MOST_LINES) {
        let history = session.history();
        if history.steps() > MOST_STEPS
            || !suits_the_clicker(history.end())
            || !suits_the_clicker(session.world())
        {
            break;
        }
        let mut clicker = Clicker(Random::new(fingerprint(line), "clicks"));
        match parse_action(line) {
            Ok(action) => {
                let acted = session.act(|world| is_short(&action, world).then_some(action));
                acted.inspect(|()| session.seek(u32::MAX)).ok();
            }
            Err(_) => _ = clicker.click(&mut session),
        }
        assert_harmless(describe_event(session.world()));
        if clicker.0.one_in(8) {
            show(&session, &mut clicker);
        }
    }
    assert_eq!(state(session.world()), state(&session.history().at(session.step()).world));
    for history in session.branches().iter().map(|branch| &branch.history) {
        // Cues and cuts can speak of a future that the branch does not have, but no expectation can.
        let replay = replayed(history);
        if replay.failure().is_some_and(|problem| problem.message.starts_with("expected `")) {
            assert_eq!(replay.failure(), history.failure());
        }
    }
}

/// It takes for granted that envelopes can be copied, and that not every machine is n6.
fn suits_the_clicker(world: &World) -> bool {
    world.network().in_flight() <= MOST_IN_FLIGHT
        && world.machines().any(|machine| machine.id.0 != 6)
}

fn is_short(action: &Action, world: &World) -> bool {
    let mut scout = world.clone();
    scout.begin(action) != Ok(true) || (0..MOST_STEPS).any(|_| scout.resume() != Ok(true))
}

fn show(session: &Session, clicker: &mut Clicker) {
    let (history, world, step) = (session.history(), session.world(), session.step());
    let id = clicker.pick(&Vec::from_iter(world.machines().map(|machine| machine.id)));
    let slot = 1 + clicker.0.below(SlotsScene::last_slot(world) as usize + 2) as u64;
    let call = clicker.0.pick(Vec::from_iter(world.catalog().calls()).into_iter());
    let envelope = clicker.0.pick(world.network().envelopes());
    let selection = clicker.pick(&[
        None,
        Some(Selection::Node(id)),
        Some(Selection::Slot(slot, None)),
        Some(Selection::Slot(slot, Some(id))),
        call.map(|(id, _)| Selection::Call(id)),
        envelope.map(|envelope| Selection::Envelope(envelope.id)),
    ]);

    describe_facts(world).for_each(|(_, fact)| assert_harmless(fact));
    journal(world, id).into_iter().for_each(assert_harmless);
    memory_and_disk(world, id);
    changes(&history.at(step.saturating_sub(1)).world, world);
    for explanation in explain(history, world, selection) {
        assert_harmless(explanation.question);
        explanation.reasons.into_iter().for_each(|reason| assert_harmless(reason.sentence));
    }
    let past_of = clicker.0.one_in(2).then_some(step);
    let steps = sequence_steps(history, &SequenceFilter { past_of, ..SequenceFilter::default() });
    let rows = steps.partition_point(|&row| row <= step);
    draw(
        &ClusterScene::of(world, selection, true),
        &SlotsScene::of(world, slot..=slot + 5, selection),
        &SequenceScene::of(history, world, &steps, rows.saturating_sub(6)..rows, &[]),
    );
}
