//! Calling the core: writes reach the disk, then messages leave and entries are applied.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_core::{Anchor, Batch, ConfigurationId, Error, Reaction, Released, Slot};

use super::turn::{Effects, Halt, Outcome, Stage, Turn};
use super::{Effect, Node};
use crate::action::{CrashPoint, Reconfiguration};
use crate::catalog::{ConfigurationKey, Entry};
use crate::envelope::{Message, Payload};
use crate::event::{Fact, Record};
use crate::limits::CHECKPOINT_EVERY_SLOTS;
use crate::rule::Rule;

type CoreEnvelope = stopsign_core::Envelope<Entry>;

thread_local! {
    /// Large, and empty between calls, so no part of a world.
    static EFFECTS: RefCell<Effects> = const { RefCell::new(Effects::new()) };
}

impl Turn<'_> {
    pub fn campaign(&mut self) -> Outcome {
        self.run_core(|node, effects, _| node.campaign(effects))
    }

    pub fn propose(&mut self, entry: Entry) -> Outcome {
        let slot = self.run_core(|node, effects, _| node.propose(entry, effects))?;
        self.note(Fact::Proposed { slot, entry });
        Ok(())
    }

    /// Proposes a stop sign that names configuration `id`.
    pub fn reconfigure(&mut self, id: u32, next: &Reconfiguration) -> Outcome {
        let Reconfiguration { voters, learners, metadata, .. } = next;
        let mode =
            next.mode.or(self.configuration().map(|current| current.mode)).unwrap_or_default();
        let mut entry = Entry::Noop;
        let slot = self.run_core(|node, effects, stage| {
            let build = || {
                let mut named =
                    stage.setup.configuration_of(id, voters, learners, mode, next.quorums)?;
                named.metadata = Rc::clone(metadata);
                entry = Entry::Stop(stage.catalog.add_configuration(named));
                Ok(entry)
            };
            let id = ConfigurationId(id.into());
            node.reconfigure_with(id, voters, metadata.as_bytes(), build, effects)
        })?;
        self.note(Fact::Proposed { slot, entry });
        Ok(())
    }

    pub fn trim(&mut self) -> Outcome {
        self.machine.node().ok_or(Error::NotMember)?;
        let slot = self.write_durably(false, Self::checkpoint)?;
        self.run_core(|node, effects, _| node.install_chosen_trim(Anchor::at(slot), effects))
    }

    /// Makes one call on the core, and then delivers what it sent to itself.
    #[inline]
    pub(super) fn run_core<T>(
        &mut self,
        call: impl for<'a> FnOnce(&mut Node, &'a mut Effects, &mut Stage) -> Batch<'a, Entry, T>,
    ) -> Outcome<T> {
        EFFECTS.with_borrow_mut(|effects| {
            let node = self.machine.memory.node.as_mut().ok_or(Error::NotMember)?;
            let mut looped = Vec::new();
            let batch = call(node, effects, self.stage);
            let outcome = self.carry_out(batch, &mut looped)?;
            if !looped.is_empty() {
                self.loop_back(looped, effects)?;
            }
            Ok(outcome?)
        })
    }

    fn loop_back(&mut self, mut looped: Vec<CoreEnvelope>, effects: &mut Effects) -> Outcome {
        let mut next = 0;
        while let (Some(&envelope), Some(node)) = (looped.get(next), &mut self.machine.memory.node)
        {
            let batch = node.step(&envelope, effects);
            self.note(Fact::Looped(envelope.message));
            if let Err(error) = self.carry_out(batch, &mut looped)? {
                self.stage.event.refusal = Some(error.into());
            }
            next += 1;
        }
        Ok(())
    }

    #[inline]
    fn carry_out<T>(
        &mut self,
        batch: Batch<'_, Entry, T>,
        looped: &mut Vec<CoreEnvelope>,
    ) -> Outcome<Result<T, Error>> {
        if !batch.writes().is_empty() {
            self.journal(batch.writes())?;
        }
        let output = batch.confirm_durable();
        if self.stage.event.reaction == Reaction::Idle {
            self.stage.event.reaction = output.reaction;
        }
        if let (Reaction::Elected, Some(node)) = (output.reaction, self.machine.node()) {
            self.note(Fact::Elected(node.ballot()));
        }
        for envelope in output.messages {
            if envelope.to == self.machine.id {
                looped.push(*envelope);
            } else {
                self.send(envelope.to, Payload::Core(envelope.message));
            }
        }
        if !output.announced.is_empty() {
            self.tell_learners(output.announced);
        }
        if !output.released.is_empty() {
            self.apply(output.released);
        }
        if let Some(request) = output.request {
            self.send_checkpoint(request.peer);
        }
        Ok(output.outcome)
    }

    fn tell_learners(&mut self, decisions: &[Released<Entry>]) {
        let Some(configuration) = self.configuration().cloned() else { return };
        for &learner in &configuration.learners {
            for &Released { slot, value } in decisions {
                self.send(learner, Payload::Core(Message::Commit { slot, value }));
            }
        }
    }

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

    fn journal(&mut self, records: &[Record]) -> Outcome {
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

    fn apply(&mut self, released: &[Released<Entry>]) {
        let deduplicate = self.enforces(Rule::Deduplicate);
        for &Released { slot, value: entry } in released {
            let memory = &mut self.machine.memory;
            let Some(state) = memory.state.as_mut().filter(|state| slot > state.applied) else {
                continue;
            };
            let configuration = state.configuration;
            state.applied = slot;
            let effect = match entry {
                Entry::Call(call) => state.execute(self.stage.catalog.call(call), deduplicate),
                Entry::Stop(next) if next.id > configuration.id => {
                    memory.applied_stop.get_or_insert((slot, next));
                    Effect::None
                }
                _ => Effect::None,
            };
            self.note(Fact::Applied { configuration, slot, entry, effect });
            if let Entry::Call(call) = entry {
                self.answer(call, effect.result());
            }
        }
        let saved = self.machine.node().map_or(0, Node::memory_floor);
        let stop = self.machine.memory.applied_stop;
        if stop.map_or(self.machine.applied(), |(slot, _)| slot - 1)
            >= saved + CHECKPOINT_EVERY_SLOTS
        {
            self.checkpoint();
        }
    }

    /// Saves a checkpoint, moves the floor up to it and returns its slot.
    fn checkpoint(&mut self) -> Slot {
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

    pub(super) fn save(&mut self, mut checkpoint: super::State) {
        if !self.enforces(Rule::ClientsInCheckpoint) {
            checkpoint.forget_clients();
        }
        self.note(Fact::Checkpointed(checkpoint.applied));
        self.machine.memory.unsaved_checkpoint = None;
        self.machine.disk.save(checkpoint);
    }
}
