//! A history as scenario text.

use std::ops::Range;

use super::History;
use crate::action::Action;
use crate::scenario::Statement;
use crate::time::Step;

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
        let (written, lines) = (self.written_lines(), &self.scenario.lines);
        let wanted = self.line_of(step);
        let current = wanted.filter(|&line| line < written).map(|line| lines[line].span.clone());
        let mut listing = Listing { text: self.source.to_string(), current };
        if !self.by_hand.is_empty() && !listing.text.is_empty() && !listing.text.ends_with('\n') {
            listing.text.push('\n');
        }
        let mut line = written;
        while line < lines.len() {
            let (statement, next) = self
                .merge_time_from(line)
                .unwrap_or_else(|| (lines[line].statement.clone(), line + 1));
            let start = listing.text.len();
            listing.text += &statement.to_string();
            if wanted.is_some_and(|wanted| (line..next).contains(&wanted)) {
                listing.current = Some(start..listing.text.len());
            }
            listing.text.push('\n');
            line = next;
        }
        listing
    }

    /// Each press of Step is a line of its own. This gives one statement for as many of them as it
    /// can, and the line after those.
    fn merge_time_from(&self, first: usize) -> Option<(Statement, usize)> {
        let lines = &self.scenario.lines;
        let passes_time = |line: &usize| {
            matches!(lines[*line].statement, Statement::Act(Action::Run(_) | Action::Step(_)))
        };
        let row = first..(first..lines.len()).take_while(passes_time).last()? + 1;
        let stretch = |line: usize| self.by_hand[line - self.written_lines()];
        let rest = row.clone().rev().find_map(|line| Some((stretch(line).rests_at?, line + 1)));
        let (action, next) = match (stretch(first).began_at, rest) {
            (Some(began_at), Some((rests_at, next))) => (Action::Run(rests_at - began_at), next),
            (None, Some(_)) => return None,
            (_, None) => {
                let last_step = self.line_starts.get(row.end).copied().unwrap_or(self.steps());
                (Action::Step(last_step - self.line_starts[first]), row.end)
            }
        };
        Some((Statement::Act(action), next))
    }
}
