//! What a player says is wrong.

use serde::Serialize;
use stopsign_scenario::Problem;

/// Backticks mark names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Trouble {
    pub message: String,
    pub help: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

impl Trouble {
    /// `text` is what the problem is in.
    pub fn of(problem: &Problem, text: &str) -> Self {
        let (line, column) = problem.line_and_column(text);
        let (message, help) = (problem.message.clone(), problem.help.clone());
        Self { message, help, line: Some(line), column: Some(column) }
    }
}

impl From<String> for Trouble {
    fn from(message: String) -> Self {
        Self { message, help: String::new(), line: None, column: None }
    }
}
