//! Everything that can be done to a world. A click, a scenario line and a search step are all one
//! of these.

use std::rc::Rc;

use stopsign_core::{NodeId, Quorums};
use strum::VariantArray;

use crate::catalog::Request;
use crate::condition::Condition;
use crate::configuration::Mode;
use crate::envelope::Pattern;
use crate::time::Millis;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Campaign(NodeId),
    CampaignInRound(NodeId, u64),
    Propose {
        at: NodeId,
        value: Rc<str>,
    },
    Reconfigure {
        at: NodeId,
        next: Rc<Reconfiguration>,
    },
    Handover {
        at: NodeId,
        from: Option<NodeId>,
    },
    Call {
        client: Rc<str>,
        at: NodeId,
        key: Rc<str>,
        request: Request,
    },
    Deliver(Selector),
    Intervene(Intervention, Selector),
    Cut(Cut),
    /// Lifts one cut.
    Unblock(Cut),
    Heal,
    Set(Rc<Condition>),
    Crash(NodeId),
    /// Crashes the machine within its next step that writes.
    ArmCrash(NodeId, CrashPlan),
    Restart(NodeId),
    /// Its timers stop, and envelopes and calls wait for it.
    Pause(NodeId),
    Resume(NodeId),
    Wipe(NodeId),
    Trim(NodeId),
    Tick {
        at: NodeId,
        count: u32,
    },
    Settle,
    Run(Millis),
    Chaos(Millis, ChaosMix),
    /// Time passes until this many events have happened.
    Step(u32),
    /// Only the first events of an action: what remains when somebody takes over in the middle.
    Part {
        of: Rc<Action>,
        steps: u32,
    },
}

impl Action {
    /// The action that this is a part of, or else itself.
    pub fn whole(&self) -> &Self {
        match self {
            Self::Part { of, .. } => of,
            _ => self,
        }
    }

    /// Whether the protocol or the host can say no to it.
    pub fn can_be_refused(&self) -> bool {
        use Action::*;
        match self.whole() {
            Campaign(_)
            | CampaignInRound(..)
            | Propose { .. }
            | Reconfigure { .. }
            | Handover { .. }
            | Deliver(_)
            | Restart(_)
            | Trim(_)
            | Tick { .. } => true,
            Call { .. }
            | Intervene(..)
            | Cut(_)
            | Unblock(_)
            | Heal
            | Set(_)
            | Crash(_)
            | ArmCrash(..)
            | Pause(_)
            | Resume(_)
            | Wipe(_)
            | Settle
            | Run(_)
            | Chaos(..)
            | Step(_)
            | Part { .. } => false,
        }
    }

    /// What it has that means nothing to a guest, if anything.
    pub fn part_that_needs_core(&self) -> Option<&'static str> {
        match self.whole() {
            Self::CampaignInRound(..) => Some("`round`"),
            Self::Trim(_) => Some("`trim`"),
            Self::Reconfigure { next, .. } if next.quorums.is_some() => Some("`quorums`"),
            Self::Reconfigure { next, .. } if next.mode == Some(Mode::Rotating) => {
                Some("`mode rotating`")
            }
            Self::Set(condition) if matches!(**condition, Condition::Timeout(_)) => {
                Some("`timeout`")
            }
            _ => None,
        }
    }

    /// Whether no statement of the set-up may follow it.
    pub fn ends_setup(&self) -> bool {
        !matches!(self, Self::Set(_) | Self::Pause(_) | Self::Resume(_))
    }

    /// The envelopes that it is about, if it is about any.
    pub fn pattern(&self) -> Option<&Pattern> {
        match self.whole() {
            Self::Deliver(selector) | Self::Intervene(_, selector) => Some(&selector.pattern),
            Self::Cut(Cut::Block(pattern)) | Self::Unblock(Cut::Block(pattern)) => Some(pattern),
            _ => None,
        }
    }

    /// The machines that it names without needing them to exist.
    pub fn machines_mentioned(&self) -> Vec<NodeId> {
        match self.whole() {
            Self::Cut(Cut::Partition(groups)) => groups.concat(),
            Self::Cut(Cut::Isolate(id)) => vec![*id],
            Self::Set(condition) => condition.machines(),
            _ => self.pattern().map(Pattern::machines).unwrap_or_default(),
        }
    }

    /// The name that it gives to envelopes.
    pub fn given_name(&self) -> Option<&str> {
        match self {
            Self::Intervene(Intervention::Hold { name, .. }, _) => name.as_deref(),
            _ => None,
        }
    }
}

/// Something that `chaos` can be told to do, or to leave out.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum ChaosKind {
    Drop,
    Duplicate,
    Delay,
    Block,
    Partition,
    Crash,
    /// Comes only when it is asked for.
    Pause,
    Trim,
    Campaign,
    Reconfigure,
    Call,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChaosKinds(u16);

impl ChaosKinds {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, kind: ChaosKind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = ChaosKind> {
        ChaosKind::VARIANTS.iter().copied().filter(move |&kind| self.contains(kind))
    }
}

impl FromIterator<ChaosKind> for ChaosKinds {
    fn from_iter<Kinds: IntoIterator<Item = ChaosKind>>(kinds: Kinds) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u16))
    }
}

/// The default is that of a plain `chaos`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChaosMix {
    /// Unless it is empty, all these faults come and no others. Calls are no fault, and come too.
    pub with: ChaosKinds,
    pub without: ChaosKinds,
}

/// What a stop sign asks for. `None` leaves the choice to the defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reconfiguration {
    pub voters: Vec<NodeId>,
    pub learners: Vec<NodeId>,
    pub configuration: Option<u32>,
    pub mode: Option<Mode>,
    pub quorums: Option<Quorums>,
    pub metadata: Rc<str>,
}

/// Something done to envelopes short of delivering them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Intervention {
    Drop,
    Duplicate,
    Delay(Millis),
    /// With `until_handover`, it is released when its receiver enters a configuration later
    /// than the one that it was sent in.
    Hold {
        name: Option<Rc<str>>,
        until_handover: bool,
    },
    Release,
}

/// Traffic that is lost on arrival.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cut {
    Block(Pattern),
    Partition(Rc<[Vec<NodeId>]>),
    Isolate(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CrashPoint {
    BeforeSync,
    BeforeSend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CrashPlan {
    pub point: CrashPoint,
    /// Waits for a step that enters a configuration.
    pub in_handover: bool,
}

/// Picks among the envelopes that match, in sending order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selector {
    pub pattern: Pattern,
    pub which: Which,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Which {
    /// Counted from 1.
    Nth(u32),
    All,
    /// The same among those that are held, for the actions that otherwise pass over them.
    NthHeld(u32),
    AllHeld,
}

impl Which {
    pub fn is_all(self) -> bool {
        matches!(self, Self::All | Self::AllHeld)
    }
}
