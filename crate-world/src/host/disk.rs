//! What survives a crash.

use std::collections::HashSet;
use std::mem::discriminant;

use crate::catalog::ConfigurationKey;
use crate::event::Record;
use crate::limits::WINDOW;
use crate::store::State;

/// Elections with no decision in between lengthen a journal that no checkpoint shortens.
const COMPACT_AT_RECORDS: usize = 8 * WINDOW;

#[derive(Clone, Debug, Default, Hash)]
pub struct Disk {
    /// `None` until the machine has joined.
    pub checkpoint: Option<State>,
    pub journal: Vec<(ConfigurationKey, Record)>,
}

impl Disk {
    #[inline]
    pub(super) fn append(&mut self, configuration: ConfigurationKey, record: Record) {
        if self.journal.len() >= COMPACT_AT_RECORDS {
            self.drop_superseded_records();
        }
        self.journal.push((configuration, record));
    }

    /// Replaces the checkpoint, and drops the records that it makes needless.
    pub(super) fn save(&mut self, checkpoint: State) {
        self.journal.retain(|(tag, record)| {
            *tag == checkpoint.configuration
                && record.slot().is_none_or(|slot| slot > checkpoint.applied)
        });
        self.checkpoint = Some(checkpoint);
    }

    /// The records to restore a node from. A decision that passed through beyond the window is left
    /// out: replayed, it would evict a slot above the floor, and the node would deny its vote there.
    pub fn records_after(&self, checkpoint: &State) -> impl Iterator<Item = &Record> {
        let window = checkpoint.applied + 1..=checkpoint.applied + WINDOW as u64;
        let own = self.journal.iter().filter(|(tag, _)| *tag == checkpoint.configuration);
        own.map(|(_, record)| record)
            .filter(move |record| record.slot().is_none_or(|slot| window.contains(&slot)))
    }

    #[cold]
    fn drop_superseded_records(&mut self) {
        let mut seen = HashSet::new();
        self.journal.reverse();
        self.journal
            .retain(|(tag, record)| seen.insert((*tag, discriminant(record), record.slot())));
        self.journal.reverse();
    }
}
