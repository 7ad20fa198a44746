//! The first moments of a configuration: getting its newcomers the state and its voters a leader,
//! without waiting for a timeout.

use stopsign_core::NodeId;

use crate::catalog::CallId;
use crate::configuration::Configuration;
use crate::limits::MAX_CALLS_AT_A_GATEWAY;
use crate::time::Millis;

/// How long a voter waits for each lower id to show itself, before it campaigns in its place.
const WAIT_FOR_A_LOWER_ID: Millis = 20;

#[derive(Clone, Debug, Default, Hash)]
pub(in crate::host) struct Succession {
    /// The members that the last configuration did not have, until they are sent the checkpoint.
    pub newcomers: Vec<NodeId>,
    /// The other voters that have entered and know of no ballot. `None` once it leaves the first
    /// campaign to others.
    leaderless: Option<Vec<NodeId>>,
    campaign_at: Option<Millis>,
    /// Forwards that it has had to refuse for want of a leader.
    pub waiting_calls: Vec<CallId>,
    pub due: Option<Millis>,
}

impl Succession {
    pub fn new(
        id: NodeId,
        configuration: &Configuration,
        newcomers: Vec<NodeId>,
        may_lead: bool,
        now: Millis,
    ) -> Self {
        let mut succession =
            Self { newcomers, leaderless: may_lead.then(Vec::new), ..Self::default() };
        succession.plan_campaign(id, configuration, now);
        succession
    }

    /// A `status` stands in for the answer to a `pre_vote`, which would cost a round trip.
    pub fn on_status(
        &mut self,
        id: NodeId,
        peer: NodeId,
        knows_ballot: bool,
        configuration: &Configuration,
        now: Millis,
    ) {
        self.newcomers.retain(|&newcomer| newcomer != peer);
        if !configuration.membership.contains(peer) {
            return;
        }
        match &mut self.leaderless {
            Some(_) if knows_ballot || peer < id => self.stand_aside(),
            Some(others) if !others.contains(&peer) => {
                others.push(peer);
                self.plan_campaign(id, configuration, now);
            }
            _ => {}
        }
    }

    pub fn is_in_line(&self) -> bool {
        self.leaderless.is_some()
    }

    pub fn stand_aside(&mut self) {
        (self.leaderless, self.campaign_at) = (None, None);
    }

    pub fn keep(&mut self, call: CallId) {
        if !self.waiting_calls.contains(&call) && self.waiting_calls.len() < MAX_CALLS_AT_A_GATEWAY
        {
            self.waiting_calls.push(call);
        }
    }

    /// Returns whether it is time to campaign, once.
    pub fn take_campaign(&mut self, now: Millis) -> bool {
        self.campaign_at.is_some_and(|at| at <= now).then(|| self.stand_aside()).is_some()
    }

    /// Sets its timer. `has_route` says that the waiting calls have somewhere to go.
    pub fn set_timer(&mut self, has_route: bool, now: Millis) {
        let has_work = !self.newcomers.is_empty() || has_route && !self.waiting_calls.is_empty();
        self.due = if has_work { Some(now) } else { self.campaign_at };
    }

    fn plan_campaign(&mut self, id: NodeId, configuration: &Configuration, now: Millis) {
        if let (Some(others), Some(rank)) =
            (&self.leaderless, configuration.membership.index_of(id))
            && others.len() + 1 >= configuration.larger_quorum()
        {
            self.campaign_at.get_or_insert(now + WAIT_FOR_A_LOWER_ID * rank as Millis);
        }
    }
}
