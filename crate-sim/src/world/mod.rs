//! The whole cluster. It changes only by applying an action, and tells what happened as events.

mod actions;
mod chaos;
mod clock;
mod error;
mod meddling;
mod progress;

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use stopsign_core::{Error, NodeId, Reaction};

use crate::action::Action;
use crate::catalog::Catalog;
use crate::envelope::{Envelope, EnvelopeId};
use crate::event::{CallMoment, Cause, Event, Refusal};
use crate::host::{FollowUp, Machine, Outcome, Stage, Turn};
use crate::limits::{MAX_IN_FLIGHT, MAX_MACHINES, MAX_STEPS, TICK};
use crate::network::Network;
use crate::observer::Observer;
use crate::random::{Digest, Random};
use crate::setup::Setup;
use crate::time::{Millis, Step};
pub use chaos::Gremlin;
pub use error::ActionError;

/// Cloning one is cheap: the copies share what neither changes.
#[derive(Clone, Debug)]
pub struct World {
    /// In order of appearance.
    machines: Vec<Rc<Machine>>,
    stage: Stage,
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

/// What is left of the latest action.
#[derive(Clone, Debug)]
enum Task {
    Done,
    /// The next to deliver is last.
    Deliver(Vec<EnvelopeId>),
    Tick {
        place: usize,
        left: u32,
    },
    Settle,
    Run {
        until: Millis,
    },
    Chaos(Box<chaos::Storm>),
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
        (&configuration, setup.rules).hash(&mut digest);
        let first = catalog.add_configuration(configuration);
        let mut stage = Stage {
            latencies: Random::new(setup.seed, "latencies"),
            setup,
            now: 0,
            network: Network::default(),
            catalog,
            event: Event::default(),
            follow_ups: VecDeque::new(),
            digest,
        };
        let found = |id| {
            let mut machine = Machine::joining(id, 0);
            Turn { machine: &mut machine, stage: &mut stage }.play(|turn| turn.found(first));
            Rc::new(machine)
        };
        Ok(Self {
            machines: members.into_iter().map(found).collect(),
            stage,
            observer: Observer::new(first),
            steps: 0,
            task: Task::Done,
            allowance: 0,
            refusal: None,
            next_tick: TICK,
            ticked: 0,
            ticks_by_hand: 0,
            no_timer_before: 0,
        })
    }

    /// Gives a world that is to be kept machines of its own, with no room to spare. If it shared
    /// them, it would end up with the originals and all the room that their lists ever had.
    pub(crate) fn copy_machines(&mut self) {
        for machine in &mut self.machines {
            Rc::make_mut(machine);
        }
    }

    /// Roughly, what a copy cannot share for long with the world that goes on.
    pub(crate) fn unshared_bytes(&self) -> usize {
        let own = |machine: &Machine| {
            size_of_val(machine)
                + size_of_val(&machine.disk.journal[..])
                + machine.node().map_or(0, size_of_val)
        };
        self.machines().map(own).sum::<usize>() + self.network().in_flight() * size_of::<Envelope>()
    }

    pub fn setup(&self) -> &Rc<Setup> {
        &self.stage.setup
    }

    pub fn now(&self) -> Millis {
        self.stage.now
    }

    /// How many events there have been.
    pub fn steps(&self) -> Step {
        self.steps
    }

    /// The latest event.
    pub fn event(&self) -> &Event {
        &self.stage.event
    }

    /// Of the whole event stream.
    pub fn digest(&self) -> u64 {
        self.stage.digest.finish()
    }

    /// In order of appearance.
    pub fn machines(
        &self,
    ) -> impl ExactSizeIterator<Item = &Machine> + DoubleEndedIterator + Clone {
        self.machines.iter().map(|machine| &**machine)
    }

    #[inline]
    pub fn place_of(&self, id: NodeId) -> Option<usize> {
        // Most runs number their machines from 1.
        let likely = usize::from(id.0).wrapping_sub(1);
        if self.machines.get(likely).is_some_and(|machine| machine.id == id) {
            return Some(likely);
        }
        self.machines.iter().position(|machine| machine.id == id)
    }

    pub fn machine(&self, id: NodeId) -> Option<&Machine> {
        Some(&self.machines[self.place_of(id)?])
    }

    pub fn network(&self) -> &Network {
        &self.stage.network
    }

    pub fn catalog(&self) -> &Catalog {
        &self.stage.catalog
    }

    pub fn observer(&self) -> &Observer {
        &self.observer
    }

    /// How the latest action was refused, if it was; for `deliver`, at the receiver.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// Applies an action to its end.
    pub fn apply(&mut self, action: &Action) -> Result<(), ActionError> {
        self.apply_watching(action, |_| {})
    }

    /// Applies an action to its end, showing the world to `watch` after each event.
    pub fn apply_watching(
        &mut self,
        action: &Action,
        mut watch: impl FnMut(&Self),
    ) -> Result<(), ActionError> {
        let mut happened = self.begin(action)?;
        while happened {
            watch(self);
            happened = self.resume()?;
        }
        Ok(())
    }

    /// Applies an action up to its first event, and returns whether it has one. Call
    /// [`Self::resume`] for the rest. An action that makes no sense changes nothing.
    pub fn begin(&mut self, action: &Action) -> Result<bool, ActionError> {
        let (whole, allowance) = match action {
            Action::Part { of, steps } => (&**of, *steps),
            Action::Step(steps) => (action, *steps),
            _ => (action, u32::MAX),
        };
        let task = self.start(whole)?;
        self.take_up(task, allowance)
    }

    /// Begins what a `deliver` that selects envelope `id` would, and saves looking for it.
    pub(crate) fn begin_delivery(&mut self, id: EnvelopeId) -> Result<bool, ActionError> {
        self.take_up(Some(Task::Deliver(vec![id])), u32::MAX)
    }

    fn take_up(&mut self, task: Option<Task>, allowance: u32) -> Result<bool, ActionError> {
        self.allowance = allowance;
        self.refusal = task.as_ref().map_or(self.event().refusal, |_| None);
        let Some(task) = task else {
            self.task = Task::Done;
            return Ok(true);
        };
        self.task = task;
        self.resume()
    }

    /// Lets the next event of the latest action happen, and returns whether there was one.
    pub fn resume(&mut self) -> Result<bool, ActionError> {
        if self.stage.network.in_flight() > MAX_IN_FLIGHT {
            return Err(ActionError::Flood);
        }
        if self.steps >= MAX_STEPS {
            return Err(ActionError::TooManySteps);
        }
        let happened = self.follow_up() || (self.allowance > 0 && self.pursue_task());
        self.allowance = self.allowance.saturating_sub(1);
        if !happened {
            self.task = Task::Done;
        }
        Ok(happened)
    }

    /// Ends the latest action here, as [`Action::Part`] would have. What must follow straight on the
    /// latest event still does.
    pub fn interrupt(&mut self) {
        self.allowance = 0;
    }

    #[inline]
    fn follow_up(&mut self) -> bool {
        let Some(follow_up) = self.stage.follow_ups.pop_front() else { return false };
        match follow_up {
            FollowUp::Handover(id) => {
                let Some(place) = self.place_of(id) else { return false };
                self.happen_at(place, Cause::Handover { from: None }, |turn| turn.hand_over(false));
            }
            FollowUp::Offer(call) => {
                let Some(place) = self.place_of(self.catalog().call(call).gateway) else {
                    return false;
                };
                let cause = Cause::Call(call, CallMoment::RouteFound);
                self.happen_at(place, cause, |turn| turn.offer_waiting_call(call));
            }
        }
        true
    }

    #[inline]
    fn pursue_task(&mut self) -> bool {
        match &mut self.task {
            Task::Done => return false,
            &mut Task::Run { until } => return self.pass_time(until),
            Task::Chaos(_) => return self.pursue_chaos(),
            Task::Settle => {
                let Some(envelope) = self.stage.network.take_undelayed(self.stage.now) else {
                    return false;
                };
                self.arrive(envelope);
                return true;
            }
            Task::Deliver(ids) => {
                let Some(envelope) = ids.pop().and_then(|id| self.stage.network.take(id)) else {
                    return false;
                };
                self.arrive(envelope);
            }
            Task::Tick { place, left } => {
                if *left == 0 || !self.machines[*place].is_up {
                    return false;
                }
                *left -= 1;
                let place = *place;
                self.happen_at(place, Cause::Tick, |turn| turn.tick());
            }
        }
        self.refusal = self.event().refusal.or(self.refusal);
        true
    }

    #[inline]
    fn open_event(&mut self, machine: Option<NodeId>, cause: Cause) {
        let event = &mut self.stage.event;
        (event.step, event.time) = (self.steps + 1, self.stage.now);
        (event.machine, event.cause) = (machine, cause);
        (event.reaction, event.refusal) = (Reaction::Idle, None);
        event.facts.clear();
    }

    #[inline]
    fn play(&mut self, place: usize, cause: Cause, body: impl FnOnce(&mut Turn<'_>) -> Outcome) {
        self.open_event(Some(self.machines[place].id), cause);
        let machine = Rc::make_mut(&mut self.machines[place]);
        Turn { machine, stage: &mut self.stage }.play(body);
        if let Some((due, _)) = machine.next_timer() {
            self.no_timer_before = self.no_timer_before.min(due);
        }
    }

    /// `place` is that of the event's machine, if it has one.
    fn close_event(&mut self, place: usize) {
        self.steps += 1;
        self.observer.observe(&mut self.stage.event, place, &self.stage.catalog);
        self.stage.event.hash(&mut self.stage.digest);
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
