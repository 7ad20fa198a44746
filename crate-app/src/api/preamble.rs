//! Writing the format and the seed into a caller's text, so that the text alone decides the run.

use std::ops::Range;

use stopsign_scenario::{FORMAT, Problem, parse, parse_action};

use super::error::ScenarioError;

/// The caller's text with a `format` line, and with the seed that was asked for.
pub(super) struct Completed {
    pub text: String,
    /// The numbers of the lines that the caller's text lacks.
    added: Range<usize>,
}

impl Completed {
    pub fn new(given: &str, seed: Option<u64>) -> Self {
        let mut text = given.trim_start_matches('\u{feff}').to_owned();
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut missing = Vec::new();
        if let Some(statement) = seed.map(|seed| format!("seed {seed}")) {
            match rival_of(&statement, &text) {
                Some(line) => text.replace_range(line, &statement),
                None => missing.push(statement),
            }
        }
        let format = format!("format {FORMAT}");
        let (at, first_line, lines) = match rival_of(&format, &text) {
            Some(line) => {
                let after = Problem::unusable(line.clone(), "", "").line_and_column(&text).0;
                let lines = missing.iter().map(|statement| format!("{line_break}{statement}"));
                (line.end, after + 1, lines.collect::<String>())
            }
            None => {
                missing.insert(0, format);
                (0, 1, missing.join(line_break) + line_break)
            }
        };
        text.insert_str(at, &lines);
        Self { text, added: first_line..first_line + missing.len() }
    }

    /// A problem in this text, at its line in the caller's.
    pub fn locate(&self, problem: &Problem) -> ScenarioError {
        let error = ScenarioError::new(problem, &self.text);
        let added_above = self.added.clone().filter(|&added| added < error.line).count();
        ScenarioError { line: error.line - added_above, ..error }
    }
}

/// The line of `text` that sets what the set-up `statement` does. The parser knows every spelling,
/// so it is asked which line it takes alone but not together with `statement`.
fn rival_of(statement: &str, text: &str) -> Option<Range<usize>> {
    let ends_setup = |line| parse_action(line).is_ok_and(|action| action.ends_setup());
    let mut start = 0;
    for line in text.split(['\n', '\r']).take_while(|line| !ends_setup(line)) {
        if parse(line).is_ok() && parse(&format!("{line}\n{statement}")).is_err() {
            return Some(start..start + line.len());
        }
        start += line.len() + 1;
    }
    None
}
