//! The limits that no single statement passes, but many together can.

use std::ops::Range;

use stopsign_world::action::Action;
use stopsign_world::limits::{MAX_PROGRESS_CHECKS, MAX_SCANNED, MAX_TICKS_BY_HAND, MAX_TIME};
use stopsign_world::world::{ActionError, World};

use crate::cursor::Parsed;
use crate::expectation::Expectation;
use crate::problem::Problem;
use crate::statement::{Line, Statement};

/// Refuses beforehand what would otherwise run for long, only to be refused.
pub(crate) fn check_totals<'a>(lines: impl Iterator<Item = &'a Line>) -> Parsed<()> {
    let (mut time, mut ticks, mut progress_checks) = (0, 0, 0);
    for Line { statement, span } in lines {
        match statement {
            Statement::Act(Action::Run(more) | Action::Chaos(more, _)) => time += more,
            Statement::Act(Action::Tick { count, .. }) => ticks += count,
            _ if statement.claim().is_some_and(Expectation::is_a_trial) => progress_checks += 1,
            _ => continue,
        }
        if time > MAX_TIME {
            return Err(Problem::of_action(span.clone(), &ActionError::TooLong));
        } else if ticks > MAX_TICKS_BY_HAND {
            return Err(Problem::of_action(span.clone(), &ActionError::TooManyTicks));
        } else if progress_checks > MAX_PROGRESS_CHECKS {
            return Err(Problem::unusable(
                span.clone(),
                format!(
                    "a scenario can expect progress or a stall {MAX_PROGRESS_CHECKS} times at most"
                ),
                "each is a trial run of 30 s, so keep only those that matter",
            ));
        }
    }
    Ok(())
}

/// Counts the work that grows with the world and not with the run. Each piece is quick, but a long
/// file of them, in a flood or with a huge store, would take hours.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScanBudget(pub u64);

impl ScanBudget {
    /// An action on envelopes looks through all that are in flight.
    pub fn count_action(&mut self, action: &Action, world: &World) {
        let in_flight = world.network().in_flight() as u64;
        self.0 += match action.whole() {
            // Each match is looked up again, at a small part of the cost of matching.
            Action::Deliver(selector) | Action::Intervene(_, selector)
                if selector.which.is_all() =>
            {
                in_flight * (1 + in_flight / 8)
            }
            Action::Deliver(_) | Action::Intervene(..) | Action::Settle => in_flight,
            _ => 0,
        };
    }

    /// The checks look through every store that a machine loads.
    #[inline]
    pub fn total(&self, world: &World) -> u64 {
        self.0 + world.observer().keys_scanned()
    }

    #[inline]
    pub fn is_spent(&self, world: &World) -> bool {
        self.total(world) > MAX_SCANNED
    }

    #[cold]
    pub fn problem(span: Range<usize>) -> Problem {
        Problem::unusable(
            span,
            format!("a run can look through {MAX_SCANNED} envelopes and keys at most"),
            "act less on a flood of envelopes, or restart less with a huge store",
        )
    }
}
