//! The observer's own store, replayed from the true log, against which machines' stores are held.

use stopsign_core::Slot;

use super::calls::Calls;
use super::linearizable::outcome;
use super::log::Log;
use super::records::Witness;
use super::violation::Breach;
use crate::catalog::{Catalog, Datum, Entry, Key};
use crate::fingerprint::fingerprint;
use crate::limits::MAX_MACHINES;
use crate::shared_vec::SharedVec;
use crate::store::{Effect, State};

#[derive(Clone, Debug, Default)]
pub(super) struct ReferenceStore {
    values: SharedVec<Datum>,
    highest_call_numbers: SharedVec<u32>,
    /// Of the store after each slot, from slot 1.
    checksums: SharedVec<u64>,
    machine_checksums: [u64; MAX_MACHINES],
    pub keys_scanned: u64,
}

/// A store's checksum is the sum of these, so that a write updates it at constant cost.
fn share(key: Key, datum: Datum) -> u64 {
    if datum == Datum::Nothing { 0 } else { fingerprint((key, datum)) }
}

fn after_write(checksum: u64, key: Key, before: Datum, after: Datum) -> u64 {
    checksum.wrapping_sub(share(key, before)).wrapping_add(share(key, after))
}

impl ReferenceStore {
    pub fn extend(&mut self, log: &Log, catalog: &Catalog, calls: &mut Calls) {
        while let Some(applied) = log.get(self.checksums.len() as Slot + 1) {
            let mut checksum = self.checksums.last().copied().unwrap_or(0);
            if let Entry::Call(id) = applied.entry {
                let call = catalog.call(id);
                let highest = self.highest_call_numbers.reach(call.client.0 as usize);
                if call.number > *highest {
                    *highest = call.number;
                    let value = self.values.reach(call.key.0 as usize);
                    let result = outcome(*value, call.operation);
                    checksum = after_write(checksum, call.key, *value, result);
                    *value = result;
                    calls.replayed(id, self.checksums.len() as Slot + 1, result, catalog);
                }
            }
            self.checksums.push(checksum);
        }
    }

    pub fn check_effect(&mut self, slot: Slot, effect: Effect, witness: Witness) -> Option<Breach> {
        if let Effect::Wrote { key, before, after } = effect {
            let checksum = &mut self.machine_checksums[usize::from(witness.index)];
            *checksum = after_write(*checksum, key, before, after);
        }
        self.compare(slot, witness)
    }

    pub fn check_state(&mut self, state: &State, witness: Witness) -> Option<Breach> {
        let values = state.values().inspect(|_| self.keys_scanned += 1);
        let shares = values.map(|(key, datum)| share(key, datum));
        self.machine_checksums[usize::from(witness.index)] = shares.fold(0, u64::wrapping_add);
        self.compare(state.applied, witness)
    }

    /// A state beyond a hole in the log equals no replay.
    fn compare(&self, slot: Slot, witness: Witness) -> Option<Breach> {
        let expected = match slot {
            0 => Some(0),
            _ => self.checksums.get(slot as usize - 1).copied(),
        };
        let differs = expected != Some(self.machine_checksums[usize::from(witness.index)]);
        differs.then_some(Breach::State { machine: witness.machine, slot })
    }
}
