//! Getting to a step: a replay from the nearest snapshot, or from a waypoint of an earlier replay.

use std::cell::RefCell;
use std::rc::Rc;

use super::{History, count_before};
use crate::scenario::Playhead;
use crate::time::Step;

/// Snapshots are taken only at multiples of this.
pub(super) const SNAPSHOT_GRID_STEPS: Step = 512;
const MOST_STEPS_TO_A_SNAPSHOT: Step = 8192;
/// A larger world has its snapshots further apart, to keep a million steps under 64 MB.
const SNAPSHOT_BYTES_A_STEP: usize = 13;
/// Even if that makes seeking slow, or a flood or a huge store could fill any memory.
const MOST_SNAPSHOT_BYTES_A_STEP: usize = 32;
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
        let due = (world.unshared_bytes() / SNAPSHOT_BYTES_A_STEP) as Step;
        let stores = world.machines().len() * world.catalog().most_store_bytes();
        let affordable = ((world.unshared_bytes() + stores) / MOST_SNAPSHOT_BYTES_A_STEP) as Step;
        let due = due.min(MOST_STEPS_TO_A_SNAPSHOT).max(affordable);
        let is_due = |last: &Rc<Playhead>| world.steps() - last.world.steps() >= due;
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
