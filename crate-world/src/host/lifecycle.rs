//! Booting, crashing, and passing from one configuration to the next.

use std::rc::Rc;

use stopsign_core::{Anchor, Error, NodeId, Options, Settings, Slot, SlotState};

use super::turn::{Halt, Outcome, Turn};
use super::{Disk, Memory, Node};
use crate::action::CrashPoint;
use crate::catalog::{ConfigurationKey, Entry};
use crate::configuration::Mode;
use crate::envelope::Hold;
use crate::event::{Fact, Record, Refusal, Source};
use crate::limits::MAX_VOTERS;
use crate::random::Random;
use crate::rule::Rule;
use crate::store::{PastHandover, State};

const ELECTION_TIMEOUTS_TICKS: [u32; 10] = [10, 11, 12, 13, 14, 15, 16, 17, 18, 19];

impl Turn<'_> {
    /// Starts a member of the first configuration.
    pub fn found(&mut self, configuration: ConfigurationKey) -> Outcome {
        let state = State::first(configuration);
        self.machine.disk.save(state.clone());
        self.start_from(state)?;
        self.assume_all_heard();
        Ok(())
    }

    pub fn boot(&mut self) -> Outcome {
        if self.machine.is_wiped && self.enforces(Rule::NewIdAfterWipe) {
            return Err(Halt::Refused(Refusal::UnknownNode));
        }
        let checkpoint = self.machine.disk.checkpoint.clone();
        if let Some(checkpoint) = checkpoint {
            self.start_from(checkpoint)?;
            self.note_loaded(Source::Disk);
            self.announce_self();
        }
        (self.machine.is_up, self.machine.is_wiped) = (true, false);
        self.apply_what_is_chosen()
    }

    pub fn crash(&mut self, point: Option<CrashPoint>) {
        self.give_up_calls();
        let lost = std::mem::take(&mut self.machine.memory).unsynced;
        self.stage.event.facts.extend(lost.into_iter().map(|(_, record)| Fact::LostWrite(record)));
        self.machine.is_up = false;
        self.machine.crash_plan = None;
        self.note(Fact::Crashed(point));
    }

    pub fn wipe(&mut self) {
        if self.machine.is_up {
            self.crash(None);
        }
        self.machine.disk = Disk::default();
        self.machine.is_wiped = true;
    }

    /// A vote for a stop sign can be replaced, and one chosen beyond a gap can be preceded by
    /// another. Only an applied one is known to end the configuration.
    #[inline]
    pub(super) fn stop_sign_to_act_on(&self) -> Option<(Slot, ConfigurationKey)> {
        let on_vote = !self.enforces(Rule::DecidedBeforeHandover);
        let beyond_gap = !self.enforces(Rule::PrefixBeforeHandover);
        self.machine.memory.applied_stop.or_else(|| {
            let node = self.machine.node().filter(|_| on_vote || beyond_gap)?;
            node.stop_sign()?;
            let usable = node.tenants().filter(|it| on_vote || it.state == SlotState::Chosen);
            let stop_signs = usable.filter_map(|tenant| match tenant.value {
                Entry::Stop(next) if next.core_id() > node.configuration() => {
                    Some((tenant.slot, next))
                }
                _ => None,
            });
            stop_signs.min_by_key(|(slot, _)| *slot)
        })
    }

    /// Enters the next configuration from its own state. By hand, it must be named there.
    pub fn hand_over(&mut self, by_hand: bool) -> Outcome {
        let removed = self.machine.state().is_some() && self.machine.node().is_none();
        let undecided =
            if removed { Error::NotMember.into() } else { Halt::Refused(Refusal::NotDecided) };
        let ((stop_slot, next), state) =
            self.stop_sign_to_act_on().zip(self.machine.state()).ok_or(undecided)?;
        let mut state = state.clone();
        if by_hand {
            self.require_named_in(next)?;
        }
        state.handovers.push_front_mut(PastHandover { from: state.configuration, stop_slot });
        (state.applied, state.configuration) = (stop_slot, next);
        self.enter(state, Source::Handover)?;
        self.require_named_in(next)
    }

    /// By hand: enters the configuration of a peer's checkpoint.
    pub fn hand_over_from(&mut self, peer: NodeId, checkpoint: Option<State>) -> Outcome {
        // A joiner has no configuration, but one from before the stop sign that names it is no news.
        let own = self.machine.state().map_or(self.machine.invited_from, |it| it.configuration.id);
        let checkpoint = checkpoint
            .filter(|checkpoint| checkpoint.configuration.id > own)
            .ok_or(Halt::Refused(Refusal::NotDecided))?;
        self.require_named_in(checkpoint.configuration)?;
        self.install(peer, checkpoint)
    }

    fn require_named_in(&self, configuration: ConfigurationKey) -> Outcome {
        let named = self.stage.catalog.configuration(configuration).names(self.machine.id);
        if named { Ok(()) } else { Err(Error::NotMember.into()) }
    }

    /// Takes a peer's checkpoint, if it is ahead.
    pub(super) fn install(&mut self, from: NodeId, mut checkpoint: State) -> Outcome {
        let left = self.machine.configuration_id();
        let same_configuration = checkpoint.configuration.id == left;
        if !self.enforces(Rule::ClientsInCheckpoint) {
            checkpoint.forget_clients();
        }
        if left == 0 && !self.enforces(Rule::StateTransfer) {
            checkpoint.forget_values();
        }
        let ahead = self.machine.state().is_none_or(|own| checkpoint.is_ahead_of(own));
        // Only a voter has promises to lose. A learner that started afresh would ask every voter for
        // another checkpoint, without end.
        let starts_again =
            !self.enforces(Rule::StartOnce) && self.machine.node().is_some_and(Node::is_voter);
        if ahead && same_configuration {
            self.catch_up(checkpoint, from)
        } else if ahead || (same_configuration && starts_again) {
            self.enter(checkpoint, Source::Entered { from, left })
        } else {
            Ok(())
        }
    }

    /// Saving the checkpoint is the commit point: a crash leaves the machine wholly on one side.
    fn enter(&mut self, state: State, source: Source) -> Outcome {
        self.write_durably(true, |turn| {
            turn.machine.disk.journal.clear();
            turn.machine.memory.unsynced.clear();
            if turn.enforces(Rule::CheckpointBeforeErase) {
                turn.save(state.clone());
            } else {
                turn.machine.memory.unsaved_checkpoint = Some(state.clone());
            }
        })?;
        self.start_from(state)?;
        self.note_loaded(source);
        self.announce_self();
        self.release_parked_envelopes();
        Ok(())
    }

    /// The promise and the votes above the checkpoint stay: others may have counted on them.
    fn catch_up(&mut self, checkpoint: State, from: NodeId) -> Outcome {
        let anchor = Anchor::at(checkpoint.applied);
        self.write_durably(false, |turn| {
            turn.save(checkpoint.clone());
            let trim = Record::Trim { trim_id: anchor.id, trim_slot: anchor.slot };
            turn.machine.disk.append(checkpoint.configuration, trim);
        })?;
        self.machine.memory.state = Some(checkpoint);
        self.note_loaded(Source::CaughtUp { from });
        if let Some(node) = &mut self.machine.memory.node {
            node.begin_recovery(anchor)?;
        }
        self.apply_what_is_chosen()
    }

    fn apply_what_is_chosen(&mut self) -> Outcome {
        match self.machine.node() {
            Some(_) => self.run_core(|node, effects, _| node.release_chosen(effects)),
            None => Ok(()),
        }
    }

    /// The one way that a node comes to be: from a checkpoint and the records after it.
    fn start_from(&mut self, state: State) -> Outcome {
        let anchor = [Record::Trim { trim_id: state.start(), trim_slot: state.start() }];
        let records = anchor.iter().chain(self.machine.disk.records_after(&state));
        let settings = self.settings_in(state.configuration)?;
        let node =
            settings.map(|settings| Node::restore(settings, state.applied, records)).transpose()?;
        let Memory { calls, owed_replies, unsaved_checkpoint, .. } =
            std::mem::take(&mut self.machine.memory);
        self.machine.memory = Memory {
            state: Some(state),
            node: node.map(Box::new),
            calls,
            owed_replies,
            unsaved_checkpoint,
            ..Memory::default()
        };
        Ok(())
    }

    /// `None` for a machine that the configuration does not name.
    fn settings_in(&self, key: ConfigurationKey) -> Result<Option<Settings<MAX_VOTERS>>, Error> {
        let (id, setup) = (self.machine.id, &self.stage.setup);
        let configuration = self.stage.catalog.configuration(key);
        let membership = configuration.membership.clone();
        let index = membership.index_of(id);
        let settings = match index {
            Some(_) => Settings::voter(id, key.core_id(), membership)?,
            None if configuration.names(id) => Settings::learner(id, key.core_id(), membership)?,
            None => return Ok(None),
        };
        // Voters that time out together can duel for ever.
        let mut timeouts = ELECTION_TIMEOUTS_TICKS;
        Random::new(setup.seed, ("timeouts", key.id)).shuffle(&mut timeouts);
        let options = Options {
            election_timeout_ticks: timeouts[index.unwrap_or(0)],
            rotating_ownership: configuration.mode == Mode::Rotating,
            ..Options::default()
        };
        Ok(Some(settings.with_options(options).with_rules(setup.rules.for_core())))
    }

    fn note_loaded(&mut self, source: Source) {
        if let Some(state) = self.machine.state() {
            self.note(Fact::Loaded(Rc::new(state.clone()), source));
        }
    }

    fn release_parked_envelopes(&mut self) {
        let (id, entered) = (self.machine.id, self.machine.configuration_id());
        let parked = self.stage.network.held().iter().filter(|envelope| {
            envelope.hold == Some(Hold::UntilHandover)
                && envelope.to == id
                && envelope.configuration < entered
        });
        for parked in parked.map(|envelope| envelope.id).collect::<Vec<_>>() {
            if let Some(mut envelope) = self.stage.network.take(parked) {
                envelope.hold = None;
                self.note(Fact::Unparked(envelope.clone()));
                self.stage.network.insert(envelope);
            }
        }
    }
}
