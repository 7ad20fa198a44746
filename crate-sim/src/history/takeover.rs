//! Going on by hand from any step.

use std::rc::Rc;

use super::{History, Stretch};
use crate::action::Action;
use crate::scenario::{Playhead, Scenario, Statement};
use crate::time::Step;
use crate::world::{ActionError, World};

impl History {
    /// The world that a statement added now would meet.
    pub fn end(&self) -> &World {
        &self.end.world
    }

    /// This history as far as `step`, and what must follow straight on it.
    #[must_use]
    pub fn cut_at(&self, step: Step) -> Self {
        if step >= self.steps() && self.failure.is_none() {
            return self.clone();
        }
        let step = step.min(self.steps());
        let mut cut = self.clone();
        let mut playhead = self.at(step);
        cut.summaries.truncate(step as usize + 1);
        cut.moments.truncate(self.moments_through(step));
        cut.snapshots.truncate(self.snapshots_through(step));
        cut.failure = None;
        match self.line_of(step) {
            None => cut.keep_lines(0, self),
            Some(line) => {
                let last_step = self.line_starts.get(line + 1).copied().unwrap_or(self.steps());
                let mut interrupted = playhead.world.clone();
                interrupted.interrupt();
                while interrupted.resume() == Ok(true) {}
                if interrupted.steps() == last_step {
                    cut.keep_lines(line + 1, self);
                } else {
                    playhead.world.interrupt();
                    cut.keep_part_of_line(line, step, self);
                }
                cut.record_rest_of_action(&mut playhead).ok();
            }
        }
        // The snapshots inside an interrupted line would carry on with it.
        cut.end = Rc::new(playhead);
        cut.snapshots.push(cut.end.clone());
        cut
    }

    fn keep_lines(&mut self, count: usize, whole: &Self) {
        let written = whole.written_lines();
        if count < written {
            self.source = whole.source_through(count).into();
        }
        self.by_hand.truncate(count.saturating_sub(written));
        self.scenario.lines.truncate(count);
        self.line_starts.truncate(count);
    }

    /// The text of the set-up and the first `count` lines.
    fn source_through(&self, count: usize) -> String {
        let lines = self.scenario.lines.iter();
        let mut acted = lines.clone().take(count).map(|line| &line.statement);
        if !acted.any(|statement| matches!(statement, Statement::Act(_))) {
            // Set-up statements can stand anywhere before the first action.
            let kept = lines.take(count).map(|line| line.statement.clone());
            return Scenario::new(self.scenario.setup.clone(), kept).to_string();
        }
        let end = self.scenario.lines[count - 1].span.end;
        let line_end =
            self.source[end..].find(['\n', '\r']).map_or(self.source.len(), |rest| end + rest);
        self.source[..line_end].into()
    }

    fn keep_part_of_line(&mut self, line: usize, step: Step, whole: &Self) {
        let steps = step - whole.line_starts[line];
        let Statement::Act(action) = &whole.scenario.lines[line].statement else { return };
        let of =
            if let Action::Part { of, .. } = action { of.clone() } else { Rc::new(action.clone()) };
        let part = match *of {
            Action::Run(_) | Action::Step(_) => Action::Step(steps),
            _ => Action::Part { of, steps },
        };
        let stretch = line.checked_sub(whole.written_lines()).map(|index| whole.by_hand[index]);
        self.keep_lines(line, whole);
        self.scenario.push(Statement::Act(part));
        self.line_starts.push(whole.line_starts[line]);
        self.by_hand.push(Stretch { began_at: stretch.and_then(|it| it.began_at), rests_at: None });
    }

    fn record_rest_of_action(&mut self, playhead: &mut Playhead) -> Result<(), ActionError> {
        while playhead.world.resume()? {
            self.record(playhead);
        }
        Ok(())
    }

    /// Adds a statement made by hand to a history that has no failure. An expectation is taken on
    /// trust. An action that makes no sense changes nothing.
    pub fn push(&mut self, statement: Statement) -> Result<(), ActionError> {
        let mut longer = self.clone();
        let mut playhead = Playhead::clone(&self.end);
        playhead.lines_begun += 1;
        longer.note_lines_begun(playhead.lines_begun, self.steps());
        if let Statement::Act(action) = &statement
            && playhead.world.begin(action)?
        {
            longer.record(&playhead);
            longer.record_rest_of_action(&mut playhead)?;
        }
        let rests_at = playhead.world.is_between_instants().then_some(playhead.world.now());
        longer.by_hand.push(Stretch { began_at: Some(self.end().now()), rests_at });
        longer.scenario.push(statement);
        longer.end = Rc::new(playhead);
        *self = longer;
        Ok(())
    }
}
