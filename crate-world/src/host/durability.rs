//! Writing to the disk, and the crashes that are planned around it.

use stopsign_core::Slot;

use super::turn::{Halt, Outcome, Turn};
use crate::action::CrashPoint;
use crate::catalog::ConfigurationKey;
use crate::event::{Fact, Record};
use crate::rule::Rule;

impl Turn<'_> {
    /// Runs `write`, unless a planned crash comes first; one can also come straight after it.
    #[inline]
    pub(super) fn write_durably<T>(
        &mut self,
        enters_configuration: bool,
        write: impl FnOnce(&mut Self) -> T,
    ) -> Outcome<T> {
        let plan = self.machine.crash_plan.filter(|plan| enters_configuration || !plan.in_handover);
        let Some(plan) = plan else { return Ok(write(self)) };
        if plan.point == CrashPoint::BeforeSend {
            write(self);
        }
        self.crash(Some(plan.point));
        Err(Halt::Crashed)
    }

    pub(super) fn journal(&mut self, records: &[Record]) -> Outcome {
        let Some(tag) = self.machine.state().map(|state| state.configuration) else {
            return Ok(());
        };
        let mut written = false;
        let outcome = self.write_durably(false, |turn| {
            records.iter().for_each(|&record| turn.write_record(tag, record));
            written = true;
        });
        if !written {
            self.stage.event.facts.extend(records.iter().copied().map(Fact::LostWrite));
        }
        outcome
    }

    #[inline]
    fn write_record(&mut self, tag: ConfigurationKey, record: Record) {
        let synced = match record {
            Record::Promise { .. } | Record::PromiseAt { .. } => self.enforces(Rule::SyncPromises),
            Record::Vote { .. } => self.enforces(Rule::SyncVotes),
            Record::Chosen { .. } | Record::Trim { .. } => true,
        };
        if synced {
            self.machine.disk.append(tag, record);
            self.note(Fact::Wrote(tag, record));
        } else {
            self.machine.memory.unsynced.push((tag, record));
            self.note(Fact::Buffered(record));
        }
    }

    /// With all rules on there are none.
    #[inline]
    pub(super) fn sync_late_writes(&mut self) {
        if let Some(checkpoint) = self.machine.memory.unsaved_checkpoint.take() {
            self.save(checkpoint);
        }
        if !self.machine.memory.unsynced.is_empty() {
            for (tag, record) in std::mem::take(&mut self.machine.memory.unsynced) {
                self.machine.disk.append(tag, record);
                self.note(Fact::Wrote(tag, record));
            }
        }
    }

    /// Saves a checkpoint, moves the floor up to it and returns its slot.
    pub(super) fn checkpoint(&mut self) -> Slot {
        let Some(checkpoint) = self.machine.fresh_checkpoint() else { return 0 };
        let slot = checkpoint.applied;
        self.save(checkpoint);
        if let Some(node) = &mut self.machine.memory.node
            && let Err(error) = node.advance_memory_floor(slot)
        {
            self.stage.event.refusal = Some(error.into());
        }
        slot
    }

    pub(super) fn save(&mut self, mut checkpoint: crate::store::State) {
        if !self.enforces(Rule::ClientsInCheckpoint) {
            checkpoint.forget_clients();
        }
        self.note(Fact::Checkpointed(checkpoint.applied));
        self.machine.memory.unsaved_checkpoint = None;
        self.machine.disk.save(checkpoint);
    }
}
