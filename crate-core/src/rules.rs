//! Safety rules that a teaching tool may switch off. Without the `breakable` feature the set is
//! empty of state and every test of it folds to `true`.

/// A rule that the core enforces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A new leader proposes the votes reported to it.
    AdoptVotes,
    /// Among them it takes the highest ballot's.
    AdoptHighestVote,
    /// An acceptor never votes below its promise.
    KeepPromises,
    /// A vote raises its slot's promise.
    VoteRaisesPromise,
    /// Only promises for the current ballot count.
    FreshPromises,
    /// A voter counts once towards a quorum.
    CountVotersOnce,
    /// Every read quorum meets every write quorum.
    IntersectingQuorums,
    /// A revoker asks for votes before it drives no-ops.
    RevokeWithPhaseOne,
    /// Nothing above the stop slot is released.
    AbandonAboveSeal,
    /// Envelopes of other configurations are refused.
    ConfigurationCheck,
    /// A sealed node takes no proposals.
    RefuseWhenSealed,
}

/// Which rules are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    #[cfg(feature = "breakable")]
    off: u16,
}

impl Rules {
    /// The protocol as it is meant to be.
    pub const ALL: Self = Self {
        #[cfg(feature = "breakable")]
        off: 0,
    };

    /// The same rules with one switched off.
    #[cfg(feature = "breakable")]
    #[must_use]
    pub const fn without(self, rule: Rule) -> Self {
        Self { off: self.off | 1 << rule as u16 }
    }

    #[cfg(feature = "breakable")]
    pub(crate) const fn on(self, rule: Rule) -> bool {
        self.off & 1 << rule as u16 == 0
    }

    #[cfg(not(feature = "breakable"))]
    pub(crate) const fn on(self, _: Rule) -> bool {
        true
    }
}
