//! Checking an action and setting it going.

use std::rc::Rc;

use stopsign_core::NodeId;

use super::chaos::Chaos;
use super::task::Task;
use super::{ActionError, World};
use crate::action::{Action, Reconfiguration};
use crate::catalog::{Entry, Request};
use crate::digest::Digestible;
use crate::event::{CallMoment, Cause, Fact};
use crate::host::Machine;
use crate::limits::{
    MAX_CALLS_AT_A_GATEWAY, MAX_CUTS, MAX_MACHINES, MAX_TICKS_BY_HAND, MAX_TIME, MAX_VOTERS,
};
use crate::time::Millis;

impl World {
    /// An action of one event has it here. Any other returns its task.
    pub(super) fn start(&mut self, action: &Action) -> Result<Option<Task>, ActionError> {
        match *action {
            Action::Campaign(at) => {
                self.happen_at(self.running(at)?, Cause::Campaign, |turn| turn.campaign());
            }
            Action::Propose { at, ref value } => {
                let place = self.running(at)?;
                value.add_to(&mut self.env.digest);
                let entry = Entry::Value(self.env.catalog.add_word(value));
                self.happen_at(place, Cause::Propose(entry), |turn| turn.propose(entry));
            }
            Action::Reconfigure { at, ref next } => self.reconfigure(at, next)?,
            Action::Handover { at, from } => {
                let place = self.running(at)?;
                let source = from.map(|from| self.running(from)).transpose()?;
                let checkpoint = source.and_then(|source| self.machines[source].fresh_checkpoint());
                self.happen_at(place, Cause::Handover { from }, |turn| match from {
                    Some(from) => turn.hand_over_from(from, checkpoint),
                    None => turn.hand_over(true),
                });
            }
            Action::Call { ref client, at, ref key, ref request } => {
                self.call(client, at, key, request)?
            }
            Action::Deliver(ref selector) => {
                let mut ids = self.select(selector, false)?;
                ids.reverse();
                return Ok(Some(Task::Deliver(ids)));
            }
            Action::Intervene(ref intervention, ref selector) => {
                self.intervene(intervention, selector)?
            }
            Action::Cut(ref cut) => {
                let cuts = &mut self.env.network.cuts;
                match cuts.contains(cut) {
                    false if cuts.len() >= MAX_CUTS => return Err(ActionError::TooManyCuts),
                    false => cuts.push(cut.clone()),
                    true => {}
                }
                self.happen(Cause::Cut(cut.clone()));
            }
            Action::Heal => self.heal(0),
            Action::Crash(at) => self.happen_at(self.running(at)?, Cause::Crash, |turn| {
                turn.crash(None);
                Ok(())
            }),
            Action::ArmCrash(at, plan) => {
                self.happen_at(self.known(at)?, Cause::ArmCrash(plan), |turn| {
                    turn.machine.crash_plan = Some(plan);
                    Ok(())
                })
            }
            Action::Restart(at) => {
                let place = self.known(at)?;
                if self.machines[place].is_up {
                    return Err(ActionError::AlreadyUp(at));
                }
                self.happen_at(place, Cause::Restart, |turn| turn.boot());
            }
            Action::Wipe(at) => self.happen_at(self.known(at)?, Cause::Wipe, |turn| {
                turn.wipe();
                Ok(())
            }),
            Action::Trim(at) => self.happen_at(self.running(at)?, Cause::Trim, |turn| turn.trim()),
            Action::Tick { at, count } => {
                let place = self.running(at)?;
                let total =
                    self.ticks_by_hand.checked_add(count).filter(|&it| it <= MAX_TICKS_BY_HAND);
                self.ticks_by_hand = total.ok_or(ActionError::TooManyTicks)?;
                return Ok(Some(Task::Tick { place, left: count }));
            }
            Action::Settle => return Ok(Some(Task::Settle)),
            Action::Run(time) => return Ok(Some(Task::Run { until: self.time_after(time)? })),
            Action::Step(_) if self.now() >= MAX_TIME => return Err(ActionError::TooLong),
            Action::Step(_) => return Ok(Some(Task::Run { until: MAX_TIME })),
            Action::Chaos(time) => {
                return Ok(Some(Task::Chaos(Box::new(Chaos::new(self, self.time_after(time)?)))));
            }
            Action::Part { ref of, .. } => return self.start(of),
        }
        Ok(None)
    }

    fn known(&self, id: NodeId) -> Result<usize, ActionError> {
        self.index_of(id).ok_or(ActionError::NoSuchMachine(id))
    }

    fn running(&self, id: NodeId) -> Result<usize, ActionError> {
        let place = self.known(id)?;
        if self.machines[place].is_up { Ok(place) } else { Err(ActionError::Down(id)) }
    }

    pub(super) fn time_after(&self, time: Millis) -> Result<Millis, ActionError> {
        self.now().checked_add(time).filter(|&end| end <= MAX_TIME).ok_or(ActionError::TooLong)
    }

    /// Lifts all cuts but the first `kept`.
    pub(super) fn heal(&mut self, kept: usize) {
        self.env.network.cuts.truncate(kept);
        self.happen(Cause::Healed);
    }

    fn reconfigure(&mut self, at: NodeId, next: &Rc<Reconfiguration>) -> Result<(), ActionError> {
        let place = self.running(at)?;
        let current = self.machines[place].configuration_id();
        let id = next.configuration.or(current.checked_add(1));
        let id = id.ok_or(ActionError::OutOfConfigurationIds)?;
        let named = next.voters.iter().chain(&next.learners).copied();
        let mut newcomers: Vec<_> = named.filter(|&id| self.index_of(id).is_none()).collect();
        newcomers.sort_unstable();
        newcomers.dedup();
        // Too many voters is the core's to refuse.
        if self.machines.len() + newcomers.len() > MAX_MACHINES && next.voters.len() <= MAX_VOTERS {
            return Err(ActionError::TooManyMachines);
        }
        self.play(place, Cause::Reconfigure(next.clone()), |turn| turn.reconfigure(id, next));
        if self.event().refusal.is_none() {
            for newcomer in newcomers {
                self.machines.push(Rc::new(Machine::joining(newcomer, current)));
                self.env.event.facts.push(Fact::Appeared(newcomer));
            }
        }
        self.close_event(place);
        Ok(())
    }

    fn call(
        &mut self,
        client: &Rc<str>,
        at: NodeId,
        key: &Rc<str>,
        request: &Request,
    ) -> Result<(), ActionError> {
        let place = self.known(at)?;
        let catalog = &mut self.env.catalog;
        if catalog.has_open_call(client) {
            return Err(ActionError::CallAlreadyOpen(client.to_string()));
        }
        if self.machines[place].open_calls().len() >= MAX_CALLS_AT_A_GATEWAY {
            return Err(ActionError::TooManyCalls(at));
        }
        (client, (key, request)).add_to(&mut self.env.digest);
        let id = catalog.add_call(client, at, key, request);
        self.happen_at(place, Cause::Call(id, CallMoment::Opened), |turn| turn.open_call(id));
        Ok(())
    }
}
