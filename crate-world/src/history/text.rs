//! A history as scenario text.

use std::ops::Range;

use super::takeover::passes_time;
use super::{History, Stretch, count_before};
use crate::action::Action;
use crate::scenario::Statement;
use crate::text::LINE_BREAKS;
use crate::time::Step;
const INDENTS: [char; 2] = [' ', '\t'];

/// Text that replays to the same run.
pub struct Listing {
    pub text: String,
    /// The bytes of the statement that the step in question belongs to.
    pub current: Option<Range<usize>>,
}

impl History {
    pub fn text(&self) -> String {
        self.listing(0).text
    }

    pub fn listing(&self, step: Step) -> Listing {
        let written = self.written_lines();
        let line = self.line_of(step).filter(|&line| line < written);
        let mut current = line.map(|line| self.scenario.lines[line].span.clone());
        let mut text = self.source.to_string();
        let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
        if !self.by_hand.is_empty() && !text.is_empty() && !text.ends_with(LINE_BREAKS) {
            text += line_break;
        }
        for (statement, steps_before) in self.statements_by_hand() {
            let start = text.len();
            text += &statement.to_string();
            if steps_before < step.min(self.steps()) {
                current = Some(start..text.len());
            }
            text += line_break;
        }
        Listing { text, current }
    }

    /// Each with the number of steps before it. Every press of Step is a line of its own, so a row
    /// of them is written as one `run`, and a `step` for what it had of an unfinished instant.
    fn statements_by_hand(&self) -> Vec<(Statement, Step)> {
        let (mut statements, written) = (Vec::new(), self.written_lines());
        let mut end = self.scenario.lines.len();
        while end > written {
            let Stretch { first_line, began_at, rests_at } = self.by_hand[end - 1 - written];
            let (before, last) = (self.steps_before(first_line), self.steps_before(end));
            let run = |until| (Statement::Act(Action::Run(until - began_at)), before);
            let statement = &self.scenario.lines[first_line].statement;
            match rests_at {
                _ if !passes_time(statement) => statements.push((statement.clone(), before)),
                Some(rests_at) => statements.push(run(rests_at)),
                None => {
                    let rest = self.last_step_before_instant_of(last).max(before);
                    statements.push((Statement::Act(Action::Step(last - rest)), rest));
                    statements.extend((rest > before).then(|| run(self.summary(rest).time())));
                }
            }
            end = first_line;
        }
        statements.reverse();
        statements
    }

    fn last_step_before_instant_of(&self, step: Step) -> Step {
        let instant = self.summary(step).time();
        let earlier = count_before(step as usize, |step| self.summaries[step].time() < instant);
        earlier.saturating_sub(1) as Step
    }

    /// The text of the set-up and the first `count` written lines.
    pub(super) fn source_through(&self, count: usize) -> String {
        let (source, lines) = (&*self.source, &self.scenario.lines);
        let next_line = |at: usize| {
            let rest = source[at..].trim_start_matches(|it| !LINE_BREAKS.contains(&it));
            source.len() - rest.len() + if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) }
        };
        let written = lines.iter().take(self.written_lines());
        let preamble = written.take_while(|it| !matches!(it.statement, Statement::Act(_))).count();
        if count > preamble {
            return source[..next_line(lines[count - 1].span.end)].into();
        }
        // Set-up statements can stand anywhere before the first action.
        let has_action = preamble < self.written_lines();
        let end = if has_action { lines[preamble].span.start } else { source.len() };
        let (mut kept, mut from) = (String::new(), 0);
        for dropped in (count..preamble).map(|line| &lines[line].span) {
            kept += source[from..dropped.start].trim_end_matches(INDENTS);
            from = next_line(dropped.end);
        }
        kept + source[from..end].trim_end_matches(INDENTS)
    }
}
