//! The `chaos` action: time passes while faults strike, and then its damage is undone.

use std::rc::Rc;

use stopsign_core::NodeId;

use super::World;
use super::task::Task;
use crate::action::Action;
use crate::faults::FaultGenerator;
use crate::time::Millis;

/// A `chaos` action in progress.
#[derive(Clone, Debug)]
pub(super) struct Chaos {
    faults: FaultGenerator,
    next_strike: Millis,
    until: Millis,
    /// The cuts that were there before, which it leaves.
    kept_cuts: usize,
    last_restarted: Option<NodeId>,
}

impl Chaos {
    pub fn new(world: &World, until: Millis) -> Self {
        let (faults, kept_cuts) =
            (FaultGenerator::new(world.cluster()), world.network().cuts().len());
        Self { faults, next_strike: world.now(), until, kept_cuts, last_restarted: None }
    }
}

impl World {
    pub(super) fn pursue_chaos(&mut self) -> bool {
        let Task::Chaos(mut chaos) = std::mem::replace(&mut self.task, Task::Done) else {
            return false;
        };
        let happened = self.pass_time_in_chaos(&mut chaos) || self.undo_chaos(&mut chaos);
        self.task = Task::Chaos(chaos);
        happened
    }

    /// Lets the next event or strike happen, and returns whether there was one before the end.
    fn pass_time_in_chaos(&mut self, chaos: &mut Chaos) -> bool {
        while !self.pass_time(chaos.next_strike.min(chaos.until)) {
            if chaos.next_strike >= chaos.until {
                return false;
            }
            chaos.next_strike += chaos.faults.pause();
            match chaos.faults.strike(self.cluster()) {
                Some(Action::Heal) => self.heal(chaos.kept_cuts),
                Some(action) if self.start(&action).is_ok() => {}
                _ => continue,
            }
            break;
        }
        true
    }

    /// Lifts its cuts or restarts one of its crashed machines, and returns whether any was left.
    fn undo_chaos(&mut self, chaos: &mut Chaos) -> bool {
        for machine in &mut self.machines {
            if machine.crash_plan.is_some() && !chaos.faults.spares(machine.id) {
                Rc::make_mut(machine).crash_plan = None;
            }
        }
        if self.network().cuts().len() > chaos.kept_cuts {
            self.heal(chaos.kept_cuts);
            return true;
        }
        let down = self.machines().filter(|machine| !machine.is_up).map(|machine| machine.id);
        let next =
            down.filter(|&id| !chaos.faults.spares(id) && Some(id) > chaos.last_restarted).min();
        let Some(id) = next else { return false };
        chaos.last_restarted = next;
        self.start(&Action::Restart(id)).is_ok()
    }
}
