//! What a search hands back.

use stopsign_scenario::{Run, Scenario, parse_under};
use stopsign_world::check::Check;
use stopsign_world::guest::Trouble;
use stopsign_world::setup::Setup;
use stopsign_world::text::listed;
use stopsign_world::world::World;

#[derive(Clone, Debug)]
pub struct Finding {
    /// It ends by expecting the symptom.
    pub scenario: Scenario,
    pub symptom: Symptom,
    /// Over the core, a search with this seed alone has the same finding.
    pub seed: u64,
}

impl Finding {
    /// Over a guest, has its program start afresh and play the finding from its text.
    pub(crate) fn repeat(&self) -> Result<(), Trouble> {
        let Some(guest) = &self.scenario.setup.guest else { return Ok(()) };
        guest.distrust();
        let scenario = parse_under(guest.clone(), &self.scenario.to_string());
        let outcome = scenario.and_then(Run::new).and_then(|mut run| run.finish(|_| {}));
        outcome.map_err(|problem| guest.report_unrepeatable(&problem.message))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    Violation(Check),
    /// No write succeeds in minutes, though a running voter can exchange messages with a quorum.
    Stall,
    /// Over a guest: writes succeed, and one voter never gets that far.
    LeftBehind,
    /// No write succeeds in 30 s, and the faults may well excuse that. Only shrinking reports it.
    Outage,
    /// The machines answer each other without end.
    Endless,
}

/// How much a symptom teaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gravity {
    Stall,
    /// A machine has gone wrong, and nothing has come of it yet.
    Warning,
    /// The log has forked, or a client was wronged.
    Harm,
}

impl Symptom {
    /// The first among equals.
    pub(crate) fn gravest_violation(world: &World) -> Option<Self> {
        let violations = world.observer().violations().iter().rev();
        violations
            .map(|violation| Self::Violation(violation.check()))
            .max_by_key(|symptom| symptom.gravity())
    }

    pub(crate) fn gravity(self) -> Gravity {
        use Check::*;
        match self {
            Self::Stall | Self::LeftBehind | Self::Outage | Self::Endless => Gravity::Stall,
            Self::Violation(Learned | Seal | Successor | State | NoConflict) => Gravity::Warning,
            Self::Violation(Agreement | OneLog | Once | Linearizable | NoError | NoFlood) => {
                Gravity::Harm
            }
        }
    }

    /// What goes wrong, as a clause.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Violation(check) => check.when_violated(),
            Self::Stall => "the cluster stalls for good",
            Self::LeftBehind => "a node is left behind for good",
            Self::Outage => "no write succeeds under these faults",
            Self::Endless => "the machines answer each other without end",
        }
    }

    pub(crate) fn title(self, Setup { rules, guest, .. }: &Setup) -> String {
        match rules.all_on() {
            true if guest.is_some() => format!("Over your node, {}", self.in_words()),
            true if rules.format() == 1 => format!("In format 1, {}", self.in_words()),
            true => format!("With all rules on, {}", self.in_words()),
            false => format!("Without {}, {}", listed(rules.disabled()), self.in_words()),
        }
    }
}
