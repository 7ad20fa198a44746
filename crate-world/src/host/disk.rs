//! What survives a crash, and the writes that are still on their way there.

use std::collections::HashSet;
use std::mem::discriminant;

use super::environment::Environment;
use super::guest_disk::GuestDisk;
use super::syncs::{DiskWrite, Syncs};
use crate::catalog::ConfigurationKey;
use crate::event::{Fact, Record};
use crate::limits::WINDOW;
use crate::rule::Rule;
use crate::store::State;
use crate::time::Millis;

/// Elections with no decision in between lengthen a journal that no checkpoint shortens.
const COMPACT_AT_RECORDS: usize = 8 * WINDOW;

#[derive(Clone, Debug, Default, Hash)]
pub struct Disk {
    /// `None` until the machine has joined.
    pub checkpoint: Option<State>,
    pub journal: Vec<(ConfigurationKey, Record)>,
    /// What a guest has in place of a journal.
    pub guest: GuestDisk,
    /// Only with a `sync-` rule off: answered for, but lost in a crash before the next tick.
    unsynced_records: Vec<(ConfigurationKey, Record)>,
    /// The same, with `checkpoint-before-erase` off.
    unsynced_checkpoint: Option<State>,
    /// Only with `disk N TIME`.
    pub(super) syncs: Option<Box<Syncs>>,
}

impl Disk {
    /// How many records a crash would lose.
    pub fn unsynced_records(&self) -> usize {
        self.unsynced_records.len() + self.syncs.as_ref().map_or(0, |syncs| syncs.records())
    }

    /// When the sync that is under way ends.
    #[inline]
    pub fn sync_ends_at(&self) -> Option<Millis> {
        self.syncs.as_ref().map(|syncs| syncs.ends_at)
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
            self.submit(DiskWrite::Record(tag, record), env);
        } else {
            self.unsynced_records.push((tag, record));
            env.note(Fact::Buffered(record));
        }
    }

    /// Carries `write` out at once, unless the disk is slow.
    #[inline(always)]
    pub(super) fn submit(&mut self, write: DiskWrite, env: &mut Environment) {
        let Some(deferred) = &mut env.deferred else { return self.carry_out(write, env) };
        if let DiskWrite::Record(_, record) = write {
            env.event.facts.push(Fact::Syncing(record));
        }
        deferred.batch.writes.push(write);
        deferred.must_wait = true;
    }

    #[inline(always)]
    pub(super) fn carry_out(&mut self, write: DiskWrite, env: &mut Environment) {
        match write {
            DiskWrite::Record(tag, record) => {
                self.append(tag, record);
                env.note(Fact::Wrote(tag, record));
            }
            DiskWrite::Anchor(tag, record) => self.append(tag, record),
            DiskWrite::Checkpoint(checkpoint) => self.replace_checkpoint(checkpoint, env),
            DiskWrite::EraseJournal => {
                self.journal.clear();
                self.guest = GuestDisk::default();
            }
            DiskWrite::Guest(exchange) => {
                self.guest.save(exchange.clone());
                env.note(Fact::Saved(exchange));
            }
        }
    }

    #[inline]
    fn append(&mut self, configuration: ConfigurationKey, record: Record) {
        if self.journal.len() >= COMPACT_AT_RECORDS {
            self.drop_superseded_records();
        }
        self.journal.push((configuration, record));
    }

    pub(super) fn save(&mut self, mut checkpoint: State, env: &mut Environment) {
        if !env.enforces(Rule::ClientsInCheckpoint) {
            checkpoint.forget_clients();
        }
        self.unsynced_checkpoint = None;
        self.submit(DiskWrite::Checkpoint(checkpoint), env);
    }

    /// Also drops the records that it makes needless.
    fn replace_checkpoint(&mut self, checkpoint: State, env: &mut Environment) {
        env.note(Fact::Checkpointed(checkpoint.applied));
        self.journal.retain(|(tag, record)| {
            *tag == checkpoint.configuration
                && record.slot().is_none_or(|slot| slot > checkpoint.applied)
        });
        self.checkpoint = Some(checkpoint);
    }

    /// Erases the journal, and saves the checkpoint with which a configuration begins.
    pub(super) fn begin_configuration(&mut self, checkpoint: State, env: &mut Environment) {
        self.syncs.iter_mut().for_each(|syncs| syncs.drop_decisions());
        env.deferred.iter_mut().for_each(|deferred| deferred.batch.decisions.clear());
        self.submit(DiskWrite::EraseJournal, env);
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
        if self.unsynced_checkpoint.is_some() || !self.unsynced_records.is_empty() {
            self.write_unsynced(env);
        }
    }

    #[cold]
    fn write_unsynced(&mut self, env: &mut Environment) {
        if let Some(checkpoint) = self.unsynced_checkpoint.take() {
            self.save(checkpoint, env);
        }
        for (tag, record) in std::mem::take(&mut self.unsynced_records) {
            self.submit(DiskWrite::Record(tag, record), env);
        }
    }

    /// Takes the writes that wait for a slow sync, oldest first. What waits for them is lost.
    pub(super) fn take_slow_writes(&mut self, env: &mut Environment) -> Vec<DiskWrite> {
        let earlier = self.syncs.take().into_iter().flat_map(|syncs| syncs.into_writes());
        let own = env.deferred.take().into_iter().flat_map(|deferred| deferred.batch.writes);
        earlier.chain(own).collect()
    }

    /// Puts what the step has left for later in the queue of syncs.
    pub(super) fn queue_deferred(&mut self, sync_time: Millis, env: &mut Environment) {
        let batch = env.deferred.take().map(|deferred| deferred.batch);
        let Some(batch) = batch.filter(|batch| !batch.is_empty()) else { return };
        let until = match &mut self.syncs {
            Some(syncs) => syncs.queue(batch, sync_time),
            None => self.syncs.insert(Box::new(Syncs::begin(batch, env.now + sync_time))).ends_at,
        };
        env.note(Fact::AwaitsSync { until: until.max(env.now) });
    }

    pub(super) fn lose_unsynced(&mut self, env: &mut Environment) {
        for write in self.take_slow_writes(env) {
            match write {
                DiskWrite::Record(_, record) => env.note(Fact::LostWrite(record)),
                DiskWrite::Guest(exchange) => env.note(Fact::LostSave(exchange)),
                _ => {}
            }
        }
        self.unsynced_checkpoint = None;
        self.unsynced_records.drain(..).for_each(|(_, record)| env.note(Fact::LostWrite(record)));
    }

    /// The records to restore a node from: those of the checkpoint's configuration.
    pub(super) fn records_after(&self, checkpoint: &State) -> Vec<Record> {
        let own = self.journal.iter().filter(|(tag, _)| *tag == checkpoint.configuration);
        let mut records = Vec::with_capacity(self.journal.len());
        records.extend(own.map(|&(_, record)| record));
        records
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
