//! What the picture of the cluster shows.

pub(super) mod clients;
pub(super) mod field;
pub(super) mod flights;
pub(super) mod links;
pub(super) mod nodes;
pub(super) mod quorums;
pub(super) mod refusal;

use stopsign_core::{NodeId, Slot};
use stopsign_world::envelope::Kind;
use stopsign_world::event::{Fact, Record};
use stopsign_world::selection::Selection;
use stopsign_world::world::World;

use clients::{ClientFigure, clients};
pub use flights::Fate;
use flights::{Flight, flights};
use links::{Connection, connections};
use nodes::NodeFigure;
pub use nodes::NodeLook;
use quorums::{Quorum, quorums};
use refusal::{Bubble, refusal};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterScene {
    /// In order of appearance.
    pub nodes: Vec<NodeFigure>,
    /// How many were there from the start. They are spaced evenly, and later ones fill the gaps.
    pub founders: usize,
    pub connections: Vec<Connection>,
    pub flights: Vec<Flight>,
    /// At most two. The last is the one that the step has most to do with.
    pub quorums: Vec<Quorum>,
    pub clients: Vec<ClientFigure>,
    pub refusal: Option<Bubble>,
}

impl ClusterScene {
    pub fn of(world: &World, selection: Option<Selection>, label_quiet: bool) -> Self {
        let (setup, slot) = (world.setup(), slot_in_question(world, selection));
        let quorums = quorums(slot, world);
        let figure = |(index, machine)| {
            let holders = quorums.iter().filter(|quorum| quorum.members.contains(&index));
            NodeFigure::of(machine, slot, holders.count() == 2, world, selection)
        };
        Self {
            nodes: world.machines().enumerate().map(figure).collect(),
            founders: setup.voters.len() + setup.learners.len() + setup.proposers.len(),
            connections: connections(world, selection),
            flights: flights(world, selection, label_quiet || world.is_recorded()),
            quorums,
            clients: clients(world, selection),
            refusal: refusal(world),
        }
    }

    pub(super) fn index_of(&self, id: NodeId) -> Option<usize> {
        self.nodes.iter().position(|node| node.id == id)
    }

    /// For those who cannot see the picture.
    pub(super) fn description(&self) -> String {
        let nodes = self.nodes.iter().map(NodeFigure::description);
        let quorums = self.quorums.iter().map(|quorum| {
            let members = quorum.members.iter().map(|&index| self.nodes[index].id.to_string());
            format!("{} ({})", quorum.description(), Vec::from_iter(members).join(" "))
        });
        let parts = nodes.chain(quorums).chain(self.clients.iter().map(ClientFigure::description));
        format!("The cluster. {}.", Vec::from_iter(parts).join("; "))
    }
}

/// The slot whose votes are shown: that of what is picked, of this step, or else the latest.
fn slot_in_question(world: &World, selection: Option<Selection>) -> Slot {
    let event = world.event();
    let picked = match selection {
        Some(Selection::Slot(slot, _)) => Some(slot),
        Some(Selection::Envelope(id)) => {
            world.network().find(id).and_then(|envelope| envelope.payload.slot())
        }
        _ => None,
    };
    let voted = event.facts.iter().find_map(|fact| match *fact {
        Fact::Wrote(_, Record::Vote { slot, .. }) => Some(slot),
        _ => None,
    });
    let arrived = event.envelope().filter(|envelope| envelope.kind() != Kind::Commit);
    let mut slots =
        [picked, voted, arrived.and_then(|envelope| envelope.payload.slot())].into_iter();
    slots
        .find_map(|slot| slot.filter(|&slot| slot > 0))
        .unwrap_or(world.observer().choices.highest_slot())
}
