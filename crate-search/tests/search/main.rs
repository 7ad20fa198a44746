//! The search: what it finds, what it leaves alone, and what it makes of a finding.

mod counterexamples;
mod exhaustive;
mod prefix;
mod replay;
mod shrinking;
mod stalls;
mod turns;

use stopsign_scenario::{Problem, Run, Scenario, parse};
use stopsign_search::{Finding, Mended, Replay, Search, replay_with_rules_on};
use stopsign_world::envelope::Kind;
use stopsign_world::event::Event;
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::world::World;

/// Far more than any search here needs.
const MOST_SLICES: usize = 3000;

fn without(rule: Rule) -> Rules {
    Rules::default().without([rule])
}

fn finish(search: &mut Search) -> Finding {
    (0..MOST_SLICES).find_map(|_| search.work()).expect("the search finds something")
}

/// As `stopsign run` does, from the text.
fn run(text: &str) -> Result<World, Problem> {
    let mut run = Run::new(parse(text)?)?;
    run.finish(|_| {})?;
    Ok(run.world().clone())
}

fn mended(counterexample: &Scenario) -> Mended {
    match replay_with_rules_on(counterexample) {
        Replay::Runs(mended) => mended,
        Replay::SetupRefused(error) => panic!("{error}\n{counterexample}"),
    }
}

fn event_at(scenario: &Scenario, step: Option<u32>) -> Event {
    let mut run = Run::new(scenario.clone()).unwrap();
    (0..step.unwrap()).for_each(|_| assert!(run.advance().unwrap()));
    run.world().event().clone()
}

fn helps_a_straggler(event: &Event) -> bool {
    event.sent().any(|envelope| matches!(envelope.kind(), Kind::Status | Kind::Checkpoint))
}
