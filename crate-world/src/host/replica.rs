//! A machine's copy of the log and the store, in memory.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use stopsign_core::{Error, NodeId, Released, Role, Seal, Slot, SlotState};

use super::environment::Environment;
use crate::catalog::{Catalog, Client, ConfigurationKey, Datum, Entry};
use crate::configuration::Configuration;
use crate::envelope::{Message, Payload};
use crate::event::{Fact, Record};
use crate::node::{Advice, GuestNode, Node, NodeStatus, Start};
use crate::rule::Rule;
use crate::setup::Setup;
use crate::store::{Effect, State};
use crate::time::Millis;

/// A lost `accept` can leave a leader waiting for good, while its heartbeats hold off the election
/// that would mend it.
pub const STUCK_LEADER_PATIENCE: Millis = 2000;

#[derive(Clone, Debug)]
pub(super) struct Replica {
    pub id: NodeId,
    /// `None` while joining or down.
    pub state: Option<State>,
    /// The state's, which most events need.
    configuration: Option<Rc<Configuration>>,
    /// `None` also where the configuration does not name the machine.
    pub node: Option<Node>,
    /// The stop sign that it has applied, while the handover is still to come.
    pub applied_stop: Option<(Slot, ConfigurationKey)>,
    /// Its configuration has it among the `proposers`.
    pub only_proposes: bool,
    /// Its configuration has any.
    pub has_proposers: bool,
    /// A leader's prefix, and since when it has stood below a slot that it proposed.
    stuck: Option<(Slot, Millis)>,
}

/// The state names the configuration.
impl Hash for Replica {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self {
            id,
            state,
            node,
            applied_stop,
            only_proposes,
            has_proposers,
            stuck,
            configuration: _,
        } = self;
        (id, state, node, applied_stop, only_proposes, has_proposers, stuck).hash(hasher);
    }
}

impl Replica {
    pub fn empty(id: NodeId) -> Self {
        Self {
            id,
            state: None,
            configuration: None,
            node: None,
            applied_stop: None,
            only_proposes: false,
            has_proposers: false,
            stuck: None,
        }
    }

    /// The one way that a node comes to be: from a checkpoint and the records after it.
    pub fn start(
        id: NodeId,
        checkpoint: State,
        saved: &[Record],
        setup: &Setup,
        catalog: &Catalog,
    ) -> Result<Self, Error> {
        let configuration = catalog.configuration(checkpoint.configuration);
        let start = || {
            Node::start(Start {
                id,
                key: checkpoint.configuration,
                configuration,
                seed: setup.seed,
                rules: setup.rules,
                timeout: setup.timeout,
                base: checkpoint.start(),
                checkpoint: checkpoint.applied,
                saved,
                is_guest: setup.guest.is_some() && configuration.membership.contains(id),
            })
        };
        let node = configuration.names(id).then(start).transpose()?;
        let only_proposes = configuration.proposers.contains(&id);
        let has_proposers = !configuration.proposers.is_empty();
        let (state, configuration) = (Some(checkpoint), Some(configuration.clone()));
        Ok(Self { state, configuration, node, only_proposes, has_proposers, ..Self::empty(id) })
    }

    #[inline(always)]
    pub fn status(&self) -> Option<NodeStatus> {
        Some(self.node.as_ref()?.status())
    }

    #[inline]
    pub fn guest(&self) -> Option<&GuestNode> {
        match &self.node {
            Some(Node::Guest(node)) => Some(node),
            _ => None,
        }
    }

    pub fn advise(&mut self, advice: Advice) {
        if let Some(node) = &mut self.node {
            node.advise(advice);
        }
    }

    /// 0 while joining or down.
    pub fn configuration_id(&self) -> u32 {
        self.state.as_ref().map_or(0, |state| state.configuration.id)
    }

    pub fn configuration(&self) -> Option<&Rc<Configuration>> {
        self.configuration.as_ref()
    }

    /// Takes a peer's state, and keeps the node.
    pub fn adopt(&mut self, state: State, catalog: &Catalog) {
        self.configuration = Some(catalog.configuration(state.configuration).clone());
        self.state = Some(state);
    }

    pub fn applied(&self) -> Slot {
        self.state.as_ref().map_or(0, |state| state.applied)
    }

    #[inline]
    pub fn seal(&self) -> Seal {
        self.node.as_ref().map_or(Seal::Open, |node| node.with_status(|node| node.seal))
    }

    pub fn is_voter(&self) -> bool {
        self.status().is_some_and(|node| node.is_voter)
    }

    pub fn is_learner(&self) -> bool {
        !self.only_proposes && self.status().is_some_and(|node| !node.is_voter)
    }

    pub fn knows_of_leaders(&self) -> bool {
        self.status().is_some_and(|node| node.knows_of_leaders())
    }

    pub fn is_proposer(&self) -> bool {
        self.status().is_some_and(|node| node.is_proposer())
    }

    /// The checkpoint that it would save or send now. It stops short of an applied stop sign, or a
    /// restart from it would lose the seal.
    pub fn fresh_checkpoint(&self) -> Option<State> {
        let mut state = self.state.clone()?;
        state.applied = self.checkpoint_slot();
        Some(state)
    }

    /// The slot of [`Self::fresh_checkpoint`].
    pub fn checkpoint_slot(&self) -> Slot {
        self.applied_stop.map_or(self.applied(), |(stop_slot, _)| stop_slot - 1)
    }

    /// The result of a client's call, if the store still has that as its last.
    pub fn result_of(&self, client: Client, number: u32) -> Option<Datum> {
        let (last, result) = self.state.as_ref()?.last_call_of(client)?;
        (last == number).then_some(result)
    }

    /// Sends an envelope that is stamped with its configuration.
    #[inline]
    pub fn send(&self, to: NodeId, payload: Payload, env: &mut Environment) {
        env.send(self.id, self.configuration_id(), to, payload);
    }

    pub fn tell_learners(&self, decisions: &[Released<Entry>], env: &mut Environment) {
        let Some(configuration) = self.configuration() else { return };
        for &learner in &configuration.learners {
            for &Released { slot, value } in decisions {
                self.send(learner, Payload::Core(Message::Commit { slot, value }), env);
            }
        }
    }

    /// Applies a decided entry to the store, unless the store has it already.
    #[inline]
    pub fn apply(&mut self, slot: Slot, entry: Entry, env: &mut Environment) -> Option<Effect> {
        let state = self.state.as_mut().filter(|state| slot > state.applied)?;
        let configuration = state.configuration;
        state.applied = slot;
        let effect = match entry {
            Entry::Call(id) => state.execute(env.catalog.call(id), env.enforces(Rule::Deduplicate)),
            Entry::Stop(next) if next.id > configuration.id => {
                self.applied_stop.get_or_insert((slot, next));
                Effect::None
            }
            _ => Effect::None,
        };
        env.note(Fact::Applied { configuration, slot, entry, effect });
        Some(effect)
    }

    /// A vote for a stop sign can be replaced, and one chosen beyond a gap can be preceded by
    /// another. Only an applied one is known to end the configuration.
    #[inline]
    pub fn stop_sign_to_act_on(&self, env: &Environment) -> Option<(Slot, ConfigurationKey)> {
        let on_vote = !env.enforces(Rule::DecidedBeforeHandover);
        let beyond_gap = !env.enforces(Rule::PrefixBeforeHandover);
        if self.applied_stop.is_some() || !(on_vote || beyond_gap) || self.seal() == Seal::Open {
            return self.applied_stop;
        }
        self.lowest_stop_sign(on_vote)
    }

    #[cold]
    fn lowest_stop_sign(&self, counts_votes: bool) -> Option<(Slot, ConfigurationKey)> {
        let slots = self.node.as_ref()?.view().held_slots().into_iter();
        let mut usable = slots.filter(|held| counts_votes || held.state == SlotState::Chosen);
        usable.find_map(|held| match held.value {
            Entry::Stop(next) if next.id > self.configuration_id() => Some((held.slot, next)),
            _ => None,
        })
    }

    /// Its seal, and the prefix of a leader that waits for a slot that it has proposed.
    #[inline]
    pub fn seal_and_standstill(&self) -> (Seal, Option<Slot>) {
        let of = |node: NodeStatus| {
            let waits = node.role == Role::Leader && node.prefix + 1 < node.frontier;
            (node.seal, waits.then_some(node.prefix))
        };
        self.node.as_ref().map_or((Seal::Open, None), |node| node.with_status(of))
    }

    #[inline]
    pub fn note_standstill(&mut self, waiting_at: Option<Slot>, now: Millis) {
        if waiting_at != self.stuck.map(|(prefix, _)| prefix) {
            self.stuck = waiting_at.map(|prefix| (prefix, now));
        }
    }

    /// Whether it leads and has stood still for too long. If so, the wait begins again.
    pub fn runs_out_of_patience(&mut self, patience: Millis, now: Millis) -> bool {
        self.stuck.take_if(|(_, since)| now - *since >= patience).is_some()
    }
}
