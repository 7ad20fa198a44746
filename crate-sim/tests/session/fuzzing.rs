//! The fuzz targets, on ordinary input and on what fuzzing has found.

use stopsign_scenario::history::History;
use stopsign_sim::scenario::{Statement, parse_action};
use stopsign_world::world::ActionError;

use crate::clicker::TEXTS;
use crate::fuzzed::{link, scenario, session, trace};

#[test]
fn ordinary_input_passes_every_target() {
    for text in TEXTS {
        scenario::check(text.as_bytes());
        session::check(format!("{text}\n\n{}", TEXTS.concat()).as_bytes());
        link::check(format!("7 sequence slot-1-2\n{text}").as_bytes());
    }
    trace::check(include_bytes!("../../../conformance/seed-0012-n3.jsonl.gz"));
}

#[test]
fn an_action_by_hand_cannot_use_a_name_that_no_envelope_was_given() {
    let mut history = History::of("campaign 1\nhold as early\ndrop early").unwrap();
    let mut push = |line| history.push(Statement::Act(parse_action(line).unwrap()));
    for line in ["drop all acept", "block acept", "deliver all acept for 1 step"] {
        assert_eq!(push(line), Err(ActionError::NoSuchName("acept".into())));
    }
    assert_eq!(push("drop all early"), Ok(()));
}
