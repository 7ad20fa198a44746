//! The replicated state: a key-value store, and what makes calls on it run once.

use std::hash::{Hash, Hasher};

use stopsign_core::Slot;

use crate::catalog::{Call, Client, ConfigurationKey, Datum, Key, Operation};
use crate::shared_vec::SharedVec;

/// A machine's state at one slot. Saved or sent, it is a checkpoint.
#[derive(Clone, Debug)]
pub struct State {
    pub applied: Slot,
    /// The configuration that owns the next slot.
    pub configuration: ConfigurationKey,
    /// Latest first.
    pub handovers: rpds::List<PastHandover>,
    values: SharedVec<Datum>,
    /// The number and result of each client's last call.
    clients: SharedVec<(u32, Datum)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PastHandover {
    pub from: ConfigurationKey,
    pub stop_slot: Slot,
}

/// What applying an entry did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    None,
    Read(Datum),
    Wrote {
        key: Key,
        before: Datum,
        after: Datum,
    },
    /// The client's last call again: it gets the saved result.
    Repeated(Datum),
    /// The client has made a later call since.
    Outdated,
}

impl Effect {
    pub fn result(self) -> Option<Datum> {
        match self {
            Self::Read(result) | Self::Wrote { after: result, .. } | Self::Repeated(result) => {
                Some(result)
            }
            Self::None | Self::Outdated => None,
        }
    }
}

/// The contents are left out, since a store can be huge.
impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.configuration, self.applied).hash(hasher);
    }
}

impl State {
    pub(crate) fn first(configuration: ConfigurationKey) -> Self {
        let (handovers, values, clients) = Default::default();
        Self { applied: 0, configuration, handovers, values, clients }
    }

    pub fn get(&self, key: Key) -> Datum {
        self.values.get(key.0 as usize).copied().unwrap_or_default()
    }

    /// The keys that are set.
    pub fn values(&self) -> impl Iterator<Item = (Key, Datum)> {
        (0..)
            .map(Key)
            .zip(self.values.iter().copied())
            .filter(|(_, datum)| *datum != Datum::Nothing)
    }

    /// The number and result of each client's last call, in order of the clients' first use.
    pub fn last_calls(&self) -> impl Iterator<Item = (u32, Datum)> {
        self.clients.iter().copied()
    }

    /// The number and result of a client's last call. The number is 0 before its first.
    pub(crate) fn last_call_of(&self, client: Client) -> Option<(u32, Datum)> {
        self.clients.get(client.0 as usize).copied()
    }

    /// The slot of the stop sign that began this configuration; 0 for the first.
    pub fn start(&self) -> Slot {
        self.handovers.first().map_or(0, |handover| handover.stop_slot)
    }

    pub(crate) fn bytes_not_in(&self, other: &Self) -> usize {
        self.values.bytes_not_in(&other.values) + self.clients.bytes_not_in(&other.clients)
    }

    pub(crate) fn is_ahead_of(&self, other: &Self) -> bool {
        (self.configuration.id, self.applied) > (other.configuration.id, other.applied)
    }

    pub(crate) fn execute(&mut self, call: &Call, deduplicate: bool) -> Effect {
        let before = self.get(call.key);
        let (last_number, last_result) = self.clients.reach(call.client.0 as usize);
        if deduplicate && call.number <= *last_number {
            let repeated = call.number == *last_number;
            return if repeated { Effect::Repeated(*last_result) } else { Effect::Outdated };
        }
        let after = match call.operation {
            Operation::Get => before,
            Operation::Put(value) => value,
            Operation::Add(amount) => Datum::Number(before.number().saturating_add(amount)),
        };
        (*last_number, *last_result) = (call.number, after);
        if !call.operation.writes() {
            return Effect::Read(before);
        }
        *self.values.reach(call.key.0 as usize) = after;
        Effect::Wrote { key: call.key, before, after }
    }

    pub(crate) fn forget_values(&mut self) {
        self.values = SharedVec::default();
    }

    pub(crate) fn forget_clients(&mut self) {
        self.clients = SharedVec::default();
    }
}
