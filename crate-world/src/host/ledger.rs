//! Calling the core: writes reach the disk, then messages leave and entries are applied.

use std::cell::RefCell;
use std::rc::Rc;

use stopsign_core::{Anchor, Batch, ConfigurationId, Error, Reaction, Released};

use super::Node;
use super::turn::{Effects, Outcome, Stage, Turn};
use crate::action::Reconfiguration;
use crate::catalog::Entry;
use crate::envelope::{Message, Payload};
use crate::event::Fact;
use crate::limits::CHECKPOINT_EVERY_SLOTS;
use crate::rule::Rule;
use crate::store::Effect;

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
}
