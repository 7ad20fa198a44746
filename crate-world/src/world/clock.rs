//! The passing of time: arrivals, host timers and ticks, in that order within an instant.

use crate::cluster::Cluster;
use crate::event::Cause;
use crate::limits::TICK;
use crate::time::Millis;

#[derive(Clone, Debug)]
pub(super) struct Clock {
    next_tick: Millis,
    /// How many machines have had the tick at `next_tick`.
    ticked: usize,
}

impl Default for Clock {
    fn default() -> Self {
        Self { next_tick: TICK, ticked: 0 }
    }
}

impl Clock {
    /// Whether everything due by now has happened.
    pub fn is_between_instants(&self, cluster: &Cluster) -> bool {
        let arrival = cluster.network().moving().front().map(|envelope| envelope.arrives_at);
        cluster.env.follow_ups.is_empty()
            && arrival
                .into_iter()
                .chain([cluster.timer_due(), self.next_tick])
                .all(|due| due > cluster.now())
    }

    /// Lets the next event up to `until` happen. If there is none, moves the clock to `until`.
    #[inline]
    pub fn pass_time(&mut self, cluster: &mut Cluster, until: Millis) -> bool {
        let next = cluster.network().moving().front().map(|next| next.arrives_at);
        // Most events are arrivals with no timer or tick before them.
        let limit = cluster.no_timer_before().min(self.next_tick);
        if next.is_some_and(|arrival| arrival <= limit.min(until)) {
            if cluster.guest().is_none() {
                return cluster.let_next_arrive();
            }
        } else if until < limit {
            cluster.env.now = until;
            return false;
        }
        self.choose_event(cluster, next, until)
    }

    #[inline(never)]
    fn choose_event(&mut self, cluster: &mut Cluster, next: Option<Millis>, until: Millis) -> bool {
        let arrival = next.unwrap_or(until);
        let timer = cluster.timer_due_by(self.next_tick.min(until).min(arrival));
        let due = timer.map_or(self.next_tick, |(due, ..)| due);
        if cluster.guest().is_some() && (cluster.now() + 1..=due.min(until)).contains(&arrival) {
            let at_once =
                cluster.network().moving().iter().take_while(|next| next.arrives_at == arrival);
            cluster.foresee_arrivals(at_once.map(|envelope| &**envelope));
        }
        if next.is_some_and(|arrival| arrival <= due.min(until)) {
            return cluster.let_next_arrive();
        }
        cluster.env.now = due.min(until);
        match timer {
            _ if due > until => return false,
            Some((_, timer, index)) => {
                cluster.happen_at(index, Cause::Clock, |turn| turn.fire(timer))
            }
            None => self.tick_machines(cluster),
        }
        true
    }

    /// Goes on with the round of ticks, as far as the first that does something.
    fn tick_machines(&mut self, cluster: &mut Cluster) {
        if self.ticked == 0 {
            cluster.foresee_ticks();
        }
        while let Some(machine) = cluster.machines.get(self.ticked) {
            let index = self.ticked;
            self.ticked += 1;
            if machine.is_running() {
                cluster.play(index, Cause::Tick, |turn| turn.tick_by_clock());
                if !cluster.event().facts.is_empty() || cluster.event().refusal.is_some() {
                    return cluster.close_event(index);
                }
            }
        }
        self.ticked = 0;
        self.next_tick += TICK;
        cluster.happen(Cause::Clock);
    }
}
