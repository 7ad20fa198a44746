//! What travels between machines: the nodes' messages and the hosts' own.

use std::rc::Rc;

use stopsign_core::{Ballot, Error, NodeId, Slot};

use crate::catalog::{CallId, Datum, Entry};
use crate::guest::Body;
pub use crate::kind::Kind;
use crate::store::State;
use crate::time::{Millis, Step};

pub type Message = stopsign_core::Message<Entry>;

#[derive(Clone, Debug, Hash)]
pub enum Payload {
    Core(Message),
    /// `knows_ballot` says that somebody has campaigned in the sender's configuration.
    Status {
        applied: Slot,
        wants_reply: bool,
        knows_ballot: bool,
    },
    Checkpoint(Rc<State>),
    Forward(CallId),
    Reply(CallId, Result<Datum, Error>),
    /// Would you let me begin phase one? The answer repeats the time, which measures the round trip.
    PreVote {
        asked_at: Millis,
    },
    /// Yes, unless it `stands_by` a leader, candidate or revoker.
    PreVoteReply {
        asked_at: Millis,
        stands_by: Option<NodeId>,
        promised: Ballot,
    },
    /// I follow this ballot, and have decided this far.
    HeartbeatAck {
        ballot: Ballot,
        prefix: Slot,
    },
    /// You have repeated a decision, and I have decided this far.
    CommitAck {
        prefix: Slot,
    },
    /// Get this call to the leader for me.
    RelayCall(CallId),
    /// From one guest to another. `slot` is the body's, on the one line of all configurations.
    Guest {
        body: Rc<Body>,
        slot: Option<Slot>,
    },
}

impl Payload {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Core(Message::Prepare { .. }) => Kind::Prepare,
            Self::Core(Message::Promise { .. }) => Kind::Promise,
            Self::Core(Message::PromiseRange { .. }) => Kind::PromiseRange,
            Self::Core(Message::Accept { .. }) => Kind::Accept,
            Self::Core(Message::Accepted { .. }) => Kind::Accepted,
            Self::Core(Message::Commit { .. }) => Kind::Commit,
            Self::Core(Message::Learn { .. }) => Kind::Learn,
            Self::Core(Message::Nack { .. }) => Kind::Nack,
            Self::Core(Message::Heartbeat { .. }) => Kind::Heartbeat,
            Self::Status { .. } => Kind::Status,
            Self::Checkpoint(_) => Kind::Checkpoint,
            Self::Forward(_) => Kind::Forward,
            Self::Reply(..) => Kind::Reply,
            Self::PreVote { .. } => Kind::PreVote,
            Self::PreVoteReply { .. } => Kind::PreVoteReply,
            Self::HeartbeatAck { .. } => Kind::HeartbeatAck,
            Self::CommitAck { .. } => Kind::CommitAck,
            Self::RelayCall(_) => Kind::RelayCall,
            Self::Guest { body, .. } => body.kind,
        }
    }

    pub fn guest_body(&self) -> Option<&Body> {
        match self {
            Self::Guest { body, .. } => Some(body),
            _ => None,
        }
    }

    /// The message's `slot` field, if it has one.
    pub fn slot(&self) -> Option<Slot> {
        match self {
            Self::Core(
                Message::Promise { slot, .. }
                | Message::Accept { slot, .. }
                | Message::Accepted { slot, .. }
                | Message::Commit { slot, .. }
                | Message::Nack { slot, .. },
            ) => Some(*slot),
            Self::Guest { slot, .. } => *slot,
            _ => None,
        }
    }
}

/// Counts envelopes in sending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EnvelopeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hold {
    UntilReleased,
    UntilHandover,
}

#[derive(Clone, Debug)]
pub struct Envelope {
    pub id: EnvelopeId,
    pub from: NodeId,
    pub to: NodeId,
    /// The sender's at sending; 0 from a joining machine.
    pub configuration: u32,
    pub payload: Payload,
    /// 0 if a recording has no step that sent it.
    pub sent_in: Step,
    /// Earlier than that if it had to wait for a slow disk.
    pub made_in: Step,
    pub sent_at: Millis,
    pub arrives_at: Millis,
    pub delayed: bool,
    pub hold: Option<Hold>,
    pub name: Option<Rc<str>>,
}

/// Within one run, its id says it all.
impl std::hash::Hash for Envelope {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl Envelope {
    pub fn kind(&self) -> Kind {
        self.payload.kind()
    }

    /// False only in a recording, for one that a node sent to itself or that a host made.
    pub fn crosses_network(&self) -> bool {
        self.from != self.to && self.sent_in != 0
    }

    /// The fullest pattern that it matches.
    pub fn pattern(&self) -> Pattern {
        Pattern {
            name: self.name.clone(),
            kind: Some(self.kind()),
            from: Some(self.from),
            to: Some(self.to),
            slot: self.payload.slot(),
            configuration: Some(self.configuration),
        }
    }

    #[inline]
    pub fn matches(&self, pattern: &Pattern) -> bool {
        pattern.from.is_none_or(|from| from == self.from)
            && pattern.to.is_none_or(|to| to == self.to)
            && pattern.kind.is_none_or(|kind| kind == self.kind())
            && pattern.slot.is_none_or(|slot| Some(slot) == self.payload.slot())
            && pattern.configuration.is_none_or(|id| id == self.configuration)
            && (pattern.name.is_none() || pattern.name == self.name)
    }
}

/// Describes envelopes. A part that is `None` matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub name: Option<Rc<str>>,
    pub kind: Option<Kind>,
    pub from: Option<NodeId>,
    pub to: Option<NodeId>,
    pub slot: Option<Slot>,
    pub configuration: Option<u32>,
}

impl Pattern {
    pub fn machines(&self) -> Vec<NodeId> {
        self.from.into_iter().chain(self.to).collect()
    }
}
