//! What the search means by "the same".
//!
//! | Two things are the same if | Compared by | Used by |
//! |---|---|---|
//! | runs: every event was alike | [`World::digest`], which is stored and never changes | users |
//! | worlds: the same can happen next | [`StateKey`] | the exhaustive search |
//! | events: others can see no difference | [`Conduct`] | the replay with the rules on |
//!
//! The last two are made of the same keys of machines, envelopes and facts, which leave out ids and
//! times of envelopes. They hold only within one process.

use std::hash::{Hash, Hasher};

use stopsign_core::NodeId;
use stopsign_world::envelope::{Envelope, Payload};
use stopsign_world::event::{Cause, Event, Fact, Record};
use stopsign_world::fingerprint::{Fingerprint, fingerprint};
use stopsign_world::host::Machine;
use stopsign_world::limits::MAX_MACHINES;
use stopsign_world::store::State;
use stopsign_world::world::World;

/// Equal for worlds from which the same can happen, if no time passes. It is kept up as the world
/// changes, so that a move costs the hash of one machine.
#[derive(Clone)]
pub(crate) struct StateKey {
    machines: [u64; MAX_MACHINES],
    /// A sum over what the checks remember and the machines may have forgotten.
    past: u64,
}

impl StateKey {
    pub fn of(world: &World) -> Self {
        let mut machines = [0; MAX_MACHINES];
        for (key, machine) in machines.iter_mut().zip(world.machines()) {
            *key = machine_key(machine);
        }
        Self { machines, past: 0 }
    }

    /// Takes in what the checks keep of the latest event.
    pub fn note_event(&mut self, world: &World) {
        let is_checked = |fact: &Fact| {
            matches!(
                fact,
                Fact::Wrote(_, Record::Vote { .. })
                    | Fact::Applied { .. }
                    | Fact::CallEnded(..)
                    | Fact::Violated(_)
            )
        };
        self.past = self.past.wrapping_add(facts_key(world.event(), is_checked).unwrap_or(0));
    }

    /// Takes in a call that is about to begin, with those that have ended before it.
    pub fn note_call(&mut self, world: &World, call: impl Hash) {
        let earlier: Vec<_> = world.catalog().calls().map(|(_, call)| call.state).collect();
        self.past = self.past.wrapping_add(fingerprint((call, earlier)));
    }

    pub fn note_changed_machine(&mut self, world: &World, id: NodeId) {
        if let Some((index, machine)) = world.index_of(id).zip(world.machine(id)) {
            self.machines[index] = machine_key(machine);
        }
    }

    /// The order in which envelopes were sent is no part of it, since any may be delivered next.
    pub fn finish(&self, world: &World, also: impl Hash) -> u64 {
        let envelopes = world.network().envelopes().map(envelope_key).fold(0, u64::wrapping_add);
        fingerprint((self.machines, envelopes, self.past, also))
    }
}

/// What an event shows to others. When a record reaches the disk is no part of that, nor why a
/// message had no effect: those matter only once something comes of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Conduct(u64);

impl Conduct {
    /// Of the latest event; `None` if it only let time pass.
    pub fn of(world: &World) -> Option<Self> {
        let event = world.event();
        let shown = facts_key(event, |fact| {
            matches!(
                fact,
                Fact::Sent(_)
                    | Fact::Loaded(..)
                    | Fact::Wrote(_, Record::Chosen { .. })
                    | Fact::Applied { .. }
                    | Fact::Proposed { .. }
                    | Fact::CallEnded(..)
            )
        });
        let is_idle = shown.is_none() && matches!(event.cause, Cause::Clock | Cause::Tick);
        let standing = event.machine.and_then(|id| world.machine(id)).map(Machine::standing);
        (!is_idle).then(|| Self(fingerprint((event.machine, standing, shown))))
    }
}

pub(crate) fn envelope_key(envelope: &Envelope) -> u64 {
    let mut hasher = Fingerprint::default();
    (envelope.from, envelope.to, envelope.configuration, &envelope.payload).hash(&mut hasher);
    if let Payload::Checkpoint(state) = &envelope.payload {
        hash_contents(state, &mut hasher);
    }
    hasher.finish()
}

fn machine_key(machine: &Machine) -> u64 {
    let mut hasher = Fingerprint::default();
    machine.hash(&mut hasher);
    for state in machine.state().into_iter().chain(&machine.disk.checkpoint) {
        hash_contents(state, &mut hasher);
    }
    hasher.finish()
}

/// Of the facts that `counts` picks, in any order; `None` if there are none.
fn facts_key(event: &Event, counts: impl Fn(&Fact) -> bool) -> Option<u64> {
    let key = |fact: &Fact| {
        let mut hasher = Fingerprint::default();
        event.machine.hash(&mut hasher);
        match fact {
            Fact::Sent(envelope) => envelope_key(envelope).hash(&mut hasher),
            Fact::Loaded(state, _) => hash_contents(state, &mut hasher),
            _ => fact.hash(&mut hasher),
        }
        hasher.finish()
    };
    event.facts.iter().filter(|fact| counts(fact)).map(key).reduce(u64::wrapping_add)
}

/// A state's own hash takes its store on trust, which a rule that is off can betray.
fn hash_contents(state: &State, hasher: &mut Fingerprint) {
    state.hash(hasher);
    state.values().for_each(|value| value.hash(hasher));
    state.last_calls().for_each(|call| call.hash(hasher));
}
