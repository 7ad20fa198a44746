//! The actions that are one event: checking each, and carrying it out.

use std::rc::Rc;

use stopsign_core::NodeId;

use super::error::ActionError;
use super::interventions::intervene;
use crate::action::{Action, Cut, Reconfiguration};
use crate::catalog::{Entry, Request};
use crate::cluster::Cluster;
use crate::condition::Condition;
use crate::digest::Digestible;
use crate::event::{CallMoment, Cause, Fact};
use crate::host::Machine;
use crate::limits::{MAX_CALLS_AT_A_GATEWAY, MAX_CONDITIONS, MAX_CUTS, MAX_MACHINES, MAX_VOTERS};

pub(super) fn perform(cluster: &mut Cluster, action: &Action) -> Result<(), ActionError> {
    if let Some(what) = cluster.guest().and_then(|_| action.part_that_needs_core()) {
        return Err(ActionError::NotForGuests(what));
    }
    match *action {
        Action::Campaign(at) => {
            cluster.happen_at(running(cluster, at)?, Cause::Campaign, |turn| turn.campaign());
        }
        Action::CampaignInRound(at, round) => {
            let index = running(cluster, at)?;
            cluster.happen_at(index, Cause::Campaign, |turn| turn.campaign_in_round(round));
        }
        Action::Propose { at, ref value } => {
            let index = running(cluster, at)?;
            value.add_to(&mut cluster.env.digest);
            let entry = Entry::Value(cluster.env.catalog.add_word(value));
            cluster.happen_at(index, Cause::Propose(entry), |turn| turn.propose(entry));
        }
        Action::Reconfigure { at, ref next } => reconfigure(cluster, at, next)?,
        Action::Handover { at, from } => {
            let index = running(cluster, at)?;
            let source = from.map(|from| running(cluster, from)).transpose()?;
            let checkpoint = source.and_then(|source| cluster.machines[source].fresh_checkpoint());
            cluster.happen_at(index, Cause::Handover { from }, |turn| match from {
                Some(from) => turn.hand_over_from(from, checkpoint),
                None => turn.hand_over(true),
            });
        }
        Action::Call { ref client, at, ref key, ref request } => {
            call(cluster, client, at, key, request)?
        }
        Action::Intervene(ref intervention, ref selector) => {
            intervene(cluster, intervention, selector)?
        }
        Action::Cut(ref cut) => {
            let cuts = &mut cluster.env.network.cuts;
            match cuts.contains(cut) {
                false if cuts.len() >= MAX_CUTS => return Err(ActionError::TooManyCuts),
                false => cuts.push(cut.clone()),
                true => {}
            }
            cluster.happen(Cause::Cut(cut.clone()));
        }
        Action::Unblock(ref cut) => unblock(cluster, cut)?,
        Action::Heal => heal(cluster, 0),
        Action::Set(ref condition) => set(cluster, condition)?,
        Action::Crash(at) => cluster.happen_at(up(cluster, at)?, Cause::Crash, |turn| {
            turn.crash(None);
            Ok(())
        }),
        Action::ArmCrash(at, plan) => {
            cluster.happen_at(known(cluster, at)?, Cause::ArmCrash(plan), |turn| {
                turn.machine.crash_plan = Some(plan);
                Ok(())
            })
        }
        Action::Restart(at) => {
            let index = known(cluster, at)?;
            if cluster.machines[index].is_up {
                return Err(ActionError::AlreadyUp(at));
            }
            cluster.happen_at(index, Cause::Restart, |turn| turn.boot());
        }
        Action::Pause(at) => {
            cluster.happen_at(running(cluster, at)?, Cause::Pause, |turn| turn.set_paused(true))
        }
        Action::Resume(at) => {
            let index = up(cluster, at)?;
            if !cluster.machines[index].is_paused {
                return Err(ActionError::NotPaused(at));
            }
            cluster.happen_at(index, Cause::Resume, |turn| turn.set_paused(false));
        }
        Action::Wipe(at) => cluster.happen_at(known(cluster, at)?, Cause::Wipe, |turn| {
            turn.wipe();
            Ok(())
        }),
        Action::Trim(at) => {
            cluster.happen_at(running(cluster, at)?, Cause::Trim, |turn| turn.trim())
        }
        Action::Deliver(_)
        | Action::Tick { .. }
        | Action::Settle
        | Action::Run(_)
        | Action::Step(_)
        | Action::Chaos(..)
        | Action::Part { .. } => unreachable!("a task takes {action} through its events"),
    }
    Ok(())
}

fn known(cluster: &Cluster, id: NodeId) -> Result<usize, ActionError> {
    cluster.index_of(id).ok_or(ActionError::NoSuchMachine(id))
}

pub(super) fn running(cluster: &Cluster, id: NodeId) -> Result<usize, ActionError> {
    let index = up(cluster, id)?;
    if cluster.machines[index].is_paused { Err(ActionError::Paused(id)) } else { Ok(index) }
}

fn up(cluster: &Cluster, id: NodeId) -> Result<usize, ActionError> {
    let index = known(cluster, id)?;
    if cluster.machines[index].is_up { Ok(index) } else { Err(ActionError::Down(id)) }
}

/// Lifts all cuts but the first `kept`.
pub(super) fn heal(cluster: &mut Cluster, kept: usize) {
    cluster.env.network.cuts.truncate(kept);
    cluster.happen(Cause::Healed);
}

fn unblock(cluster: &mut Cluster, cut: &Cut) -> Result<(), ActionError> {
    let cuts = &mut cluster.env.network.cuts;
    let Some(index) = cuts.iter().position(|other| other == cut) else {
        return Err(ActionError::NoSuchCut(cuts.clone()));
    };
    cuts.remove(index);
    cluster.happen(Cause::Unblocked(cut.clone()));
    Ok(())
}

fn set(cluster: &mut Cluster, condition: &Rc<Condition>) -> Result<(), ActionError> {
    let conditions = cluster.conditions().with(condition);
    if conditions.in_force().len() > MAX_CONDITIONS {
        return Err(ActionError::TooManyConditions);
    }
    let Cluster { machines, env, .. } = cluster;
    env.conditions = Rc::new(conditions);
    match **condition {
        Condition::Disk(id, time) => {
            let own = machines.iter_mut().filter(|machine| machine.id == id);
            own.for_each(|machine| Rc::make_mut(machine).hasten_sync(env.now + time));
        }
        Condition::Timeout(_) => {
            machines.iter_mut().for_each(|machine| Rc::make_mut(machine).adopt_timeout(env));
        }
        Condition::Clients(ref ids, every) => {
            ids.iter().for_each(|&id| env.load.start(id, every, env.now));
        }
        Condition::ClientsOff => env.load.stop(),
        Condition::Latency(..) | Condition::Loss(..) => {}
    }
    cluster.review_timers();
    cluster.happen(Cause::Set(condition.clone()));
    Ok(())
}

fn reconfigure(
    cluster: &mut Cluster,
    at: NodeId,
    next: &Rc<Reconfiguration>,
) -> Result<(), ActionError> {
    let index = running(cluster, at)?;
    let current = cluster.machines[index].configuration_id();
    let id = next.configuration.or(current.checked_add(1));
    let id = id.ok_or(ActionError::OutOfConfigurationIds)?;
    let named = next.voters.iter().chain(&next.learners).copied();
    let mut newcomers: Vec<_> = named.filter(|&id| cluster.index_of(id).is_none()).collect();
    newcomers.sort_unstable();
    newcomers.dedup();
    // Too many voters is the core's to refuse.
    if cluster.machines.len() + newcomers.len() > MAX_MACHINES && next.voters.len() <= MAX_VOTERS {
        return Err(ActionError::TooManyMachines);
    }
    cluster.play(index, Cause::Reconfigure(next.clone()), |turn| turn.reconfigure(id, next));
    if cluster.event().refusal.is_none() {
        for newcomer in newcomers {
            cluster.machines.push(Rc::new(Machine::joining(newcomer, current)));
            cluster.env.event.facts.push(Fact::Appeared(newcomer));
            cluster.review_timers();
        }
    }
    cluster.close_event(index);
    Ok(())
}

fn call(
    cluster: &mut Cluster,
    client: &Rc<str>,
    at: NodeId,
    key: &Rc<str>,
    request: &Request,
) -> Result<(), ActionError> {
    let index = known(cluster, at)?;
    let catalog = &mut cluster.env.catalog;
    if catalog.has_open_call(client) {
        return Err(ActionError::CallAlreadyOpen(client.to_string()));
    }
    if cluster.machines[index].open_calls().len() >= MAX_CALLS_AT_A_GATEWAY {
        return Err(ActionError::TooManyCalls(at));
    }
    (client, (key, request)).add_to(&mut cluster.env.digest);
    let id = catalog.add_call(client, at, key, request, cluster.env.now);
    cluster.happen_at(index, Cause::Call(id, CallMoment::Opened), |turn| turn.open_call(id));
    Ok(())
}
