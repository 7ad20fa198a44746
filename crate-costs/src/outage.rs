//! Why a gap was as long as it was.

use stopsign_core::NodeId;
use stopsign_scenario::history::{History, Mark};
use stopsign_world::configuration::Mode;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::time::Step;
use stopsign_world::world::World;

use crate::gaps::Gap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Outage {
    /// No running voter could reach enough others.
    #[strum(to_string = "no quorum")]
    NoQuorum,
    /// A leader of the configuration had stopped, been cut off or ceased to lead.
    #[strum(to_string = "leader lost")]
    LeaderLost,
    #[strum(to_string = "handover")]
    Handover,
    /// The configuration had had no leader yet.
    #[strum(to_string = "no leader yet")]
    NoLeaderYet,
    #[strum(to_string = "owner lost")]
    OwnerLost,
}

impl Outage {
    /// What was wrong with the cluster half-way through `gap`, which takes a replay. `None` if it could
    /// have served, as when only a client's way to it was at fault.
    pub fn of(gap: &Gap, is_handover_pause: bool, history: &History) -> Option<Self> {
        let world = &history.at(half_way(gap, history)).world;
        let (configuration, epoch) =
            (world.current_configuration(), world.observer().log.latest_epoch());
        let (voters, quorums) = (configuration.voters(), configuration.membership.quorums());
        let reach = |id| voters.iter().filter(|&&peer| are_linked(world, id, peer)).count();
        let can_write = |id| reach(id) >= usize::from(quorums.write);
        let leads =
            |machine: &Machine| machine.standing() == Standing::Leader && can_write(machine.id);
        // The leader at its start, and any that has been elected since.
        let leaders = [gap.first_step, world.steps()].map(|until| {
            let step = history.last_with(
                Mark::Elected.anywhere(),
                epoch.started_in..until + 1,
                &|_| true,
            )?;
            world.machines().nth(history.summary(step).machine_index()?)
        });
        let can_elect = voters.iter().any(|&id| reach(id) >= configuration.larger_quorum());
        match configuration.mode {
            _ if epoch.stop.is_some() => is_handover_pause.then_some(Self::Handover),
            _ if !can_elect && !world.machines().any(leads) => Some(Self::NoQuorum),
            _ if !leaders.into_iter().flatten().all(leads) => Some(Self::LeaderLost),
            _ if is_handover_pause => Some(Self::Handover),
            // A guest need never say who leads.
            Mode::Leader if world.guest().is_some() => None,
            Mode::Leader => leaders[1].is_none().then_some(Self::NoLeaderYet),
            Mode::Rotating => (!voters.iter().all(|&id| can_write(id))).then_some(Self::OwnerLost),
        }
    }
}

/// The last step in the first half of its time.
fn half_way(gap: &Gap, history: &History) -> Step {
    let (mut within, mut beyond) = (gap.first_step, gap.last_step + 1);
    while beyond - within > 1 {
        let middle = within.midpoint(beyond);
        let is_within = history.summary(middle).time() <= gap.start + gap.duration / 2;
        if is_within { within = middle } else { beyond = middle }
    }
    within
}

/// Both are running, and neither way is cut. A lossy link still counts.
fn are_linked(world: &World, one: NodeId, other: NodeId) -> bool {
    let is_running = |id| world.machine(id).is_some_and(Machine::is_running);
    let mut cuts = world.network().cuts().iter();
    is_running(one)
        && is_running(other)
        && (one == other || !cuts.any(|cut| cut.severs(one, other) || cut.severs(other, one)))
}
