use core::hint::cold_path;

use crate::rules::{Rule, Rules};
use crate::{Error, NodeId, Slot};

/// How many voters each phase needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quorums {
    /// Phase one.
    pub read: u16,
    /// Phase two.
    pub write: u16,
}

impl Quorums {
    /// A majority for both phases.
    pub const fn majorities(voters: usize) -> Self {
        let size = (voters / 2 + 1) as u16;
        Self { read: size, write: size }
    }
}

/// Up to `MEMBERS` voters in ascending order, with their quorum sizes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Membership<const MEMBERS: usize = 7> {
    ids: heapless::Vec<NodeId, MEMBERS>,
    quorums: Quorums,
}

impl<const MEMBERS: usize> Membership<MEMBERS> {
    /// These voters, with majority quorums.
    pub fn new(ids: &[NodeId]) -> Result<Self, Error> {
        Self::with_quorums(ids, Quorums::majorities(ids.len()))
    }

    /// These voters, with any quorums that must meet.
    pub fn with_quorums(ids: &[NodeId], quorums: Quorums) -> Result<Self, Error> {
        Self::checked(ids, quorums, Rules::ALL)
    }

    /// Like [`Self::with_quorums`], minding only the rules that are on.
    #[cfg(feature = "breakable")]
    pub fn with_rules(ids: &[NodeId], quorums: Quorums, rules: Rules) -> Result<Self, Error> {
        Self::checked(ids, quorums, rules)
    }

    fn checked(ids: &[NodeId], quorums: Quorums, rules: Rules) -> Result<Self, Error> {
        const { assert!(1 <= MEMBERS && MEMBERS <= VoterSet::CAPACITY) };
        let mut sorted = heapless::Vec::from_slice(ids).map_err(|_| Error::TooManyMembers)?;
        sorted.sort_unstable();
        Self::check_ids(&sorted)?;
        let voters = ids.len() as u16;
        if !(1..=voters).contains(&quorums.read) {
            return Err(Error::InvalidReadQuorum);
        }
        if !(1..=voters).contains(&quorums.write) {
            return Err(Error::InvalidWriteQuorum);
        }
        if rules.on(Rule::IntersectingQuorums) && quorums.read + quorums.write <= voters {
            return Err(Error::NonIntersectingQuorums);
        }
        Ok(Self { ids: sorted, quorums })
    }

    /// Of several bad ids, the first in the list is the one reported.
    pub(crate) fn check_ids(ids: &[NodeId]) -> Result<(), Error> {
        if ids.is_empty() {
            return Err(Error::EmptyMembership);
        }
        if ids.len() > MEMBERS {
            return Err(Error::TooManyMembers);
        }
        for (index, id) in ids.iter().enumerate() {
            if id.0 == 0 {
                return Err(Error::InvalidNodeId);
            }
            if ids[..index].contains(id) {
                return Err(Error::DuplicateNodeId);
            }
        }
        Ok(())
    }

    /// The voters, ascending.
    pub fn ids(&self) -> &[NodeId] {
        &self.ids
    }

    /// The quorum sizes.
    pub fn quorums(&self) -> Quorums {
        self.quorums
    }

    /// The index of `id` among the voters.
    #[inline]
    pub fn index_of(&self, id: NodeId) -> Option<usize> {
        // Ids mostly come in a row.
        let likely = usize::from(id.0.wrapping_sub(self.ids.first()?.0));
        if self.ids.get(likely) == Some(&id) {
            return Some(likely);
        }
        cold_path();
        self.ids.iter().position(|&member| member == id)
    }

    /// Whether `id` votes.
    pub fn contains(&self, id: NodeId) -> bool {
        self.index_of(id).is_some()
    }

    /// Who owns `slot` under rotating ownership.
    pub fn owner_of(&self, slot: Slot) -> NodeId {
        self.ids[(slot.wrapping_sub(1) % self.ids.len() as u64) as usize]
    }
}

/// Voters, by their index in the membership.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct VoterSet(u32);

impl VoterSet {
    const CAPACITY: usize = u32::BITS as usize;

    pub fn contains(self, index: usize) -> bool {
        self.0 & 1 << index != 0
    }

    /// Returns whether the voter is new to the set.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let before = self.0;
        self.0 |= 1 << index;
        self.0 != before
    }
}
