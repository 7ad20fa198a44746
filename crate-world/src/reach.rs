//! Who can reach whom, and so whether the faults leave the cluster a way to go on.

use stopsign_core::NodeId;

use crate::action::Cut;
use crate::cluster::Cluster;
use crate::condition::Share;
use crate::host::Machine;

/// Whether both are running, and every message between them arrives, however late.
pub fn can_exchange(cluster: &Cluster, one: NodeId, other: NodeId) -> bool {
    let is_running = |id| cluster.machine(id).is_some_and(Machine::is_running);
    let is_clear = |from, to| {
        cluster.conditions().loss(from, to) == Share::NONE
            && !cluster.network().cuts().iter().any(|cut| hampers(cut, from, to))
    };
    is_running(one)
        && is_running(other)
        && (one == other || is_clear(one, other) && is_clear(other, one))
}

/// Whether it swallows any kind of envelope on the link.
fn hampers(cut: &Cut, from: NodeId, to: NodeId) -> bool {
    match cut {
        Cut::Block(pattern) => {
            pattern.from.unwrap_or(from) == from && pattern.to.unwrap_or(to) == to
        }
        _ => cut.severs(from, to),
    }
}

/// The voters of the latest configuration that can exchange messages with a quorum.
pub fn well_connected_voters(cluster: &Cluster) -> impl Iterator<Item = NodeId> {
    let configuration = cluster.current_configuration();
    let voters = configuration.voters().iter().copied();
    voters.clone().filter(move |&voter| {
        let peers = voters.clone().filter(|&peer| can_exchange(cluster, voter, peer));
        peers.count() >= configuration.larger_quorum()
    })
}

/// Whether some voter is well connected, and has the configuration's state or can get it.
pub fn owes_progress(cluster: &Cluster) -> bool {
    let latest = cluster.current_configuration().id;
    let holders = cluster.machines().filter(|machine| machine.configuration_id() == latest);
    let awaits_handover = cluster.setup().manual_handover
        && cluster.machines().any(|machine| {
            machine.applied_stop().is_some() || machine.is_up && machine.configuration_id() < latest
        });
    !awaits_handover
        && well_connected_voters(cluster)
            .any(|voter| holders.clone().any(|holder| can_exchange(cluster, voter, holder.id)))
}
