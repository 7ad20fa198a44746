//! What the page has to tell its user.

use std::rc::Rc;

use stopsign_world::names::Names;
use stopsign_world::text::harmless;
use stopsign_world::time::Step;
use stopsign_world::world::ActionError;

/// Where the user is looking, and so where an answer must appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Headline,
    Card,
    Dock,
}

/// A notice is about the step on show. A warning lasts, and shows whenever there is no notice.
#[derive(Clone, Default)]
pub(super) struct Notices {
    notice: Option<Rc<str>>,
    warning: Option<&'static str>,
    /// The step on show after an action, if the card, form or panel that it came from is still open.
    acted_at: Option<Step>,
}

impl Notices {
    pub fn current(&self) -> Option<&str> {
        self.notice.as_deref().or(self.warning)
    }

    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    pub fn warning(&self) -> Option<&str> {
        self.warning
    }

    pub fn acted_at(&self) -> Option<Step> {
        self.acted_at
    }

    pub fn note_action(&mut self, step: Step) {
        self.acted_at = Some(step);
    }

    pub fn say(&mut self, text: &str) {
        self.notice = Some(text.into());
    }

    pub fn refuse(&mut self, error: &ActionError, names: &Names) {
        self.say(&names.put_in(harmless(&format!("That cannot be done: {error}."))));
    }

    pub fn clear_notice(&mut self) {
        (self.notice, self.acted_at) = (None, None);
    }

    pub fn warn(&mut self, text: &'static str) {
        self.warning = Some(text);
    }

    pub fn dismiss(&mut self) {
        if self.notice.take().is_none() {
            self.warning = None;
        }
    }
}
