//! Short ways to write what a scripted peer says.

use stopsign_core::*;

use crate::host::{CHUNK, METADATA, Value, ids};

pub fn ballot(round: u64, node: u16) -> Ballot {
    Ballot::new(round, 0, NodeId(node))
}

pub fn stop(next: u64, members: &[u16]) -> Value {
    Entry::Stop(StopSign {
        configuration: ConfigurationId(next),
        members: ids(members).into_iter().collect(),
        metadata: METADATA.try_into().unwrap(),
    })
}

pub fn prepare(ballot: Ballot, first: Slot, last: Slot, scope: Scope) -> Message<Value> {
    Message::Prepare { ballot, first, last, scope }
}

pub fn voted(ballot: Ballot, slot: Slot, vote: Ballot, value: Value) -> Message<Value> {
    Message::Promise { ballot, slot, vote, state: SlotState::Voted, value }
}

pub fn chosen(ballot: Ballot, slot: Slot, value: Value) -> Message<Value> {
    Message::Promise { ballot, slot, vote: Ballot::NONE, state: SlotState::Chosen, value }
}

/// The end of an answer about the last chunk in use, which begins at `first`.
pub fn range(ballot: Ballot, first: Slot, reported: u64, decided_through: Slot) -> Message<Value> {
    let last = first.saturating_add(CHUNK as u64 - 1).min(Slot::MAX - 1);
    let (more, trim_id, trim_slot) = (false, 0, 0);
    Message::PromiseRange {
        ballot,
        first,
        last,
        reported,
        more,
        decided_through,
        trim_id,
        trim_slot,
    }
}

pub fn accept(ballot: Ballot, slot: Slot, value: Value) -> Message<Value> {
    Message::Accept { ballot, slot, value }
}

pub fn accepted(ballot: Ballot, slot: Slot) -> Message<Value> {
    Message::Accepted { ballot, slot, decided_through: 0 }
}

pub fn commit(slot: Slot, value: Value) -> Message<Value> {
    Message::Commit { slot, value }
}

pub fn learn(from_slot: Slot) -> Message<Value> {
    Message::Learn { from_slot, count: CHUNK as u64 }
}

pub fn heartbeat(ballot: Ballot) -> Message<Value> {
    Message::Heartbeat { ballot, decided_through: 0 }
}
