//! The observer's checks can fire, and say where.

use std::rc::Rc;

use stopsign_sim::scenario::{Run, Scenario, Statement, parse};
use stopsign_world::check::Check;
use stopsign_world::event::Fact;
use stopsign_world::rule::Rules;
use stopsign_world::setup::Setup;
use strum::VariantArray;

use crate::scenarios::FOLDER;

fn scenario_that_violates(check: Check) -> Scenario {
    parse(&std::fs::read_to_string(format!("{FOLDER}/checks/{check}.scenario")).unwrap()).unwrap()
}

#[test]
fn each_check_fires_once_and_names_the_event() {
    for &check in Check::VARIANTS.iter().filter(|check| !check.is_for_guests()) {
        let mut run = Run::new(scenario_that_violates(check)).unwrap();
        let mut fired_in = Vec::new();
        run.finish(|world| {
            let fires = |fact: &&Fact| matches!(fact, Fact::Violated(fired) if *fired == check);
            fired_in.extend(world.event().facts.iter().filter(fires).map(|_| world.steps()));
        })
        .unwrap();
        let violations = run.world().observer().violations();
        let violation = violations.iter().find(|violation| violation.check() == check).unwrap();
        assert_eq!(fired_in, [violation.step], "{check}");
        assert_eq!(violation.steps().last(), Some(&violation.step), "{check}");
    }
}

#[test]
fn the_same_actions_violate_nothing_with_all_rules_on() {
    for &check in Check::VARIANTS.iter().filter(|check| !check.is_for_guests()) {
        let broken = scenario_that_violates(check);
        let setup = Setup { rules: Rules::default(), quorums: None, ..(*broken.setup).clone() };
        let actions =
            broken.statements().filter(|statement| matches!(statement, Statement::Act(_))).cloned();
        let mut run = Run::new(Scenario::new(Rc::new(setup), actions)).unwrap();
        assert_eq!(run.finish(|_| {}), Ok(()), "{check}");
    }
}
