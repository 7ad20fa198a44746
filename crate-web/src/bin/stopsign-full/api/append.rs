//! Going on from the end of a run with more scenario text.

use stopsign_sim::history::History;
use stopsign_sim::scenario::{Problem, Statement, parse_action};

/// `history` followed by `text`, if the whole still passes. A problem has its place in `text`.
pub fn append(history: &History, text: &str) -> Result<History, Problem> {
    with_one_action(history, text.trim()).map_or_else(|| rerun(history, text), Ok)
}

/// The usual case, at a cost that does not grow with the run.
fn with_one_action(history: &History, line: &str) -> Option<History> {
    let action = parse_action(line).ok().filter(|_| !line.contains(['\n', '\r']))?;
    let mut longer = history.clone();
    longer.push(Statement::Act(action)).ok()?;
    let violations = |it: &History| it.end().observer().violations().len();
    (violations(&longer) == violations(history)).then_some(longer)
}

/// An expectation can speak of the whole run, and a fault must read as it does in a file.
fn rerun(history: &History, text: &str) -> Result<History, Problem> {
    let mut whole = history.text();
    if !whole.ends_with('\n') {
        whole.push('\n');
    }
    let start = whole.len();
    let passed = |it: History| it.failure().cloned().map_or(Ok(it), Err);
    History::of(&(whole + text)).and_then(passed).map_err(|problem| {
        let span = problem.span.start.saturating_sub(start)..problem.span.end.saturating_sub(start);
        Problem { span, ..problem }
    })
}
