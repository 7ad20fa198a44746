//! The model that the page's words and buttons speak of. In a rush nobody can read a sentence on each
//! frame, and setting type is most of a frame's cost, so they follow the pictures a few times a second.

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use stopsign_app::model::Model;

use super::tempo::Tempo;

const LONGEST_LAG_MILLIS: u32 = 150;

#[derive(Default)]
pub struct Wording {
    tempo: Tempo,
    behind: Option<(Rc<Model>, Timeout)>,
}

impl Wording {
    /// Notes a move from `before` to another step. In a rush, `when_due` is to call [`Self::catch_up`].
    pub fn follow_move(&mut self, before: Rc<Model>, when_due: impl FnOnce() + 'static) {
        if !self.tempo.beat() {
            return self.catch_up();
        }
        self.behind.get_or_insert_with(|| (before, Timeout::new(LONGEST_LAG_MILLIS, when_due)));
    }

    pub fn catch_up(&mut self) {
        self.behind = None;
    }

    /// `None` if they are up to date.
    pub fn earlier_model(&self) -> Option<&Rc<Model>> {
        self.behind.as_ref().map(|(model, _)| model)
    }
}
