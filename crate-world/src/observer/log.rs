//! The true log: what was first applied in each slot, and where configurations begin and end.

use stopsign_core::{NodeId, Slot};

use super::by_slot::BySlot;
use super::choices::Choices;
use super::records::{Applied, Witness};
use super::violation::Breach;
use crate::catalog::{ConfigurationKey, Entry};
use crate::event::Source;
use crate::limits::MAX_MACHINES;
use crate::shared_vec::SharedVec;
use crate::store::State;
use crate::time::Step;

/// A configuration that some machine has entered.
#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    pub configuration: ConfigurationKey,
    /// The slot before its first.
    pub start: Slot,
    pub started_in: Step,
    /// The slot of its first applied stop sign, and when that was applied.
    pub stop: Option<(Slot, Step)>,
}

/// Slots that a machine got in a checkpoint and never applied itself.
#[derive(Clone, Copy, Debug)]
pub struct Install {
    pub first: Slot,
    pub last: Slot,
    /// The machine itself, if it is recorded and restarted above what it had applied.
    pub from: NodeId,
    pub step: Step,
}

#[derive(Clone, Debug)]
pub struct Log {
    slots: BySlot<Option<Applied>>,
    /// In order of starting.
    epochs: SharedVec<Epoch>,
    /// By the index in a configuration's key.
    epoch_indexes: SharedVec<Option<u32>>,
    /// By machine.
    installs: SharedVec<SharedVec<Install>>,
    reached: [Slot; MAX_MACHINES],
    /// What machines applied in defiance of the log.
    dissent: rpds::RedBlackTreeMap<(Slot, NodeId), Applied>,
}

impl Log {
    pub(super) fn new(first: ConfigurationKey, slots: BySlot<Option<Applied>>) -> Self {
        let (epochs, epoch_indexes, installs, reached, dissent) = Default::default();
        let mut log = Self { slots, epochs, epoch_indexes, installs, reached, dissent };
        log.start_epoch(first, 0, 0);
        log
    }

    /// The highest slot that anybody has applied.
    pub fn highest_slot(&self) -> Slot {
        self.slots.highest_slot()
    }

    pub fn get(&self, slot: Slot) -> Option<&Applied> {
        self.slots.get(slot)?.as_ref()
    }

    /// What `machine` applied in `slot`, given that it applied something.
    pub fn as_applied_by(&self, machine: NodeId, slot: Slot) -> Option<&Applied> {
        self.dissent.get(&(slot, machine)).or(self.get(slot))
    }

    pub fn epochs(&self) -> &SharedVec<Epoch> {
        &self.epochs
    }

    pub fn latest_epoch(&self) -> &Epoch {
        &self.epochs[self.epochs.len() - 1]
    }

    /// How many configurations started before this one, if it has started.
    pub fn epoch_index(&self, configuration: ConfigurationKey) -> Option<usize> {
        Some((*self.epoch_indexes.get(configuration.index as usize)?)? as usize)
    }

    pub fn epoch(&self, configuration: ConfigurationKey) -> Option<&Epoch> {
        Some(&self.epochs[self.epoch_index(configuration)?])
    }

    /// The latest configuration to have started below `slot`.
    pub fn epoch_of_slot(&self, slot: Slot) -> &Epoch {
        self.epochs.iter().rev().find(|epoch| epoch.start < slot).unwrap_or(&self.epochs[0])
    }

    /// Whether `slot` lies above the applied stop sign of `configuration`.
    pub fn is_abandoned(&self, configuration: ConfigurationKey, slot: Slot) -> bool {
        self.epoch(configuration).and_then(|epoch| epoch.stop).is_some_and(|(stop, _)| slot > stop)
    }

    /// The checkpoints that the machine at `index` took from others, latest first.
    pub fn installs(&self, index: usize) -> impl Iterator<Item = &Install> {
        self.installs.get(index).into_iter().flat_map(|installs| installs.iter().rev())
    }

    fn start_epoch(&mut self, configuration: ConfigurationKey, start: Slot, started_in: Step) {
        let index = self.epochs.push(Epoch { configuration, start, started_in, stop: None });
        *self.epoch_indexes.reach(configuration.index as usize) = Some(index as u32);
    }

    pub(super) fn record(&mut self, slot: Slot, applied: Applied) {
        self.reached[usize::from(applied.by.index)] = slot;
        match self.get(slot) {
            None => *self.slots.reach(slot) = Some(applied),
            Some(first) if first.entry != applied.entry => {
                self.dissent.insert_mut((slot, applied.by.machine), applied);
            }
            Some(_) if self.dissent.is_empty() => {}
            Some(_) => _ = self.dissent.remove_mut(&(slot, applied.by.machine)),
        }
        if let Entry::Stop(next) = applied.entry
            && next.id > applied.configuration.id
            && let Some(index) = self.epoch_index(applied.configuration)
            && self.epochs[index].stop.is_none_or(|(stop, _)| slot < stop)
        {
            self.epochs[index].stop = Some((slot, applied.by.step));
        }
    }

    pub(super) fn note_loaded(&mut self, state: &State, source: Source, witness: Witness) {
        if self.epoch_index(state.configuration).is_none() {
            self.start_epoch(state.configuration, state.start(), witness.step);
        }
        let index = usize::from(witness.index);
        let before = std::mem::replace(&mut self.reached[index], state.applied);
        if let Source::Entered { from, .. } | Source::CaughtUp { from } = source
            && before < state.applied
        {
            let install =
                Install { first: before + 1, last: state.applied, from, step: witness.step };
            self.installs.reach(index).push(install);
        }
    }

    pub(super) fn check_one_log(&self, slot: Slot, second: Applied) -> Option<Breach> {
        let first = *self.get(slot).filter(|first| first.entry != second.entry)?;
        Some(Breach::OneLog { slot, first, second })
    }

    pub(super) fn check_seal(&self, slot: Slot, applied: Applied) -> Option<Breach> {
        let (stop_slot, sealed_in) = self.epoch(applied.configuration)?.stop?;
        (slot > stop_slot).then_some(Breach::Seal { slot, applied, stop_slot, sealed_in })
    }

    /// A stop sign is the first only once every slot below it has chosen something else.
    pub(super) fn check_successor(
        &self,
        state: &State,
        choices: &Choices,
        witness: Witness,
    ) -> Option<Breach> {
        let (started, handover) = (state.configuration, state.handovers.first()?);
        if self.epoch(started).is_some_and(|epoch| epoch.start == handover.stop_slot) {
            return None;
        }
        let chosen = |slot| Some(choices.first_choice(handover.from, slot)?.entry);
        let passes = |entry| !matches!(entry, Entry::Stop(next) if next.id > handover.from.id);
        let named = self.epoch(handover.from).is_some_and(|predecessor| {
            (predecessor.start + 1..handover.stop_slot).all(|slot| chosen(slot).is_some_and(passes))
                && chosen(handover.stop_slot) == Some(Entry::Stop(started))
        });
        let (machine, stop_slot) = (witness.machine, handover.stop_slot);
        (!named).then_some(Breach::Successor { machine, started, stop_slot })
    }
}
