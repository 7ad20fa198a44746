//! The whole cluster. It changes only by applying an action, and tells what happened as events.

mod actions;
mod chaos;
mod clock;
mod error;
mod interventions;
mod progress;
mod recorded;
mod task;

use std::collections::VecDeque;
use std::rc::Rc;

use stopsign_core::{Error, NodeId, Reaction};

use crate::catalog::Catalog;
use crate::configuration::Configuration;
use crate::digest::{Digest, Digestible};
use crate::envelope::Envelope;
use crate::event::{Cause, Event, Refusal};
use crate::faults::Cluster;
use crate::host::{Environment, Machine, Outcome, Turn};
use crate::limits::{MAX_MACHINES, TICK};
use crate::network::Network;
use crate::observer::Observer;
use crate::random::Random;
use crate::setup::Setup;
use crate::time::{Millis, Step};
pub use error::ActionError;
use task::Task;

/// Cloning one is cheap: the copies share what neither changes.
#[derive(Clone, Debug)]
pub struct World {
    /// In order of appearance.
    machines: Vec<Rc<Machine>>,
    env: Environment,
    observer: Observer,
    steps: Step,
    task: Task,
    /// How many more events the task may have.
    allowance: u32,
    refusal: Option<Refusal>,
    next_tick: Millis,
    /// How many machines have had the tick at `next_tick`.
    ticked: usize,
    ticks_by_hand: u32,
    /// No host timer is due earlier, though none need be due then.
    no_timer_before: Millis,
}

impl World {
    pub fn new(setup: Rc<Setup>) -> Result<Self, Error> {
        let mut catalog = Catalog::default();
        let configuration = setup.first_configuration()?;
        let mut members: Vec<_> = configuration.members().collect();
        if members.len() > MAX_MACHINES {
            return Err(Error::TooManyMembers);
        }
        members.sort_unstable();
        let mut digest = Digest::default();
        (&configuration, setup.rules).add_to(&mut digest);
        let first = catalog.add_configuration(configuration);
        let mut world = Self::empty(setup, catalog, Observer::new(first));
        world.env.digest = digest;
        for id in members {
            let mut machine = Machine::joining(id, 0);
            Turn { machine: &mut machine, env: &mut world.env }.play(|turn| turn.found(first));
            world.machines.push(Rc::new(machine));
        }
        Ok(world)
    }

    /// At step 0, with no machines yet.
    fn empty(setup: Rc<Setup>, catalog: Catalog, observer: Observer) -> Self {
        let env = Environment {
            latencies: Random::new(setup.seed, "latencies"),
            setup,
            now: 0,
            network: Network::default(),
            catalog,
            event: Event::default(),
            follow_ups: VecDeque::new(),
            digest: Digest::default(),
        };
        Self {
            machines: Vec::new(),
            env,
            observer,
            steps: 0,
            task: Task::Done,
            allowance: 0,
            refusal: None,
            next_tick: TICK,
            ticked: 0,
            ticks_by_hand: 0,
            no_timer_before: 0,
        }
    }

    /// Gives a world that is to be kept machines of its own, with no room to spare. If it shared
    /// them, it would end up with the originals and all the room that their lists ever had.
    pub(crate) fn copy_machines(&mut self) {
        for machine in &mut self.machines {
            Rc::make_mut(machine);
        }
    }

    /// Roughly, what a copy would add to one that was kept of an `earlier` step.
    pub(crate) fn bytes_not_in(&self, earlier: &Self) -> usize {
        let own = |machine: &Machine| {
            let then = earlier.machine(machine.id).and_then(Machine::state);
            let store = machine.state().zip(then).map_or(0, |(now, then)| now.bytes_not_in(then));
            machine.bytes() + store
        };
        self.machines().map(own).sum::<usize>() + self.network().in_flight() * size_of::<Envelope>()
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

    pub fn catalog(&self) -> &Catalog {
        &self.env.catalog
    }

    /// What [`crate::faults`] draws its targets from.
    pub fn cluster(&self) -> Cluster<'_> {
        let Environment { network, catalog, setup, now, .. } = &self.env;
        Cluster { machines: &self.machines, network, catalog, setup, now: *now }
    }

    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// How the latest action was refused, if it was; for `deliver`, at the receiver.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    #[inline]
    fn open_event(&mut self, machine: Option<NodeId>, cause: Cause) {
        let event = &mut self.env.event;
        (event.step, event.time) = (self.steps + 1, self.env.now);
        (event.machine, event.cause) = (machine, cause);
        (event.reaction, event.refusal) = (Reaction::Idle, None);
        event.facts.clear();
    }

    #[inline]
    fn play(&mut self, place: usize, cause: Cause, body: impl FnOnce(&mut Turn<'_>) -> Outcome) {
        self.open_event(Some(self.machines[place].id), cause);
        let machine = Rc::make_mut(&mut self.machines[place]);
        Turn { machine, env: &mut self.env }.play(body);
        if let Some((due, _)) = machine.next_timer() {
            self.no_timer_before = self.no_timer_before.min(due);
        }
    }

    /// `place` is that of the event's machine, if it has one.
    fn close_event(&mut self, place: usize) {
        self.steps += 1;
        self.observer.observe(&mut self.env.event, place, &self.env.catalog);
        self.env.event.add_to(&mut self.env.digest);
        self.observer.observe_refusal(&mut self.env.event, place);
    }

    /// An event on one machine.
    #[inline]
    fn happen_at(
        &mut self,
        place: usize,
        cause: Cause,
        body: impl FnOnce(&mut Turn<'_>) -> Outcome,
    ) {
        self.play(place, cause, body);
        self.close_event(place);
    }

    /// An event in which no machine takes part.
    fn happen(&mut self, cause: Cause) {
        self.open_event(None, cause);
        self.close_event(0);
    }
}
