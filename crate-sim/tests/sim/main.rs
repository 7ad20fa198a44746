//! The simulator, driven through its public interface.

mod chaos;
mod checks;
mod crash_repair;
mod goals;
mod guests;
mod host;
mod limits;
mod linearizable;
mod liveness;
mod parsing;
mod printing;
mod rarities;
mod scenarios;
mod textbook;
mod trouble;
mod verdicts;

use stopsign_sim::scenario::{Run, parse, parse_action};
use stopsign_world::world::World;

/// The world at the end of a scenario that passes.
#[track_caller]
fn play(text: &str) -> World {
    let played = parse(text).and_then(Run::new).and_then(|mut run| {
        run.finish(|_| {})?;
        Ok(run.world().clone())
    });
    played.unwrap_or_else(|problem| panic!("{}", problem.render(text, "scenario")))
}

/// Applies actions, one a line.
#[track_caller]
fn act(world: &mut World, lines: &str) {
    for line in lines.lines() {
        world.apply(&parse_action(line).unwrap()).unwrap();
    }
}
