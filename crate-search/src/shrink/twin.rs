//! A second world that follows a run, and the actions that it takes to do so.

use stopsign_world::action::Action;
use stopsign_world::time::Millis;
use stopsign_world::world::World;

use crate::schedule::{Played, Schedule, append, play};

pub(super) struct Twin {
    pub world: World,
    actions: Vec<Action>,
}

impl Twin {
    /// `world` is at its start.
    pub fn new(world: World) -> Self {
        Self { world, actions: Vec::new() }
    }

    pub fn act(&mut self, action: Action) {
        if play(&mut self.world, &action) != Played::Skipped {
            append(&mut self.actions, action);
        }
    }

    /// Lets all happen that is due by `time`, unless that is past.
    pub fn run_to(&mut self, time: Millis) {
        let now = self.world.now();
        if time > now || time == now && !self.world.is_between_instants() {
            self.act(Action::Run(time - now));
        }
    }

    pub fn into_schedule(self) -> Schedule {
        Schedule { setup: self.world.setup().clone(), actions: self.actions }
    }
}
