//! The rules that a run may switch off.

use stopsign_core::{Rule as CoreRule, Rules as CoreRules};
use strum::VariantArray;

/// Its number is its bit in [`Rules`], and so goes into the digest of stored runs.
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
    AdoptVotes = 0,
    AdoptHighestVote = 1,
    KeepPromises = 2,
    VoteRaisesPromise = 3,
    FreshPromises = 4,
    CountVotersOnce = 5,
    UniqueBallots = 32,
    SyncPromises = 6,
    SyncVotes = 7,
    IntersectingQuorums = 8,
    RevokeWithPhaseOne = 9,
    NewIdAfterWipe = 10,
    DecidedBeforeHandover = 11,
    PrefixBeforeHandover = 12,
    AbandonAboveSeal = 13,
    ConfigurationCheck = 14,
    StartOnce = 15,
    CheckpointBeforeErase = 16,
    StateTransfer = 17,
    Deduplicate = 18,
    ClientsInCheckpoint = 19,
    UnknownOutcome = 20,
    ReadsThroughLog = 21,
    RefuseWhenSealed = 22,
    HelpStragglers = 23,
    RouteRetirement = 24,
    AskBeforeCampaign = 25,
    StepDown = 26,
    BackOff = 27,
    FollowHighestBallot = 28,
    RelayCalls = 29,
    QuickSuccession = 30,
    GoQuiet = 31,
}

/// What is lost with a rule off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Guards {
    /// A check can be violated.
    #[strum(to_string = "safety")]
    Safety,
    /// Every check holds, but the cluster can stall for good.
    #[strum(to_string = "progress")]
    Progress,
    /// With only this rule off, nothing is lost but work or time.
    #[strum(to_string = "safe alone")]
    SafeAlone,
}

impl Rule {
    /// A sentence on what it is for.
    pub fn protects(self) -> &'static str {
        self.sentences().0
    }

    /// A sentence on what machines do without it. Backticks mark names from the protocol.
    pub fn when_off(self) -> &'static str {
        self.sentences().1
    }

    pub fn guards(self) -> Guards {
        match self {
            Self::HelpStragglers | Self::AskBeforeCampaign | Self::StepDown | Self::BackOff => {
                Guards::Progress
            }
            Self::RefuseWhenSealed
            | Self::RouteRetirement
            | Self::FollowHighestBallot
            | Self::RelayCalls
            | Self::QuickSuccession
            | Self::GoQuiet => Guards::SafeAlone,
            _ => Guards::Safety,
        }
    }

    /// Why no check is violated with only this rule off; `None` if it guards safety.
    pub fn why_safe(self) -> Option<&'static str> {
        Some(match self {
            Self::RefuseWhenSealed => {
                "What a sealed node proposes is decided like any other value. If it lands above the \
                 first stop sign, it is never applied or answered: `abandon-above-seal` is what \
                 protects the log. Refusing only saves the work."
            }
            Self::HelpStragglers => {
                "A message that is never sent looks like one that was lost, and no check depends \
                 on a message arriving. But a quorum that needs the straggler waits for ever."
            }
            Self::RouteRetirement => {
                "A route only decides where a call is offered. One that waits on a lost leader \
                 ends at its deadline as unknown, which is true, and the next call takes the new \
                 route. The client loses seconds, and nothing else."
            }
            Self::AskBeforeCampaign => {
                "A campaign is safe at any time. But a voter that can send and cannot hear \
                 unseats each leader in turn. And the answers are what measures the round trip, so \
                 on slow links no campaign gets the time that it needs."
            }
            Self::StepDown => {
                "A leader without a quorum can choose nothing. But its heartbeats and its repeated \
                 campaigns hold off the election that would replace it."
            }
            Self::BackOff => {
                "Timeouts only decide when something is tried. But where a round trip outlasts \
                 them, nothing is ever finished."
            }
            Self::FollowHighestBallot => {
                "A call on a dead route ends at its deadline as unknown, which is true. The \
                 client loses seconds, and nothing else."
            }
            Self::RelayCalls => {
                "Calls at such a gateway end at their deadline, and every other gateway is \
                 served."
            }
            Self::QuickSuccession => {
                "The first timeout elects a leader all the same. Writes wait over half a second \
                 longer."
            }
            Self::GoQuiet => "A repeated decision changes nothing. It only costs envelopes.",
            _ => return None,
        })
    }

    fn sentences(self) -> (&'static str, &'static str) {
        match self {
            Self::AdoptVotes => (
                "A value that was chosen stays chosen when the leader changes.",
                "A new leader ignores the votes reported to it.",
            ),
            Self::AdoptHighestVote => (
                "Among rival votes, a new leader carries on the only one that may have been chosen.",
                "A new leader takes the lowest reported vote.",
            ),
            Self::KeepPromises => (
                "What a new leader was told in phase one stays true.",
                "An acceptor votes below its promise.",
            ),
            Self::VoteRaisesPromise => (
                "A late request from an old ballot cannot replace a newer vote.",
                "A vote does not raise its slot’s promise.",
            ),
            Self::FreshPromises => (
                "A candidate hears of the votes cast since its last campaign.",
                "A promise for an earlier ballot counts.",
            ),
            Self::CountVotersOnce => {
                ("A quorum is made of different voters.", "A duplicate `accepted` counts again.")
            }
            Self::UniqueBallots => (
                "Of two rivals in one round, the later shuts the other out.",
                "Ballots are compared by round alone, and a round can be used again.",
            ),
            Self::SyncPromises => (
                "A promise outlives a crash.",
                "A promise is sent at once, but reaches the disk only at the next tick.",
            ),
            Self::SyncVotes => (
                "A vote that was counted outlives a crash.",
                "A vote is confirmed at once, but reaches the disk only at the next tick.",
            ),
            Self::IntersectingQuorums => (
                "Every election hears from a voter of every chosen value.",
                "Read and write quorums that can miss each other are allowed.",
            ),
            Self::RevokeWithPhaseOne => (
                "A value that a silent owner got chosen keeps its slot.",
                "A revoker drives no-ops without asking for votes.",
            ),
            Self::NewIdAfterWipe => (
                "A voter that has lost its promises and votes is never counted on again.",
                "A wiped machine comes back under its old id.",
            ),
            Self::DecidedBeforeHandover => (
                "Only a stop sign that was chosen starts a configuration.",
                "A host hands over on a pending stop sign.",
            ),
            Self::PrefixBeforeHandover => (
                "The next configuration starts from the whole log, at the first stop sign.",
                "A host hands over on a stop sign chosen beyond a gap.",
            ),
            Self::AbandonAboveSeal => (
                "The slots above a stop sign belong to the next configuration alone.",
                "Entries above the stop slot are applied.",
            ),
            Self::ConfigurationCheck => (
                "Ballots and decisions of one configuration never count in another.",
                "Envelopes of other configurations reach the core.",
            ),
            Self::StartOnce => (
                "A machine keeps the promises and votes that it has made in a configuration.",
                "A repeated checkpoint starts the configuration afresh.",
            ),
            Self::CheckpointBeforeErase => (
                "A crash during a handover leaves a machine wholly in one configuration.",
                "The old journal is erased first, and the checkpoint saved at the next tick.",
            ),
            Self::StateTransfer => (
                "A new member holds all that was written before it joined.",
                "A joiner starts at the stop slot with an empty store.",
            ),
            Self::Deduplicate => (
                "A call takes effect once, however often it is sent.",
                "A retried call runs again.",
            ),
            Self::ClientsInCheckpoint => (
                "A retry is still recognised after a restart or a state transfer.",
                "The clients’ last results are left out of a checkpoint.",
            ),
            Self::UnknownOutcome => (
                "A client is never told that a write failed while it may yet take effect.",
                "A write that was sent and got no answer is reported as unavailable.",
            ),
            Self::ReadsThroughLog => (
                "A read sees every write that finished before it began.",
                "A gateway answers `get` from its own state.",
            ),
            Self::RefuseWhenSealed => (
                "No work is spent on slots that will be abandoned.",
                "A sealed node takes proposals.",
            ),
            Self::HelpStragglers => (
                "A member that missed the stop sign still reaches the next configuration.",
                "A host sends no `status` or `checkpoint` to a member of the configuration before its own.",
            ),
            Self::RouteRetirement => (
                "A call moves to the new leader soon after the old one is lost.",
                "A call waits on a lost leader until its deadline.",
            ),
            Self::AskBeforeCampaign => (
                "A voter that cannot win, or that alone has lost the leader, unseats nobody.",
                "A voter whose timer runs out begins phase one at once, and the others go along with it.",
            ),
            Self::StepDown => (
                "A leader that can get nothing done makes way for one that can.",
                "A leader leads until it is outbid, and campaigns again when its log stands still.",
            ),
            Self::BackOff => (
                "However slow the links, some attempt gets the time that it needs.",
                "Each voter keeps one timeout, whatever fails and however long answers take.",
            ),
            Self::FollowHighestBallot => (
                "A call goes to the newest leader, and again if that is the old one elected anew.",
                "A route follows the latest sender, so a late `commit` turns it back to a lost leader.",
            ),
            Self::RelayCalls => (
                "A gateway that cannot reach the leader is served through a voter that can.",
                "A call goes to the leader directly, or not at all.",
            ),
            Self::QuickSuccession => (
                "A handover holds up writes for a few round trips, and not for a timeout.",
                "After a handover, nobody leads until a timer runs out.",
            ),
            Self::GoQuiet => (
                "An idle cluster sends nothing but heartbeats.",
                "Nobody learns how far the others have got, so the last `commit` is repeated for ever.",
            ),
        }
    }

    /// Whether the host keeps it for any node, a guest too.
    pub fn is_for_any_node(self) -> bool {
        self.in_core().is_none()
            && Rules::FORMAT_1.on(self)
            && !matches!(self, Self::SyncPromises | Self::SyncVotes)
    }

    /// The same rule in the core, if the core enforces it and not the host.
    fn in_core(self) -> Option<CoreRule> {
        Some(match self {
            Self::AdoptVotes => CoreRule::AdoptVotes,
            Self::AdoptHighestVote => CoreRule::AdoptHighestVote,
            Self::KeepPromises => CoreRule::KeepPromises,
            Self::VoteRaisesPromise => CoreRule::VoteRaisesPromise,
            Self::FreshPromises => CoreRule::FreshPromises,
            Self::CountVotersOnce => CoreRule::CountVotersOnce,
            Self::UniqueBallots => CoreRule::UniqueBallots,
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
    pub(crate) off: u64,
}

impl Rules {
    /// What `format 1` means: the rules that came with format 2 are off.
    pub const FORMAT_1: Self =
        Self { off: (2 << Rule::GoQuiet as u32) - (1 << Rule::AskBeforeCampaign as u32) };

    /// The format of scenario that these rules are written in.
    pub fn format(self) -> u32 {
        if self.off & Self::FORMAT_1.off == Self::FORMAT_1.off { 1 } else { 2 }
    }

    /// With every rule of their format on.
    #[must_use]
    pub fn intact(self) -> Self {
        if self.format() == 1 { Self::FORMAT_1 } else { Self::default() }
    }

    /// With the rules that are off in `other` off too.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { off: self.off | other.off }
    }

    /// These rules, with some more off.
    #[must_use]
    pub fn without(mut self, rules: impl IntoIterator<Item = Rule>) -> Self {
        rules.into_iter().for_each(|rule| self.set(rule, false));
        self
    }

    pub fn on(self, rule: Rule) -> bool {
        self.off & 1 << rule as u32 == 0
    }

    pub fn set(&mut self, rule: Rule, on: bool) {
        self.off = self.off & !(1 << rule as u32) | u64::from(!on) << rule as u32;
    }

    /// Those that are off, leaving out any that their format does not have.
    pub fn disabled(self) -> impl Iterator<Item = Rule> + Clone {
        Rule::VARIANTS.iter().copied().filter(move |&rule| !self.on(rule) && self.intact().on(rule))
    }

    /// Whether none is [`Self::disabled`].
    pub fn all_on(self) -> bool {
        self == self.intact()
    }

    /// Stored runs fix what paxos-odin sends, how it refuses and when it reads as sealed, so the
    /// core's rules that would change that are off.
    pub(crate) fn for_core(self) -> CoreRules {
        let fixed_by_stored_runs = [
            CoreRule::RepeatableAnswers,
            CoreRule::ResendUntilChosen,
            CoreRule::SealNeedsPrefix,
            CoreRule::ProposeAboveFloor,
        ];
        let usual = fixed_by_stored_runs.into_iter().fold(CoreRules::ALL, CoreRules::without);
        if self.all_on() {
            return usual;
        }
        self.disabled().filter_map(Rule::in_core).fold(usual, CoreRules::without)
    }
}
