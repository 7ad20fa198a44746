//! A recorded run: its scenario, sparse snapshots and a small summary of each step. Going back is
//! replaying from the nearest snapshot.

mod moment;
mod outline;
mod recorder;
mod seek;
mod summary;
mod takeover;
mod text;

use std::ops::Range;
use std::rc::Rc;

use crate::scenario::{Playhead, Problem, Scenario};
use crate::shared_vec::SharedVec;
use crate::time::{Millis, Step};
pub use moment::Moment;
pub use outline::Clue;
use outline::{Outline, STEPS_IN_AN_OUTLINE};
pub use recorder::Recorder;
use seek::Waypoints;
pub use summary::Mark;
pub use summary::Summary;
pub use text::Listing;

/// Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct History {
    scenario: Scenario,
    /// The text of the first lines, comments and all. The lines after it were made by hand.
    source: Rc<str>,
    /// How many steps came from that text, before anybody took over.
    written_steps: Step,
    /// One for each line made by hand.
    by_hand: SharedVec<Stretch>,
    /// For each line, how many steps came before it.
    line_starts: SharedVec<Step>,
    /// By step, from step 0.
    summaries: SharedVec<Summary>,
    /// One for each whole stretch of summaries.
    outlines: SharedVec<Outline>,
    moments: SharedVec<(Step, Moment)>,
    snapshots: SharedVec<Rc<Playhead>>,
    waypoints: Waypoints,
    /// After the last line.
    end: Rc<Playhead>,
    failure: Option<Problem>,
}

/// A row of lines made by hand that only let time pass, as far as one of them. Any other line made
/// by hand is a row of its own.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    first_line: usize,
    began_at: Millis,
    /// The time at its end, if everything due by then had happened.
    rests_at: Option<Millis>,
}

/// How many of the indexes below `len` satisfy `before`, given that those come first.
fn count_before(len: usize, before: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low.midpoint(high);
        if before(middle) { low = middle + 1 } else { high = middle }
    }
    low
}

impl History {
    /// Runs a scenario to its end, or to its first expectation that fails.
    pub fn of(text: &str) -> Result<Self, Problem> {
        let mut recorder = Recorder::new(text)?;
        while !recorder.work(u32::MAX)? {}
        Ok(recorder.finish())
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The last step.
    pub fn steps(&self) -> Step {
        self.summaries.len() as Step - 1
    }

    pub fn summary(&self, step: Step) -> &Summary {
        &self.summaries[step as usize]
    }

    /// Those of `steps` that the history has.
    pub fn summaries(
        &self,
        steps: Range<Step>,
    ) -> impl DoubleEndedIterator<Item = (Step, &Summary)> {
        let found = self.summaries.scan(steps.start as usize..steps.end as usize);
        found.map(|(step, summary)| (step as Step, summary))
    }

    /// The expectation that stopped the run, or the violation that it did not expect.
    pub fn failure(&self) -> Option<&Problem> {
        self.failure.as_ref()
    }

    /// With a failure as an error.
    pub fn passed(self) -> Result<Self, Problem> {
        self.failure.clone().map_or(Ok(self), Err)
    }

    /// The marked moments after `step`, in order.
    pub fn moments_after(&self, step: Step) -> impl Iterator<Item = (Step, Moment)> {
        self.moments.scan(self.moments_through(step)..self.moments.len()).map(|(_, moment)| *moment)
    }

    fn moments_through(&self, step: Step) -> usize {
        count_before(self.moments.len(), |index| self.moments[index].0 <= step)
    }

    /// The line whose action `step` belongs to.
    pub fn line_of(&self, step: Step) -> Option<usize> {
        count_before(self.line_starts.len(), |line| self.line_starts[line] < step).checked_sub(1)
    }

    /// All the steps, for a line that was never begun.
    pub fn steps_before(&self, line: usize) -> Step {
        self.line_starts.get(line).copied().unwrap_or(self.steps())
    }

    /// Whether the run got as far as `line`.
    pub fn has_begun(&self, line: usize) -> bool {
        line < self.line_starts.len()
    }

    fn written_lines(&self) -> usize {
        self.scenario.lines.len() - self.by_hand.len()
    }

    /// What the scenario says about `step`. It falls silent once somebody has taken over.
    pub fn narration(&self, step: Step) -> Option<&str> {
        if step > self.written_steps {
            return None;
        }
        let is_last = step == self.written_steps && step > 0 && self.failure.is_none();
        let lines = if is_last { usize::MAX } else { self.line_of(step).unwrap_or(0) + 1 };
        let mut latest_first = (0..lines.min(self.written_lines())).rev();
        latest_first
            .find_map(|line| self.scenario.lines[line].statement.beat_text())
            .map(|text| &**text)
    }

    /// The last step that the two runs share.
    pub fn parts_from(&self, other: &Self) -> Step {
        let shorter = self.summaries.len().min(other.summaries.len());
        let shared = count_before(shorter, |step| self.summaries[step] == other.summaries[step]);
        shared.saturating_sub(1) as Step
    }

    /// Takes note of the event that `playhead` has just had.
    fn record(&mut self, playhead: &Playhead) {
        let (world, step) = (&playhead.world, playhead.world.steps());
        self.note_lines_begun(playhead.lines_begun, step.saturating_sub(1));
        self.summaries.push(Summary::of(world));
        if (step + 1).is_multiple_of(STEPS_IN_AN_OUTLINE) {
            self.add_outline();
        }
        for moment in Moment::all_in(world) {
            self.moments.push((step, moment));
        }
        if step.is_multiple_of(seek::SNAPSHOT_GRID_STEPS) {
            self.snapshot_if_due(playhead);
        }
    }

    #[inline]
    fn note_lines_begun(&mut self, lines: usize, after: Step) {
        while self.line_starts.len() < lines {
            self.line_starts.push(after);
        }
    }
}
