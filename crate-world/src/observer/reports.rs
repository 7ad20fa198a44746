//! What guests have reported as decided, applied or not.

use stopsign_core::Slot;

use super::by_slot::BySlot;
use super::records::Applied;
use super::violation::Breach;
use crate::catalog::Catalog;

/// The first report of each slot in each configuration.
#[derive(Clone, Debug, Default)]
pub(super) struct Reports(BySlot<Vec<Applied>>);

impl Reports {
    /// Takes the first report of an entry in `slot`.
    pub fn check(&mut self, slot: Slot, report: Applied, catalog: &Catalog) -> Option<Breach> {
        let firsts = self.0.reach(slot);
        let first =
            firsts.iter().copied().find(|first| first.configuration == report.configuration);
        firsts.extend(first.is_none().then_some(report));
        match first {
            _ if !catalog.was_proposed(report.entry) => Some(Breach::Unproposed { slot, report }),
            first => first.map(|first| Breach::TwoDecisions { slot, first, second: report }),
        }
    }
}
