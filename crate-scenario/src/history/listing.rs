//! A history as scenario text.

use std::ops::Range;

use stopsign_world::action::Action;
use stopsign_world::text::LINE_BREAKS;
use stopsign_world::time::Step;

use super::index::StepIndex;
use super::script::{Script, Stretch, passes_time};
use crate::Statement;

/// The statements of a run, without any recording.
pub struct Listing {
    pub text: String,
    /// The bytes of the statement that the step in question belongs to.
    pub current: Option<Range<usize>>,
}

impl Listing {
    pub(super) fn of(script: &Script, index: &StepIndex, step: Step) -> Self {
        let written = script.written_lines();
        let line = script.line_of(step).filter(|&line| line < written);
        let mut current = line.map(|line| script.scenario.lines[line].span.clone());
        let mut text = script.source.to_string();
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        if !script.by_hand.is_empty() && !text.is_empty() && !text.ends_with(LINE_BREAKS) {
            text += line_break;
        }
        for (statement, steps_before) in statements_by_hand(script, index) {
            let start = text.len();
            text += &statement;
            if steps_before < step.min(index.last_step()) {
                current = Some(start..text.len());
            }
            text += line_break;
        }
        Self { text, current }
    }
}

/// Each with the number of steps before it. Every press of Step is a line of its own, so a row
/// of them is written as one `run`, and a `step` for what it had of an unfinished instant.
fn statements_by_hand(script: &Script, index: &StepIndex) -> Vec<(String, Step)> {
    let (mut statements, written) = (Vec::new(), script.written_lines());
    let mut end = script.scenario.lines.len();
    let steps_before = |line| script.steps_before(line).unwrap_or(index.last_step());
    while end > written {
        let Stretch { first_line, began_at, rests_at, ref typed } =
            script.by_hand[end - 1 - written];
        let (before, last) = (steps_before(first_line), steps_before(end));
        let run = |until| (Statement::Act(Action::Run(until - began_at)).to_string(), before);
        let statement = &script.scenario.lines[first_line].statement;
        match (typed, rests_at) {
            (Some(text), _) => statements.push((text.to_string(), before)),
            _ if !passes_time(statement) => statements.push((statement.to_string(), before)),
            (None, Some(rests_at)) => statements.push(run(rests_at)),
            (None, None) => {
                let rest = index.last_step_before_instant_of(last).max(before);
                statements.push((Statement::Act(Action::Step(last - rest)).to_string(), rest));
                statements.extend((rest > before).then(|| run(index.summary(rest).time())));
            }
        }
        end = first_line;
    }
    statements.reverse();
    statements
}
