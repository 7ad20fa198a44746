//! Whatever can be done can be written down and read back.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stopsign_core::NodeId;
use stopsign_sim::scenario::{CallClaim, Content, Expectation, Run, Scenario, Statement, parse};
use stopsign_world::action::{Action, Intervention, Reconfiguration, Selector, Which};
use stopsign_world::catalog::Request;
use stopsign_world::envelope::Pattern;
use stopsign_world::faults::FaultGenerator;
use stopsign_world::world::World;

use crate::chaos::setup_for;
use crate::play;
use crate::scenarios::files;

#[track_caller]
fn assert_reads_back(scenario: &Scenario) {
    let text = scenario.to_string();
    let read =
        parse(&text).unwrap_or_else(|problem| panic!("{}", problem.render(&text, "printed")));
    assert_eq!(read.setup, scenario.setup);
    assert_eq!(Vec::from_iter(read.statements()), Vec::from_iter(scenario.statements()));
}

#[test]
fn every_file_reads_back_as_it_was() {
    for (_, text) in files() {
        assert_reads_back(&parse(&text).unwrap());
    }
}

#[test]
fn random_actions_written_down_give_the_same_run() {
    for seed in 1..=100 {
        let mut scenario = Scenario::new(Rc::new(setup_for(seed)), []);
        let mut world = World::new(scenario.setup.clone()).unwrap();
        let mut faults = FaultGenerator::new(&world);
        for _ in 0..150 {
            let pause = Action::Run(faults.pause());
            for action in faults.strike(&world).into_iter().chain([pause]) {
                world.apply(&action).unwrap();
                scenario.push(Statement::Act(action));
            }
        }
        assert_reads_back(&scenario);
        assert_eq!(play(&scenario.to_string()).digest(), world.digest(), "seed {seed}");
    }
}

/// Keywords, and runs of the characters that mean something to the parser.
const AWKWARD: &str = "(?i-u:all|accept|promise-range|noop|stop|nothing|as|for|to)|[a1n \t#\"'“”„‘’«»「\u{200e}\\\\,|.\u{feff}ß語]{0,6}";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_reads_back_wherever_it_stands(text in AWKWARD) {
        let (text, at) = (Rc::<str>::from(text), NodeId(1));
        let name = Some(text.clone());
        let all = Selector { pattern: Pattern::default(), which: Which::All };
        let named = Selector {
            pattern: Pattern { name: name.clone(), ..Pattern::default() },
            which: Which::Nth(1),
        };
        let next = Reconfiguration { metadata: text.clone(), ..Reconfiguration::default() };
        let request = Request::Put(text.clone());
        let actions = [
            Action::Propose { at, value: text.clone() },
            Action::Call { client: text.clone(), at, key: text.clone(), request },
            Action::Reconfigure { at, next: Rc::new(next) },
            Action::Intervene(Intervention::Hold { name, until_handover: true }, all),
            Action::Intervene(Intervention::Delay(1500), named),
        ];
        let value = Content::Value(text.clone());
        let claims =
            [Expectation::Log(1, value.clone()), Expectation::Call(text, CallClaim::Ok(Some(value)))];
        let statements = actions.map(Statement::Act).into_iter().chain(claims.map(Statement::Expect));
        assert_reads_back(&Scenario::new(Rc::default(), statements));
    }

    #[test]
    fn a_damaged_file_runs_or_gets_a_message_with_its_place(
        file: prop::sample::Index,
        place: prop::sample::Index,
        cut in 0..6usize,
        insert in AWKWARD,
    ) {
        let characters: Vec<char> = file.get(&FILES).1.chars().collect();
        let (before, after) = characters.split_at(place.index(characters.len()));
        let text = String::from_iter(before) + &insert + &String::from_iter(after.iter().skip(cut));
        if let Err(problem) = parse(&text).and_then(Run::new).and_then(|mut run| run.finish(|_| {})) {
            let (line, _) = problem.line_and_column(&text);
            let place = format!("damaged:{line}:");
            prop_assert!(problem.render(&text, "damaged").contains(&place));
        }
    }
}

static FILES: std::sync::LazyLock<Vec<(String, String)>> = std::sync::LazyLock::new(files);
