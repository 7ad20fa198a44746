//! Why an action cannot be done, and the likely mend.

use stopsign_core::NodeId;

use crate::action::{Action, Cut};
use crate::cluster::Cluster;
use crate::guest::Trouble;
use crate::limits::{
    MAX_CALLS_AT_A_GATEWAY, MAX_CONDITIONS, MAX_CUTS, MAX_IN_FLIGHT, MAX_LOAD_CALLS, MAX_MACHINES,
    MAX_RECORDED_STEPS, MAX_STEPS, MAX_TICKS_BY_HAND,
};

/// An action that makes no sense. A refusal by the protocol is not one of these.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ActionError {
    #[error("there is no machine {0}")]
    NoSuchMachine(NodeId),
    #[error("no envelope is named `{0}`")]
    NoSuchName(String),
    #[error("{0} is down")]
    Down(NodeId),
    #[error("{0} is paused")]
    Paused(NodeId),
    #[error("{0} is not paused")]
    NotPaused(NodeId),
    #[error("`clients` can make {MAX_LOAD_CALLS} calls in a run at most")]
    TooMuchLoad,
    #[error("{0} is already running")]
    AlreadyUp(NodeId),
    #[error("no {} envelope matches", if *.held { "held" } else { "moving" })]
    NoMatch { held: bool, in_flight: String },
    #[error("{0} already has a call open")]
    CallAlreadyOpen(String),
    #[error("{0} has {MAX_CALLS_AT_A_GATEWAY} calls open, which is the limit")]
    TooManyCalls(NodeId),
    #[error("a run can have {MAX_MACHINES} machines at most")]
    TooManyMachines,
    #[error("there is no configuration id above {}", u32::MAX)]
    OutOfConfigurationIds,
    #[error("a run can have {MAX_CUTS} blocks and partitions at once at most")]
    TooManyCuts,
    /// With the cuts that are in force.
    #[error("no such cut is in force")]
    NoSuchCut(Vec<Cut>),
    #[error("a run can have {MAX_CONDITIONS} settings of links, disks and clients at once at most")]
    TooManyConditions,
    #[error("a run can last 6 hours of virtual time at most")]
    TooLong,
    #[error("a run can have {MAX_TICKS_BY_HAND} ticks by hand at most")]
    TooManyTicks,
    #[error("a run can have {MAX_STEPS} events at most")]
    TooManySteps,
    #[error("a trial of progress can have {0} events at most")]
    TrialTooLong(u32),
    #[error("a run that is shown can have {MAX_RECORDED_STEPS} events at most")]
    TooManyToRecord,
    #[error("more than {MAX_IN_FLIGHT} envelopes are in flight")]
    Flood,
    #[error("a recorded run takes no actions")]
    Recorded,
    #[error("{0} means nothing to a node of your own")]
    NotForGuests(&'static str),
    #[error(transparent)]
    Guest(Trouble),
}

impl ActionError {
    /// The likely mend.
    pub fn help(&self) -> String {
        match self {
            Self::NoSuchMachine(_) => "name it in `nodes`, in `learners` or in a stop sign first",
            Self::NoSuchName(_) => "name one first, with `hold … as NAME`",
            Self::Down(id) => return format!("`restart {}` first, or use another machine", id.0),
            Self::Paused(id) => return format!("`resume {}` first, or use another machine", id.0),
            Self::NotPaused(_) => "only a machine that `pause` has stopped can resume",
            Self::TooMuchLoad => "make the calls less frequent, or end them with `clients off`",
            Self::AlreadyUp(_) => "only a machine that has crashed can restart",
            Self::NoMatch { in_flight, .. } => in_flight,
            Self::CallAlreadyOpen(_) | Self::TooManyCalls(_) => {
                "let calls end with `settle` or `run`, or use another client or gateway"
            }
            Self::TooManyMachines => "name machines that the run already has",
            Self::OutOfConfigurationIds => "start from a lower `configuration`",
            Self::TooManyCuts => "`heal` first",
            Self::NoSuchCut(cuts) if cuts.is_empty() => "nothing is cut",
            Self::NoSuchCut(cuts) => {
                let lift = |cut: &Cut| format!("\n  {}", Action::Unblock(cut.clone()));
                let latest: String = cuts.iter().rev().take(12).map(lift).collect();
                return format!("`heal` lifts all, or name one as it was made:{latest}");
            }
            Self::TooManyConditions => {
                "a `latency` or `loss` of all links replaces the earlier ones"
            }
            Self::TooLong | Self::TooManyTicks | Self::TooManySteps => "shorten the run",
            Self::TrialTooLong(_) => "the nodes answer each other without end, or nearly so; `run --stats` counts their envelopes",
            Self::TooManyToRecord => "shorten the run, or check it with `stopsign run`",
            Self::Recorded => "open a scenario to act on",
            Self::NotForGuests(_) => {
                "such a node has its own elections, quorums and log, so leave this out"
            }
            Self::Guest(trouble) => return trouble.help(),
            Self::Flood => "deliver or drop some on the way, with `settle` or `drop all`",
        }
        .into()
    }
}

#[inline]
pub(super) fn require_no_trouble(cluster: &Cluster) -> Result<(), ActionError> {
    cluster.env.trouble.as_ref().map_or(Ok(()), |trouble| Err(ActionError::Guest(trouble.clone())))
}
