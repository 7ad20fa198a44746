//! Going through the events of a recorded run again, a slice at a time.

use stopsign_scenario::Playhead;
use stopsign_scenario::history::History;
use stopsign_world::time::Step;

use crate::counts::Counts;
use crate::events::write_event;
use crate::stats::Stats;

pub struct Replay {
    history: History,
    playhead: Playhead,
    counts: Counts,
}

impl Replay {
    pub fn new(history: &History) -> Self {
        Self { history: history.clone(), playhead: history.at(0), counts: Counts::default() }
    }

    /// Turns to `history`, and returns whether what has been gone through so far holds for it too.
    pub fn follow(&mut self, history: &History) -> bool {
        let done = self.playhead.world.steps();
        let holds = done == 0 || history.parts_from(&self.history) >= done;
        let (step, counts) = if holds { (done, self.counts.clone()) } else { Default::default() };
        *self = Self { history: history.clone(), playhead: history.at(step), counts };
        holds
    }

    /// Returns whether there was another event.
    fn advance(&mut self) -> bool {
        let happened = self.playhead.world.steps() < self.history.steps()
            && self.playhead.advance(self.history.scenario(), |_, _| None) == Ok(true);
        if happened {
            self.counts.watch(self.playhead.world.event());
        }
        happened
    }

    /// Passes over up to `steps` events, and returns whether the run is over.
    pub fn work(&mut self, steps: Step) -> bool {
        !(0..steps).all(|_| self.advance())
    }

    /// Up to `steps` more events as JSON lines. It is empty once the run is over.
    pub fn event_lines(&mut self, steps: Step) -> String {
        let mut lines = String::new();
        for _ in 0..steps {
            if !self.advance() {
                break;
            }
            write_event(&self.playhead.world, &mut lines);
        }
        lines
    }

    /// Of the whole run, after passing over what is left of it.
    pub fn stats(&mut self) -> Stats {
        while self.advance() {}
        Stats::of(self.history.end(), self.counts.clone())
    }
}
