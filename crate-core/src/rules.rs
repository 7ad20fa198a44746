//! The rules that the core enforces, each with the paper behind it. Without the `breakable` feature
//! none can be switched off, and every test of one folds to `true`.

/// A rule that the core enforces. The crate's documentation lists the papers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// A new leader proposes the votes reported to it (*Paxos Made Simple*, §2.2, P2c).
    AdoptVotes,
    /// Among them it takes the highest ballot's (*Paxos Made Simple*, §2.2, P2c).
    AdoptHighestVote,
    /// An acceptor never votes below its promise (*Paxos Made Simple*, §2.2, P1a).
    KeepPromises,
    /// A vote raises its slot's promise, so that the latest vote is the highest-numbered one that
    /// phase one asks for (*Paxos Made Simple*, §2.2).
    VoteRaisesPromise,
    /// Only promises for the current ballot count (*Paxos Made Simple*, §2.2, phase 2a).
    FreshPromises,
    /// A voter counts once, since messages may be duplicated (*Paxos Made Simple*, §2.1).
    CountVotersOnce,
    /// No two phases one share a ballot (*Paxos Made Simple*, §2.5). Without it, ballots are
    /// compared by round alone, and a node may use a round again.
    UniqueBallots,
    /// Every read quorum meets every write quorum (*Flexible Paxos*).
    IntersectingQuorums,
    /// A revoker asks for votes before it drives no-ops (*Mencius*).
    RevokeWithPhaseOne,
    /// Nothing above the stop slot is released (*Reconfiguring a State Machine*).
    AbandonAboveSeal,
    /// Envelopes of other configurations are refused: each configuration is a state machine of its
    /// own (*Reconfiguring a State Machine*).
    ConfigurationCheck,
    /// A sealed node takes no proposals (*Stoppable Paxos*).
    RefuseWhenSealed,
    /// Answers to copies of one `prepare` report the same slots, so that a report from one cannot
    /// stand in for a lost report from another. *Paxos Made Simple* (§3) has one message for this.
    RepeatableAnswers,
    /// A restored node denies no vote that it cast (*Paxos Made Simple*, §2.5): a decision beyond
    /// the window takes no slot's position, and a floor that the journal disproves is refused.
    RestoreKeepsVotes,
    /// After a restart, a stop sign beyond a gap is only pending, since the first in the log is the
    /// one that counts (*Reconfiguring a State Machine*).
    SealNeedsPrefix,
    /// An `accept` is repeated until it is answered or its slot is chosen, whatever progress the
    /// peer seems to have made, since messages may be lost (*Paxos Made Simple*, §2.1).
    ResendUntilChosen,
    /// A deposed leader whose next slot is already consumed refuses a proposal with `window_full`.
    /// `window_overrun` is then left to mean that a vote would be lost.
    ProposeAboveFloor,
}

/// Which rules are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    #[cfg(feature = "breakable")]
    off: u32,
}

impl Rules {
    /// The protocol as it is meant to be.
    pub const ALL: Self = Self {
        #[cfg(feature = "breakable")]
        off: 0,
    };

    /// What paxos-odin 0.2.0 does, for replaying its traces. This is not safe.
    #[cfg(feature = "breakable")]
    pub const PAXOS_ODIN: Self = Self::ALL
        .without(Rule::RepeatableAnswers)
        .without(Rule::RestoreKeepsVotes)
        .without(Rule::SealNeedsPrefix)
        .without(Rule::ResendUntilChosen)
        .without(Rule::ProposeAboveFloor);

    /// The same rules with one switched off.
    #[cfg(feature = "breakable")]
    #[must_use]
    pub const fn without(self, rule: Rule) -> Self {
        Self { off: self.off | 1 << rule as u32 }
    }

    #[cfg(feature = "breakable")]
    pub(crate) const fn on(self, rule: Rule) -> bool {
        self.off & 1 << rule as u32 == 0
    }

    #[cfg(not(feature = "breakable"))]
    pub(crate) const fn on(self, _: Rule) -> bool {
        true
    }
}
