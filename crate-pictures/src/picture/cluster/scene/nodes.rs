//! What the picture says of each machine.

use stopsign_core::{NodeId, Role, Seal, Slot};
use stopsign_words::narrate::role_label;
use stopsign_world::catalog::ConfigurationKey;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::selection::Selection;
use stopsign_world::setup::Topic;
use stopsign_world::world::World;

use super::field::{Field, Value};
use super::guests::preferred_leader;
use super::node_fields::{fields, higher_leader, learned};
use crate::picture::hue::{Hue, served_by};

#[derive(Clone, Debug, PartialEq)]
pub struct NodeFigure {
    pub id: NodeId,
    pub look: NodeLook,
    /// It proposes and has no vote.
    pub only_proposes: bool,
    pub hue: Hue,
    /// What it is, then where it has one its configuration. The first part can stand alone.
    pub heading: Vec<String>,
    /// Another word for what it is now, such as the textbooks' `acceptor` for a follower.
    pub part: Option<&'static str>,
    /// Where not all fit, the first ones show.
    pub fields: Vec<Field>,
    pub seal: Seal,
    /// How far its timer has run, from 0 to 1.
    pub timer: Option<f32>,
    pub is_paused: bool,
    pub disk: DiskLook,
    /// It is the machine of this step.
    pub is_acting: bool,
    pub is_selected: bool,
    /// It is in both of the quorums on show.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum NodeLook {
    Leader,
    /// It believes that it leads, but so does a node with a higher ballot, or a guest that most follow.
    Outbid,
    Candidate,
    Follower,
    Learner,
    /// Joining or removed.
    Outside,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskLook {
    Instant,
    Slow,
    Syncing,
}

impl NodeFigure {
    /// `slot` is the one that the picture is about.
    pub(super) fn of(
        machine: &Machine,
        slot: Slot,
        is_shared: bool,
        world: &World,
        selection: Option<Selection>,
    ) -> Self {
        let node = machine.node();
        let look = match machine.standing() {
            Standing::Leader if higher_leader(machine, world).is_some() => NodeLook::Outbid,
            Standing::Leader if preferred_leader(machine, world).is_some() => NodeLook::Outbid,
            Standing::Leader => NodeLook::Leader,
            Standing::Voter | Standing::Proposer
                if node.is_some_and(|node| node.role == Role::Preparing) =>
            {
                NodeLook::Candidate
            }
            Standing::Voter | Standing::Proposer => NodeLook::Follower,
            Standing::Learner => NodeLook::Learner,
            Standing::Joining | Standing::Removed => NodeLook::Outside,
            Standing::Down => NodeLook::Down,
        };
        let configuration = served_by(machine, world);
        let timer = node.and_then(|node| {
            let ticks = node.timeout_progress_ticks? as f32;
            Some((ticks / node.election_timeout_ticks as f32).min(1.0))
        });
        let ((mut heading, part), mut fields) =
            (captions(machine, look, world), fields(machine, slot, world));
        if look == NodeLook::Down && !fields.is_empty() {
            heading.push("its disk holds".into());
        }
        if is_shared {
            fields.push(Field::new("in both quorums", "in both", Value::default()));
        }
        fields.extend(learned(machine, slot, world).filter(|_| machine.guest().is_none()));
        Self {
            id: machine.id,
            look,
            only_proposes: only_proposes(machine, world),
            hue: configuration.map(|key| Hue::of(key, world)).unwrap_or_default(),
            part,
            heading,
            fields,
            seal: machine.seal(),
            timer,
            is_paused: machine.is_paused,
            disk: match world.conditions().sync_time(machine.id) {
                _ if machine.disk.sync_ends_at().is_some() => DiskLook::Syncing,
                0 => DiskLook::Instant,
                _ => DiskLook::Slow,
            },
            is_acting: world.event().machine == Some(machine.id)
                && (!world.event().is_quiet() || world.is_recorded()),
            is_selected: matches!(selection, Some(Selection::Node(id) | Selection::Slot(_, Some(id))) if id == machine.id),
            is_shared,
        }
    }

    /// All that its card says, however little of that fits.
    pub fn description(&self) -> String {
        let mut words = format!("{}: {}", self.id, self.heading.join(" · "));
        self.fields.iter().for_each(|field| words += &format!(", {field}"));
        words
    }
}

/// Also while it is down, so that it keeps its shape.
fn only_proposes(machine: &Machine, world: &World) -> bool {
    let state = machine.state().or(machine.disk.checkpoint.as_ref());
    state.is_some_and(|state| {
        world.catalog().configuration(state.configuration).proposers.contains(&machine.id)
    })
}

/// Its heading and its part. Where proposers and acceptors are different machines, those words lead.
fn captions(
    machine: &Machine,
    look: NodeLook,
    world: &World,
) -> (Vec<String>, Option<&'static str>) {
    let has_roles = !world.setup().proposers.is_empty();
    let mut heading = heading(machine, served_by(machine, world));
    let is_acceptor = look == NodeLook::Follower && !machine.is_proposer();
    let (word, part) = match look {
        _ if machine.guest().is_some() => (None, None),
        NodeLook::Leader | NodeLook::Outbid if machine.only_proposes() => {
            (Some("Proposer"), world.setup().shows(Topic::Ballots).then_some("leader"))
        }
        NodeLook::Down => (None, only_proposes(machine, world).then_some("proposer")),
        _ if machine.only_proposes() => (None, None),
        NodeLook::Leader | NodeLook::Outbid | NodeLook::Candidate => (None, Some("proposer")),
        _ if is_acceptor && has_roles => (Some("Acceptor"), None),
        _ => (None, is_acceptor.then_some("acceptor")),
    };
    if let Some(word) = word {
        heading[0] = word.into();
    }
    // The textbooks' Paxos has no configurations.
    if has_roles && world.observer().log.epochs().len() == 1 {
        heading.truncate(1);
    }
    (heading, part)
}

/// `served` is the configuration that gives the machine its colour.
fn heading(machine: &Machine, served: Option<ConfigurationKey>) -> Vec<String> {
    let mut word = role_label(machine);
    if let Some(initial) = word.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    let Some((state, served)) = machine.state().zip(served) else { return vec![word] };
    if machine.standing() != Standing::Removed {
        return vec![word, format!("C{}", served.id)];
    }
    // Naming the configuration that it served would say that it is still there.
    let later = state.handovers.iter().map(|past| past.from).take_while(|&past| past != served);
    match served == state.configuration {
        true => vec![word],
        false => vec![format!("{word} by C{}", later.last().unwrap_or(state.configuration).id)],
    }
}
