//! Getting to a step: a replay from the nearest snapshot, or from a waypoint of an earlier replay.

use std::cell::RefCell;
use std::rc::Rc;

use super::{History, count_before};
use crate::scenario::Playhead;
use crate::time::Step;

/// Snapshots are taken only at multiples of this.
pub(super) const SNAPSHOT_GRID_STEPS: Step = 512;
const MOST_STEPS_TO_A_SNAPSHOT: usize = 8192;
/// A larger world has its snapshots further apart, to keep a million steps under 64 MB.
const SNAPSHOT_BYTES_A_STEP: usize = 12;
/// Even if that makes seeking slow, or a flood or a huge store could fill any memory.
const MOST_SNAPSHOT_BYTES_A_STEP: usize = 32;
/// About what a snapshot holds on to besides: the last pages of the lists that go on growing.
const BYTES_IN_LAST_PAGES: usize = 28_000;
const WAYPOINT_EVERY_STEPS: Step = 128;
/// How far before its goal a replay begins to leave waypoints.
const TRAIL_STEPS: Step = 3 * WAYPOINT_EVERY_STEPS;
const MOST_WAYPOINTS: usize = 16;

/// Copies left by the latest replays, oldest first. Whoever asks for a step soon asks for those
/// just before it, which then cost no second replay from the snapshot.
pub(super) type Waypoints = RefCell<Vec<Rc<Playhead>>>;

impl History {
    /// The world just after `step`.
    pub fn at(&self, step: Step) -> Playhead {
        let mut playhead = Playhead::clone(&self.start_for(step));
        self.replay(&mut playhead, step);
        playhead
    }

    /// Moves a playhead of this history to `step`.
    pub fn seek(&self, playhead: &mut Playhead, step: Step) {
        let (step, start) = (step.min(self.steps()), self.start_for(step));
        if !(start.world.steps()..=step).contains(&playhead.world.steps()) {
            playhead.clone_from(&start);
        }
        self.replay(playhead, step);
    }

    pub(super) fn snapshot_if_due(&mut self, playhead: &Playhead) {
        let world = &playhead.world;
        let is_due = |last: &Rc<Playhead>| {
            let steps = (world.steps() - last.world.steps()) as usize;
            let bytes = world.bytes_not_in(&last.world) + BYTES_IN_LAST_PAGES;
            let due = (bytes / SNAPSHOT_BYTES_A_STEP).min(MOST_STEPS_TO_A_SNAPSHOT);
            steps >= due.max(bytes / MOST_SNAPSHOT_BYTES_A_STEP)
        };
        if self.snapshots.last().is_none_or(is_due) {
            let mut snapshot = playhead.clone();
            snapshot.world.copy_machines();
            self.snapshots.push(Rc::new(snapshot));
        }
    }

    pub(super) fn snapshots_through(&self, step: Step) -> usize {
        count_before(self.snapshots.len(), |index| self.snapshots[index].world.steps() <= step)
    }

    fn start_for(&self, step: Step) -> Rc<Playhead> {
        let waypoints = self.waypoints.borrow();
        let mut start = &self.snapshots[self.snapshots_through(step) - 1];
        for waypoint in waypoints.iter() {
            if (start.world.steps() + 1..=step).contains(&waypoint.world.steps()) {
                start = waypoint;
            }
        }
        start.clone()
    }

    fn replay(&self, playhead: &mut Playhead, goal: Step) {
        let goal = goal.min(self.steps());
        while playhead.world.steps() < goal
            && playhead.advance(&self.scenario, |_, _| None) == Ok(true)
        {
            let step = playhead.world.steps();
            if step.is_multiple_of(WAYPOINT_EVERY_STEPS) && goal - step < TRAIL_STEPS {
                let mut waypoints = self.waypoints.borrow_mut();
                if waypoints.len() == MOST_WAYPOINTS {
                    waypoints.remove(0);
                }
                waypoints.push(Rc::new(playhead.clone()));
            }
        }
    }
}
