//! Going on from the end of a run with more scenario text.

use stopsign_world::history::History;
use stopsign_world::scenario::{Problem, Statement, parse_action};

/// `history` followed by `text`, if the whole still passes. A problem has its place in `text`.
/// `was_lesson` is kept up to date, since finding it out takes a pass over the run.
pub fn append(history: &History, text: &str, was_lesson: &mut bool) -> Result<History, Problem> {
    match with_one_action(history, text.trim()).filter(|_| !*was_lesson) {
        Some(longer) => Ok(longer),
        None => rerun(history, text).inspect(|longer| *was_lesson = is_lesson(longer)),
    }
}

/// Whether the end of the run has a lesson's cues to answer to.
pub fn is_lesson(history: &History) -> bool {
    history.scenario().statements().any(|statement| matches!(statement, Statement::Cue(_)))
}

/// The usual case, at a cost that does not grow with the run. Whether a violation is expected takes
/// the whole text to say.
fn with_one_action(history: &History, line: &str) -> Option<History> {
    let action = parse_action(line).ok().filter(|_| !line.contains(['\n', '\r']))?;
    let mut longer = history.clone();
    longer.push(Statement::Act(action)).ok()?;
    longer.end().observer().violations().is_empty().then_some(longer)
}

/// An expectation can speak of the whole run, and a fault must read as it does in a file.
fn rerun(history: &History, text: &str) -> Result<History, Problem> {
    let mut whole = history.text();
    if !whole.ends_with('\n') {
        whole.push('\n');
    }
    let start = whole.len();
    History::of(&(whole + text)).and_then(History::passed).map_err(|problem| {
        let span = problem.span.start.saturating_sub(start)..problem.span.end.saturating_sub(start);
        let earlier = if problem.span.start < start { "earlier in the run, " } else { "" };
        Problem { span, message: format!("{earlier}{}", problem.message), ..problem }
    })
}
