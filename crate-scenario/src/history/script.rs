//! The lines of a history: those that were written, those added by hand, and the steps of each.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use stopsign_world::action::Action;
use stopsign_world::shared_vec::SharedVec;
use stopsign_world::text::LINE_BREAKS;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::World;

use crate::{Scenario, Statement, with_format_line};

const INDENTS: [char; 2] = [' ', '\t'];

#[derive(Clone, Debug)]
pub(super) struct Script {
    pub scenario: Scenario,
    /// The text of the first lines, comments and all. The lines after it were made by hand.
    pub source: Rc<str>,
    /// How many steps came from that text, before anybody took over.
    pub written_steps: Step,
    /// One for each line made by hand.
    pub by_hand: SharedVec<Stretch>,
    /// For each line that was begun, how many steps came before it.
    line_starts: SharedVec<Step>,
}

/// Lines made by hand that only let time pass, from the first in a row up to the one that this
/// belongs to. Any other line made by hand is a stretch of its own.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub first_line: usize,
    pub began_at: Millis,
    /// The time at its end, if everything due by then had happened.
    pub rests_at: Option<Millis>,
    /// Its text, with the comments round it, if it came as part of one.
    pub typed: Option<Rc<str>>,
}

pub(super) fn passes_time(statement: &Statement) -> bool {
    matches!(statement, Statement::Act(Action::Run(_) | Action::Step(_)))
}

impl Script {
    pub fn new(scenario: Scenario, source: &str) -> Self {
        let (by_hand, line_starts) = Default::default();
        Self { scenario, source: source.into(), written_steps: 0, by_hand, line_starts }
    }

    pub fn written_lines(&self) -> usize {
        self.scenario.lines.len() - self.by_hand.len()
    }

    /// The line whose action `step` belongs to.
    pub fn line_of(&self, step: Step) -> Option<usize> {
        self.line_starts.partition_point(|_, &start| start < step).checked_sub(1)
    }

    /// `None` for a line that was never begun.
    pub fn steps_before(&self, line: usize) -> Option<Step> {
        self.line_starts.get(line).copied()
    }

    /// The latest `say` or question among the first `count` lines.
    pub fn latest_beat(&self, count: usize) -> Option<&str> {
        let mut latest_first = (0..count.min(self.scenario.lines.len())).rev();
        latest_first
            .find_map(|line| self.scenario.lines[line].statement.beat_text())
            .map(|text| &**text)
    }

    /// The statement that stops after the first `steps` of `line`.
    pub fn part_of_line(&self, line: usize, steps: Step) -> Statement {
        let whole = match &self.scenario.lines[line].statement {
            Statement::Act(action) => action.whole(),
            _ => unreachable!("only actions have steps"),
        };
        Statement::Act(match whole {
            Action::Run(_) | Action::Step(_) => Action::Step(steps),
            _ => Action::Part { of: Rc::new(whole.clone()), steps },
        })
    }

    /// Notes that the first `count` lines have been begun, the new ones after step `after`.
    #[inline]
    pub fn note_lines_begun(&mut self, count: usize, after: Step) {
        while self.line_starts.len() < count {
            self.line_starts.push(after);
        }
    }

    /// Gives the text a `format` line if it has none, and moves `other_span` along with the lines'.
    pub fn declare_format(&mut self, other_span: Option<&mut Range<usize>>) {
        let Cow::Owned(source) = with_format_line(&self.source) else { return };
        let moved = |at: usize| (at + source.len()).saturating_sub(self.source.len());
        let shift = |span: &mut Range<usize>| *span = moved(span.start)..moved(span.end);
        (0..self.written_lines()).for_each(|line| shift(&mut self.scenario.lines[line].span));
        other_span.into_iter().for_each(shift);
        self.source = source.into();
    }

    /// Adds a line made by hand, which took the world from `before` to `after`.
    pub fn add_line(&mut self, statement: Statement, before: &World, after: &World) {
        let line = self.scenario.lines.len();
        let rests_at = after.is_between_instants().then_some(after.now());
        let own = Stretch { first_line: line, began_at: before.now(), rests_at, typed: None };
        let earlier = self.by_hand.last().filter(|earlier| {
            earlier.typed.is_none()
                && passes_time(&statement)
                && passes_time(&self.scenario.lines[line - 1].statement)
        });
        self.by_hand.push(earlier.map_or(own, |earlier| Stretch { rests_at, ..earlier.clone() }));
        self.scenario.push(statement);
        self.note_lines_begun(line + 1, before.steps());
    }

    /// Gives the latest line its own words. The script then speaks for all `steps` so far.
    pub fn keep_as_typed(&mut self, text: &str, steps: Step) {
        let (line, latest) = (self.scenario.lines.len() - 1, self.by_hand.len() - 1);
        let stretch = &mut self.by_hand[latest];
        (stretch.first_line, stretch.typed) = (line, Some(text.trim_end().into()));
        self.written_steps = steps;
    }

    /// Drops all but the first `count` lines.
    pub fn keep_lines(&mut self, count: usize) {
        let written = self.written_lines();
        if count < written {
            self.source = self.source_through(count).into();
        }
        self.by_hand.truncate(count.saturating_sub(written));
        self.scenario.lines.truncate(count);
        self.line_starts.truncate(count);
    }

    /// The text of the set-up and the first `count` written lines.
    fn source_through(&self, count: usize) -> String {
        let (source, lines) = (&*self.source, &self.scenario.lines);
        let next_line = |at: usize| {
            let rest = source[at..].trim_start_matches(|letter| !LINE_BREAKS.contains(&letter));
            source.len() - rest.len() + if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) }
        };
        let written = lines.iter().take(self.written_lines());
        let preamble = written.take_while(|line| !line.statement.ends_setup()).count();
        if count > preamble {
            return source[..next_line(lines[count - 1].span.end)].into();
        }
        // Set-up statements can stand anywhere before the action that ends the set-up.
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
