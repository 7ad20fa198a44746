//! What the forms suggest to somebody about to act on a world, and what they warn of.

use stopsign_core::{NodeId, Quorums};
use stopsign_world::action::{Cut, Reconfiguration};
use stopsign_world::catalog::CallState;
use stopsign_world::envelope::Pattern;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::limits::MAX_MACHINES;
use stopsign_world::selection::Selection;
use stopsign_world::setup::Setup;
use stopsign_world::text::listed;
use stopsign_world::world::World;

/// Where to propose: at the picked machine if it can campaign.
pub fn proposer(world: &World, selection: Option<Selection>) -> NodeId {
    picked(world, selection, &[Standing::Leader, Standing::Voter, Standing::Proposer])
        .unwrap_or_else(|| likely_proposer(world))
}

/// Where to make a call: at the picked machine if it is a running member.
pub fn gateway(world: &World, selection: Option<Selection>) -> NodeId {
    picked(world, selection, &[Standing::Leader, Standing::Voter, Standing::Learner])
        .unwrap_or_else(|| likely_proposer(world))
}

fn picked(world: &World, selection: Option<Selection>, fit: &[Standing]) -> Option<NodeId> {
    let Some(Selection::Node(id)) = selection else { return None };
    fit.contains(&world.machine(id)?.standing()).then_some(id)
}

/// The machine most likely to take a proposal. Among equals, the first.
fn likely_proposer(world: &World) -> NodeId {
    let fitness = |machine: &&Machine| {
        let leads = machine.standing() == Standing::Leader;
        let votes = leads || machine.standing() == Standing::Voter;
        let ballot = machine.node().filter(|_| leads).map(|node| node.ballot);
        (machine.is_running(), votes, machine.configuration_id(), ballot)
    };
    world.machines().rev().max_by_key(fitness).map_or(NodeId(1), |machine| machine.id)
}

/// A client that has no call open.
pub fn free_client(world: &World) -> String {
    let catalog = world.catalog();
    let is_free = |name: &String| {
        catalog.latest_call_of(name).is_none_or(|id| catalog.call(id).state != CallState::Pending)
    };
    (1..).map(|number| format!("app{number}")).find(is_free).unwrap_or_default()
}

/// Loses all that goes from one machine to the other.
pub fn one_way_cut(from: NodeId, to: NodeId) -> Cut {
    Cut::Block(Pattern { from: Some(from), to: Some(to), ..Pattern::default() })
}

/// The text that a new cluster starts from. Clients call at its last two voters.
pub fn new_cluster(setup: &Setup, has_clients: bool) -> String {
    // The defaults are not printed, and a text that names no cluster is a poor start for the editor.
    let voters = if *setup == Setup::default() { "nodes 1 2 3\n" } else { "" };
    let gateways = &setup.voters[setup.voters.len().saturating_sub(2)..];
    let gateways: String = gateways.iter().map(|id| format!(" {}", id.0)).collect();
    let clients = format!("clients at{gateways} every 300ms\n");
    format!("{setup}{voters}{}", if has_clients { &clients } else { "" })
}

/// A stop sign as the user has edited it, with the configuration that it was meant to follow.
#[derive(Clone, PartialEq)]
pub struct EditedStopSign {
    follows: Reconfiguration,
    next: Reconfiguration,
}

impl EditedStopSign {
    pub fn new(world: &World, next: Reconfiguration) -> Self {
        Self { follows: current(world), next }
    }
}

fn current(world: &World) -> Reconfiguration {
    let current = world.current_configuration();
    Reconfiguration {
        voters: current.voters().into(),
        learners: current.learners.clone(),
        configuration: Some(current.id),
        mode: Some(current.mode),
        ..Reconfiguration::default()
    }
}

/// The stop sign on show: as edited, until another configuration is the current one, and otherwise
/// one that changes nothing.
pub fn stop_sign(world: &World, edited: Option<&EditedStopSign>) -> Reconfiguration {
    let current = current(world);
    match edited {
        Some(EditedStopSign { follows, next }) if *follows == current => next.clone(),
        _ => Reconfiguration { configuration: None, mode: None, ..current },
    }
}

/// The ids on offer for new machines: up to those that `next` names, and one more if there is room.
pub fn newcomers(world: &World, next: &Reconfiguration) -> Vec<NodeId> {
    let unused = (1..).map(NodeId).filter(|&id| world.machine(id).is_none());
    let mut ids: Vec<_> = unused.take(MAX_MACHINES - world.machines().len()).collect();
    let last_named =
        ids.iter().rposition(|id| next.voters.contains(id) || next.learners.contains(id));
    ids.truncate(last_named.map_or(1, |index| index + 2));
    ids
}

/// Why the configuration that `next` names could do nothing as things stand, if it could not.
pub fn warning_about(world: &World, next: &Reconfiguration) -> Option<String> {
    let voters = next.voters.len();
    let Quorums { read, write } = next.quorums.unwrap_or(Quorums::majorities(voters));
    let is_down = |id: &&NodeId| world.machine(**id).is_some_and(|machine| !machine.is_running());
    let down: Vec<_> = next.voters.iter().filter(is_down).collect();
    let (running, needed) = (voters - down.len(), usize::from(read.max(write)));
    (!down.is_empty() && running < needed).then(|| {
        format!(
            "Its quorum is down: it needs {needed} of {voters} voters, and {} {} not running. A chosen stop sign cannot be taken back, so the log would stand still until enough of them return.",
            world.names().put_in(listed(&down)),
            if down.len() == 1 { "is" } else { "are" }
        )
    })
}

#[cfg(test)]
mod tests {
    use stopsign_scenario::history::History;

    use super::*;

    const HANDOVER: &str = "reconfigure 2 to 3 4 5\nrun 2s";

    fn after(actions: &str) -> World {
        History::of(&format!("learners 9\ncampaign 2\nsettle\n{actions}")).unwrap().end().clone()
    }

    fn voters(ids: &[u16]) -> Reconfiguration {
        Reconfiguration { voters: ids.iter().copied().map(NodeId).collect(), ..Default::default() }
    }

    #[test]
    fn the_picked_machine_is_suggested_only_if_it_can_serve() {
        let cases = [
            ("", 3, (3, 3)),
            ("", 9, (2, 9)),
            ("", 7, (2, 2)),
            ("crash 3", 3, (2, 2)),
            ("crash 2", 2, (1, 1)),
            ("reconfigure 2 to 2 4", 4, (2, 2)),
            ("reconfigure 2 to 2\nrun 2s", 1, (2, 2)),
        ];
        for (actions, picked, expected) in cases {
            let (world, picked) = (after(actions), Some(Selection::Node(NodeId(picked))));
            assert_eq!(
                (proposer(&world, picked).0, gateway(&world, picked).0),
                expected,
                "{actions}"
            );
        }
    }

    #[test]
    fn an_edited_stop_sign_lasts_until_the_handover() {
        let edited = EditedStopSign::new(&after(""), voters(&[1, 2]));
        assert_eq!(stop_sign(&after("crash 3\nrun 1s"), Some(&edited)), voters(&[1, 2]));
        assert_eq!(stop_sign(&after(HANDOVER), Some(&edited)), voters(&[3, 4, 5]));
        assert_eq!(stop_sign(&after(HANDOVER), None), voters(&[3, 4, 5]));
    }

    #[test]
    fn one_more_newcomer_is_on_offer_than_is_named() {
        assert_eq!(newcomers(&after(""), &voters(&[1])), [NodeId(4)]);
        assert_eq!(newcomers(&after(""), &voters(&[5])), [4, 5, 6].map(NodeId));
    }

    #[test]
    fn a_client_with_an_open_call_is_passed_over() {
        assert_eq!(free_client(&after("call app1 at 2 add k 1")), "app2");
        assert_eq!(free_client(&after("call app1 at 2 add k 1\nrun 1s")), "app1");
    }

    #[test]
    fn only_a_quorum_that_is_down_is_warned_of() {
        let world = after("crash 3");
        assert_eq!(warning_about(&world, &voters(&[1, 2, 3])), None);
        let warning = warning_about(&world, &voters(&[2, 3])).unwrap();
        assert!(warning.contains("needs 2 of 2 voters, and n3 is not running"), "{warning}");
        let named = History::of("name 3 Oslo\ncrash 3").unwrap();
        let warning = warning_about(named.end(), &voters(&[2, 3])).unwrap();
        assert!(warning.contains("and Oslo is not running"), "{warning}");
    }
}
