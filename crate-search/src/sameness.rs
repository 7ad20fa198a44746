//! What the search means by "the same".
//!
//! | Two things are the same if | Compared by | Used by |
//! |---|---|---|
//! | runs: every event was alike | [`World::digest`], which is stored and never changes | users |
//! | worlds: the same can happen next | the sums of their parts' [`Keys`] | the exhaustive search |
//! | events: others can see no difference | [`Conduct`] | the replay with the rules on |
//!
//! The last two are made of the same keys of machines, envelopes and facts, which leave out ids and
//! times of envelopes. They hold only within one process.

use std::hash::{Hash, Hasher};

use stopsign_world::envelope::{Envelope, Payload};
use stopsign_world::event::{Cause, Event, Fact, Record};
use stopsign_world::fingerprint::{Fingerprint, fingerprint};
use stopsign_world::host::Machine;
use stopsign_world::store::State;
use stopsign_world::world::World;

/// Of a machine or an envelope.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    /// Its share in the key of a world. It leaves out what the rest of that world implies.
    pub state: u64,
    /// Equal for two that act alike in any world, if no time passes.
    pub exact: u64,
}

pub(crate) fn machine_keys(machine: &Machine) -> Keys {
    let mut hasher = Fingerprint::default();
    machine.hash(&mut hasher);
    let states = machine.state().into_iter().chain(&machine.disk.checkpoint);
    states.clone().for_each(|state| hash_contents(state, &mut hasher));
    let state = hasher.finish();
    states.for_each(|state| hash_handovers(state, &mut hasher));
    machine.hash_elections(&mut hasher);
    Keys { state, exact: hasher.finish() }
}

pub(crate) fn envelope_keys(envelope: &Envelope) -> Keys {
    let (state, mut hasher) = (envelope_key(envelope), Fingerprint::default());
    state.hash(&mut hasher);
    if let Payload::Checkpoint(checkpoint) = &envelope.payload {
        hash_handovers(checkpoint, &mut hasher);
    }
    Keys { state, exact: hasher.finish() }
}

/// Of what the checks keep of an event.
pub(crate) fn checked_facts_key(event: &Event) -> u64 {
    let is_kept = |fact: &Fact| {
        matches!(
            fact,
            Fact::Wrote(_, Record::Vote { .. })
                | Fact::Applied { .. }
                | Fact::CallEnded(..)
                | Fact::Violated(_)
        )
    };
    facts_key(event, is_kept).unwrap_or(0)
}

/// Of a call that is about to begin, with those that have ended before it.
pub(crate) fn call_key(world: &World, call: impl Hash) -> u64 {
    let earlier: Vec<_> = world.catalog().calls().map(|(_, call)| call.state).collect();
    fingerprint((call, earlier))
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

fn hash_handovers(state: &State, hasher: &mut Fingerprint) {
    state.handovers.iter().for_each(|handover| handover.hash(hasher));
}
