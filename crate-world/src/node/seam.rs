//! The node as its host has it, whatever runs behind it.

use std::rc::Rc;

use stopsign_core::{Error, Reaction};

use super::guest::GuestNode;
use super::paxos::{self, Paxos};
use super::protocol::{Advice, Answer, Checkpoint, Input, Start};
use super::view::{NodeReport, NodeStatus, NodeView};

/// Room for the lists of an [`Answer`]. One serves any number of nodes.
pub(crate) type AnswerBuffer = paxos::Effects;

#[derive(Clone, Debug, Hash)]
pub(crate) enum Node {
    Paxos(Box<Paxos>),
    /// The host asks it in its own protocol, so it takes no [`Input`].
    Guest(Box<GuestNode>),
    /// It ran elsewhere. It can be looked at, but refuses every input.
    Recorded(Rc<NodeReport>),
}

impl Node {
    pub fn start(start: Start<'_>) -> Result<Self, Error> {
        Ok(match start.is_guest {
            true => Self::Guest(Box::new(GuestNode::new(&start))),
            false => Self::Paxos(Paxos::start(start)?),
        })
    }

    /// Inlined so that each caller keeps only the arm for its own input.
    #[inline(always)]
    pub fn handle<'a>(&mut self, input: Input<'_>, buffer: &'a mut AnswerBuffer) -> Answer<'a> {
        match self {
            Self::Paxos(paxos) => paxos.handle(input, buffer),
            Self::Guest(_) | Self::Recorded(_) => Answer {
                save: &[],
                send: &[],
                apply: &[],
                announce: &[],
                straggler: None,
                reaction: Reaction::Idle,
                outcome: Err(Error::NotMember),
            },
        }
    }

    pub fn advise(&mut self, advice: Advice) {
        if let Self::Paxos(paxos) = self {
            paxos.advise(advice);
        }
    }

    pub fn note_checkpoint(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        match self {
            Self::Paxos(paxos) => paxos.note_checkpoint(checkpoint),
            Self::Guest(_) | Self::Recorded(_) => Err(Error::NotMember),
        }
    }

    /// Inlined so that each caller pays only for the fields that it reads.
    #[inline(always)]
    pub fn status(&self) -> NodeStatus {
        match self {
            Self::Paxos(paxos) => paxos.status(),
            Self::Guest(guest) => guest.status(),
            Self::Recorded(report) => report.status,
        }
    }

    /// Quicker than reading [`Self::status`], which first gathers the fields from any kind of node.
    #[inline(always)]
    pub fn with_status<T>(&self, read: impl FnOnce(NodeStatus) -> T) -> T {
        match self {
            Self::Paxos(paxos) => read(paxos.status()),
            _ => read(self.foreign_status()),
        }
    }

    #[cold]
    #[inline(never)]
    fn foreign_status(&self) -> NodeStatus {
        self.status()
    }

    #[inline]
    pub fn view(&self) -> NodeView<'_> {
        match self {
            Self::Paxos(paxos) => NodeView { status: paxos.status(), contents: &**paxos },
            Self::Guest(guest) => NodeView { status: guest.status(), contents: &**guest },
            Self::Recorded(report) => report.view(),
        }
    }

    /// The memory that a copy takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Paxos(_) => size_of::<Paxos>(),
            Self::Guest(_) => size_of::<GuestNode>(),
            Self::Recorded(report) => size_of_val(&report.slots[..]),
        }
    }
}
