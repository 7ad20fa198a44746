//! Whatever was done by hand, its text gives the same run.

use stopsign_scenario::history::History;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::World;

pub fn state(world: &World) -> (Step, Millis, u64, usize) {
    (world.steps(), world.now(), world.digest(), world.network().in_flight())
}

/// The history of its text, which must have the same steps.
pub fn replayed(history: &History) -> History {
    let text = history.text();
    let replay = History::of(&text)
        .unwrap_or_else(|problem| panic!("{}\n{text}", problem.render(&text, "")));
    assert_eq!(state(replay.end()), state(history.end()), "{text}");
    assert_eq!(replay.steps(), history.steps(), "{text}");
    replay
}

pub fn assert_text_replays(history: &History) {
    let (replay, text) = (replayed(history), history.text());
    // Somebody who brings about a violation has not always expected it yet.
    let is_violation =
        replay.failure().is_some_and(|problem| problem.message.contains("is violated"));
    assert!(
        is_violation || replay.failure() == history.failure(),
        "{:?}\n{text}",
        replay.failure()
    );
}
