//! Where each step lies along a timeline.

use stopsign_scenario::history::History;
use stopsign_world::time::Step;

/// The rest goes by steps, so that those of one instant can still be told apart.
const MOST_BY_TIME: f32 = 0.9;
/// From so many calls on, a run is a load, and its outages must look as long as they were.
const CALLS_IN_A_LOAD: usize = 20;

/// It goes by steps in a run with no calls, and more and more by time as calls come.
#[derive(Clone, Copy)]
pub struct Axis<'a> {
    history: &'a History,
    last_step: Step,
    width: f32,
    by_time: f32,
}

impl<'a> Axis<'a> {
    /// `last_step` lies at `width`. Beside a longer branch, it is past the end of `history`.
    pub fn new(history: &'a History, last_step: Step, width: f32) -> Self {
        let calls = history.end().catalog().calls().len().min(CALLS_IN_A_LOAD);
        let by_time = match history.summary(history.steps()).time() {
            0 => 0.0,
            _ => MOST_BY_TIME * calls as f32 / CALLS_IN_A_LOAD as f32,
        };
        Self { history, last_step, width, by_time }
    }

    pub fn history(&self) -> &'a History {
        self.history
    }

    pub fn width(&self) -> f32 {
        self.width
    }

    pub fn x_of(&self, step: Step) -> f32 {
        let by_steps = |step: Step| step as f32 / self.last_step.max(1) as f32 * self.width;
        let end = self.history.steps();
        if step >= end || self.by_time == 0.0 {
            return by_steps(step);
        }
        let time = |step| self.history.summary(step).time() as f32;
        self.by_time * time(step) / time(end) * by_steps(end)
            + (1.0 - self.by_time) * by_steps(step)
    }

    /// The nearest.
    pub fn step_at(&self, x: f32) -> Step {
        let (mut before, mut after) = (0, self.last_step);
        while after - before > 1 {
            let middle = before.midpoint(after);
            if self.x_of(middle) < x { before = middle } else { after = middle }
        }
        if x - self.x_of(before) <= self.x_of(after) - x { before } else { after }
    }
}
