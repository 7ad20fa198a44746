//! A lesson's `point` and `goal` are judged where their beat ends. The last beat ends with the text,
//! so cutting the text or adding to it moves that end.

use stopsign_scenario::history::History;
use stopsign_scenario::{Line, Statement};

/// The cues of the last beat, last first.
fn cues(history: &History) -> Vec<&Line> {
    let mut cues = Vec::new();
    for line in history.scenario().lines.iter().rev() {
        if matches!(line.statement, Statement::Cue(_)) {
            cues.push(line);
        }
        if line.statement.beat_text().is_some() {
            break;
        }
    }
    cues
}

pub(super) fn has_cues(history: &History) -> bool {
    !cues(history).is_empty()
}

/// The history's text, with its last beat as a plain `say`.
pub(super) fn text_without_cues(history: &History) -> String {
    let mut text = history.bare_text();
    for Line { statement, span } in cues(history) {
        match statement.beat_text() {
            Some(sentence) => {
                text.replace_range(span.clone(), &Statement::Say(sentence.clone()).to_string());
            }
            None => {
                let start = text[..span.start].rfind(['\n', '\r']).unwrap_or(0);
                let start = start - usize::from(text[..=start].ends_with("\r\n"));
                text.replace_range(start..span.end, "");
            }
        }
    }
    text
}
