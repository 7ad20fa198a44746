use crate::{Ballot, ConfigurationId, NodeId, Slot, SlotState};

/// A message on its way, stamped with its sender's configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Envelope<E> {
    /// A receiver in any other configuration refuses the envelope.
    pub configuration_id: ConfigurationId,
    /// The sender.
    pub from: NodeId,
    /// The receiver, which may be the sender.
    pub to: NodeId,
    /// The contents.
    pub message: Message<E>,
}

/// How much a `prepare` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Scope {
    /// A promise for every slot: an election.
    Global,
    /// A promise for the named slots alone: a revocation.
    Bounded,
}

/// What nodes say to each other. `decided_through` is always the sender's prefix.
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "type", rename_all = "snake_case"))]
pub enum Message<E> {
    /// Asks for a promise, and for what is known of slots `first..=last`.
    Prepare { ballot: Ballot, first: Slot, last: Slot, scope: Scope },
    /// Reports one used slot, last voted at ballot `vote`.
    Promise { ballot: Ballot, slot: Slot, vote: Ballot, state: SlotState, value: E },
    /// Closes an answer of `reported` promises. `more` says that higher slots are in use.
    PromiseRange {
        ballot: Ballot,
        first: Slot,
        last: Slot,
        reported: u64,
        more: bool,
        decided_through: Slot,
        trim_id: u64,
        trim_slot: Slot,
    },
    /// Asks for a vote.
    Accept { ballot: Ballot, slot: Slot, value: E },
    /// Confirms a vote.
    Accepted { ballot: Ballot, slot: Slot, decided_through: Slot },
    /// Announces a decision.
    Commit { slot: Slot, value: E },
    /// Asks for the decisions in `count` slots.
    Learn { from_slot: Slot, count: u64 },
    /// Refuses ballot `rejected` because of `promised`. `slot` is 0 unless it was an `accept`.
    Nack { rejected: Ballot, promised: Ballot, slot: Slot, decided_through: Slot },
    /// Keeps followers from campaigning.
    Heartbeat { ballot: Ballot, decided_through: Slot },
}

impl<E> Message<E> {
    /// How far the sender must have got to say this.
    pub(crate) fn implied_progress(&self) -> Slot {
        match *self {
            // Saturating: a wrap from slot 0 would end all resending to the sender.
            Self::Prepare { first, .. } | Self::Learn { from_slot: first, .. } => {
                first.saturating_sub(1)
            }
            Self::PromiseRange { decided_through, .. }
            | Self::Accepted { decided_through, .. }
            | Self::Nack { decided_through, .. }
            | Self::Heartbeat { decided_through, .. } => decided_through,
            Self::Promise { .. } | Self::Accept { .. } | Self::Commit { .. } => 0,
        }
    }
}
