//! What the picture of the cluster shows.

pub(super) mod clients;
pub(super) mod field;
pub(super) mod flights;
mod guests;
pub(super) mod links;
mod node_fields;
pub(super) mod nodes;
pub(super) mod quorums;
pub(super) mod refusal;

use stopsign_core::{NodeId, Slot};
use stopsign_world::envelope::Kind;
use stopsign_world::event::{Fact, Record};
use stopsign_world::names::Names;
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
    pub founders: Founders,
    pub connections: Vec<Connection>,
    pub flights: Vec<Flight>,
    /// At most two. The last is the one that the step has most to do with.
    pub quorums: Vec<Quorum>,
    pub clients: Vec<ClientFigure>,
    pub refusal: Option<Bubble>,
    pub names: Names,
}

/// The machines that were there from the start. Later ones fill the gaps between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Founders {
    pub count: usize,
    /// In a small cluster that has proposers with no vote, a bit for each machine that is no voter.
    pub apart: u16,
}

impl Founders {
    const MOST_ON_A_SIDE: usize = 5;

    fn of(world: &World) -> Self {
        let setup = world.setup();
        let (voters, others) = (setup.voters.len(), setup.learners.len() + setup.proposers.len());
        let has_sides = !setup.proposers.is_empty() && voters.max(others) <= Self::MOST_ON_A_SIDE;
        let ids = setup.proposers.iter().chain(&setup.learners).filter(|_| has_sides);
        let apart =
            ids.filter_map(|&id| world.index_of(id)).fold(0, |bits, index| bits | 1 << index);
        Self { count: voters + others, apart }
    }

    /// Whether proposers stand opposite acceptors, as in the textbooks.
    pub fn face_each_other(self) -> bool {
        self.apart != 0
    }
}

impl ClusterScene {
    pub fn of(world: &World, selection: Option<Selection>, label_quiet: bool) -> Self {
        Self::hiding(&[], world, selection, label_quiet)
    }

    /// With no envelopes of the `hidden` kinds.
    pub fn hiding(
        hidden: &[Kind],
        world: &World,
        selection: Option<Selection>,
        label_quiet: bool,
    ) -> Self {
        let (founders, slot) = (Founders::of(world), slot_in_question(world, selection));
        // Nothing is known of how a guest counts.
        let quorums = if world.setup().guest.is_some() { Vec::new() } else { quorums(slot, world) };
        let figure = |(index, machine)| {
            let holders = quorums
                .iter()
                .filter(|quorum| quorum.is_complete && quorum.members.contains(&index));
            NodeFigure::of(machine, slot, holders.count() == 2, world, selection)
        };
        Self {
            nodes: world.machines().enumerate().map(figure).collect(),
            founders,
            connections: connections(world, founders.apart, selection),
            flights: flights(world, hidden, selection, label_quiet || world.is_recorded()),
            quorums,
            clients: clients(world, selection),
            refusal: refusal(world),
            names: world.names().clone(),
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
    let slots = [picked, voted, arrived.and_then(|envelope| envelope.payload.slot())];
    slots.into_iter().find_map(|slot| slot.filter(|&slot| slot > 0)).unwrap_or_else(|| {
        // A proposer with no vote of its own is ahead of all the votes.
        let proposed = world.machines().filter_map(|machine| {
            let node = machine.node()?;
            let slot = node.frontier.checked_sub(1)?;
            node.votes_counted(slot).and(Some(slot))
        });
        proposed.fold(world.observer().choices.highest_slot(), Slot::max)
    })
}
