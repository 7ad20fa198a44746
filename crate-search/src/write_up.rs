//! Making a scenario of a hit.

use std::rc::Rc;

use stopsign_scenario::{Count, Expectation, Scenario, Statement};
use stopsign_world::action::Action;
use stopsign_world::envelope::Pattern;
use stopsign_world::names::Names;
use stopsign_world::world::Stall;

use crate::finding::{Finding, Gravity, Symptom};
use crate::lenient::play_leniently;
use crate::origin::Origin;
use crate::schedule::{Hit, Schedule, play};
use crate::stall;

pub(crate) fn write_up(hit: &Hit, origin: &Origin, seed: u64) -> Finding {
    let Hit { mut schedule, symptom } = hit.clone();
    origin.names().rename(&mut schedule.actions);
    let claim = Statement::Expect(match symptom {
        Symptom::Violation(check) => Expectation::Violation(Some(check)),
        Symptom::Stall | Symptom::LeftBehind | Symptom::Outage => Expectation::Progress(false),
        Symptom::Endless => cut_flood_short(&mut schedule, origin),
    });
    forget_names_of_absent_machines(&mut schedule, origin);
    let actions = schedule.actions.iter().cloned().map(Statement::Act);
    let mut statements: Vec<_> = origin.statements().cloned().chain(actions).collect();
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
    let mut scenario = Scenario::new(schedule.setup, statements);
    let symptom =
        if leaves_a_guest_behind(&scenario, symptom) { Symptom::LeftBehind } else { symptom };
    if scenario.setup.title.is_empty() {
        Rc::make_mut(&mut scenario.setup).title = symptom.title(&scenario.setup);
    }
    Finding { scenario, symptom, seed }
}

/// Shrinking may have taken a named machine out of the run.
fn forget_names_of_absent_machines(schedule: &mut Schedule, origin: &Origin) {
    let given = schedule.setup.names.all();
    if matches!(origin, Origin::Own(_))
        && !given.is_empty()
        && let Some(end) = origin.play(schedule)
    {
        let mut names = Names::default();
        for (id, name) in given.iter().filter(|(id, _)| end.machine(*id).is_some()) {
            names.give(*id, name.clone());
        }
        Rc::make_mut(&mut schedule.setup).names = names;
    }
}

/// Shrinking takes either kind of stall for the other, so they are told apart only at the end.
fn leaves_a_guest_behind(scenario: &Scenario, symptom: Symptom) -> bool {
    let stall = || play_leniently(scenario, |_| {}).ok()?.world.stall().ok()?;
    scenario.setup.guest.is_some()
        && symptom.gravity() == Gravity::Stall
        && matches!(stall(), Some(Stall::LeftBehind(_)))
}

/// Stops the last action where it is plain that it does not end, and says how much it has sent.
fn cut_flood_short(schedule: &mut Schedule, origin: &Origin) -> Expectation {
    let mut sent = 0;
    if let Some(last) = schedule.actions.pop()
        && let Some(mut world) = origin.play(schedule)
    {
        let mut flooded = world.clone();
        play(&mut flooded, &last);
        // It must stop before the world's limit on envelopes does.
        let steps = (flooded.steps() - world.steps()) * 9 / 10;
        let part = Action::Part { of: Rc::new(last.whole().clone()), steps };
        world.apply_watching(&part, |world| sent += world.event().sent().count() as u64).ok();
        schedule.actions.push(part);
    }
    Expectation::Traffic {
        rejected: false,
        count: Count::AtLeast(sent),
        pattern: Pattern::default(),
    }
}
