//! Durable votes, and what they have chosen whether or not any node knows it.

use stopsign_core::{Ballot, Slot};

use super::by_slot::BySlot;
use super::records::{MachineSet, Tally, TallyNumber, Witness};
use super::violation::Breach;
use crate::catalog::{ConfigurationKey, Entry};
use crate::shared_vec::SharedVec;

#[derive(Clone, Debug, Default)]
pub struct Choices {
    tallies: SharedVec<Tally>,
    latest_by_slot: BySlot<Option<TallyNumber>>,
}

impl Choices {
    pub(super) fn new(latest_by_slot: BySlot<Option<TallyNumber>>) -> Self {
        Self { tallies: SharedVec::default(), latest_by_slot }
    }

    /// The highest slot with a vote.
    pub fn highest_slot(&self) -> Slot {
        self.latest_by_slot.highest_slot()
    }

    /// All the voting on a slot in any configuration, latest ballot first.
    pub fn tallies(&self, slot: Slot) -> impl Iterator<Item = &Tally> + Clone {
        self.indexes(slot).map(|index| &self.tallies[index])
    }

    /// The ballots that chose something in a slot, latest first.
    pub fn chosen(&self, slot: Slot) -> impl Iterator<Item = &Tally> + Clone {
        self.tallies(slot).filter(|tally| tally.chosen_in.is_some())
    }

    /// The ballot in which `configuration` first chose something for `slot`.
    pub fn first_choice(&self, configuration: ConfigurationKey, slot: Slot) -> Option<&Tally> {
        let own = self.chosen(slot).filter(|tally| tally.configuration == configuration);
        own.min_by_key(|tally| tally.chosen_in)
    }

    fn indexes(&self, slot: Slot) -> impl Iterator<Item = usize> + Clone {
        let index = |number: Option<TallyNumber>| number.map(|number| number.get() as usize - 1);
        let latest = self.latest_by_slot.get(slot).copied().flatten();
        std::iter::successors(index(latest), move |&later| index(self.tallies[later].earlier))
    }

    /// Returns whether this vote completes a write quorum.
    pub(super) fn vote(
        &mut self,
        configuration: ConfigurationKey,
        slot: Slot,
        ballot: Ballot,
        entry: Entry,
        witness: Witness,
        write_quorum: u16,
    ) -> bool {
        let known = self.indexes(slot).find(|&index| {
            let tally = &self.tallies[index];
            (tally.ballot, tally.configuration, tally.entry) == (ballot, configuration, entry)
        });
        let index = known.unwrap_or_else(|| {
            let number = TallyNumber::new(self.tallies.len() as u32 + 1);
            self.tallies.push(Tally {
                configuration,
                ballot,
                entry,
                voters: MachineSet::default(),
                quorum: MachineSet::default(),
                first_vote_in: witness.step,
                chosen_in: None,
                earlier: std::mem::replace(self.latest_by_slot.reach(slot), number),
            })
        });
        let tally = &mut self.tallies[index];
        tally.voters.0 |= 1 << witness.index;
        let completes = tally.chosen_in.is_none() && tally.voters.count() >= write_quorum;
        if completes {
            (tally.chosen_in, tally.quorum) = (Some(witness.step), tally.voters);
        }
        completes
    }

    pub(super) fn check_agreement(
        &self,
        configuration: ConfigurationKey,
        slot: Slot,
    ) -> Option<Breach> {
        let first = *self.first_choice(configuration, slot)?;
        let mut own = self.chosen(slot).filter(|tally| tally.configuration == configuration);
        let second = *own.find(|tally| tally.entry != first.entry)?;
        Some(Breach::Agreement { slot, first, second })
    }

    pub(super) fn check_learned(
        &self,
        configuration: ConfigurationKey,
        slot: Slot,
        entry: Entry,
        witness: Witness,
    ) -> Option<Breach> {
        let chosen = self
            .chosen(slot)
            .any(|tally| (tally.configuration, tally.entry) == (configuration, entry));
        (!chosen).then_some(Breach::Learned {
            machine: witness.machine,
            configuration,
            slot,
            entry,
        })
    }
}
