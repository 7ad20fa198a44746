//! What the sentences and the answers to "why" say.

mod algorithm;
mod any_run;
mod elections;
mod proposers;
mod rules_off;
mod stop_signs;
mod why;

use stopsign_scenario::history::History;
use stopsign_words::explain::explain;
use stopsign_words::narrate::describe_event;
use stopsign_world::world::World;

/// Leaves n1 leading n2 and n3.
const ELECTED: &str = "campaign 1\nsettle\n";

#[track_caller]
fn record(text: &str) -> History {
    History::of(text).unwrap_or_else(|problem| panic!("{}", problem.render(text, "scenario")))
}

/// Shows `visit` the world after every step.
fn each_step(history: &History, mut visit: impl FnMut(&World)) {
    let mut playhead = history.at(0);
    for step in 0..=history.steps() {
        history.seek(&mut playhead, step);
        visit(&playhead.world);
    }
}

/// The sentence of every step, a line each.
#[track_caller]
fn told(scenario: &str) -> String {
    let mut lines = String::new();
    each_step(&record(scenario), |world| lines += &format!("{}\n", describe_event(world)));
    lines
}

/// Every question and reason about `selection` at the end, a line each. `""` is the last step.
#[track_caller]
fn explained(scenario: &str, selection: &str) -> String {
    let (history, mut lines) = (record(scenario), String::new());
    for explanation in explain(&history, history.end(), selection.parse().ok()) {
        lines += &format!("{}\n", explanation.question);
        explanation.reasons.iter().for_each(|reason| lines += &format!("{}\n", reason.sentence));
    }
    lines
}

#[track_caller]
fn assert_says(text: &str, wanted: &[&str], unwanted: &[&str]) {
    wanted.iter().for_each(|phrase| assert!(text.contains(phrase), "no `{phrase}` in\n{text}"));
    unwanted.iter().for_each(|phrase| assert!(!text.contains(phrase), "`{phrase}` in\n{text}"));
}
