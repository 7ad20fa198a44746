//! Which machines are joined by a line, and what is wrong with either direction of it.

use stopsign_core::NodeId;
use stopsign_world::action::Cut;
use stopsign_world::condition::Share;
use stopsign_world::host::Machine;
use stopsign_world::selection::Selection;
use stopsign_world::time::{Millis, SpanRange};
use stopsign_world::world::World;

/// A line between two nodes, by their indexes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Connection {
    pub ends: [usize; 2],
    /// The direction that leads to each end.
    pub towards: [Way; 2],
    pub is_selected: bool,
}

/// How one direction of a link differs from the set-up's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Way {
    pub is_cut: bool,
    /// A block swallows some kinds of envelope.
    pub is_filtered: bool,
    /// Only if it is slower.
    pub latency: Option<(Millis, Millis)>,
    pub loss: Option<Share>,
}

impl Way {
    fn of(world: &World, from: NodeId, to: NodeId) -> Self {
        let (conditions, cuts) = (world.conditions(), world.network().cuts());
        if cuts.iter().any(|cut| cut.severs(from, to)) {
            return Self { is_cut: true, ..Self::default() };
        }
        let filters = |cut: &Cut| {
            matches!(cut, Cut::Block(pattern)
                if pattern.from.unwrap_or(from) == from && pattern.to.unwrap_or(to) == to)
        };
        Self {
            is_cut: false,
            is_filtered: cuts.iter().any(filters),
            latency: conditions
                .latency(from, to)
                .filter(|(_, most)| *most > world.setup().latency.1),
            loss: Some(conditions.loss(from, to)).filter(|&share| share != Share::NONE),
        }
    }

    /// Such as `80ms · 20% lost`. Empty for a way that is sound or cut.
    pub fn label(&self) -> String {
        let parts = [
            self.latency.map(|range| SpanRange(range).to_string()),
            self.loss.map(|share| format!("{share} lost")),
            self.is_filtered.then(|| "some blocked".into()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" · ")
    }
}

/// `apart` has a bit for each machine that stands opposite the voters. Those of one side have little
/// to say to each other, so only a link that is in use or in trouble joins them.
pub(super) fn connections(
    world: &World,
    apart: u16,
    selection: Option<Selection>,
) -> Vec<Connection> {
    let machines: Vec<_> = world.machines().collect();
    let counts_on = |one: &Machine, other: &Machine| {
        let state = one.state().or(one.disk.checkpoint.as_ref());
        state.is_some_and(|state| {
            let configuration = world.catalog().configuration(state.configuration);
            configuration.names(one.id) && configuration.names(other.id)
        })
    };
    let pairs =
        (0..machines.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let connection = |ends: [usize; 2]| {
        let [one, other] = ends.map(|index| machines[index]);
        let towards = [Way::of(world, other.id, one.id), Way::of(world, one.id, other.id)];
        let is_selected = selection == Some(Selection::link(one.id, other.id));
        let is_sound = towards == [Way::default(); 2];
        let leads = |machine: &Machine| machine.is_proposer() && !machine.only_proposes();
        let is_idle = apart != 0
            && (apart >> ends[0] ^ apart >> ends[1]) & 1 == 0
            && is_sound
            && !leads(one)
            && !leads(other);
        let is_usual = !is_idle && (counts_on(one, other) || counts_on(other, one));
        let is_cut = towards.iter().any(|way| way.is_cut);
        (is_usual || is_cut || is_selected).then_some(Connection { ends, towards, is_selected })
    };
    pairs.filter_map(connection).collect()
}
