//! The inspector.

mod inspector;

use stopsign_scenario::history::History;

use stopsign_world::world::World;

/// Leaves n1 leading n2 and n3.
const ELECTED: &str = "campaign 1\nsettle\n";

#[track_caller]
fn record(text: &str) -> History {
    History::of(text).unwrap_or_else(|problem| panic!("{}", problem.render(text, "scenario")))
}

/// Shows `visit` the world after every step.
fn replay(history: &History, mut visit: impl FnMut(&World)) {
    let mut playhead = history.at(0);
    for step in 0..=history.steps() {
        history.seek(&mut playhead, step);
        visit(&playhead.world);
    }
}
