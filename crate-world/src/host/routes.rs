//! Where a machine would send a call now.

use stopsign_core::{Ballot, Role};

use super::elections::Elector;
use super::environment::Environment;
use super::replica::Replica;
use crate::event::Route;
use crate::rule::{Rule, Rules};

/// A machine that hears no heartbeats keeps to the voter that it is trying, until it `moves_on` to
/// the next.
pub(super) fn route_in_view(
    in_use: Option<Route>,
    moves_on: bool,
    replica: &Replica,
    elector: Option<&Elector>,
    env: &Environment,
) -> Option<Route> {
    if replica.knows_of_leaders() {
        return leader_route(replica, elector, env.setup.rules);
    }
    let (configuration, voters) =
        (replica.configuration_id(), &replica.configuration(env)?.membership);
    let trying = in_use.filter(|route| route.configuration == configuration);
    let index = trying.and_then(|route| voters.index_of(route.to));
    let to =
        voters.ids()[index.map_or(0, |index| index + usize::from(moves_on)) % voters.ids().len()];
    Some(Route { configuration, to, ballot: Ballot::NONE })
}

/// A voter's route: to the owner of the highest ballot that it has seen. The node's own hint goes by
/// the latest sender, so a late `commit` would turn it back to a lost leader.
pub(super) fn leader_route(
    replica: &Replica,
    elector: Option<&Elector>,
    rules: Rules,
) -> Option<Route> {
    let node = replica.status().filter(|_| replica.knows_of_leaders())?;
    let goes_by_ballot = rules.on(Rule::FollowHighestBallot) && !node.rotates;
    let ballot = match elector.filter(|_| goes_by_ballot) {
        Some(_) if node.role != Role::Follower => node.ballot,
        Some(elector) => elector.followed_ballot().max(node.ballot),
        None => Ballot::NONE,
    };
    let to = match ballot.node() {
        _ if replica.is_proposer() => node.id,
        _ if replica.guest().is_some() => node.leader_hint.unwrap_or(node.id),
        _ if ballot == Ballot::NONE => node.leader_hint?,
        // It has stepped down, and knows of no successor.
        owner if owner == node.id && node.role == Role::Follower => return None,
        owner => owner,
    };
    Some(Route { configuration: replica.configuration_id(), to, ballot })
}
