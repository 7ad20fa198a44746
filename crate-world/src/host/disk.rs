//! What survives a crash, and the writes that are still on their way there.

use std::collections::HashSet;
use std::mem::discriminant;

use super::environment::Environment;
use crate::catalog::ConfigurationKey;
use crate::event::{Fact, Record};
use crate::limits::WINDOW;
use crate::rule::Rule;
use crate::store::State;

/// Elections with no decision in between lengthen a journal that no checkpoint shortens.
const COMPACT_AT_RECORDS: usize = 8 * WINDOW;

#[derive(Clone, Debug, Default, Hash)]
pub struct Disk {
    /// `None` until the machine has joined.
    pub checkpoint: Option<State>,
    pub journal: Vec<(ConfigurationKey, Record)>,
    /// Only with a `sync-` rule off: answered for, but lost in a crash before the next tick.
    unsynced_records: Vec<(ConfigurationKey, Record)>,
    /// The same, with `checkpoint-before-erase` off.
    unsynced_checkpoint: Option<State>,
}

impl Disk {
    /// How many records a crash would lose.
    pub fn unsynced_records(&self) -> usize {
        self.unsynced_records.len()
    }

    /// Journals a record of the node's, at once unless a rule is off.
    #[inline]
    pub(super) fn write(&mut self, tag: ConfigurationKey, record: Record, env: &mut Environment) {
        let synced = match record {
            Record::Promise { .. } | Record::PromiseAt { .. } => env.enforces(Rule::SyncPromises),
            Record::Vote { .. } => env.enforces(Rule::SyncVotes),
            Record::Chosen { .. } | Record::Trim { .. } => true,
        };
        if synced {
            self.append(tag, record);
            env.note(Fact::Wrote(tag, record));
        } else {
            self.unsynced_records.push((tag, record));
            env.note(Fact::Buffered(record));
        }
    }

    #[inline]
    pub(super) fn append(&mut self, configuration: ConfigurationKey, record: Record) {
        if self.journal.len() >= COMPACT_AT_RECORDS {
            self.drop_superseded_records();
        }
        self.journal.push((configuration, record));
    }

    /// Replaces the checkpoint, and drops the records that it makes needless.
    pub(super) fn save(&mut self, mut checkpoint: State, env: &mut Environment) {
        if !env.enforces(Rule::ClientsInCheckpoint) {
            checkpoint.forget_clients();
        }
        env.note(Fact::Checkpointed(checkpoint.applied));
        self.journal.retain(|(tag, record)| {
            *tag == checkpoint.configuration
                && record.slot().is_none_or(|slot| slot > checkpoint.applied)
        });
        (self.checkpoint, self.unsynced_checkpoint) = (Some(checkpoint), None);
    }

    /// Erases the journal, and saves the checkpoint with which a configuration begins.
    pub(super) fn begin_configuration(&mut self, checkpoint: State, env: &mut Environment) {
        self.journal.clear();
        self.unsynced_records.clear();
        if env.enforces(Rule::CheckpointBeforeErase) {
            self.save(checkpoint, env);
        } else {
            self.unsynced_checkpoint = Some(checkpoint);
        }
    }

    /// With all rules on, nothing waits for this.
    #[inline]
    pub(super) fn sync(&mut self, env: &mut Environment) {
        if let Some(checkpoint) = self.unsynced_checkpoint.take() {
            self.save(checkpoint, env);
        }
        if !self.unsynced_records.is_empty() {
            for (tag, record) in std::mem::take(&mut self.unsynced_records) {
                self.append(tag, record);
                env.note(Fact::Wrote(tag, record));
            }
        }
    }

    pub(super) fn lose_unsynced(&mut self, env: &mut Environment) {
        self.unsynced_checkpoint = None;
        self.unsynced_records.drain(..).for_each(|(_, record)| env.note(Fact::LostWrite(record)));
    }

    /// The records to restore a node from: those of the checkpoint's configuration.
    pub(super) fn records_after(&self, checkpoint: &State) -> impl Iterator<Item = &Record> {
        let own = self.journal.iter().filter(|(tag, _)| *tag == checkpoint.configuration);
        own.map(|(_, record)| record)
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
