//! The statements that make a scenario a lesson. None has an event.

use std::rc::Rc;

use stopsign_core::{NodeId, Slot};

use super::{Expectation, Statement};
use crate::action::Selector;
use crate::selection::Selection;
use crate::world::World;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cue {
    Point(Target),
    Ask(Rc<str>),
    Answer(Answer),
    Challenge(Rc<str>),
    Hint(Rc<str>),
    Goal(Expectation),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub text: Rc<str>,
    pub explanation: Rc<str>,
    pub is_right: bool,
}

/// What a beat lights up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Node(NodeId),
    Slot(Slot, Option<NodeId>),
    Envelope(Selector),
    Call(Rc<str>),
}

impl Target {
    /// Among envelopes, one that is moving comes before one that is held.
    pub fn find(&self, world: &World) -> Option<Selection> {
        let selection = match self {
            Self::Node(id) => Selection::Node(*id),
            Self::Slot(slot, at) => Selection::Slot(*slot, *at),
            Self::Envelope(selector) => {
                let first = |held| world.network().select(selector, held).first().copied();
                Selection::Envelope(first(false).or_else(|| first(true))?)
            }
            Self::Call(client) => Selection::Call(world.catalog().latest_call_of(client)?),
        };
        selection.exists_in(world).then_some(selection)
    }
}

impl Statement {
    /// The sentence, if this statement starts a beat.
    pub fn beat_text(&self) -> Option<&Rc<str>> {
        match self {
            Self::Say(text) | Self::Cue(Cue::Ask(text) | Cue::Challenge(text)) => Some(text),
            _ => None,
        }
    }
}
