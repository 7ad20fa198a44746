//! The moves of the exhaustive search, and what makes two states the same.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::action::{Action, Intervention, Reconfiguration};
use stopsign_world::catalog::Request;
use stopsign_world::envelope::{Envelope, Payload};
use stopsign_world::event::{Fact, Record};
use stopsign_world::fingerprint::{Fingerprint, fingerprint};
use stopsign_world::host::Machine;
use stopsign_world::limits::MAX_MACHINES;
use stopsign_world::store::State;
use stopsign_world::world::World;

use super::Quotas;
use super::names::{KEY, Names, Sort};
use super::schedule::deliver;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Deed {
    /// Envelopes go by their contents, which are the same whichever way led here.
    Deliver(u64),
    Campaign,
    Propose,
    Add,
    Get,
    Reconfigure,
    Reboot,
    Duplicate(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    deed: Deed,
    at: NodeId,
}

impl Move {
    /// Whether either order leads to the same state. Moves on different machines do, unless they
    /// draw on one quota or supply of names. Calls are ordered against all that might end another.
    pub fn commutes_with(self, other: Self) -> bool {
        match (self.deed, other.deed) {
            _ if self.at == other.at => false,
            (Deed::Add | Deed::Get, _) | (_, Deed::Add | Deed::Get) => false,
            (Deed::Duplicate(_), Deed::Duplicate(_)) => false,
            (Deed::Deliver(_), _) => true,
            (one, other) => one != other,
        }
    }
}

/// A world, with what the search must know besides.
#[derive(Clone)]
pub(super) struct Position {
    pub world: World,
    pub names: Names,
    left: Quotas,
    machines: [u64; MAX_MACHINES],
    /// A sum over what the checks remember and the machines may have forgotten.
    past: u64,
}

impl Position {
    pub fn new(world: World, quotas: Quotas) -> Self {
        let mut machines = [0; MAX_MACHINES];
        for (hash, machine) in machines.iter_mut().zip(world.machines()) {
            *hash = machine_hash(machine);
        }
        Self { world, names: Names::default(), left: quotas, machines, past: 0 }
    }

    /// Equal for positions from which the same can happen. The order in which envelopes were sent
    /// is no part of it, since any may be delivered next.
    pub fn key(&self) -> u64 {
        let envelopes = self.world.network().envelopes().map(envelope_hash);
        fingerprint((self.machines, envelopes.fold(0, u64::wrapping_add), self.past, self.left))
    }

    /// In an order that depends on the key alone.
    pub fn moves(&self) -> Vec<Move> {
        let (left, mut moves) = (self.left, Vec::new());
        for envelope in self.world.network().moving() {
            let (hash, at) = (envelope_hash(envelope), envelope.to);
            moves.push(Move { deed: Deed::Deliver(hash), at });
            moves.extend((left.duplicates > 0).then_some(Move { deed: Deed::Duplicate(hash), at }));
        }
        for machine in self.world.machines() {
            let deeds = [
                (Deed::Campaign, left.campaigns, machine.can_campaign()),
                (Deed::Propose, left.proposals, machine.is_proposer()),
                (Deed::Add, left.calls, machine.is_up),
                (Deed::Get, left.calls, machine.is_up),
                (Deed::Reconfigure, left.stop_signs, machine.is_proposer()),
                (Deed::Reboot, left.reboots, true),
            ];
            let open = deeds.into_iter().filter(|&(_, left, possible)| left > 0 && possible);
            moves.extend(open.map(|(deed, ..)| Move { deed, at: machine.id }));
        }
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// Makes a move, and adds its actions to `actions`.
    pub fn make(&mut self, Move { deed, at }: Move, actions: &mut Vec<Action>) -> Option<()> {
        let first = actions.len();
        let find = |hash| {
            let moving = self.world.network().moving().iter();
            moving.filter(|it| it.to == at).find(|it| envelope_hash(it) == hash)
        };
        let machine = self.world.machine(at);
        let (action, quota) = match deed {
            Deed::Deliver(hash) => (deliver(&self.world, find(hash)?), None),
            Deed::Duplicate(hash) => {
                let selector = self.world.network().selector_for(find(hash)?);
                (
                    Action::Intervene(Intervention::Duplicate, selector),
                    Some(&mut self.left.duplicates),
                )
            }
            Deed::Campaign => (Action::Campaign(at), Some(&mut self.left.campaigns)),
            Deed::Propose => {
                let value = self.names.fresh(Sort::Value);
                (Action::Propose { at, value }, Some(&mut self.left.proposals))
            }
            Deed::Add | Deed::Get => {
                let request = if deed == Deed::Add { Request::Add(1) } else { Request::Get };
                let calls: Vec<_> = self.world.catalog().calls().map(|(_, it)| it.state).collect();
                self.past = self.past.wrapping_add(fingerprint((at, &request, calls)));
                let client = self.names.fresh(Sort::Client);
                (Action::Call { client, at, key: KEY.into(), request }, Some(&mut self.left.calls))
            }
            Deed::Reconfigure => {
                let voters = machine?.node()?.membership().ids().to_vec();
                let next = Rc::new(Reconfiguration { voters, ..Reconfiguration::default() });
                (Action::Reconfigure { at, next }, Some(&mut self.left.stop_signs))
            }
            Deed::Reboot => {
                actions.extend(machine?.is_up.then_some(Action::Crash(at)));
                (Action::Restart(at), Some(&mut self.left.reboots))
            }
        };
        quota.into_iter().for_each(|left| *left -= 1);
        actions.push(action);
        for action in &actions[first..] {
            let past = &mut self.past;
            self.world
                .apply_watching(action, |it| *past = past.wrapping_add(remembered(it)))
                .ok()?;
        }
        if let Some((place, machine)) = self.world.index_of(at).zip(self.world.machine(at)) {
            self.machines[place] = machine_hash(machine);
        }
        Some(())
    }
}

/// What the checks keep of the latest event.
fn remembered(world: &World) -> u64 {
    let event = world.event();
    let kept = event.facts.iter().filter(|fact| {
        matches!(
            fact,
            Fact::Wrote(_, Record::Vote { .. })
                | Fact::Applied { .. }
                | Fact::CallEnded(..)
                | Fact::Violated(_)
        )
    });
    kept.map(|fact| fingerprint((event.machine, fact))).fold(0, u64::wrapping_add)
}

fn machine_hash(machine: &Machine) -> u64 {
    let mut digest = Fingerprint::default();
    machine.hash(&mut digest);
    for state in machine.state().into_iter().chain(&machine.disk.checkpoint) {
        hash_contents(state, &mut digest);
    }
    digest.finish()
}

fn envelope_hash(envelope: &Envelope) -> u64 {
    let mut digest = Fingerprint::default();
    (envelope.from, envelope.to, envelope.configuration, &envelope.payload).hash(&mut digest);
    if let Payload::Checkpoint(state) = &envelope.payload {
        hash_contents(state, &mut digest);
    }
    digest.finish()
}

/// A state's own hash takes its store on trust, which a rule that is off can betray.
pub(super) fn hash_contents(state: &State, digest: &mut Fingerprint) {
    state.hash(digest);
    state.values().for_each(|value| value.hash(digest));
    state.last_calls().for_each(|call| call.hash(digest));
}
