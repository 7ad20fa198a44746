//! Adding text to a finished run, at a cost that does not grow with the run.

use stopsign_world::limits::{MAX_PROGRESS_CHECKS, MAX_SCANNED, MAX_SCENARIO_BYTES};
use stopsign_world::world::World;

use super::History;
use crate::budget::ScanBudget;
use crate::references::{names_only_what_exists, with_accent_advice};
use crate::witness::Witness;
use crate::{Expectation, Line, Problem, Statement};

/// A row of `run` and `step` lines is rewritten in the text, and can come out longer by this much.
const SPARE_BYTES_A_LINE: usize = 32;

/// It belongs to one history, and then to each that it returns.
pub struct Sequel {
    headroom: Headroom,
    witness: Witness,
}

/// What added lines may use up before the whole text has to be run to be sure that it passes.
#[derive(Clone, Copy)]
struct Headroom {
    bytes: usize,
    scans: u64,
    trials: usize,
}

impl Sequel {
    pub fn of(history: &History) -> Self {
        let trials = history.scenario().statements().filter(|statement| is_a_trial(statement));
        let headroom = Headroom {
            bytes: MAX_SCENARIO_BYTES.saturating_sub(history.bare_text().len()),
            // A history does not say how much its run has scanned, so this goes in small portions.
            scans: MAX_SCANNED / 100,
            trials: (MAX_PROGRESS_CHECKS as usize).saturating_sub(trials.count()),
        };
        Self { headroom, witness: Witness::default() }
    }

    /// `kept` with `text` after it, or the expectation of `text` that fails. It gives `None` wherever
    /// only the whole text can tell. `kept` is the history itself, or if `is_cut`, a part of it.
    pub fn add(
        &mut self,
        kept: &History,
        is_cut: bool,
        text: &str,
    ) -> Option<Result<History, Problem>> {
        let lines = kept.scenario().lines.len();
        // A cut may have shortened the last line that it kept, or dropped an `expect violation`.
        if is_cut {
            self.witness.forget_if_past(lines.saturating_sub(1));
        }
        let excused = if is_cut { 0 } else { checks_not_holding(kept.end()) };
        let outcome = self.lengthen(kept.clone(), excused, text);
        if !matches!(outcome, Some(Ok(_))) {
            self.witness.forget_if_past(if is_cut { 0 } else { lines });
        }
        outcome
    }

    fn lengthen(
        &mut self,
        mut history: History,
        excused: usize,
        text: &str,
    ) -> Option<Result<History, Problem>> {
        let lines =
            history.scenario().parse_sequel(text).filter(|_| history.failure().is_none())?;
        let mut headroom = self.headroom;
        headroom.bytes = headroom.bytes.checked_sub(text.len())?;
        let is_lone_action = matches!(&lines[..], [Line { statement: Statement::Act(_), .. }]);
        let mut typed_from = 0;
        for (index, line) in lines.iter().enumerate() {
            headroom = headroom.after(&line.statement, history.end())?;
            if !names_only_what_exists(&line.statement, history.scenario(), history.end()) {
                return None;
            }
            match &line.statement {
                Statement::Cue(_) | Statement::Expect(Expectation::Violation(_)) => return None,
                Statement::Expect(_) => {
                    if let Err(problem) =
                        self.witness.judge(line, history.scenario(), history.end())?
                    {
                        let problem = with_accent_advice(problem, line, history.scenario());
                        return Some(Err(problem));
                    }
                }
                Statement::Act(_) | Statement::Say(_) => {}
            }
            history.push(line.statement.clone()).ok()?;
            if checks_not_holding(history.end()) > excused {
                return None;
            }
            // A lone action is tidied, so that a row of steps takes one line.
            if !is_lone_action {
                let typed_to = lines.get(index + 1).map_or(text.len(), |next| next.span.start);
                history
                    .script
                    .keep_as_typed(&text[typed_from..typed_to], history.index.last_step());
                typed_from = typed_to;
            }
        }
        self.headroom = headroom;
        Some(Ok(history))
    }
}

impl Headroom {
    /// What is left after `statement` meets `world`, unless it is too much.
    fn after(self, statement: &Statement, world: &World) -> Option<Self> {
        let mut scans = ScanBudget::default();
        if let Statement::Act(action) = statement {
            scans.count_action(action, world);
        }
        Some(Self {
            bytes: self.bytes.checked_sub(SPARE_BYTES_A_LINE)?,
            scans: self.scans.checked_sub(scans.0)?,
            trials: self.trials.checked_sub(is_a_trial(statement).into())?,
        })
    }
}

fn is_a_trial(statement: &Statement) -> bool {
    statement.claim().is_some_and(Expectation::is_a_trial)
}

fn checks_not_holding(world: &World) -> usize {
    world.observer().violations().len() + world.observer().inconclusive().count()
}
