//! Taking an action to its end, one event at a time.

use super::chaos::Chaos;
use super::{ActionError, World};
use crate::action::Action;
use crate::envelope::EnvelopeId;
use crate::event::{CallMoment, Cause};
use crate::host::FollowUp;
use crate::limits::{MAX_IN_FLIGHT, MAX_STEPS};
use crate::time::Millis;

/// What is left of the latest action.
#[derive(Clone, Debug)]
pub(super) enum Task {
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
    Chaos(Box<Chaos>),
}

impl World {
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
    pub fn begin_delivery(&mut self, id: EnvelopeId) -> Result<bool, ActionError> {
        let Some(envelope) = self.env.network.take(id) else { return Ok(false) };
        self.arrive(envelope);
        self.take_up(None, u32::MAX)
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
        if self.env.network.in_flight() > MAX_IN_FLIGHT {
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
    pub(super) fn follow_up(&mut self) -> bool {
        let Some(follow_up) = self.env.follow_ups.pop_front() else { return false };
        match follow_up {
            FollowUp::Handover(id) => {
                let Some(place) = self.index_of(id) else { return false };
                self.happen_at(place, Cause::Handover { from: None }, |turn| turn.hand_over(false));
            }
            FollowUp::Offer(call) => {
                let Some(place) = self.index_of(self.catalog().call(call).gateway) else {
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
                let Some(envelope) = self.env.network.take_undelayed(self.env.now) else {
                    return false;
                };
                self.arrive(envelope);
                return true;
            }
            Task::Deliver(ids) => {
                let Some(envelope) = ids.pop().and_then(|id| self.env.network.take(id)) else {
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
}
