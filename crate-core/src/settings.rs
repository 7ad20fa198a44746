use crate::rules::Rules;
use crate::{ConfigurationId, Error, Membership, NodeId};

/// How one node behaves. A time of 0 selects the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Breaks ties between ballots of one round.
    pub priority: u8,
    /// Silence before a campaign, or a stall before a revocation. Default 10.
    pub election_timeout_ticks: u32,
    /// Default 3.
    pub heartbeat_interval_ticks: u32,
    /// Default 10.
    pub resend_interval_ticks: u32,
    /// The node starts no election, and refuses to when asked.
    pub campaign_disabled: bool,
    /// A new leader takes no proposals until it has released all that it inherited.
    pub gate_proposals_on_inherited_prefix: bool,
    /// Slots belong to the voters in turn, and there is no leader. All members must agree on this.
    pub rotating_ownership: bool,
    /// An owner goes on skipping and revoking above a stop sign that it knows to be chosen,
    /// although those slots are bound to be abandoned.
    pub fill_above_stop_sign: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            priority: 0,
            election_timeout_ticks: 10,
            heartbeat_interval_ticks: 3,
            resend_interval_ticks: 10,
            campaign_disabled: false,
            gate_proposals_on_inherited_prefix: false,
            rotating_ownership: false,
            fill_above_stop_sign: false,
        }
    }
}

/// Who a node is: checked once, then good for creating and restoring it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings<const MEMBERS: usize = 7> {
    pub(crate) id: NodeId,
    /// The node's index among the voters; a learner has none.
    pub(crate) index: Option<usize>,
    pub(crate) configuration: ConfigurationId,
    pub(crate) membership: Membership<MEMBERS>,
    pub(crate) proposers: heapless::Vec<NodeId, MEMBERS>,
    pub(crate) options: Options,
    pub(crate) rules: Rules,
}

impl<const MEMBERS: usize> Settings<MEMBERS> {
    /// One of the voters in `membership`.
    pub fn voter(
        id: NodeId,
        configuration: ConfigurationId,
        membership: Membership<MEMBERS>,
    ) -> Result<Self, Error> {
        let settings = Self::new(id, configuration, membership)?;
        if settings.index.is_none() { Err(Error::NotMember) } else { Ok(settings) }
    }

    /// A node outside `membership` that only takes its decisions. Voters never address it, so the
    /// host must pass on [`Output::announced`](crate::Output::announced).
    pub fn learner(
        id: NodeId,
        configuration: ConfigurationId,
        membership: Membership<MEMBERS>,
    ) -> Result<Self, Error> {
        if id.0 == 0 {
            return Err(Error::InvalidNodeId);
        }
        let settings = Self::new(id, configuration, membership)?;
        if settings.index.is_some() { Err(Error::LearnerIsVoter) } else { Ok(settings) }
    }

    fn new(
        id: NodeId,
        configuration: ConfigurationId,
        membership: Membership<MEMBERS>,
    ) -> Result<Self, Error> {
        if configuration.0 == 0 {
            return Err(Error::InvalidConfigurationId);
        }
        let index = membership.index_of(id);
        let (options, rules) = (Options::default(), Rules::ALL);
        let proposers = heapless::Vec::new();
        Ok(Self { id, index, configuration, membership, proposers, options, rules })
    }

    /// Lets up to `MEMBERS` nodes outside the membership campaign and propose. All members must
    /// agree on them. A learner that is among them is such a proposer: it casts no vote, campaigns
    /// only when it is asked to, and is sent no decisions but those that it asks for.
    pub fn with_proposers(self, proposers: &[NodeId]) -> Result<Self, Error> {
        if !proposers.is_empty() {
            Membership::<MEMBERS>::check_ids(proposers)?;
        }
        if proposers.iter().any(|&proposer| self.membership.contains(proposer)) {
            return Err(Error::DuplicateNodeId);
        }
        Ok(Self { proposers: proposers.try_into().map_err(|_| Error::TooManyMembers)?, ..self })
    }

    /// Replaces the default options.
    #[must_use]
    pub fn with_options(mut self, mut options: Options) -> Self {
        let default = Options::default();
        for (ticks, default) in [
            (&mut options.election_timeout_ticks, default.election_timeout_ticks),
            (&mut options.heartbeat_interval_ticks, default.heartbeat_interval_ticks),
            (&mut options.resend_interval_ticks, default.resend_interval_ticks),
        ] {
            if *ticks == 0 {
                *ticks = default;
            }
        }
        self.options = options;
        self
    }

    /// Switches off the rules that are off in `rules`.
    #[cfg(feature = "breakable")]
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }
}
