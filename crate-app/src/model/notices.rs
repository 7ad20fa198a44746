//! What the page has to tell its user.

use std::rc::Rc;

use stopsign_world::text::harmless;
use stopsign_world::world::ActionError;

/// A notice is about the step on show. A warning lasts, and shows whenever there is no notice.
#[derive(Clone, Default)]
pub(super) struct Notices {
    notice: Option<Rc<str>>,
    warning: Option<&'static str>,
}

impl Notices {
    pub fn current(&self) -> Option<&str> {
        self.notice.as_deref().or(self.warning)
    }

    pub fn say(&mut self, text: &str) {
        self.notice = Some(text.into());
    }

    pub fn refuse(&mut self, error: &ActionError) {
        self.say(&harmless(&format!("That cannot be done: {error}.")));
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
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
