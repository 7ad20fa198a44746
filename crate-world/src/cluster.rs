//! The machines, the network and the books as they stand, and how one event changes them.

use std::collections::VecDeque;
use std::rc::Rc;

use stopsign_core::{Error, NodeId, Reaction};
use strum::VariantArray;

use crate::catalog::Catalog;
use crate::condition::{Conditions, Share};
use crate::configuration::Configuration;
use crate::digest::{Digest, Digestible};
use crate::envelope::{Envelope, Kind};
use crate::event::{CallMoment, Cause, Event, Loss};
use crate::guest::{Guest, Request};
use crate::host::{Environment, FollowUp, GuestTraffic, Machine, Outcome, Timer, Turn};
use crate::limits::{MAX_MACHINES, MAX_WAITING};
use crate::load::Load;
use crate::names::Names;
use crate::network::Network;
use crate::observer::Observer;
use crate::random::Random;
use crate::rule::Rules;
use crate::setup::Setup;
use crate::shared_vec::own;
use crate::spares::Spares;
use crate::time::{Millis, Step};

/// All that words, pictures and checks read. Copies share what neither changes.
#[derive(Clone, Debug)]
pub struct Cluster {
    /// In order of appearance.
    pub(crate) machines: Vec<Rc<Machine>>,
    pub(crate) env: Environment,
    pub(crate) observer: Observer,
    pub(crate) steps: Step,
    /// When each machine's earliest timer runs out.
    timers: [Millis; MAX_MACHINES],
    /// No host timer is due earlier, though none need be due then.
    no_timer_before: Millis,
}

impl Cluster {
    pub(crate) fn new(setup: Rc<Setup>) -> Result<Self, Error> {
        let mut catalog = Catalog::with_names(setup.names.clone());
        let configuration = setup.first_configuration()?;
        let mut members: Vec<_> = configuration.members().collect();
        if members.len() > MAX_MACHINES {
            return Err(Error::TooManyMembers);
        }
        members.sort_unstable();
        let mut digest = Digest::default();
        (&configuration, setup.rules).add_to(&mut digest);
        let first = catalog.add_configuration(configuration);
        let observer = Observer::new(first, setup.guest.is_some());
        let mut cluster = Self::empty(setup, catalog, observer);
        cluster.env.digest = digest;
        for id in members {
            let mut machine = Machine::joining(id, 0);
            Turn { machine: &mut machine, env: &mut cluster.env }.play(|turn| turn.found(first));
            cluster.env.follow_ups.extend(machine.guest().map(|_| FollowUp::Start(id)));
            cluster.machines.push(Rc::new(machine));
        }
        cluster.review_timers();
        Ok(cluster)
    }

    /// At step 0, with no machines yet.
    pub(crate) fn empty(setup: Rc<Setup>, catalog: Catalog, observer: Observer) -> Self {
        let env = Environment {
            latencies: Random::new(setup.seed, "latencies"),
            // A guest holds its own elections.
            rules: setup.guest.as_ref().map_or(setup.rules, |_| setup.rules.and(Rules::FORMAT_1)),
            setup,
            now: 0,
            network: Network::default(),
            spare_envelopes: Spares::default(),
            conditions: Rc::default(),
            catalog,
            event: Event::default(),
            follow_ups: VecDeque::new(),
            digest: Digest::default(),
            load: Load::default(),
            deferred: None,
            guest_traffic: GuestTraffic::default(),
            trouble: None,
        };
        let timers = [Millis::MAX; MAX_MACHINES];
        Self { machines: Vec::new(), env, observer, steps: 0, timers, no_timer_before: 0 }
    }

    /// Gives a cluster that is to be kept machines of its own, with no room to spare. If it shared
    /// them, it would end up with the originals and all the room that their lists ever had.
    pub fn copy_machines(&mut self) {
        for machine in &mut self.machines {
            Rc::make_mut(machine);
        }
    }

    /// Roughly, what a copy would add to one that was kept of an `earlier` step.
    pub fn bytes_not_in(&self, earlier: &Self) -> usize {
        let bytes = |machine: &Machine| {
            let then = earlier.machine(machine.id).and_then(Machine::state);
            let store = machine.state().zip(then).map_or(0, |(now, then)| now.bytes_not_in(then));
            machine.bytes() + store
        };
        self.machines().map(bytes).sum::<usize>()
            + self.network().in_flight() * size_of::<Envelope>()
    }

    pub fn setup(&self) -> &Rc<Setup> {
        &self.env.setup
    }

    pub fn now(&self) -> Millis {
        self.env.now
    }

    /// How many events there have been.
    pub fn steps(&self) -> Step {
        self.steps
    }

    /// The latest event.
    pub fn event(&self) -> &Event {
        &self.env.event
    }

    /// Of the whole event stream.
    pub fn digest(&self) -> u64 {
        self.env.digest.finish()
    }

    /// As the command line and the JavaScript API show it.
    pub fn digest_text(&self) -> String {
        format!("{:016x}", self.digest())
    }

    /// In order of appearance.
    pub fn machines(
        &self,
    ) -> impl ExactSizeIterator<Item = &Machine> + DoubleEndedIterator + Clone {
        self.machines.iter().map(|machine| &**machine)
    }

    #[inline]
    pub fn index_of(&self, id: NodeId) -> Option<usize> {
        // Most runs number their machines from 1.
        let likely = usize::from(id.0).wrapping_sub(1);
        if self.machines.get(likely).is_some_and(|machine| machine.id == id) {
            return Some(likely);
        }
        self.machines.iter().position(|machine| machine.id == id)
    }

    pub fn machine(&self, id: NodeId) -> Option<&Machine> {
        Some(&self.machines[self.index_of(id)?])
    }

    /// The latest configuration that has started.
    pub fn current_configuration(&self) -> &Configuration {
        self.catalog().configuration(self.observer.log.latest_epoch().configuration)
    }

    pub fn network(&self) -> &Network {
        &self.env.network
    }

    pub fn conditions(&self) -> &Conditions {
        &self.env.conditions
    }

    pub fn names(&self) -> &Names {
        &self.setup().names
    }

    pub fn catalog(&self) -> &Catalog {
        &self.env.catalog
    }

    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// The node that its voters run, if that is not the core.
    pub fn guest(&self) -> Option<&Guest> {
        self.env.setup.guest.as_ref()
    }

    pub fn guest_traffic(&self) -> &GuestTraffic {
        &self.env.guest_traffic
    }

    /// The kinds of envelope that its machines may send, as far as is known.
    pub fn kinds(&self) -> Vec<Kind> {
        let Some(guest) = self.guest() else { return Kind::VARIANTS.into() };
        let mut kinds = guest.kinds();
        kinds.retain(|kind| !Kind::OF_HOSTS.contains(kind));
        kinds.extend(Kind::OF_HOSTS);
        kinds
    }

    /// Has a guest's program work on a round of ticks at once.
    pub(crate) fn foresee_ticks(&self) {
        let Some(guest) = self.guest() else { return };
        let running = self.machines().filter(|machine| machine.is_running());
        let lives = running.filter_map(|machine| machine.guest()?.latest());
        guest.foresee(lives.map(|latest| (latest, Request::Tick)));
    }

    /// The same for envelopes that are about to arrive in this order: the first for each machine.
    pub fn foresee_arrivals<'a>(&'a self, envelopes: impl Iterator<Item = &'a Envelope> + Clone) {
        let Some(guest) = self.guest() else { return };
        let running = self.machines().filter(|machine| machine.is_running());
        guest.foresee(running.filter_map(|machine| {
            let next = envelopes.clone().find(|envelope| envelope.to == machine.id)?;
            let arrives = next.configuration == machine.configuration_id()
                && !self.network().cuts().iter().any(|cut| cut.swallows(next))
                && !self.is_lost_by_chance(next);
            let body = next.payload.guest_body().filter(|_| arrives)?;
            Some((machine.guest()?.latest()?, Request::Message(next.from, body)))
        }));
    }

    /// Whether it follows a recording, and so takes no actions.
    pub fn is_recorded(&self) -> bool {
        self.machines().any(Machine::is_recorded)
    }

    /// When the earliest host timer runs out; [`Millis::MAX`] if none is set.
    #[inline]
    pub(crate) fn timer_due(&self) -> Millis {
        let load = self.load_timers().map(|(due, _)| due);
        let own = self.timers.iter().take(self.machines.len()).copied();
        own.chain(load).fold(Millis::MAX, Ord::min)
    }

    #[inline]
    pub(crate) fn no_timer_before(&self) -> Millis {
        self.no_timer_before
    }

    /// The next call of `clients` at each gateway that exists, with that machine's index.
    fn load_timers(&self) -> impl Iterator<Item = (Millis, usize)> {
        self.env.load.next_calls().filter_map(|(due, id)| Some((due, self.index_of(id)?)))
    }

    /// For when a timer may have been set outside its machine's step.
    pub(crate) fn review_timers(&mut self) {
        for (due, machine) in self.timers.iter_mut().zip(&self.machines) {
            *due = machine.timer_due();
        }
        self.no_timer_before = 0;
    }

    /// Ends the earliest slow sync of a running machine now, and returns whether there was one.
    pub(crate) fn finish_a_sync(&mut self) -> bool {
        let running = self.machines().enumerate().filter(|(_, machine)| machine.is_running());
        let ends =
            running.filter_map(|(index, machine)| Some((machine.disk.sync_ends_at()?, index)));
        let Some((_, index)) = ends.min() else { return false };
        self.happen_at(index, Cause::Synced, |turn| turn.fire(Timer::Sync));
        true
    }

    /// The next host timer up to `limit`, and its machine's index.
    #[inline]
    pub(crate) fn timer_due_by(&mut self, limit: Millis) -> Option<(Millis, Timer, usize)> {
        if self.no_timer_before <= limit {
            self.no_timer_before = self.timer_due();
        }
        let due = self.no_timer_before;
        // One that ran out during a pause, or before its machine appeared, fires now.
        let fires_at = Some(due.max(self.now())).filter(|&time| time <= limit)?;
        let machines = self.machines().enumerate().filter(|&(index, _)| self.timers[index] == due);
        let own = machines.filter_map(|(index, machine)| Some((machine.timer_at(due)?, index)));
        let load = self.load_timers().filter(|&(time, _)| time == due);
        let (timer, index) = own.chain(load.map(|(_, index)| (Timer::Load, index))).min()?;
        Some((fires_at, timer, index))
    }

    /// Lets the next event that must follow straight on the latest happen, if there is one.
    #[inline]
    pub(crate) fn follow_up(&mut self) -> bool {
        !self.env.follow_ups.is_empty() && self.take_follow_up()
    }

    #[inline(never)]
    fn take_follow_up(&mut self) -> bool {
        let Some(follow_up) = self.env.follow_ups.pop_front() else { return false };
        match follow_up {
            FollowUp::Start(id) => {
                let Some(index) = self.index_of(id) else { return false };
                self.happen_at(index, Cause::Start, |turn| turn.start_guest());
            }
            FollowUp::Handover(id) => {
                let Some(index) = self.index_of(id) else { return false };
                self.happen_at(index, Cause::Handover { from: None }, |turn| turn.hand_over(false));
            }
            FollowUp::Backlog(id) => {
                let Some(index) = self.index_of(id) else { return false };
                self.happen_at(index, Cause::Clock, |turn| turn.work_off_backlog());
            }
            FollowUp::Offer(call) => {
                let Some(index) = self.index_of(self.catalog().call(call).gateway) else {
                    return false;
                };
                let cause = Cause::Call(call, CallMoment::RouteFound);
                self.happen_at(index, cause, |turn| turn.offer_waiting_call(call));
            }
        }
        true
    }

    /// Moves the clock on to the next envelope, and returns whether there was one.
    #[inline]
    pub(crate) fn let_next_arrive(&mut self) -> bool {
        let Some(envelope) = self.env.network.take_next() else { return false };
        self.env.now = self.env.now.max(envelope.arrives_at);
        self.arrive(envelope);
        true
    }

    #[inline]
    pub(crate) fn arrive(&mut self, envelope: Rc<Envelope>) {
        if self.network().cuts().iter().any(|cut| cut.swallows(&envelope)) {
            return self.happen(Cause::Lost(envelope, Loss::Cut));
        }
        if !self.conditions().in_force().is_empty() && self.is_lost_by_chance(&envelope) {
            return self.happen(Cause::Lost(envelope, Loss::Chance));
        }
        let Some(index) = self.index_of(envelope.to).filter(|&index| self.machines[index].is_up)
        else {
            return self.happen(Cause::Lost(envelope, Loss::ReceiverDown));
        };
        if self.machines[index].is_paused {
            return self.queue_at(index, envelope);
        }
        self.happen_at(index, Cause::Arrived(envelope.clone()), |turn| turn.receive(&envelope));
    }

    #[cold]
    fn queue_at(&mut self, index: usize, envelope: Rc<Envelope>) {
        if self.machines[index].backlog() >= MAX_WAITING {
            return self.happen(Cause::Lost(envelope, Loss::Overflow));
        }
        self.happen_at(index, Cause::Queued(envelope.clone()), |turn| turn.queue(envelope));
    }

    /// Each envelope has a draw of its own, so the order of arrivals makes no difference.
    #[inline]
    fn is_lost_by_chance(&self, envelope: &Envelope) -> bool {
        let share = self.conditions().loss(envelope.from, envelope.to);
        let draw =
            || Random::new(self.setup().seed, ("loss", envelope.id)).below(Share::ALL.0.into());
        share != Share::NONE && draw() < share.0.into()
    }

    #[inline]
    pub(crate) fn open_event(&mut self, machine: Option<NodeId>, cause: Cause) {
        let event = &mut self.env.event;
        (event.step, event.time, event.machine) = (self.steps + 1, self.env.now, machine);
        (event.reaction, event.refusal) = (Reaction::Idle, None);
        event.facts.clear();
        if let Cause::Arrived(envelope) | Cause::Lost(envelope, _) = &event.cause {
            self.env.spare_envelopes.salvage(envelope);
        }
        event.cause = cause;
    }

    #[inline]
    pub(crate) fn play(
        &mut self,
        index: usize,
        cause: Cause,
        body: impl FnOnce(&mut Turn<'_>) -> Outcome,
    ) {
        self.open_event(Some(self.machines[index].id), cause);
        let machine = own(&mut self.machines[index]);
        Turn { machine, env: &mut self.env }.play(body);
        self.timers[index] = machine.timer_due();
        self.no_timer_before = self.no_timer_before.min(self.timers[index]);
    }

    /// `index` is that of the event's machine, if it has one.
    pub(crate) fn close_event(&mut self, index: usize) {
        self.steps += 1;
        self.observer.observe(&mut self.env.event, index, &self.env.catalog);
        self.env.event.add_to(&mut self.env.digest);
        if self.env.event.refusal.is_some() {
            self.observer.observe_refusal(&mut self.env.event, index);
        }
    }

    /// An event on one machine.
    #[inline]
    pub(crate) fn happen_at(
        &mut self,
        index: usize,
        cause: Cause,
        body: impl FnOnce(&mut Turn<'_>) -> Outcome,
    ) {
        self.play(index, cause, body);
        self.close_event(index);
    }

    /// An event in which no machine takes part.
    pub(crate) fn happen(&mut self, cause: Cause) {
        self.open_event(None, cause);
        self.close_event(0);
    }
}
