//! Making a scenario of a hit.

use std::rc::Rc;

use stopsign_scenario::{Scenario, Statement};
use stopsign_world::setup::Setup;

use crate::finding::{Finding, Symptom};
use crate::origin::Origin;
use crate::schedule::Hit;
use crate::stall;

pub(crate) fn write_up(hit: &Hit, origin: &Origin, seed: u64) -> Finding {
    let Hit { mut schedule, symptom } = hit.clone();
    origin.names().rename(&mut schedule.actions);
    let mut setup = Setup::clone(&schedule.setup);
    if setup.title.is_empty() {
        setup.title = symptom.title(setup.rules);
    }
    let actions = schedule.actions.iter().cloned().map(Statement::Act);
    let mut statements: Vec<_> = origin.statements().cloned().chain(actions).collect();
    let claim = Statement::Expect(symptom.expectation());
    if statements.last() != Some(&claim) {
        if symptom == Symptom::Stall
            && let Some(stalled) = origin.play(&schedule)
            && let Some((with_rules_on, _)) = origin.play_with_rules_on(&schedule)
        {
            let names = origin.names().also_avoiding(&schedule.actions);
            statements.extend(stall::play_out(&stalled, &with_rules_on, names));
        }
        statements.push(claim);
    }
    Finding { scenario: Scenario::new(Rc::new(setup), statements), symptom, seed }
}
