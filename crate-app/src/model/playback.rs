//! Whether the run is playing, how far and how fast.

use std::rc::Rc;

use stopsign_world::time::Step;

use super::pace::Tour;

pub const SPEEDS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 16.0, 64.0];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Playing {
    /// To the end of what is recorded.
    Recording {
        stops_to_ask: bool,
    },
    /// On past the end, letting time pass.
    Live,
    /// Through the steps of one sentence, of which there is at least one.
    Beat {
        first: Step,
        last: Step,
    },
    Tour,
}

#[derive(Clone)]
pub struct Playback {
    playing: Option<Playing>,
    /// What goes on once the reader has done with a card or a refusal.
    suspended: Option<Playing>,
    /// It outlasts a pause.
    tour: Option<Rc<Tour>>,
    speed: f64,
    has_moved_on: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self { playing: None, suspended: None, tour: None, speed: 1.0, has_moved_on: false }
    }
}

impl Playback {
    pub fn is_playing(&self) -> bool {
        self.playing.is_some()
    }

    /// Whether a story is being told by its narration, or is paused in that.
    pub fn is_touring(&self) -> bool {
        self.tour.is_some()
    }

    pub(super) fn tour(&self) -> Option<&Tour> {
        self.tour.as_deref()
    }

    pub(super) fn set_tour(&mut self, tour: Option<Rc<Tour>>) {
        self.tour = tour;
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Whether the step on show followed on the one before, so that its envelopes may move.
    pub fn has_moved_on(&self) -> bool {
        self.has_moved_on
    }

    pub(super) fn playing(&self) -> Option<Playing> {
        self.playing
    }

    pub(super) fn play(&mut self, playing: Playing) {
        (self.playing, self.suspended) = (Some(playing), None);
    }

    /// Returns what was playing.
    pub(super) fn stop(&mut self) -> Option<Playing> {
        self.suspended = None;
        self.playing.take()
    }

    pub(super) fn suspend(&mut self) {
        self.suspended = self.playing.take().or(self.suspended);
    }

    pub(super) fn resume(&mut self) {
        self.playing = self.suspended.take().or(self.playing);
    }

    pub(super) fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
    }

    pub(super) fn set_moved_on(&mut self, has_moved_on: bool) {
        self.has_moved_on = has_moved_on;
    }
}
