//! What happened, as data. Checks, sentences and pictures are all made from these.

use std::fmt;
use std::rc::Rc;

use stopsign_core::{Ballot, Error, NodeId, Reaction, Seal, Slot};
use strum::VariantArray;

use crate::action::{CrashPlan, CrashPoint, Cut, Intervention, Reconfiguration};
use crate::catalog::{CallId, CallState, ConfigurationKey, Entry};
use crate::check::Check;
use crate::condition::Condition;
use crate::envelope::{Envelope, Kind, Message, Payload};
use crate::guest::Exchange;
use crate::store::{Effect, State};
use crate::time::{Millis, Step};

pub type Record = stopsign_core::Record<Entry>;

/// One indivisible step of a run, on at most one machine.
#[derive(Clone, Debug, Default)]
pub struct Event {
    pub step: Step,
    pub time: Millis,
    pub machine: Option<NodeId>,
    pub cause: Cause,
    /// The rule of the core that dealt with the cause.
    pub reaction: Reaction,
    pub refusal: Option<Refusal>,
    /// What followed, in order.
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, Default)]
pub enum Cause {
    /// With a machine, its guest node gets its first `start`.
    #[default]
    Start,
    /// Every machine has been ticked. Only ticks that did something have events of their own.
    Clock,
    Tick,
    /// The host tells a leader whose log stands still to campaign again.
    StuckLeader,
    StatusTimer,
    /// The host sees to the start of a configuration: its newcomers, its first campaign, or the
    /// calls that waited for that.
    Succession,
    Arrived(Rc<Envelope>),
    /// Its receiver is paused. It arrives once that resumes.
    Queued(Rc<Envelope>),
    Lost(Rc<Envelope>, Loss),
    /// Each envelope concerned is a [`Fact::Touched`].
    Intervened(Intervention),
    Cut(Cut),
    Unblocked(Cut),
    Healed,
    Set(Rc<Condition>),
    Campaign,
    Propose(Entry),
    Reconfigure(Rc<Reconfiguration>),
    Handover {
        from: Option<NodeId>,
    },
    Call(CallId, CallMoment),
    Crash,
    ArmCrash(CrashPlan),
    Pause,
    Resume,
    /// A slow disk has finished a sync.
    Synced,
    Restart,
    Wipe,
    Trim,
    Instructed(Instruction),
}

/// What a recorded host can tell its node besides, and the simulator's host does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// Of so many values.
    ProposeBatch(u32),
    /// The link to this peer is back.
    Reconnect(NodeId),
    /// Ask this peer for the decisions from this slot on.
    CatchUp(NodeId, Slot),
    RaiseFloor(Slot),
    Trim(Slot),
    AllowCampaigns,
    ForbidCampaigns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Loss {
    Cut,
    ReceiverDown,
    /// On a link with `loss`.
    Chance,
    /// Too much waits for its paused receiver already.
    Overflow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CallMoment {
    Opened,
    /// It had waited for its paused gateway.
    Resumed,
    RouteFound,
    Retry,
    /// The voter that a learner or removed gateway tried has not answered.
    Silence,
    GraceEnded,
    Deadline,
    /// Nothing has come of it, so the gateway looks in its store, or asks others to pass it on.
    Relay,
}

/// Why a leader has stepped down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Resignation {
    /// Too few voters acknowledge it.
    NoQuorum,
    /// Its prefix stands still below a slot that it proposed.
    NothingChosen,
}

#[derive(Clone, Debug, Hash)]
pub enum Fact {
    /// The record is on disk.
    Wrote(ConfigurationKey, Record),
    /// A rule is off, and the record waits in memory for the next tick.
    Buffered(Record),
    /// The machine crashed before the record was on disk.
    LostWrite(Record),
    /// The record is on its way to a slow disk.
    Syncing(Record),
    /// It will be sent to this machine once a slow disk has the earlier writes.
    Withheld(NodeId, Payload),
    /// What the step wrote, sent or decided takes effect when a slow sync ends.
    AwaitsSync {
        until: Millis,
    },
    Sent(Rc<Envelope>),
    /// A message to itself, which never touches the network.
    Looped(Message),
    Touched(Rc<Envelope>),
    /// It was held until this handover.
    Unparked(Rc<Envelope>),
    Proposed {
        slot: Slot,
        entry: Entry,
    },
    Elected(Ballot),
    SteppedDown(Resignation),
    SealChanged(Seal),
    Applied {
        configuration: ConfigurationKey,
        slot: Slot,
        entry: Entry,
        effect: Effect,
    },
    Checkpointed(Slot),
    /// The machine's state was replaced as a whole.
    Loaded(Rc<State>, Source),
    /// At once, or at the point that was armed.
    Crashed(Option<CrashPoint>),
    Appeared(NodeId),
    Offered(CallId, Route),
    /// A call of another gateway's was sent on towards the leader.
    PassedOn(CallId, Route),
    CallRefused(CallId, Error),
    GraceStarted(CallId, Route),
    GraceCancelled(CallId),
    RouteRetired(CallId, Route),
    /// Its gateway has too many calls open to take one more from `clients`.
    TurnedAway(CallId),
    CallEnded(CallId, CallState),
    /// Seen by the observer; no node need know it yet.
    Chosen {
        configuration: ConfigurationKey,
        slot: Slot,
        ballot: Ballot,
        entry: Entry,
    },
    Violated(Check),
    /// A recorded node leaves it to its host to serve a peer these slots.
    HistoryWanted {
        peer: NodeId,
        first: Slot,
    },
    /// The event is the core's answer to a recorded call, and the recording has another.
    Differs(Rc<Mismatch>),
    /// A guest has answered a request. What comes of the answer has facts of its own.
    Answered(Rc<Exchange>),
    /// The answer's `save` is on disk.
    Saved(Rc<Exchange>),
    /// The machine crashed before it was.
    LostSave(Rc<Exchange>),
    /// A guest reports this for the first time in its life.
    Decided {
        configuration: ConfigurationKey,
        slot: Slot,
        entry: Entry,
    },
    /// Guests answer each other without end, so the host stops this one.
    Flooded,
}

/// One output in which a recording differs from the core. A side is `None` where its list has ended.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mismatch {
    /// Such as `status`, `messages[2]` or `state.frontier`.
    pub path: String,
    /// The recording's, as JSON.
    pub expected: Option<String>,
    /// The core's, as JSON.
    pub actual: Option<String>,
}

/// Where a gateway offers a call. Along a route to itself nothing is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    pub configuration: u32,
    pub to: NodeId,
    /// The ballot that `to` is taken to lead in, where routes go by that. A leader that is elected
    /// again has lost the calls that it had, so it is another route.
    pub ballot: Ballot,
}

/// Where a loaded state came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Disk,
    /// Its own, carried into the next configuration.
    Handover,
    /// A peer's checkpoint, which takes the machine out of configuration `left`.
    Entered {
        from: NodeId,
        left: u32,
    },
    /// A peer's checkpoint of the same configuration.
    CaughtUp {
        from: NodeId,
    },
}

impl Source {
    /// Whether an empty ledger began.
    pub fn enters_configuration(self) -> bool {
        matches!(self, Self::Handover | Self::Entered { .. })
    }
}

/// An ordinary "no" from the protocol or the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Core(#[from] Error),
    #[error("No stop sign has been applied there yet. Let it be decided and applied first.")]
    NotDecided,
    #[error("Its disk was wiped, and its id went with it. Add a machine under a new id instead.")]
    UnknownNode,
}

impl Refusal {
    pub const MISMATCH: Self = Self::Core(Error::ConfigurationMismatch);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Error::VARIANTS.iter().copied().map(Self::Core).chain([Self::NotDecided, Self::UnknownNode])
    }

    /// Such as `Log_Sealed`.
    pub fn name(self) -> RefusalName {
        RefusalName(match self {
            Self::Core(error) => error.name(),
            Self::NotDecided => "not_decided",
            Self::UnknownNode => "unknown_node",
        })
    }
}

pub struct RefusalName(&'static str);

impl fmt::Display for RefusalName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .split_inclusive('_')
            .try_for_each(|word| write!(f, "{}{}", word[..1].to_ascii_uppercase(), &word[1..]))
    }
}

/// Something that a step sends, whether that leaves now or after a slow sync.
#[derive(Clone, Copy)]
pub struct Outgoing<'a> {
    pub to: NodeId,
    pub payload: &'a Payload,
}

impl Outgoing<'_> {
    pub fn kind(&self) -> Kind {
        self.payload.kind()
    }
}

impl Event {
    /// Whether its refusal is no ordinary "no", but a node's finding that safety is lost.
    pub(crate) fn shows_lost_safety(&self) -> bool {
        use Error::*;
        match self.refusal {
            Some(Refusal::Core(ConflictingCommit | ConflictingValue | ConflictingChosenValue)) => {
                true
            }
            // A deposed leader says this of a proposal when its floor is at its next slot.
            Some(Refusal::Core(WindowOverrun)) => match &self.cause {
                Cause::Propose(_) | Cause::Reconfigure(_) | Cause::Call(..) => false,
                Cause::Arrived(envelope) => !matches!(envelope.payload, Payload::Forward(_)),
                _ => true,
            },
            _ => false,
        }
    }

    /// The envelope that arrived or was lost.
    pub fn envelope(&self) -> Option<&Envelope> {
        match &self.cause {
            Cause::Arrived(envelope) | Cause::Lost(envelope, _) => Some(envelope),
            _ => None,
        }
    }

    /// What a client's call was refused with, wherever that was.
    pub fn call_refusal(&self) -> Option<Refusal> {
        self.facts.iter().find_map(|fact| match *fact {
            Fact::CallRefused(_, error) => Some(Refusal::Core(error)),
            _ => None,
        })
    }

    /// The same, unless an envelope brought the call or the news.
    pub fn own_call_refusal(&self) -> Option<Refusal> {
        self.call_refusal().filter(|_| self.envelope().is_none())
    }

    pub fn any_refusal(&self) -> Option<Refusal> {
        self.refusal.or(self.call_refusal())
    }

    /// The ballot that a `nack` of this event gives as its reason.
    pub fn nacked_for(&self) -> Option<Ballot> {
        self.outgoing().find_map(|sent| match *sent.payload {
            Payload::Core(Message::Nack { promised, .. }) => Some(promised),
            _ => None,
        })
    }

    pub fn sent(&self) -> impl Iterator<Item = &Envelope> + Clone {
        self.facts.iter().filter_map(|fact| match fact {
            Fact::Sent(envelope) => Some(&**envelope),
            _ => None,
        })
    }

    pub fn outgoing(&self) -> impl Iterator<Item = Outgoing<'_>> + Clone {
        self.facts.iter().filter_map(|fact| match fact {
            Fact::Sent(envelope) => Some(Outgoing { to: envelope.to, payload: &envelope.payload }),
            Fact::Withheld(to, payload) => Some(Outgoing { to: *to, payload }),
            _ => None,
        })
    }

    /// When the slow sync that it waits for ends.
    pub fn awaits_sync_until(&self) -> Option<Millis> {
        self.facts.iter().find_map(|fact| match *fact {
            Fact::AwaitsSync { until } => Some(until),
            _ => None,
        })
    }

    /// Those that the machine made, whether or not they are on disk yet.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        self.facts.iter().filter_map(|fact| match *fact {
            Fact::Wrote(_, record) | Fact::Buffered(record) | Fact::Syncing(record) => Some(record),
            _ => None,
        })
    }

    pub fn touched(&self) -> impl Iterator<Item = &Envelope> + Clone {
        self.facts.iter().filter_map(|fact| match fact {
            Fact::Touched(envelope) => Some(&**envelope),
            _ => None,
        })
    }

    /// A guest's answers: to the event's own request, and then to what it sent to itself.
    pub fn exchanges(&self) -> impl Iterator<Item = &Exchange> + Clone {
        self.facts.iter().filter_map(|fact| match fact {
            Fact::Answered(exchange) => Some(&**exchange),
            _ => None,
        })
    }

    pub fn mismatches(&self) -> impl Iterator<Item = &Mismatch> {
        self.facts.iter().filter_map(|fact| match fact {
            Fact::Differs(mismatch) => Some(&**mismatch),
            _ => None,
        })
    }

    /// Whether a recording differs from the core here.
    pub fn differs(&self) -> bool {
        self.mismatches().next().is_some()
    }

    pub fn loaded(&self) -> Option<(&State, Source)> {
        self.facts.iter().find_map(|fact| match fact {
            Fact::Loaded(state, source) => Some((&**state, *source)),
            _ => None,
        })
    }

    /// Background: the clock, heartbeats and `status`, with nothing else coming of them.
    pub fn is_quiet(&self) -> bool {
        let background = match &self.cause {
            Cause::Clock | Cause::Tick | Cause::StatusTimer => true,
            Cause::Instructed(Instruction::RaiseFloor(_)) => true,
            Cause::Queued(envelope) => envelope.kind().is_quiet(),
            _ => self.envelope().is_some_and(|envelope| envelope.kind().is_quiet()),
        };
        let is_quiet = |fact: &Fact| match fact {
            Fact::Sent(sent) => sent.kind().is_quiet(),
            Fact::Answered(exchange) => !exchange.redraws(),
            _ => false,
        };
        background && self.refusal.is_none() && self.facts.iter().all(is_quiet)
    }
}
