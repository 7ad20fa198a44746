//! The passing of time: arrivals, host timers and ticks, in that order within an instant.

use super::World;
use crate::envelope::Envelope;
use crate::event::{Cause, Loss};
use crate::host::Timer;
use crate::limits::TICK;
use crate::time::Millis;

impl World {
    /// Whether everything due by now has happened.
    pub fn is_between_instants(&self) -> bool {
        let arrival = self.network().moving().front().map(|envelope| envelope.arrives_at);
        let timer = self.next_timer().map(|(due, ..)| due);
        self.env.follow_ups.is_empty()
            && arrival.into_iter().chain(timer).chain([self.next_tick]).all(|due| due > self.now())
    }

    /// The earliest host timer, and its machine's place.
    #[inline]
    fn next_timer(&self) -> Option<(Millis, Timer, usize)> {
        let timers = self.machines().enumerate();
        timers
            .filter_map(|(place, it)| it.next_timer().map(|(due, timer)| (due, timer, place)))
            .min()
    }

    /// Most events are arrivals with no timer before them, and need no look at every machine.
    #[inline]
    fn timer_due_by(&mut self, limit: Millis) -> Option<(Millis, Timer, usize)> {
        if self.no_timer_before > limit {
            return None;
        }
        let timer = self.next_timer();
        self.no_timer_before = timer.map_or(Millis::MAX, |(due, ..)| due);
        timer.filter(|&(due, ..)| due <= limit)
    }

    /// Lets the next event up to `until` happen. If there is none, moves the clock to `until`.
    pub(super) fn pass_time(&mut self, until: Millis) -> bool {
        let arrival = self.network().moving().front().map_or(until, |next| next.arrives_at);
        let timer = self.timer_due_by(self.next_tick.min(until).min(arrival));
        let due = timer.map_or(self.next_tick, |(due, ..)| due);
        if let Some(envelope) = self.env.network.take_due(due.min(until)) {
            self.env.now = self.now().max(envelope.arrives_at);
            self.arrive(envelope);
            return true;
        }
        self.env.now = due.min(until);
        match timer {
            _ if due > until => return false,
            Some((_, timer, place)) => self.happen_at(place, Cause::Clock, |turn| turn.fire(timer)),
            None => self.tick_machines(),
        }
        true
    }

    /// Goes on with the round of ticks, as far as the first that does something.
    fn tick_machines(&mut self) {
        while let Some(machine) = self.machines.get(self.ticked) {
            let place = self.ticked;
            self.ticked += 1;
            if machine.is_up {
                self.play(place, Cause::Tick, |turn| turn.tick_by_clock());
                if !self.event().facts.is_empty() || self.event().refusal.is_some() {
                    return self.close_event(place);
                }
            }
        }
        self.ticked = 0;
        self.next_tick += TICK;
        self.happen(Cause::Clock);
    }

    #[inline]
    pub(super) fn arrive(&mut self, envelope: Envelope) {
        if self.network().cuts().iter().any(|cut| cut.swallows(&envelope)) {
            return self.happen(Cause::Lost(envelope, Loss::Cut));
        }
        let Some(place) = self.index_of(envelope.to).filter(|&place| self.machines[place].is_up)
        else {
            return self.happen(Cause::Lost(envelope, Loss::ReceiverDown));
        };
        self.play(place, Cause::Clock, |turn| turn.receive(&envelope));
        self.env.event.cause = Cause::Arrived(envelope);
        self.close_event(place);
    }
}
