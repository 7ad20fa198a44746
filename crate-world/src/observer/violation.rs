//! What the checks report.

use std::rc::Rc;

use stopsign_core::{NodeId, Slot};

use super::records::{Applied, Tally};
use crate::catalog::{CallId, ConfigurationKey, Entry};
use crate::check::Check;
use crate::event::Refusal;
use crate::time::Step;

/// How one check stands.
#[derive(Clone, Copy, Debug)]
pub enum Verdict<'a> {
    Holds,
    Violated(&'a Violation),
    /// It gave up at this step, so it is not known to hold.
    Inconclusive(Step),
    /// It needs what a guest does not show, so nothing was checked.
    NotApplicable,
}

#[derive(Clone, Debug)]
pub struct Violation {
    /// The event that completed it.
    pub step: Step,
    pub breach: Breach,
}

/// The evidence against a check.
#[derive(Clone, Debug)]
pub enum Breach {
    Agreement {
        slot: Slot,
        first: Tally,
        second: Tally,
    },
    Learned {
        machine: NodeId,
        configuration: ConfigurationKey,
        slot: Slot,
        entry: Entry,
    },
    OneLog {
        slot: Slot,
        first: Applied,
        second: Applied,
    },
    Seal {
        slot: Slot,
        applied: Applied,
        stop_slot: Slot,
        sealed_in: Step,
    },
    Successor {
        machine: NodeId,
        started: ConfigurationKey,
        stop_slot: Slot,
    },
    State {
        machine: NodeId,
        slot: Slot,
    },
    Once {
        call: CallId,
        first: (Slot, Step),
        second: Slot,
    },
    /// No order explains the calls on this call's key, now that it has ended.
    Linearizable {
        call: CallId,
        opened_in: Step,
    },
    /// The machine's node refused to go on, having met what cannot be while the protocol is safe.
    Conflict {
        machine: NodeId,
        refusal: Refusal,
        slot: Option<Slot>,
    },
    /// Guests have reported two values as decided.
    TwoDecisions {
        slot: Slot,
        first: Applied,
        second: Applied,
    },
    /// A guest has reported a value that nobody proposed.
    Unproposed {
        slot: Slot,
        report: Applied,
    },
    Failed {
        machine: NodeId,
        error: Rc<str>,
    },
    Flood {
        machine: NodeId,
    },
}

impl Breach {
    pub fn check(&self) -> Check {
        match self {
            Self::Agreement { .. } => Check::Agreement,
            Self::Learned { .. } => Check::Learned,
            Self::OneLog { .. } | Self::TwoDecisions { .. } | Self::Unproposed { .. } => {
                Check::OneLog
            }
            Self::Seal { .. } => Check::Seal,
            Self::Successor { .. } => Check::Successor,
            Self::State { .. } => Check::State,
            Self::Once { .. } => Check::Once,
            Self::Linearizable { .. } => Check::Linearizable,
            Self::Conflict { .. } => Check::NoConflict,
            Self::Failed { .. } => Check::NoError,
            Self::Flood { .. } => Check::NoFlood,
        }
    }

    /// The slot in which it shows, if there is one.
    pub fn slot(&self) -> Option<Slot> {
        match *self {
            Self::Agreement { slot, .. }
            | Self::Learned { slot, .. }
            | Self::OneLog { slot, .. }
            | Self::TwoDecisions { slot, .. }
            | Self::Unproposed { slot, .. }
            | Self::Seal { slot, .. }
            | Self::Successor { stop_slot: slot, .. }
            | Self::State { slot, .. }
            | Self::Once { second: slot, .. } => Some(slot),
            Self::Conflict { slot, .. } => slot,
            Self::Linearizable { .. } | Self::Failed { .. } | Self::Flood { .. } => None,
        }
    }
}

impl Violation {
    pub fn check(&self) -> Check {
        self.breach.check()
    }

    /// The events involved, in order.
    pub fn steps(&self) -> Vec<Step> {
        let earlier = match self.breach {
            Breach::Agreement { first, .. } => first.chosen_in,
            Breach::OneLog { first, .. } | Breach::TwoDecisions { first, .. } => {
                Some(first.by.step)
            }
            Breach::Seal { sealed_in: step, .. }
            | Breach::Once { first: (_, step), .. }
            | Breach::Linearizable { opened_in: step, .. } => Some(step),
            Breach::Learned { .. }
            | Breach::Successor { .. }
            | Breach::State { .. }
            | Breach::Unproposed { .. }
            | Breach::Failed { .. }
            | Breach::Flood { .. }
            | Breach::Conflict { .. } => None,
        };
        earlier.filter(|&step| step != self.step).into_iter().chain([self.step]).collect()
    }
}
