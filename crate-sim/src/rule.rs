//! The rules that a run may switch off.

use stopsign_core::{Rule as CoreRule, Rules as CoreRules};
use strum::VariantArray;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    AdoptVotes,
    AdoptHighestVote,
    KeepPromises,
    VoteRaisesPromise,
    FreshPromises,
    CountVotersOnce,
    SyncPromises,
    SyncVotes,
    IntersectingQuorums,
    RevokeWithPhaseOne,
    NewIdAfterWipe,
    DecidedBeforeHandover,
    PrefixBeforeHandover,
    AbandonAboveSeal,
    ConfigurationCheck,
    StartOnce,
    CheckpointBeforeErase,
    StateTransfer,
    Deduplicate,
    ClientsInCheckpoint,
    UnknownOutcome,
    ReadsThroughLog,
    RefuseWhenSealed,
    HelpStragglers,
    RouteRetirement,
}

impl Rule {
    /// The same rule in the core, if the core enforces it and not the host.
    fn in_core(self) -> Option<CoreRule> {
        Some(match self {
            Self::AdoptVotes => CoreRule::AdoptVotes,
            Self::AdoptHighestVote => CoreRule::AdoptHighestVote,
            Self::KeepPromises => CoreRule::KeepPromises,
            Self::VoteRaisesPromise => CoreRule::VoteRaisesPromise,
            Self::FreshPromises => CoreRule::FreshPromises,
            Self::CountVotersOnce => CoreRule::CountVotersOnce,
            Self::IntersectingQuorums => CoreRule::IntersectingQuorums,
            Self::RevokeWithPhaseOne => CoreRule::RevokeWithPhaseOne,
            Self::AbandonAboveSeal => CoreRule::AbandonAboveSeal,
            Self::ConfigurationCheck => CoreRule::ConfigurationCheck,
            Self::RefuseWhenSealed => CoreRule::RefuseWhenSealed,
            _ => return None,
        })
    }
}

/// Which rules are on; by default, all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    off: u32,
}

impl Rules {
    pub fn on(self, rule: Rule) -> bool {
        self.off & 1 << rule as u32 == 0
    }

    pub fn set(&mut self, rule: Rule, on: bool) {
        self.off = self.off & !(1 << rule as u32) | u32::from(!on) << rule as u32;
    }

    pub fn disabled(self) -> impl Iterator<Item = Rule> + Clone {
        Rule::VARIANTS.iter().copied().filter(move |&rule| !self.on(rule))
    }

    pub(crate) fn for_core(self) -> CoreRules {
        self.disabled().filter_map(Rule::in_core).fold(CoreRules::ALL, CoreRules::without)
    }
}
