//! What the picture of the cluster shows.

use stopsign_core::{Ballot, NodeId, Role, Seal};
use stopsign_words::narrate::{request_label, short_entry_label, stamped_label, standing_label};
use stopsign_world::action::{CrashPoint, Intervention};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::condition::Share;
use stopsign_world::envelope::{Envelope, EnvelopeId, Kind};
use stopsign_world::event::{Cause, Refusal};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::selection::Selection;
use stopsign_world::time::{Millis, Span, SpanRange};
use stopsign_world::world::World;

use super::Hue;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClusterScene {
    /// In order of appearance.
    pub nodes: Vec<NodeFigure>,
    /// How many were there from the start. They are spaced evenly, and later ones fill the gaps.
    pub founders: usize,
    pub connections: Vec<Connection>,
    pub flights: Vec<Flight>,
    pub refusal: Option<Bubble>,
}

/// What a node refused in this step.
#[derive(Clone, Debug, PartialEq)]
pub struct Bubble {
    pub at: NodeId,
    pub name: String,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NodeFigure {
    pub id: NodeId,
    pub look: NodeLook,
    pub hue: Hue,
    /// What it is, then where it has one its configuration.
    pub heading: Vec<String>,
    /// Short lines. Where not all fit, the last ones show.
    pub notes: Vec<String>,
    pub seal: Seal,
    /// How far its timer has run, from 0 to 1.
    pub timer: Option<f32>,
    pub is_paused: bool,
    pub disk: DiskLook,
    /// It is the machine of this step.
    pub is_acting: bool,
    pub is_selected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum NodeLook {
    Leader,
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

/// A line between two nodes, by their indexes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Connection {
    pub ends: [usize; 2],
    /// Whether traffic towards each end is lost.
    pub cut_towards: [bool; 2],
    pub trouble_towards: [LinkTrouble; 2],
}

/// How one direction of a link differs from the set-up's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkTrouble {
    /// Only if it is slower.
    pub latency: Option<(Millis, Millis)>,
    pub loss: Option<Share>,
}

impl LinkTrouble {
    fn of(world: &World, from: NodeId, to: NodeId) -> Self {
        let conditions = world.conditions();
        Self {
            latency: conditions
                .latency(from, to)
                .filter(|(_, most)| *most > world.setup().latency.1),
            loss: Some(conditions.loss(from, to)).filter(|&share| share != Share::NONE),
        }
    }

    /// `80ms`, `20% lost`, both or nothing.
    pub fn label(&self) -> String {
        let latency = self.latency.map(|range| SpanRange(range).to_string());
        let loss = self.loss.map(|share| format!("{share} lost"));
        Vec::from_iter(latency.into_iter().chain(loss)).join(" · ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Fate {
    Refused,
    Arrived,
    Lost,
    Held,
    Moving,
}

/// One envelope, or a crowd of them on one link.
#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    /// The first is the one named.
    pub ids: Vec<EnvelopeId>,
    pub from: NodeId,
    pub to: NodeId,
    pub kind: Kind,
    /// `None` for quiet traffic, which is only a dot.
    pub label: Option<String>,
    pub hue: Hue,
    pub fate: Fate,
    /// How much of its time on the way has passed, from 0 to 1.
    pub progress: f32,
    /// It was sent in this step.
    pub is_new: bool,
    pub is_selected: bool,
}

impl ClusterScene {
    pub fn of(world: &World, selection: Option<Selection>, label_quiet: bool) -> Self {
        let setup = world.setup();
        Self {
            nodes: world.machines().map(|machine| figure(machine, world, selection)).collect(),
            founders: setup.voters.len() + setup.learners.len() + setup.proposers.len(),
            connections: connections(world),
            flights: flights(world, selection, label_quiet || world.is_recorded()),
            refusal: refusal(world),
        }
    }
}

/// The configuration that gives a machine its colour. A removed one keeps that which it last served.
pub(super) fn served_by(machine: &Machine, world: &World) -> Option<ConfigurationKey> {
    let state = machine.state()?;
    let is_outside = matches!(machine.standing(), Standing::Joining | Standing::Removed);
    let mut past = state.handovers.iter().take_while(|_| is_outside).map(|past| past.from);
    let served = past.find(|&key| world.catalog().configuration(key).names(machine.id));
    served.or(Some(state.configuration))
}

fn figure(machine: &Machine, world: &World, selection: Option<Selection>) -> NodeFigure {
    let node = machine.node();
    let look = match machine.standing() {
        Standing::Leader => NodeLook::Leader,
        Standing::Voter | Standing::Proposer
            if node.is_some_and(|node| node.role == Role::Preparing) =>
        {
            NodeLook::Candidate
        }
        Standing::Voter => NodeLook::Follower,
        Standing::Learner | Standing::Proposer => NodeLook::Learner,
        Standing::Joining | Standing::Removed => NodeLook::Outside,
        Standing::Down => NodeLook::Down,
    };
    let configuration = served_by(machine, world);
    let timer = node.and_then(|node| {
        Some((node.timeout_progress_ticks? as f32 / node.election_timeout_ticks as f32).min(1.0))
    });
    NodeFigure {
        id: machine.id,
        look,
        hue: configuration.map(|key| Hue::of(key, world)).unwrap_or_default(),
        heading: heading(machine, configuration),
        notes: notes(machine, world),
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
    }
}

/// `served` is the configuration that gives the machine its colour.
fn heading(machine: &Machine, served: Option<ConfigurationKey>) -> Vec<String> {
    let word = standing_label(machine);
    let word = word[..1].to_ascii_uppercase() + &word[1..];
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

fn notes(machine: &Machine, world: &World) -> Vec<String> {
    let state = match (machine.standing(), machine.node()) {
        (Standing::Down, _) => None,
        (Standing::Joining, _) => Some("has no state yet".into()),
        (_, None) if machine.is_safe_to_switch_off(world.catalog()) => {
            Some("safe to switch off".into())
        }
        (_, None) => Some("still needed".into()),
        (_, Some(node)) if node.role != Role::Follower => Some(format!("ballot {}", node.ballot)),
        (_, Some(node)) if node.promised != Ballot::NONE => {
            Some(format!("promised {}", node.promised))
        }
        _ if machine.applied() > 0 => Some(format!("at slot {}", machine.applied())),
        _ => None,
    };
    let doom = machine.crash_plan.map(|plan| match plan.point {
        CrashPoint::BeforeSync => "crash before sync".into(),
        CrashPoint::BeforeSend => "crash before send".into(),
    });
    let seal = match machine.seal() {
        Seal::Open => None,
        Seal::Pending => Some("seal pending".into()),
        Seal::Decided => Some("seal decided".into()),
    };
    let call = machine.open_calls().first().map(|call| {
        let name = short_entry_label(Entry::Call(call.id), world.catalog(), 9);
        call.live_route().map_or(format!("{name} waits"), |route| format!("{name} → {}", route.to))
    });
    let request = request_label(machine, world).map(String::from);
    let sync_time = world.conditions().sync_time(machine.id);
    let disk = (sync_time > 0).then(|| format!("disk {}", Span(sync_time)));
    let pause = machine.is_paused.then(|| match machine.backlog() {
        0 => "paused".into(),
        count => format!("paused · {count} queued"),
    });
    let usual = request.or(state).into_iter().chain(seal).chain(call).take(2);
    usual.chain(disk).chain(pause).chain(doom).collect()
}

fn connections(world: &World) -> Vec<Connection> {
    let machines: Vec<_> = world.machines().collect();
    let is_cut = |from: &Machine, to: &Machine| {
        world.network().cuts().iter().any(|cut| cut.severs(from.id, to.id))
    };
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
        let cut_towards = [is_cut(other, one), is_cut(one, other)];
        let trouble_towards =
            [LinkTrouble::of(world, other.id, one.id), LinkTrouble::of(world, one.id, other.id)];
        (counts_on(one, other) || counts_on(other, one) || cut_towards.contains(&true))
            .then_some(Connection { ends, cut_towards, trouble_towards })
    };
    pairs.filter_map(connection).collect()
}

fn flights(world: &World, selection: Option<Selection>, label_quiet: bool) -> Vec<Flight> {
    let event = world.event();
    let mut ended: Vec<(&Envelope, Fate)> = match &event.cause {
        Cause::Arrived(envelope) if event.refusal.is_some() => vec![(envelope, Fate::Refused)],
        Cause::Arrived(envelope) => vec![(envelope, Fate::Arrived)],
        Cause::Queued(envelope) => vec![(envelope, Fate::Arrived)],
        Cause::Lost(envelope, _) => vec![(envelope, Fate::Lost)],
        Cause::Intervened(Intervention::Drop) => {
            event.touched().map(|envelope| (envelope, Fate::Lost)).collect()
        }
        _ => Vec::new(),
    };
    ended
        .retain(|(envelope, _)| envelope.from != envelope.to && (label_quiet || !event.is_quiet()));
    let flying = world.network().envelopes().map(|envelope| {
        (envelope, if envelope.hold.is_some() { Fate::Held } else { Fate::Moving })
    });

    let mut flights: Vec<Flight> = Vec::new();
    let mut crowds = std::collections::BTreeMap::new();
    for (envelope, fate) in ended.into_iter().chain(flying) {
        let is_selected = match selection {
            Some(Selection::Envelope(id)) => id == envelope.id,
            Some(Selection::Slot(slot, _)) => envelope.payload.slot() == Some(slot),
            _ => false,
        };
        let is_dot =
            envelope.kind().is_quiet() && fate == Fate::Moving && !label_quiet && !is_selected;
        let crowd = (envelope.from, envelope.to, envelope.configuration, fate, is_dot, is_selected);
        let index = *crowds.entry(crowd).or_insert(flights.len());
        if let Some(flight) = flights.get_mut(index) {
            flight.ids.push(envelope.id);
            continue;
        }
        let journey = envelope.arrives_at.saturating_sub(envelope.sent_at).max(1);
        flights.push(Flight {
            ids: vec![envelope.id],
            from: envelope.from,
            to: envelope.to,
            kind: envelope.kind(),
            label: (!is_dot).then(|| stamped_label(envelope, world)),
            hue: Hue::of_id(envelope.configuration, world),
            fate,
            progress: ((world.now() - envelope.sent_at) as f32 / journey as f32).min(1.0),
            is_new: envelope.sent_in == event.step,
            is_selected,
        });
    }
    flights
}

fn refusal(world: &World) -> Option<Bubble> {
    let event = world.event();
    if event.differs() {
        let (name, note) = ("Differs".into(), "the trace has another answer".into());
        return Some(Bubble { at: event.machine?, name, note });
    }
    let of_own_call = event.call_refusal().filter(|_| matches!(event.cause, Cause::Call(..)));
    let (machine, refusal) = (world.machine(event.machine?)?, event.refusal.or(of_own_call)?);
    let is_removed = machine.standing() == Standing::Removed;
    let note = match (event.envelope(), machine.configuration_id()) {
        _ if event.loaded().is_some() => format!("not named in C{}", machine.configuration_id()),
        (Some(_), 0) if refusal == Refusal::MISMATCH => "not joined · nothing written".into(),
        (Some(envelope), own)
            if refusal == Refusal::MISMATCH && is_removed && envelope.configuration < own =>
        {
            format!("C{} is over · nothing written", envelope.configuration)
        }
        (Some(envelope), own) if refusal == Refusal::MISMATCH => {
            format!("C{} ≠ C{own} · nothing written", envelope.configuration)
        }
        _ => "refused".into(),
    };
    Some(Bubble { at: machine.id, name: refusal.name().to_string(), note })
}
