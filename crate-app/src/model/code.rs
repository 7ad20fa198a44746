//! The code that goes with a session, and what waits for its sandbox.

use std::rc::Rc;

use stopsign_world::time::Step;

use super::message::Message;
use crate::code::{Errand, Fault, LiveNode};
use crate::work::SavedCode;

#[derive(Clone)]
pub struct Code {
    pub(super) text: Rc<str>,
    /// What the session's runs are over. `None` until the user has agreed to run anything.
    pub(super) node: Option<LiveNode>,
    /// Why the latest errand failed.
    pub(super) failure: Option<Fault>,
    /// Its own, and those of the sessions that it has run again.
    pub(super) edits: u32,
    pub(super) is_hidden: bool,
}

impl Code {
    pub(super) fn new(text: &str, node: Option<LiveNode>) -> Self {
        Self { text: text.into(), node, failure: None, edits: 0, is_hidden: false }
    }

    /// As it stands in the editor.
    pub fn text(&self) -> &Rc<str> {
        &self.text
    }

    pub fn node(&self) -> Option<&LiveNode> {
        self.node.as_ref()
    }

    /// Whether the runs are over the very text in the editor.
    pub fn is_running(&self) -> bool {
        self.node.as_ref().is_some_and(|node| node.code == self.text)
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub fn saved(&self) -> SavedCode {
        let running = self.node.as_ref().map(|node| node.code.to_string());
        SavedCode { text: self.text.to_string(), running }
    }
}

/// An errand on its way.
#[derive(Clone)]
pub(super) struct Wait {
    pub errand: Rc<Errand>,
    /// The message that needs it, and then those that have come since.
    pub messages: Vec<Message>,
    /// How far it looks past what was asked for.
    pub steps_ahead: Step,
}
