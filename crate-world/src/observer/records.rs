//! What the observer writes in its books.

use std::num::NonZeroU32;

use stopsign_core::{Ballot, NodeId};

use crate::catalog::{ConfigurationKey, Entry};
use crate::time::Step;

/// Machines, by their index in order of appearance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MachineSet(pub(super) u16);

impl MachineSet {
    pub fn contains(self, index: usize) -> bool {
        self.0 & 1 << index != 0
    }

    pub fn count(self) -> u16 {
        self.0.count_ones() as u16
    }
}

/// The votes for one entry in one ballot of one slot.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub configuration: ConfigurationKey,
    pub ballot: Ballot,
    pub entry: Entry,
    pub voters: MachineSet,
    /// The voters at the moment that they made a write quorum.
    pub quorum: MachineSet,
    pub first_vote_in: Step,
    pub chosen_in: Option<Step>,
    /// The tally before it for the same slot.
    pub(super) earlier: Option<TallyNumber>,
}

/// One more than a tally's index.
pub(super) type TallyNumber = NonZeroU32;

#[derive(Clone, Copy, Debug)]
pub struct Applied {
    pub configuration: ConfigurationKey,
    pub entry: Entry,
    pub by: Witness,
}

/// Who did something, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Witness {
    pub step: Step,
    pub machine: NodeId,
    /// The machine's index in order of appearance.
    pub index: u8,
}
