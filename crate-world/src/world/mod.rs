//! A cluster in motion. It changes only by applying an action, and tells what happened as events.

mod actions;
mod chaos;
mod clock;
mod error;
mod interventions;
mod progress;
mod recorded;
mod task;

use std::ops::Deref;
use std::rc::Rc;

use stopsign_core::Error;

use crate::action::Action;
use crate::cluster::Cluster;
use crate::envelope::EnvelopeId;
use crate::event::Refusal;
use crate::host::FollowUp;
use crate::limits::{MAX_IN_FLIGHT, MAX_LOAD_CALLS, MAX_STEPS, MAX_TICKS_BY_HAND};
use crate::observer::MachineSet;
use crate::recording::{RecordedStep, Recording};
use crate::setup::Setup;
use crate::text::listed;
use clock::Clock;
pub use error::ActionError;
use error::require_no_trouble;
pub use progress::Stall;
use task::Task;

/// A [`Cluster`], which it reads as, with its clock and the action in progress. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct World {
    cluster: Cluster,
    clock: Clock,
    task: Task,
    /// How many more events the task may have.
    allowance: u32,
    refusal: Option<Refusal>,
    ticks_by_hand: u32,
}

impl Deref for World {
    type Target = Cluster;

    #[inline]
    fn deref(&self) -> &Cluster {
        &self.cluster
    }
}

impl World {
    /// `n1 and n3`.
    pub fn names_of(&self, set: MachineSet) -> String {
        let members = self.machines().enumerate().filter(|(place, _)| set.contains(*place));
        listed(members.map(|(_, machine)| machine.id))
    }

    pub fn new(setup: Rc<Setup>) -> Result<Self, Error> {
        Cluster::new(setup).map(Self::of)
    }

    pub fn at_start_of(recording: &Recording) -> Self {
        Self::of(recorded::start_of(recording))
    }

    fn of(cluster: Cluster) -> Self {
        let (clock, task) = (Clock::default(), Task::Done);
        Self { cluster, clock, task, allowance: 0, refusal: None, ticks_by_hand: 0 }
    }

    /// How the latest action was refused, if it was; for `deliver`, at the receiver.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// Whether everything due by now has happened.
    pub fn is_between_instants(&self) -> bool {
        self.clock.is_between_instants(&self.cluster)
    }

    /// What keeps a fresh write from succeeding within 30 s, with the faults as they stand, if
    /// anything does. Over a guest, every member must also catch up. It is tried on a copy, and fails
    /// if that cannot be played to its end.
    pub fn stall(&self) -> Result<Option<Stall>, ActionError> {
        self.stall_within(progress::PATIENCE_SECONDS)
    }

    /// Whether it is shown to have no [stall](Self::stall). A trial that fails shows nothing.
    pub fn makes_progress(&self) -> bool {
        self.stall() == Ok(None)
    }

    /// Whether it is shown to have one.
    pub fn is_stalled(&self) -> bool {
        matches!(self.stall(), Ok(Some(_)))
    }

    pub fn stall_within(&self, seconds: u32) -> Result<Option<Stall>, ActionError> {
        progress::stall_within(seconds, self.cluster.clone(), self.clock.clone())
    }

    /// Whether it is shown that no write succeeds in minutes, although the faults as they stand leave a way.
    pub fn stalls_for_good(&self) -> bool {
        progress::stalls_for_good(self.cluster.clone(), self.clock.clone())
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
    /// [`Self::resume`] for the rest. An action that makes no sense changes nothing. Guests that
    /// are yet to start do so first.
    pub fn begin(&mut self, action: &Action) -> Result<bool, ActionError> {
        self.start_guests();
        require_no_trouble(self)?;
        let (whole, allowance) = match action {
            Action::Part { of, steps } => (&**of, *steps),
            Action::Step(steps) => (action, *steps),
            _ => (action, u32::MAX),
        };
        let task = Task::of(whole, &self.cluster)?;
        match task {
            Some(Task::Tick { left, .. }) => {
                let total = self
                    .ticks_by_hand
                    .checked_add(left)
                    .filter(|&total| total <= MAX_TICKS_BY_HAND);
                self.ticks_by_hand = total.ok_or(ActionError::TooManyTicks)?;
            }
            Some(_) => {}
            None => actions::perform(&mut self.cluster, whole)?,
        }
        self.take_up(task, allowance)
    }

    /// Lets the guests of a new world have their `start`, which is otherwise its first events.
    pub fn start_guests(&mut self) {
        while matches!(self.env.follow_ups.front(), Some(FollowUp::Start(_))) {
            self.cluster.follow_up();
        }
    }

    /// Begins what a `deliver` that selects envelope `id` would, and saves looking for it.
    pub fn begin_delivery(&mut self, id: EnvelopeId) -> Result<bool, ActionError> {
        let Some(envelope) = self.cluster.env.network.take(id) else { return Ok(false) };
        self.cluster.arrive(envelope);
        self.take_up(None, u32::MAX)
    }

    fn take_up(&mut self, task: Option<Task>, allowance: u32) -> Result<bool, ActionError> {
        self.allowance = allowance;
        self.refusal = task.as_ref().map_or(self.event().refusal, |_| None);
        let Some(task) = task else {
            self.task = Task::Done;
            return require_no_trouble(self).map(|()| true);
        };
        self.task = task;
        self.resume()
    }

    /// Lets the next event of the latest action happen, and returns whether there was one.
    pub fn resume(&mut self) -> Result<bool, ActionError> {
        if self.network().in_flight() > MAX_IN_FLIGHT {
            return Err(ActionError::Flood);
        }
        if self.steps() >= MAX_STEPS {
            return Err(ActionError::TooManySteps);
        }
        if self.env.load.calls_made > MAX_LOAD_CALLS {
            return Err(ActionError::TooMuchLoad);
        }
        let happened = self.cluster.follow_up()
            || (self.allowance > 0
                && self.task.advance(&mut self.cluster, &mut self.clock, &mut self.refusal));
        self.allowance = self.allowance.saturating_sub(1);
        if !happened {
            self.task = Task::Done;
        }
        require_no_trouble(self).map(|()| happened)
    }

    /// Ends the latest action here, as [`Action::Part`] would have. What must follow straight on the
    /// latest event still does.
    pub fn interrupt(&mut self) {
        self.allowance = 0;
    }

    pub fn play_recorded(&mut self, step: &RecordedStep) {
        recorded::play(&mut self.cluster, step);
    }

    pub fn copy_machines(&mut self) {
        self.cluster.copy_machines();
    }
}
