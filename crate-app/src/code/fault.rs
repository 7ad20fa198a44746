//! What has gone wrong in the code: an exception on some line, or a finding of the search.

use stopsign_scenario::history::History;
use stopsign_scenario::{Expectation, Scenario, Statement};
use stopsign_world::observer::Breach;
use stopsign_world::setup::Setup;
use stopsign_world::time::Step;

/// What the sandbox calls the user's code in an error.
const FILE: &str = "node.js:";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub message: String,
    /// From 1.
    pub line: Option<u32>,
    /// Where in the run it was thrown, if it got as far as a run.
    pub step: Option<Step>,
}

impl Fault {
    /// `error` may begin with a place, as in `node.js:12: TypeError`.
    pub(crate) fn of_error(error: &str) -> Self {
        let placed = error.strip_prefix(FILE).and_then(|rest| rest.split_once(": "));
        match placed.map(|(line, message)| (line.parse(), message)) {
            Some((Ok(line), message)) => {
                Self { message: message.into(), line: Some(line), step: None }
            }
            _ => Self { message: error.into(), line: None, step: None },
        }
    }

    /// The first exception of a run.
    pub(crate) fn in_run(history: &History) -> Option<Self> {
        history.end().observer().violations().iter().find_map(|violation| match &violation.breach {
            Breach::Failed { error, .. } => {
                Some(Self { step: Some(violation.step), ..Self::of_error(error) })
            }
            _ => None,
        })
    }
}

/// A finding ends by expecting its bug. This text fails for as long as the code has the bug instead.
pub fn as_test(finding: &Scenario, title: &str) -> String {
    let statements = finding.statements().filter_map(|statement| match statement {
        Statement::Expect(Expectation::Violation(_)) => None,
        Statement::Expect(Expectation::Progress(false)) => {
            Some(Statement::Expect(Expectation::Progress(true)))
        }
        other => Some(other.clone()),
    });
    let setup = Setup { title: title.into(), ..Setup::clone(&finding.setup) };
    Scenario::new(setup.into(), statements).to_string()
}
