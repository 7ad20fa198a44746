//! The `chaos` action: time passes while faults strike, and then its damage is undone.

use std::rc::Rc;

use stopsign_core::NodeId;

use super::actions::{heal, perform};
use super::clock::Clock;
use super::interventions::intervene_on;
use crate::action::{Action, ChaosMix};
use crate::cluster::Cluster;
use crate::faults::{Blow, FaultGenerator};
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
    pub fn new(cluster: &Cluster, until: Millis, mix: ChaosMix) -> Self {
        let (faults, kept_cuts) =
            (FaultGenerator::of_mix(cluster, mix), cluster.network().cuts().len());
        Self { faults, next_strike: cluster.now(), until, kept_cuts, last_restarted: None }
    }

    /// Lets its next event happen, and returns whether there was one.
    #[inline]
    pub fn advance(&mut self, cluster: &mut Cluster, clock: &mut Clock) -> bool {
        while !clock.pass_time(cluster, self.next_strike.min(self.until)) {
            if self.next_strike >= self.until {
                return self.undo(cluster);
            } else if self.strike(cluster) {
                break;
            }
        }
        true
    }

    /// Returns whether the strike that was drawn could be made.
    #[inline(never)]
    fn strike(&mut self, cluster: &mut Cluster) -> bool {
        self.next_strike += self.faults.pause();
        match self.faults.aim(cluster) {
            None => false,
            Some(Blow::OnEnvelope(how, id)) => intervene_on(cluster, &how, &[id]).is_ok(),
            Some(Blow::Action(Action::Heal)) => {
                heal(cluster, self.kept_cuts);
                true
            }
            Some(Blow::Action(action)) => perform(cluster, &action).is_ok(),
        }
    }

    /// Lifts its cuts, or resumes or restarts one of its machines, and returns whether any was left.
    #[cold]
    fn undo(&mut self, cluster: &mut Cluster) -> bool {
        for machine in &mut cluster.machines {
            if machine.crash_plan.is_some() && !self.faults.spares(machine.id) {
                Rc::make_mut(machine).crash_plan = None;
            }
        }
        if cluster.network().cuts().len() > self.kept_cuts {
            heal(cluster, self.kept_cuts);
            return true;
        }
        let paused =
            cluster.machines().filter(|machine| machine.is_paused).map(|machine| machine.id);
        if let Some(id) = paused.filter(|&id| !self.faults.spares(id)).min() {
            return perform(cluster, &Action::Resume(id)).is_ok();
        }
        let down = cluster.machines().filter(|machine| !machine.is_up).map(|machine| machine.id);
        let next =
            down.filter(|&id| !self.faults.spares(id) && Some(id) > self.last_restarted).min();
        let Some(id) = next else { return false };
        self.last_restarted = next;
        perform(cluster, &Action::Restart(id)).is_ok()
    }
}
