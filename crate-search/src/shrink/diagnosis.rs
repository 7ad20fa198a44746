//! Telling what is wrong with a run.

use std::fmt;

use stopsign_scenario::{Expectation, Playhead, Problem, Scenario, Statement};
use stopsign_world::check::Check;
use stopsign_world::world::World;

use crate::finding::Symptom;
use crate::origin::{Origin, with_rules_on};
use crate::schedule::{Hit, Played, Schedule, play};
use crate::stall::stalls;

/// Why a run cannot be shrunk.
#[derive(Clone, Debug)]
pub enum NotShrunk {
    NothingWrong,
    /// The check gave up, so nothing is known to be wrong.
    Inconclusive(Check),
    /// It cannot be played.
    Unusable(Problem),
}

/// A clause.
impl fmt::Display for NotShrunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingWrong => {
                f.write_str("no check is violated, and a write succeeds at its end")
            }
            Self::Inconclusive(check) => write!(f, "no check is violated, but `{check}` gave up"),
            Self::Unusable(problem) => f.write_str(&problem.message),
        }
    }
}

/// The violation that the scenario expects last, or else its first. Without one, the first stall:
/// where it expects progress or a stall, or at its end.
pub(super) fn diagnose(scenario: &Scenario) -> Result<Hit, NotShrunk> {
    let mut world = Playhead::new(scenario).map_err(NotShrunk::Unusable)?.world;
    let mut schedule = Schedule { setup: scenario.setup.clone(), actions: Vec::new() };
    let (mut expected, mut stall, mut is_endless) = (None, None, false);
    for statement in scenario.statements() {
        match statement {
            Statement::Act(action) => {
                schedule.actions.push(action.clone());
                match play(&mut world, action) {
                    Played::Done => {}
                    Played::Endless => is_endless = true,
                    _ if !world.observer().violations().is_empty() => break,
                    Played::Skipped | Played::OverLimit => return Err(unusable(scenario)),
                }
            }
            Statement::Expect(Expectation::Violation(check @ Some(_))) => expected = *check,
            Statement::Expect(Expectation::Progress(_)) if stall.is_none() => {
                stall = stall_at(&schedule, &world)?;
            }
            _ => {}
        }
        if is_endless {
            break;
        }
    }
    let mut violated = world.observer().violations().iter().map(|violation| violation.check());
    if let Some(check) = violated.clone().find(|&check| Some(check) == expected).or(violated.next())
    {
        Ok(Hit { schedule, symptom: Symptom::Violation(check) })
    } else if let Some((check, _)) = world.observer().inconclusive().next() {
        Err(NotShrunk::Inconclusive(check))
    } else if is_endless {
        Ok(Hit { schedule, symptom: Symptom::Endless })
    } else {
        stall.map_or_else(|| stall_at(&schedule, &world)?.ok_or(NotShrunk::NothingWrong), Ok)
    }
}

fn stall_at(schedule: &Schedule, end: &World) -> Result<Option<Hit>, NotShrunk> {
    let untried = |error| NotShrunk::Unusable(Problem::of_action(0..0, &error));
    if end.stall().map_err(untried)?.is_none() {
        return Ok(None);
    }
    // The rules that are off may have no part in it.
    let intact = Schedule { setup: with_rules_on(&schedule.setup), ..schedule.clone() };
    let origin = Origin::Own(schedule.setup.rules);
    let is_stall = |own: &&Schedule| origin.play(own).is_some_and(|end| stalls(own, &end, &origin));
    Ok(Some(match [schedule, &intact].into_iter().find(is_stall) {
        Some(stalled) => Hit { schedule: stalled.clone(), symptom: Symptom::Stall },
        None => Hit { schedule: schedule.clone(), symptom: Symptom::Outage },
    }))
}

/// Plays the scenario again, for the words and the line of its problem.
fn unusable(scenario: &Scenario) -> NotShrunk {
    let problem = Playhead::new(scenario).and_then(|mut playhead| {
        while playhead.advance(scenario, |_, _| None)? {}
        Ok(())
    });
    NotShrunk::Unusable(problem.expect_err("an action of it could not be played"))
}
