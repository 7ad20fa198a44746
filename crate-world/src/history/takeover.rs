//! Going on by hand from any step.

use std::rc::Rc;

use super::{History, STEPS_IN_AN_OUTLINE, Stretch};
use crate::action::Action;
use crate::limits::MAX_RECORDED_STEPS;
use crate::scenario::{Line, Playhead, Statement};
use crate::time::{Millis, Step};
use crate::world::{ActionError, World};

impl History {
    /// The world that a statement added now would meet.
    pub fn end(&self) -> &World {
        &self.end.world
    }

    /// This history as far as `step`, and what must follow straight on it.
    #[must_use]
    pub fn cut_at(&self, step: Step) -> Self {
        let is_whole = |step| step >= self.steps() && self.failure.is_none();
        if is_whole(step) {
            return self.clone();
        }
        let mut playhead = self.at(step);
        let mut interrupted = playhead.clone();
        interrupted.world.interrupt();
        while interrupted.world.resume() == Ok(true) {}
        let step = interrupted.world.steps();
        if is_whole(step) {
            return self.clone();
        }
        let mut cut = self.clone();
        cut.summaries.truncate(step as usize + 1);
        cut.outlines.truncate(((step + 1) / STEPS_IN_AN_OUTLINE) as usize);
        cut.moments.truncate(self.moments_through(step));
        cut.snapshots.truncate(self.snapshots_through(step));
        cut.waypoints.take();
        cut.written_steps = self.written_steps.min(step);
        cut.failure = None;
        match self.line_of(step) {
            Some(line) if step < self.steps_before(line + 1) => {
                let mut before = self.at(self.steps_before(line));
                cut.keep_lines(line, &mut before);
                let part = self.part_of_line(line, step);
                cut.add_line(part, self.steps_before(line), before.world.now(), interrupted);
                // The earlier snapshots inside the line would carry on with it.
                cut.snapshots.push(cut.end.clone());
            }
            line => {
                self.seek(&mut playhead, step);
                cut.keep_lines(line.map_or(0, |line| line + 1), &mut playhead);
                cut.end = Rc::new(playhead);
            }
        }
        cut
    }

    /// Drops the other lines, and takes `playhead` from the last event of those kept to their end.
    /// The clock can move in between.
    fn keep_lines(&mut self, count: usize, playhead: &mut Playhead) {
        let written = self.written_lines();
        if count < written {
            self.source = self.source_through(count).into();
        }
        self.by_hand.truncate(count.saturating_sub(written));
        self.scenario.lines.truncate(count);
        self.line_starts.truncate(count);
        playhead.advance(&self.scenario, |_, _| None).ok();
    }

    /// The statement that stops where `line` had got to at `step`.
    fn part_of_line(&self, line: usize, step: Step) -> Statement {
        let steps = step - self.steps_before(line);
        let whole = match &self.scenario.lines[line].statement {
            Statement::Act(action) => action.whole(),
            _ => unreachable!("only actions have steps"),
        };
        Statement::Act(match whole {
            Action::Run(_) | Action::Step(_) => Action::Step(steps),
            _ => Action::Part { of: Rc::new(whole.clone()), steps },
        })
    }

    /// Adds a statement made by hand to a history that has no failure. An expectation is taken on
    /// trust. An action that makes no sense changes nothing.
    pub fn push(&mut self, statement: Statement) -> Result<(), ActionError> {
        let mut longer = self.clone();
        let mut playhead = Playhead::clone(&self.end);
        playhead.lines_begun += 1;
        if let Statement::Act(action) = &statement {
            self.check_names(action)?;
            let mut happened = playhead.world.begin(action)?;
            while happened {
                if playhead.world.steps() > MAX_RECORDED_STEPS {
                    return Err(ActionError::TooManyToRecord);
                }
                longer.record(&playhead);
                happened = playhead.world.resume()?;
            }
        }
        longer.add_line(statement, self.steps(), self.end().now(), playhead);
        *self = longer;
        Ok(())
    }

    /// The world takes names that stand for nothing, but a text that has one could not be read back.
    fn check_names(&self, action: &Action) -> Result<(), ActionError> {
        let mentioned = action.machines_mentioned();
        if let Some(id) = mentioned.into_iter().find(|&id| self.end().machine(id).is_none()) {
            return Err(ActionError::NoSuchMachine(id));
        }
        let Some(name) = action.pattern().and_then(|it| it.name.as_deref()) else { return Ok(()) };
        let gives_it = |line: &Line| matches!(&line.statement, Statement::Act(it) if it.given_name() == Some(name));
        match self.scenario.lines.iter().rev().any(gives_it) {
            true => Ok(()),
            false => Err(ActionError::NoSuchName(name.into())),
        }
    }

    fn add_line(&mut self, statement: Statement, after: Step, began_at: Millis, end: Playhead) {
        let line = self.scenario.lines.len();
        let rests_at = end.world.is_between_instants().then_some(end.world.now());
        let own = Stretch { first_line: line, began_at, rests_at };
        let earlier = self.by_hand.last().filter(|_| {
            passes_time(&statement) && passes_time(&self.scenario.lines[line - 1].statement)
        });
        self.by_hand.push(earlier.map_or(own, |&earlier| Stretch { rests_at, ..earlier }));
        self.scenario.push(statement);
        self.note_lines_begun(line + 1, after);
        self.end = Rc::new(end);
    }
}

pub(super) fn passes_time(statement: &Statement) -> bool {
    matches!(statement, Statement::Act(Action::Run(_) | Action::Step(_)))
}
