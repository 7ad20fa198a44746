//! A machine's parts, what can be asked of it, and how it crashes.

use std::collections::VecDeque;
use std::hash::Hasher;
use std::rc::Rc;

use stopsign_core::{NodeId, Role, Seal, Slot};

use super::contacts::Contacts;
use super::disk::Disk;
use super::elections::{Elector, Outlook, Succession};
use super::environment::{Environment, FollowUp, Halt, Outcome};
use super::gateway::{Gateway, OpenCall};
use super::replica::Replica;
use super::routes::leader_route;
use super::timer::Timer;
use crate::action::{CrashPlan, CrashPoint};
use crate::catalog::{CallId, Catalog, ConfigurationKey, Entry};
use crate::envelope::Envelope;
use crate::event::Fact;
use crate::fingerprint::fingerprint;
use crate::node::{Advice, GuestNode, Node, NodeReport, NodeView, first_timeout};
use crate::rule::Rules;
use crate::setup::Setup;
use crate::store::State;
use crate::time::Millis;

#[derive(Clone, Debug, Hash)]
pub struct Machine {
    pub id: NodeId,
    pub disk: Disk,
    pub is_up: bool,
    pub is_wiped: bool,
    pub crash_plan: Option<CrashPlan>,
    /// The configuration in which a stop sign first named it; 0 for the first members.
    pub(super) invited_from: u32,
    /// How often a guest has been started on it.
    pub(super) guest_lives: u32,
    // A crash loses these.
    pub is_paused: bool,
    /// What came while it was paused, oldest first.
    pub(super) backlog: VecDeque<Waiting>,
    pub(super) replica: Replica,
    pub(super) gateway: Gateway,
    pub(super) contacts: Contacts,
    /// Only a voter or a proposer has one.
    pub(super) elector: Option<Box<Elector>>,
    /// From entering a configuration until that has a leader.
    pub(super) succession: Option<Box<Succession>>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    Leader,
    Voter,
    Learner,
    Proposer,
    Joining,
    Removed,
    Down,
}

#[derive(Clone, Debug, Hash)]
pub(super) enum Waiting {
    Envelope(Rc<Envelope>),
    Call(CallId),
}

/// What a write to the disk is for. A planned crash may wait for a handover's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Write {
    Ordinary,
    Handover,
}

impl Machine {
    pub(crate) fn joining(id: NodeId, invited_from: u32) -> Self {
        Self {
            id,
            disk: Disk::default(),
            is_up: true,
            is_wiped: false,
            crash_plan: None,
            invited_from,
            guest_lives: 0,
            is_paused: false,
            backlog: VecDeque::new(),
            replica: Replica::empty(id),
            gateway: Gateway::default(),
            contacts: Contacts::default(),
            elector: None,
            succession: None,
        }
    }

    /// A machine that only shows a recorded node. Its checkpoint stands at the node's floor, and it
    /// has no journal.
    pub(crate) fn recorded(node: &NodeReport, configuration: ConfigurationKey) -> Self {
        let mut machine = Self::joining(node.status.id, 0);
        machine.replica.node = Some(Node::Recorded(Rc::new(node.clone())));
        machine.replica.state = Some(State::first(configuration));
        machine.disk.checkpoint = machine.replica.state.clone();
        machine.update_recorded(node);
        machine
    }

    pub(crate) fn is_recorded(&self) -> bool {
        matches!(self.replica.node, Some(Node::Recorded(_)))
    }

    pub(crate) fn update_recorded(&mut self, later: &NodeReport) {
        if let (Some(Node::Recorded(node)), Some(state), Some(checkpoint)) =
            (&mut self.replica.node, &mut self.replica.state, &mut self.disk.checkpoint)
        {
            Rc::make_mut(node).update(later);
            (state.applied, checkpoint.applied) = (later.status.prefix, later.status.memory_floor);
        }
    }

    /// `None` unless it is up and a member of its configuration.
    #[inline]
    pub fn node(&self) -> Option<NodeView<'_>> {
        self.replica.node.as_ref().map(Node::view)
    }

    /// Its node, if that is a guest.
    #[inline]
    pub fn guest(&self) -> Option<&GuestNode> {
        self.replica.guest()
    }

    /// Of all its node's state, including what the view leaves out.
    pub fn node_fingerprint(&self) -> u64 {
        fingerprint(&self.replica.node)
    }

    /// Adds what its own hash leaves out of its part in elections, as far as an envelope can bring
    /// that to light. Which of a voter's answers to a `prepare` it has heard is not among that.
    pub fn hash_elections(&self, hasher: &mut impl Hasher) {
        self.elector.iter().for_each(|elector| elector.hash_rest(hasher));
    }

    /// `None` while joining or down.
    pub fn state(&self) -> Option<&State> {
        self.replica.state.as_ref()
    }

    /// 0 while joining or down.
    pub fn configuration_id(&self) -> u32 {
        self.replica.configuration_id()
    }

    pub fn applied(&self) -> Slot {
        self.replica.applied()
    }

    /// Of a machine that is down, as far as its checkpoint goes.
    pub fn applied_or_saved(&self) -> Slot {
        let state = if self.is_up { self.state() } else { self.disk.checkpoint.as_ref() };
        state.map_or(0, |state| state.applied)
    }

    /// The stop sign that it has applied, while the handover is still to come.
    pub fn applied_stop(&self) -> Option<(Slot, ConfigurationKey)> {
        self.replica.applied_stop
    }

    /// The calls that are open at its gateway, oldest first.
    pub fn open_calls(&self) -> &[OpenCall] {
        self.gateway.calls()
    }

    /// Whether it is up and not paused.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.is_up && !self.is_paused
    }

    /// How many envelopes and calls wait for it to resume.
    pub fn backlog(&self) -> usize {
        self.backlog.len()
    }

    pub fn queued_envelopes(&self) -> impl Iterator<Item = &Envelope> {
        self.backlog.iter().filter_map(|waiting| match waiting {
            Waiting::Envelope(envelope) => Some(&**envelope),
            Waiting::Call(_) => None,
        })
    }

    pub fn seal(&self) -> Seal {
        self.replica.seal()
    }

    pub fn standing(&self) -> Standing {
        match self.replica.status() {
            _ if !self.is_up => Standing::Down,
            Some(node) if node.role == Role::Leader => Standing::Leader,
            Some(node) if node.is_voter => Standing::Voter,
            Some(_) if self.only_proposes() => Standing::Proposer,
            Some(_) => Standing::Learner,
            None if self.state().is_some() => Standing::Removed,
            None => Standing::Joining,
        }
    }

    /// Whether it is one of the `proposers`, leading or not.
    pub fn only_proposes(&self) -> bool {
        self.replica.only_proposes
    }

    /// Whether its configuration has `proposers`, and so its voters are the textbook's acceptors.
    pub fn has_proposers(&self) -> bool {
        self.replica.has_proposers
    }

    /// Whether it is a voter or proposer in a configuration that has a leader.
    pub fn can_campaign(&self) -> bool {
        self.only_proposes()
            || self.replica.status().is_some_and(|node| node.is_voter && !node.rotates)
    }

    /// `None` unless it is a simulated voter or proposer.
    pub fn outlook(&self, now: Millis) -> Option<Outlook> {
        Some(self.elector.as_ref()?.outlook(self.node()?.membership().ids(), now))
    }

    /// The node that it takes for the leader. A follower's calls go there.
    pub fn leader_in_view(&self, rules: Rules) -> Option<NodeId> {
        let node = self.replica.status()?;
        if node.role != Role::Follower || !self.can_campaign() {
            return node.leader_hint;
        }
        leader_route(&self.replica, self.elector.as_deref(), rules).map(|route| route.to)
    }

    /// Whether it is in line for the first campaign of its configuration.
    pub fn may_succeed(&self) -> bool {
        self.succession.as_ref().is_some_and(|succession| succession.is_in_line())
    }

    /// Whether it leads or owns slots.
    pub fn is_proposer(&self) -> bool {
        self.replica.is_proposer()
    }

    /// Whether `peer` has sent it a `status` of its configuration since it booted or entered that.
    pub fn has_heard(&self, peer: NodeId) -> bool {
        self.contacts.has_heard(peer)
    }

    /// Whether it is removed, and a majority of the new voters have told it that they have the state.
    pub fn is_safe_to_switch_off(&self, catalog: &Catalog) -> bool {
        self.state().filter(|_| self.standing() == Standing::Removed).is_some_and(|state| {
            let voters = catalog.configuration(state.configuration).voters();
            voters.iter().filter(|&&voter| self.has_heard(voter)).count() * 2 > voters.len()
        })
    }

    /// The checkpoint that it would save or send now.
    pub(crate) fn fresh_checkpoint(&self) -> Option<State> {
        self.replica.fresh_checkpoint()
    }

    /// A copy that has only what a restart would read from its disk, before it applies any of that.
    /// `None` if the disk is empty, or no node can start from it.
    pub fn restored_from_disk(&self, setup: &Setup, catalog: &Catalog) -> Option<Self> {
        let checkpoint = self.disk.checkpoint.clone()?;
        let saved = self.disk.records_after(&checkpoint);
        let replica = Replica::start(self.id, checkpoint, &saved, setup, catalog).ok()?;
        Some(Self { replica, ..Self::joining(self.id, self.invited_from) })
    }

    /// Roughly, the memory that a copy takes, leaving out the store.
    pub(crate) fn bytes(&self) -> usize {
        let node = self.replica.node.as_ref().map_or(0, Node::bytes);
        let syncs = self.disk.syncs.as_ref().map_or(0, |syncs| syncs.bytes());
        size_of::<Self>()
            + size_of_val(&self.disk.journal[..])
            + node
            + syncs
            + self.backlog.len() * size_of::<Waiting>()
    }

    #[inline(always)]
    fn for_each_timer(&self, mut visit: impl FnMut(Millis, Timer)) {
        if self.is_paused {
            // Deadlines are the clients' own, and come in the order of the calls.
            return self
                .open_calls()
                .iter()
                .take(1)
                .for_each(|call| visit(call.deadline, Timer::Deadline(0)));
        }
        let mut visit_if_set =
            |due: Option<Millis>, timer| due.into_iter().for_each(|due| visit(due, timer));
        visit_if_set(self.contacts.status_due(), Timer::Status);
        visit_if_set(self.succession.as_ref().and_then(|pending| pending.due), Timer::Succession);
        visit_if_set(self.disk.sync_ends_at(), Timer::Sync);
        for (index, call) in self.open_calls().iter().enumerate() {
            visit_if_set(Some(call.deadline), Timer::Deadline(index));
            visit_if_set(call.grace.map(|(_, ends)| ends), Timer::Grace(index));
            visit_if_set(call.resend_at, Timer::Resend(index));
            visit_if_set(call.relay_at, Timer::Relay(index));
        }
    }

    /// When its earliest timer runs out; [`Millis::MAX`] if it has none. Every event asks this.
    #[inline]
    pub(crate) fn timer_due(&self) -> Millis {
        let mut earliest = Millis::MAX;
        self.for_each_timer(|due, _| earliest = earliest.min(due));
        earliest
    }

    /// The first to fire of those that run out at `time`.
    pub(crate) fn timer_at(&self, time: Millis) -> Option<Timer> {
        let mut first = None;
        self.for_each_timer(|due, timer| {
            if due == time && first.is_none_or(|other| timer < other) {
                first = Some(timer);
            }
        });
        first
    }

    /// Takes up the election timeout that has replaced the set-up's, if any has.
    pub(crate) fn adopt_timeout(&mut self, env: &Environment) {
        if let (Some(range), Some(elector), Some(own)) =
            (env.conditions.timeout(), &mut self.elector, self.replica.configuration())
        {
            let index = own.membership.index_of(self.id).unwrap_or(0);
            elector.set_timeout(range);
            self.replica.advise(Advice::Timeout(first_timeout(
                env.setup.seed,
                own.id,
                index,
                range,
            )));
        }
    }

    /// A disk that has got quicker does not keep up a sync for as long as it would have.
    pub(crate) fn hasten_sync(&mut self, latest_end: Millis) {
        if let Some(syncs) = &mut self.disk.syncs {
            syncs.ends_at = syncs.ends_at.min(latest_end);
        }
    }

    /// Applies a decided entry, and answers the call that it may be.
    #[inline]
    pub(super) fn apply(&mut self, slot: Slot, entry: Entry, env: &mut Environment) {
        if let Some(effect) = self.replica.apply(slot, entry, env)
            && let (Entry::Call(call), Some(result)) = (entry, effect.result())
        {
            self.gateway.answer(call, result, &self.replica, env);
        }
    }

    pub(super) fn crash(&mut self, point: Option<CrashPoint>, env: &mut Environment) {
        env.follow_ups.retain(|&follow_up| follow_up != FollowUp::Backlog(self.id));
        self.gateway.close(env);
        self.disk.lose_unsynced(env);
        (self.replica, self.contacts) = (Replica::empty(self.id), Contacts::default());
        (self.elector, self.succession) = (None, None);
        (self.is_paused, self.backlog) = (false, VecDeque::new());
        (self.is_up, self.crash_plan) = (false, None);
        env.note(Fact::Crashed(point));
    }

    /// Runs `write`, unless a planned crash comes first; one can also come straight after it.
    #[inline]
    pub(super) fn write_durably<T>(
        &mut self,
        purpose: Write,
        env: &mut Environment,
        write: impl FnOnce(&mut Self, &mut Environment) -> T,
    ) -> Outcome<T> {
        let plan = self.crash_plan.filter(|plan| purpose == Write::Handover || !plan.in_handover);
        let Some(plan) = plan else { return Ok(write(self, env)) };
        if plan.point == CrashPoint::BeforeSend {
            write(self, env);
            for slow in self.disk.take_slow_writes(env) {
                self.disk.carry_out(slow, env);
            }
        }
        self.crash(Some(plan.point), env);
        Err(Halt::Crashed)
    }
}
