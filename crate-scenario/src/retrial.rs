//! Trying a failed text that has no `format` line as format 1, which it may have been written for.

use std::rc::Rc;

use stopsign_world::rule::Rules;
use stopsign_world::setup::Setup;
use stopsign_world::time::Step;

use crate::format_line::has_format_line;
use crate::problem::Problem;
use crate::run::Run;
use crate::statement::Scenario;

const STEP_TO_TAKE: &str = "text with no `format` line now runs under the new rules of format 2; \
    to run it as before, add `format 1` as its first line";

/// The `problem` of a run of `scenario`, which was read from `text`. If that has no `format` line
/// and passes as format 1, the problem says so.
pub fn with_format_advice(problem: Problem, scenario: &Scenario, text: &str) -> Problem {
    if has_format_line(text) || scenario.setup.guest.is_some() {
        return problem;
    }
    let mut retrial = Retrial::new(problem, scenario, Step::MAX);
    loop {
        if let Some(problem) = retrial.work(Step::MAX) {
            return problem;
        }
    }
}

pub(crate) struct Retrial {
    problem: Problem,
    run: Option<Run>,
    /// A longer run does not pass.
    most_steps: Step,
}

impl Retrial {
    pub fn new(problem: Problem, scenario: &Scenario, most_steps: Step) -> Self {
        let rules = scenario.setup.rules.and(Rules::FORMAT_1);
        let setup = Rc::new(Setup { rules, ..Setup::clone(&scenario.setup) });
        Self { problem, run: Run::new(Scenario { setup, ..scenario.clone() }).ok(), most_steps }
    }

    /// Plays up to `steps` more. Once the run is over, it returns the problem as it is to be told.
    pub fn work(&mut self, steps: Step) -> Option<Problem> {
        let Some(run) = &mut self.run else { return Some(self.problem.clone()) };
        for _ in 0..steps {
            match run.advance() {
                Ok(true) if run.world().steps() <= self.most_steps => {}
                Ok(false) => return Some(advised(&self.problem)),
                _ => return Some(self.problem.clone()),
            }
        }
        None
    }
}

fn advised(problem: &Problem) -> Problem {
    Problem {
        message: format!("{}; it would pass as format 1", problem.message.trim_end_matches('.')),
        help: format!("{STEP_TO_TAKE}\notherwise: {}", problem.help),
        passes_as_format_1: true,
        ..problem.clone()
    }
}
