use crate::{Ballot, Slot};

/// A line of the journal. Records carry no configuration id: never replay one configuration's
/// records into another.
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "type", rename_all = "snake_case"))]
pub enum Record<E> {
    /// A promise for every slot.
    Promise { ballot: Ballot },
    /// A promise for one slot.
    PromiseAt { ballot: Ballot, slot: Slot },
    /// A vote.
    Vote { ballot: Ballot, slot: Slot, value: E },
    /// A decision.
    Chosen { slot: Slot, value: E },
    /// A new trim anchor.
    Trim { trim_id: u64, trim_slot: Slot },
}

impl<E> Record<E> {
    /// The one slot that the record concerns, if there is one.
    pub fn slot(&self) -> Option<Slot> {
        match *self {
            Self::PromiseAt { slot, .. } | Self::Vote { slot, .. } | Self::Chosen { slot, .. } => {
                Some(slot)
            }
            Self::Promise { .. } | Self::Trim { .. } => None,
        }
    }
}
