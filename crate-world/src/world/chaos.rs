//! The `chaos` action: time passes while faults strike, and then its damage is undone.

use std::rc::Rc;

use stopsign_core::NodeId;

use super::task::Task;
use super::{FaultGenerator, World};
use crate::action::Action;
use crate::time::Millis;

/// A `chaos` action in progress.
#[derive(Clone, Debug)]
pub(super) struct Storm {
    faults: FaultGenerator,
    next_strike: Millis,
    until: Millis,
    /// The cuts that were there before, which it leaves.
    kept_cuts: usize,
    last_restarted: Option<NodeId>,
}

impl Storm {
    pub fn new(world: &World, until: Millis) -> Self {
        let (faults, kept_cuts) = (FaultGenerator::new(world), world.network().cuts().len());
        Self { faults, next_strike: world.now(), until, kept_cuts, last_restarted: None }
    }
}

impl World {
    pub(super) fn pursue_chaos(&mut self) -> bool {
        let Task::Chaos(mut storm) = std::mem::replace(&mut self.task, Task::Done) else {
            return false;
        };
        let happened = self.rage(&mut storm) || self.clear_up(&mut storm);
        self.task = Task::Chaos(storm);
        happened
    }

    fn rage(&mut self, storm: &mut Storm) -> bool {
        while !self.pass_time(storm.next_strike.min(storm.until)) {
            if storm.next_strike >= storm.until {
                return false;
            }
            storm.next_strike += storm.faults.pause();
            match storm.faults.strike(self) {
                Some(Action::Heal) => self.heal(storm.kept_cuts),
                Some(action) if self.start(&action).is_ok() => {}
                _ => continue,
            }
            break;
        }
        true
    }

    fn clear_up(&mut self, storm: &mut Storm) -> bool {
        for machine in &mut self.machines {
            if machine.crash_plan.is_some() && !storm.faults.spares(machine.id) {
                Rc::make_mut(machine).crash_plan = None;
            }
        }
        if self.network().cuts().len() > storm.kept_cuts {
            self.heal(storm.kept_cuts);
            return true;
        }
        let Some(casualty) = storm.faults.next_casualty(self, storm.last_restarted) else {
            return false;
        };
        storm.last_restarted = Some(casualty);
        self.start(&Action::Restart(casualty)).is_ok()
    }
}
