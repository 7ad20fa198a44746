//! Copies of the world to replay from: sparse snapshots, and waypoints left by the latest replays.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_world::shared_vec::SharedVec;
use stopsign_world::time::Step;

use crate::Playhead;

/// Snapshots are taken only at multiples of this.
const SNAPSHOT_GRID_STEPS: Step = 512;
const MOST_STEPS_TO_A_SNAPSHOT: usize = 8192;
/// A larger world has its snapshots further apart, to keep a million steps under 64 MB.
const SNAPSHOT_BYTES_A_STEP: usize = 12;
/// This bound holds even where it makes seeking slow: a flood or a huge store could fill any memory.
const MOST_SNAPSHOT_BYTES_A_STEP: usize = 32;
/// About what a snapshot holds on to besides: the last pages of the lists that go on growing.
const BYTES_IN_LAST_PAGES: usize = 28_000;
const WAYPOINT_EVERY_STEPS: Step = 128;
/// How far before its goal a replay begins to leave waypoints.
const TRAIL_STEPS: Step = 3 * WAYPOINT_EVERY_STEPS;
const MOST_WAYPOINTS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Snapshots {
    /// In order, from step 0.
    kept: SharedVec<Rc<Playhead>>,
    /// Oldest first. Whoever asks for a step soon asks for those just before it, which then cost no
    /// second replay from the snapshot.
    waypoints: RefCell<Vec<Rc<Playhead>>>,
}

impl Snapshots {
    /// Keeps a copy of the next step, if one is due.
    #[inline]
    pub fn offer(&mut self, playhead: &Playhead) {
        if playhead.world.steps().is_multiple_of(SNAPSHOT_GRID_STEPS) {
            self.keep_if_due(playhead);
        }
    }

    pub fn keep(&mut self, playhead: Rc<Playhead>) {
        self.kept.push(playhead);
    }

    /// Forgets all after `step`.
    pub fn cut_at(&mut self, step: Step) {
        self.kept.truncate(self.kept_through(step));
        self.waypoints.take();
    }

    /// The latest copy that is not past `step`.
    pub fn start_for(&self, step: Step) -> Rc<Playhead> {
        let waypoints = self.waypoints.borrow();
        let mut start = &self.kept[self.kept_through(step) - 1];
        for waypoint in waypoints.iter() {
            if (start.world.steps() + 1..=step).contains(&waypoint.world.steps()) {
                start = waypoint;
            }
        }
        start.clone()
    }

    /// Keeps a copy of a replay on its way to `goal`, if one is due.
    #[inline]
    pub fn offer_waypoint(&self, playhead: &Playhead, goal: Step) {
        let step = playhead.world.steps();
        if step.is_multiple_of(WAYPOINT_EVERY_STEPS) && goal - step < TRAIL_STEPS {
            let mut waypoints = self.waypoints.borrow_mut();
            if waypoints.len() == MOST_WAYPOINTS {
                waypoints.remove(0);
            }
            waypoints.push(Rc::new(playhead.clone()));
        }
    }

    fn keep_if_due(&mut self, playhead: &Playhead) {
        let world = &playhead.world;
        let is_due = |last: &Rc<Playhead>| {
            let steps = (world.steps() - last.world.steps()) as usize;
            let bytes = world.bytes_not_in(&last.world) + BYTES_IN_LAST_PAGES;
            let due = (bytes / SNAPSHOT_BYTES_A_STEP).min(MOST_STEPS_TO_A_SNAPSHOT);
            steps >= due.max(bytes / MOST_SNAPSHOT_BYTES_A_STEP)
        };
        if self.kept.last().is_none_or(is_due) {
            let mut snapshot = playhead.clone();
            snapshot.world.copy_machines();
            self.kept.push(Rc::new(snapshot));
        }
    }

    fn kept_through(&self, step: Step) -> usize {
        self.kept.partition_point(|_, snapshot| snapshot.world.steps() <= step)
    }
}
