//! The properties that every run is held to.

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
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Check {
    Agreement,
    Learned,
    OneLog,
    Seal,
    Successor,
    State,
    Once,
    Linearizable,
    NoConflict,
    NoError,
    NoFlood,
}

impl Check {
    /// Whether it needs votes or refusals, which only the core shows to the observer.
    pub fn needs_core(self) -> bool {
        matches!(self, Self::Agreement | Self::Learned | Self::NoConflict)
    }

    pub fn is_for_guests(self) -> bool {
        matches!(self, Self::NoError | Self::NoFlood)
    }

    /// What has then gone wrong, as a clause.
    pub fn when_violated(self) -> &'static str {
        match self {
            Self::Agreement => "two values are chosen for one slot",
            Self::Learned => "a node learns a value that was not chosen",
            Self::OneLog => "the log forks",
            Self::Seal => "an entry above the stop sign is applied",
            Self::Successor => "a configuration starts out of turn",
            Self::State => "a store departs from the log",
            Self::Once => "a write takes effect twice",
            Self::Linearizable => "clients get answers that fit no order",
            Self::NoConflict => "a node finds that safety is lost",
            Self::NoError => "a node fails with an error",
            Self::NoFlood => "the nodes answer each other without end",
        }
    }

    pub fn holds_when(self) -> &'static str {
        match self {
            Self::Agreement => "No configuration chooses two values for one slot.",
            Self::Learned => "A node takes as decided only what was chosen.",
            Self::OneLog => "Every machine applies the same entry in a slot.",
            Self::Seal => "A configuration applies nothing above its first stop sign.",
            Self::Successor => {
                "A configuration starts only if its predecessor’s first stop sign names it."
            }
            Self::State => "A machine’s store equals a replay of the log up to its slot.",
            Self::Once => "A write takes effect in one slot at most.",
            Self::Linearizable => "The calls’ results fit one order that respects real time.",
            Self::NoConflict => "No node meets two values where there can be only one.",
            Self::NoError => "No node answers with an error.",
            Self::NoFlood => "The nodes come to rest within 10,000 deliveries at one instant.",
        }
    }
}
