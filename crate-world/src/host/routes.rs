//! Where a machine would send a call now.

use stopsign_core::{Ballot, NodeId, Role, Slot};

use super::elections::Elector;
use super::environment::Environment;
use super::replica::Replica;
use crate::configuration::{Configuration, Mode};
use crate::event::Route;
use crate::node::NodeStatus;
use crate::rule::{Rule, Rules};
use crate::time::Millis;

/// All that its [`Ways`] and the results in its store rest on, for as long as a machine keeps its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bearings {
    node: (Role, Ballot, Option<NodeId>),
    elector: (Ballot, u16),
    applied: Slot,
}

impl Bearings {
    #[inline]
    pub fn of(replica: &Replica, elector: Option<&Elector>, now: Millis) -> Self {
        let of_node = |node: NodeStatus| (node.role, node.ballot, node.leader_hint);
        let of_elector = |elector: &Elector| (elector.followed_ballot(), elector.go_betweens(now));
        let no_node = (Role::Follower, Ballot::NONE, None);
        Self {
            node: replica.node.as_ref().map_or(no_node, |node| node.with_status(of_node)),
            elector: elector.map_or((Ballot::NONE, 0), of_elector),
            applied: replica.applied(),
        }
    }
}

/// What a machine knows of the ways to the leader, which is the same for all of its calls.
pub(super) struct Ways<'a> {
    own: NodeId,
    leader: Option<Route>,
    /// If it hears no heartbeats, the configuration whose voters it tries in turn.
    tries: Option<&'a Configuration>,
    /// The voters that could pass a call on.
    voters: &'a [NodeId],
    /// The indexes of the voters that are known to hear a leader, as bits.
    go_betweens: u16,
}

impl<'a> Ways<'a> {
    #[inline]
    pub fn of(replica: &'a Replica, elector: Option<&Elector>, env: &Environment) -> Self {
        let read = |node: NodeStatus| {
            let leader = route_of(&node, replica, elector, env.setup.rules);
            (leader, node.knows_of_leaders(), node.is_proposer())
        };
        let node = replica.node.as_ref();
        let (leader, knows_of_leaders, is_proposer) =
            node.map_or((None, false, false), |node| node.with_status(read));
        let configuration = replica.configuration().map(|own| &**own);
        let has_leader = configuration.filter(|own| own.mode == Mode::Leader && !is_proposer);
        Self {
            own: replica.id,
            leader,
            tries: configuration.filter(|_| !knows_of_leaders),
            voters: has_leader.map_or(&[], Configuration::voters),
            go_betweens: elector.map_or(0, |elector| elector.go_betweens(env.now)),
        }
    }

    /// A call keeps to the voter that it is trying, until it `moves_on` to the next.
    #[inline]
    pub fn route(&self, in_use: Option<Route>, moves_on: bool) -> Option<Route> {
        let Some(own) = self.tries else { return self.leader };
        let trying = in_use.filter(|route| route.configuration == own.id);
        let index = trying.and_then(|route| own.membership.index_of(route.to));
        let next = index.map_or(0, |index| index + usize::from(moves_on));
        let to = own.voters()[next % own.voters().len()];
        Some(Route { configuration: own.id, to, ballot: Ballot::NONE })
    }

    pub fn knows_go_betweens(&self) -> bool {
        self.go_betweens != 0
    }

    /// The other voters that are known to hear a leader or, if none is, all but the `silent` one.
    #[inline]
    pub fn relays(&self, silent: Option<NodeId>) -> impl Iterator<Item = NodeId> {
        let is_asked = move |&(index, &voter): &(usize, &NodeId)| match self.go_betweens {
            _ if voter == self.own => false,
            0 => Some(voter) != silent,
            known => known & 1 << index != 0,
        };
        self.voters.iter().enumerate().filter(is_asked).map(|(_, &voter)| voter)
    }
}

pub(super) fn leader_route(
    replica: &Replica,
    elector: Option<&Elector>,
    rules: Rules,
) -> Option<Route> {
    route_of(&replica.status()?, replica, elector, rules)
}

/// A voter's route: to the owner of the highest ballot that it has seen. The node's own hint goes by
/// the latest sender, so a late `commit` would turn it back to a lost leader.
#[inline(always)]
fn route_of(
    node: &NodeStatus,
    replica: &Replica,
    elector: Option<&Elector>,
    rules: Rules,
) -> Option<Route> {
    let goes_by_ballot = rules.on(Rule::FollowHighestBallot) && !node.rotates;
    let ballot = match elector.filter(|_| goes_by_ballot) {
        Some(_) if node.role != Role::Follower => node.ballot,
        Some(elector) => elector.followed_ballot().max(node.ballot),
        None => Ballot::NONE,
    };
    let to = match ballot.node() {
        _ if !node.knows_of_leaders() => return None,
        _ if node.is_proposer() => node.id,
        _ if replica.guest().is_some() => node.leader_hint.unwrap_or(node.id),
        _ if ballot == Ballot::NONE => node.leader_hint?,
        // It has stepped down, and knows of no successor.
        owner if owner == node.id && node.role == Role::Follower => return None,
        owner => owner,
    };
    Some(Route { configuration: replica.configuration_id(), to, ballot })
}
