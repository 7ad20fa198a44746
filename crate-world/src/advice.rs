//! Sensible defaults and warnings for somebody about to act on a world.

use stopsign_core::{NodeId, Quorums};

use crate::action::Reconfiguration;
use crate::configuration::Configuration;
use crate::host::{Machine, Standing};
use crate::limits::MAX_MACHINES;
use crate::text::listed;
use crate::world::World;

impl World {
    /// The latest configuration that has started.
    pub fn current_configuration(&self) -> &Configuration {
        self.catalog().configuration(self.observer().log.latest_epoch().configuration)
    }

    /// The machine most likely to take a proposal.
    pub fn likely_proposer(&self) -> NodeId {
        let promise = |machine: &Machine| {
            let leads = machine.standing() == Standing::Leader;
            let votes = leads || machine.standing() == Standing::Voter;
            let ballot = machine.node().filter(|_| leads).map(|node| node.ballot());
            (machine.is_up, votes, machine.configuration_id(), ballot)
        };
        self.machines()
            .rev()
            .max_by_key(|machine| promise(machine))
            .map_or(NodeId(1), |machine| machine.id)
    }

    /// Ids for as many new machines as the run has room for.
    pub fn unused_ids(&self) -> impl Iterator<Item = NodeId> {
        let unused = (1..).map(NodeId).filter(|&id| self.machine(id).is_none());
        unused.take(MAX_MACHINES - self.machines().len())
    }

    /// Why the configuration that `next` names could do nothing as things stand, if it could not.
    pub fn warning_about(&self, next: &Reconfiguration) -> Option<String> {
        let voters = next.voters.len();
        let Quorums { read, write } = next.quorums.unwrap_or(Quorums::majorities(voters));
        let down: Vec<_> = next
            .voters
            .iter()
            .filter(|&&id| self.machine(id).is_some_and(|it| !it.is_up))
            .collect();
        let (running, needed) = (voters - down.len(), usize::from(read.max(write)));
        (!down.is_empty() && running < needed).then(|| {
            format!(
                "Its quorum is down: it needs {needed} of {voters} voters, and {} {} not running. A chosen stop sign cannot be taken back, so the log would stand still until enough of them return.",
                listed(&down),
                if down.len() == 1 { "is" } else { "are" }
            )
        })
    }
}
