//! A recorded run: its script, sparse snapshots and a small summary of each step. Going back is
//! replaying from the nearest snapshot.

mod index;
mod listing;
mod moment;
mod recorder;
mod script;
mod sequel;
mod snapshots;
mod summary;

use std::ops::Range;
use std::rc::Rc;

use crate::{Cue, Playhead, Problem, Scenario, Statement};
pub use index::Clue;
use index::StepIndex;
pub use listing::Listing;
pub use moment::Moment;
pub use recorder::Recorder;
use script::Script;
pub use sequel::Sequel;
use snapshots::Snapshots;
use stopsign_world::action::{Action, ChaosMix};
use stopsign_world::limits::MAX_RECORDED_STEPS;
use stopsign_world::recording::{RecordedStep, Recording};
use stopsign_world::time::Step;
use stopsign_world::world::{ActionError, World};
pub use summary::{Mark, Summary};

/// Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct History {
    script: Script,
    /// For a run that happened elsewhere, which has these in place of lines.
    recorded: Option<Rc<dyn RecordedSteps>>,
    index: StepIndex,
    snapshots: Snapshots,
    /// After the last line.
    end: Rc<Playhead>,
    /// What went wrong in the run. Going on by hand leaves it behind.
    failure: Option<Problem>,
    /// A fault in the text that did not stop the run. It stands for as long as that text does.
    objection: Option<Problem>,
}

/// A trait, so that a program that opens no recording is built without the code to play one.
trait RecordedSteps: std::fmt::Debug {
    /// Returns whether there was a next step.
    fn play_next(&self, world: &mut World) -> bool;
}

impl RecordedSteps for Vec<RecordedStep> {
    fn play_next(&self, world: &mut World) -> bool {
        self.get(world.steps() as usize).map(|step| world.play_recorded(step)).is_some()
    }
}

impl History {
    /// Only step 0.
    fn starting(script: Script, start: &Playhead) -> Self {
        let (index, snapshots) = Default::default();
        let end = Rc::new(start.clone());
        let mut history =
            Self { script, recorded: None, index, snapshots, end, failure: None, objection: None };
        history.record(start);
        history
    }

    /// The history of a run that happened elsewhere. It takes no statements.
    pub fn of_recording(recording: Recording) -> Self {
        assert!(recording.steps.len() <= MAX_RECORDED_STEPS as usize);
        let mut playhead = Playhead { world: World::at_start_of(&recording), lines_begun: 0 };
        let script = Script::new(Scenario::new(recording.setup, []), "");
        let mut history = Self::starting(script, &playhead);
        while recording.steps.play_next(&mut playhead.world) {
            history.record(&playhead);
        }
        Self { recorded: Some(Rc::new(recording.steps)), end: Rc::new(playhead), ..history }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.script.scenario
    }

    /// The last step.
    pub fn steps(&self) -> Step {
        self.index.last_step()
    }

    /// The world that a statement added now would meet.
    pub fn end(&self) -> &World {
        &self.end.world
    }

    /// Why `stopsign run` would not pass the text, unless that is only an attempt which misses its
    /// goals. The run need not have stopped there.
    pub fn failure(&self) -> Option<&Problem> {
        self.objection.as_ref().or(self.failure.as_ref())
    }

    /// With a failure as an error.
    pub fn passed(self) -> Result<Self, Problem> {
        self.failure().cloned().map_or(Ok(self), Err)
    }

    pub fn summary(&self, step: Step) -> &Summary {
        self.index.summary(step)
    }

    /// Those of `steps` that the history has.
    pub fn summaries(
        &self,
        steps: Range<Step>,
    ) -> impl DoubleEndedIterator<Item = (Step, &Summary)> {
        self.index.summaries(steps)
    }

    /// The last of `steps` that fits `clue` and passes `test`.
    pub fn last_with(
        &self,
        clue: Clue,
        steps: Range<Step>,
        test: &dyn Fn(&Summary) -> bool,
    ) -> Option<Step> {
        self.index.last_with(clue, steps, test)
    }

    /// The marked moments after `step`, in order.
    pub fn moments_after(&self, step: Step) -> impl Iterator<Item = (Step, Moment)> {
        self.index.moments_after(step)
    }

    /// The last step that the two runs share, or 0.
    pub fn parts_from(&self, other: &Self) -> Step {
        self.index.last_shared_step(&other.index)
    }

    /// The same, unless their set-ups differ.
    pub fn last_step_shared_with(&self, other: &Self) -> Option<Step> {
        let parting = self.parts_from(other);
        (parting > 0 || self.at(0).world.digest() == other.at(0).world.digest()).then_some(parting)
    }

    /// The line whose action `step` belongs to.
    pub fn line_of(&self, step: Step) -> Option<usize> {
        self.script.line_of(step)
    }

    /// What may strike, if `step` is part of a `chaos`.
    pub fn chaos_at(&self, step: Step) -> Option<ChaosMix> {
        match &self.scenario().lines.get(self.line_of(step)?)?.statement {
            Statement::Act(action) => match action.whole() {
                Action::Chaos(_, mix) => Some(*mix),
                _ => None,
            },
            _ => None,
        }
    }

    /// All the steps, for a line that was never begun.
    pub fn steps_before(&self, line: usize) -> Step {
        self.script.steps_before(line).unwrap_or(self.steps())
    }

    /// Whether the run got as far as `line`.
    pub fn has_begun(&self, line: usize) -> bool {
        self.script.steps_before(line).is_some()
    }

    /// What the scenario says about `step`. It falls silent once somebody has taken over.
    pub fn narration(&self, step: Step) -> Option<&str> {
        let written_steps = self.script.written_steps;
        let is_last = step == written_steps && step > 0 && self.failure.is_none();
        let lines = if is_last { usize::MAX } else { self.line_of(step).unwrap_or(0) + 1 };
        if step > written_steps { None } else { self.script.latest_beat(lines) }
    }

    /// Scenario text that replays to the same run.
    pub fn text(&self) -> String {
        let text = self.bare_text();
        match self.end().guest() {
            Some(guest) => crate::with_recording(&text, guest),
            None => text,
        }
    }

    /// The same, with only as much of a guest's recording as this run uses.
    pub fn shortest_text(&self) -> String {
        let excerpt =
            self.end().guest().map(|guest| Self::under(guest.excerpt(), &self.bare_text()));
        excerpt.and_then(Result::ok).as_ref().unwrap_or(self).text()
    }

    /// What another text must be read under to have the same node.
    pub fn premises(&self) -> crate::Premises {
        crate::Premises { guest: self.end().guest().cloned(), ..Default::default() }
    }

    /// Its text without any recording.
    pub fn bare_text(&self) -> String {
        self.listing(0).text
    }

    /// The same, with the statement of `step` marked.
    pub fn listing(&self, step: Step) -> Listing {
        Listing::of(&self.script, &self.index, step)
    }

    /// The world just after `step`.
    pub fn at(&self, step: Step) -> Playhead {
        let mut playhead = Playhead::clone(&self.snapshots.start_for(step));
        self.replay(&mut playhead, step);
        playhead
    }

    /// Moves a playhead of this history to `step`.
    pub fn seek(&self, playhead: &mut Playhead, step: Step) {
        let (step, start) = (step.min(self.steps()), self.snapshots.start_for(step));
        if !(start.world.steps()..=step).contains(&playhead.world.steps()) {
            playhead.clone_from(&start);
        }
        self.replay(playhead, step);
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
        let mut cut = self.with_steps_through(step);
        match self.line_of(step) {
            Some(line) if step < self.steps_before(line + 1) => {
                let mut before = self.at(self.steps_before(line));
                cut.keep_lines(line, &mut before);
                let part = self.script.part_of_line(line, step - self.steps_before(line));
                cut.add_line(part, &before.world, &interrupted.world);
                cut.end = Rc::new(interrupted);
                // A replay from an earlier snapshot inside the line would run the whole of it.
                cut.snapshots.keep(cut.end.clone());
            }
            line => {
                self.seek(&mut playhead, step);
                // An attempt keeps its challenge, even with all its actions taken back.
                let set = self.scenario().lines_that_set_challenge().filter(|&count| {
                    self.scenario().is_attempt()
                        && self.steps_before(count) == step
                        && self.has_begun(count - 1)
                });
                cut.keep_lines(line.map(|line| line + 1).max(set).unwrap_or(0), &mut playhead);
                cut.end = Rc::new(playhead);
            }
        }
        cut
    }

    /// The lesson as far as its challenge is set, for a student to go on from.
    pub fn untried(&self) -> Option<Self> {
        let count = self
            .scenario()
            .lines_that_set_challenge()
            .filter(|&count| self.has_begun(count - 1))?;
        let step = self.steps_before(count);
        let (mut cut, mut playhead) = (self.with_steps_through(step), self.at(step));
        cut.keep_lines(count, &mut playhead);
        cut.end = Rc::new(playhead);
        let marker = Statement::Cue(Cue::Attempt);
        if !cut.scenario().statements().any(|statement| *statement == marker) {
            cut.push(marker).ok()?;
        }
        Some(cut)
    }

    /// Its lines and its end are still to be cut to match.
    fn with_steps_through(&self, step: Step) -> Self {
        let mut cut = Self { failure: None, ..self.clone() };
        cut.index.cut_at(step);
        cut.snapshots.cut_at(step);
        cut.script.written_steps = self.script.written_steps.min(step);
        cut
    }

    /// Adds a statement made by hand to a history that has no failure. An expectation is taken on
    /// trust. An action that makes no sense changes nothing.
    pub fn push(&mut self, statement: Statement) -> Result<(), ActionError> {
        if self.recorded.is_some() {
            return Err(ActionError::Recorded);
        }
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
        longer.add_line(statement, self.end(), &playhead.world);
        *self = Self { end: Rc::new(playhead), ..longer };
        Ok(())
    }

    /// With a line made by hand, the text is one that the product has written.
    fn add_line(&mut self, statement: Statement, before: &World, after: &World) {
        if self.script.by_hand.is_empty() {
            self.script.declare_format(self.objection.as_mut().map(|problem| &mut problem.span));
        }
        self.script.add_line(statement, before, after);
    }

    /// The world accepts an action that names an unknown machine or envelope, but the parser would
    /// refuse its text.
    fn check_names(&self, action: &Action) -> Result<(), ActionError> {
        let mentioned = action.machines_mentioned();
        if let Some(id) = mentioned.into_iter().find(|&id| self.end().machine(id).is_none()) {
            return Err(ActionError::NoSuchMachine(id));
        }
        match action.pattern().and_then(|pattern| pattern.name.as_deref()) {
            Some(name) if !self.scenario().gives_name(name) => {
                Err(ActionError::NoSuchName(name.into()))
            }
            _ => Ok(()),
        }
    }

    /// Drops the other lines, and takes `playhead` from the last event of those kept to their end.
    /// The clock can move in between.
    fn keep_lines(&mut self, count: usize, playhead: &mut Playhead) {
        self.script.keep_lines(count);
        self.objection.take_if(|problem| problem.span.end > self.script.source.len());
        playhead.advance(&self.script.scenario, |_, _| None).ok();
    }

    /// Takes note of the event that `playhead` has just had.
    fn record(&mut self, playhead: &Playhead) {
        let before = playhead.world.steps().saturating_sub(1);
        self.script.note_lines_begun(playhead.lines_begun, before);
        self.index.push(&playhead.world);
        self.snapshots.offer(playhead);
    }

    fn replay(&self, playhead: &mut Playhead, goal: Step) {
        let goal = goal.min(self.steps());
        let advance = |playhead: &mut Playhead| match &self.recorded {
            None => playhead.advance(&self.script.scenario, |_, _| None) == Ok(true),
            Some(steps) => steps.play_next(&mut playhead.world),
        };
        while playhead.world.steps() < goal && advance(playhead) {
            self.snapshots.offer_waypoint(playhead, goal);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::index::STEPS_IN_AN_OUTLINE;
    use super::*;
    use stopsign_world::random::Random;

    #[test]
    fn outlines_hide_no_step_even_after_a_cut() {
        let whole = History::of("nodes 1 2 3 4 5\nseed 2\nchaos 10s").unwrap();
        let (mut random, mut found) = (Random::new(1, "clues"), 0);
        for cut in [2 * STEPS_IN_AN_OUTLINE - 2, 2 * STEPS_IN_AN_OUTLINE - 1, 1200] {
            let mut history = whole.cut_at(cut);
            history.push(Statement::Act(Action::Chaos(8000, Default::default()))).unwrap();
            assert!(history.steps() >= 4 * STEPS_IN_AN_OUTLINE);
            for _ in 0..300 {
                let mark = [Mark::Voted, Mark::Applied, Mark::Campaigned][random.below(3)];
                let last_slot = history.end().observer().log.highest_slot();
                let slot = random.pick(1..=last_slot).filter(|_| random.one_in(2));
                let steps = random.between(0, cut)..random.between(cut, history.steps() + 1);
                let expected = steps.clone().rfind(|&step| {
                    let summary = history.summary(step);
                    summary.has(mark) && slot.is_none_or(|slot| summary.concerns(slot))
                });
                assert_eq!(history.last_with(Clue { mark, slot }, steps, &|_| true), expected);
                found += usize::from(expected.is_some());
            }
        }
        assert!(found > 300, "{found}");
    }
}
