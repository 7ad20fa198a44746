//! A problem as the API's caller gets it.

use serde::Serialize;
use stopsign_scenario::{Problem, ProblemKind};

/// Its line and column are in the text that the caller gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ScenarioError {
    pub message: String,
    pub help: String,
    pub line: usize,
    pub column: usize,
    pub kind: &'static str,
}

impl ScenarioError {
    pub(super) fn new(problem: &Problem, text: &str) -> Self {
        let (line, column) = problem.line_and_column(text);
        let kind = if problem.kind == ProblemKind::Unusable { "unusable" } else { "failed" };
        Self { message: problem.message.clone(), help: problem.help.clone(), line, column, kind }
    }

    /// For a file that may not even be text.
    pub(super) fn in_bytes(problem: &Problem, bytes: &[u8]) -> Self {
        Self::new(problem, &String::from_utf8_lossy(bytes))
    }
}
