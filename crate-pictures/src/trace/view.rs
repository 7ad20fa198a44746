//! One step of a trace, for the cluster and slot pictures. The nodes are the core's own; what was
//! written, sent and released is as recorded. The two agree at every step but a differing last.

use std::ops::RangeInclusive;
use std::rc::Rc;

use stopsign_core::{Ballot, Envelope, NodeId, Role, Seal, Slot, SlotState};
use stopsign_words::narrate::{FactGroup, Sentence, configuration_parts};
use stopsign_world::configuration::{Configuration, Mode};
use stopsign_world::selection::Selection;
use stopsign_world::text::shortened;
use stopsign_world::time::Step;

use super::history::{PlacedCall, Recording, Sighting};
use super::{Replayer, TraceNode, Value, labels};
use crate::picture::{
    Band, Bubble, Cell, CellLook, ClusterScene, Connection, Drawable, Fate, Flight, Hue, Install,
    NodeFigure, NodeLook, Row, RowOf, SlotsScene,
};

/// A trace has one configuration.
pub(super) const HUE: Hue = Hue(Some(0));

#[derive(Clone, Debug)]
pub struct TraceView {
    pub(super) recording: Rc<Recording>,
    pub(super) replayer: Replayer,
}

impl Recording {
    pub fn hue_of(&self, envelope: &Envelope<Value>) -> Hue {
        if envelope.configuration_id == self.header.configuration_id { HUE } else { Hue(None) }
    }
}

impl Drawable for TraceView {
    fn step(&self) -> Step {
        self.replayer.calls() as Step
    }

    fn sentence(&self, _: bool) -> Sentence {
        self.recording.sentence(self.step())
    }

    /// A trace has no network, so the only envelopes are the one taken and those sent in this step.
    fn cluster_scene(&self, selection: Option<Selection>, _: bool) -> ClusterScene {
        let founders = self.recording.members.len();
        let pairs = (0..founders).flat_map(|second| (0..second).map(move |first| [first, second]));
        let refusal = self.call().and_then(|placed| {
            let (node, status) = (placed.call.node, &placed.call.outputs.status);
            match self.recording.difference_at(self.step()) {
                Some(_) => Some((node, "Differs".into(), "the core answers otherwise".into())),
                None => {
                    placed.is_refused().then(|| (node, labels::of_status(status), "refused".into()))
                }
            }
        });
        ClusterScene {
            nodes: self.replayer.nodes().map(|node| self.figure(node, selection)).collect(),
            founders,
            connections: pairs.map(|ends| Connection { ends, cut_towards: [false; 2] }).collect(),
            flights: self.call().map(|it| self.flights(it, selection)).unwrap_or_default(),
            refusal: refusal.map(|(at, name, note)| Bubble { at, name, note }),
        }
    }

    /// The log shows the best that any node has known: a trace does not say which votes reached a
    /// disk, so a slot is chosen only once a node says so.
    fn slots_scene(&self, slots: RangeInclusive<Slot>, selection: Option<Selection>) -> SlotsScene {
        let truth = |slot| {
            let rank = |it: &&Sighting| (it.look as u8, it.ballot);
            self.sightings(slot).max_by_key(rank).map(|it| cell(it.look, it.value))
        };
        let cells = slots.clone().map(truth).collect();
        let log = Row { cells, ..Row::default() };
        let own_rows = self.replayer.nodes().map(|node| self.row(node, &slots));
        SlotsScene {
            bands: self.replayer.nodes().take(1).map(band).collect(),
            owners: slots.clone().map(|_| None).collect(),
            rows: [log].into_iter().chain(own_rows).collect(),
            slots,
            selection,
        }
    }

    /// The highest slot with anything to show.
    fn last_slot(&self) -> Slot {
        let reach = |node: &TraceNode| node.highest_used_slot().max(node.decided_through());
        self.replayer.nodes().map(reach).max().unwrap_or(0)
    }

    /// The slot that this step's call concerns, if it concerns one that there is.
    fn slot_in_action(&self) -> Option<Slot> {
        let last = self.last_slot();
        self.call()?.slots().find(|&slot| slot <= last)
    }
}

impl TraceView {
    pub fn facts(&self) -> Vec<(FactGroup, String)> {
        self.recording.facts(self.step())
    }

    fn call(&self) -> Option<&PlacedCall> {
        self.recording.call(self.step())
    }

    fn figure(&self, node: &TraceNode, selection: Option<Selection>) -> NodeFigure {
        let (look, word, ballot) = match node.role() {
            Role::Leader => (NodeLook::Leader, "Leader", ("ballot", node.ballot())),
            Role::Preparing => (NodeLook::Candidate, "Candidate", ("ballot", node.ballot())),
            Role::Follower => (NodeLook::Follower, "Follower", ("promised", node.promised())),
        };
        let notes = [
            (ballot.1 != Ballot::NONE).then(|| format!("{} {}", ballot.0, ballot.1)),
            (node.decided_through() > 0).then(|| format!("at slot {}", node.decided_through())),
        ];
        let timeout = node.options().election_timeout_ticks.max(1) as f32;
        NodeFigure {
            id: node.id(),
            look,
            hue: HUE,
            heading: vec![word.into(), node.configuration().to_string()],
            notes: notes.into_iter().flatten().collect(),
            seal: Seal::Open,
            timer: node.timeout_progress_ticks().map(|ticks| (ticks as f32 / timeout).min(1.0)),
            is_acting: self.call().is_some_and(|placed| placed.call.node == node.id()),
            is_selected: matches!(selection, Some(Selection::Node(id) | Selection::Slot(_, Some(id))) if id == node.id()),
        }
    }

    fn flights(&self, placed: &PlacedCall, selection: Option<Selection>) -> Vec<Flight> {
        let end = if placed.is_refused() { Fate::Refused } else { Fate::Arrived };
        let taken = placed.taken().map(|it| (it, end));
        let all = taken.into_iter().chain(placed.sent().map(|it| (it, Fate::Moving)));
        let mut flights: Vec<Flight> = Vec::new();
        for ((id, envelope), fate) in all.filter(|((_, it), _)| it.from != it.to) {
            let is_selected = match selection {
                Some(Selection::Envelope(picked)) => picked == id,
                Some(Selection::Slot(slot, _)) => labels::slot_of(envelope) == Some(slot),
                _ => false,
            };
            let Envelope { from, to, .. } = *envelope;
            let alike =
                |it: &&mut Flight| (it.to, it.fate, it.is_selected) == (to, fate, is_selected);
            match flights.iter_mut().find(alike) {
                Some(crowd) => crowd.ids.push(id),
                None => flights.push(Flight {
                    ids: vec![id],
                    from,
                    to,
                    kind: labels::kind_of(envelope),
                    label: Some(labels::of_envelope(envelope)),
                    hue: self.recording.hue_of(envelope),
                    fate,
                    progress: if fate == Fate::Moving { 0.0 } else { 1.0 },
                    is_new: fate == Fate::Moving,
                    is_selected,
                }),
            }
        }
        flights
    }

    fn sightings(&self, slot: Slot) -> impl Iterator<Item = &Sighting> {
        let all = self.recording.sightings.get(&slot).into_iter().flatten();
        all.take_while(|sighting| sighting.step <= self.step())
    }

    fn decided_by(&self, node: NodeId, slot: Slot) -> Option<Value> {
        let own = self.sightings(slot).filter(|it| it.node == node && it.look != CellLook::Voted);
        own.last().map(|sighting| sighting.value)
    }

    fn row(&self, node: &TraceNode, slots: &RangeInclusive<Slot>) -> Row {
        let mut installs: Vec<Install> = Vec::new();
        let cell = |slot| {
            if slot > node.decided_through() {
                let tenant = node.tenant(slot).filter(|it| it.state != SlotState::Empty)?;
                let is_chosen = tenant.state == SlotState::Chosen;
                return Some(cell(
                    if is_chosen { CellLook::Chosen } else { CellLook::Voted },
                    tenant.value,
                ));
            }
            let value = self.decided_by(node.id(), slot);
            match installs.last_mut() {
                _ if value.is_some() => {}
                Some(last) if last.slots.end() + 1 == slot => {
                    last.slots = *last.slots.start()..=slot
                }
                _ => installs.push(Install { slots: slot..=slot, from: None, hue: HUE }),
            }
            Some(cell(CellLook::Applied, value?))
        };
        Row {
            of: RowOf::Machine(node.id()),
            note: labels::of_role(node.role()),
            cells: slots.clone().map(cell).collect(),
            installs,
            checkpoint: node.anchor().slot,
            is_faded: false,
        }
    }
}

fn cell(look: CellLook, value: Value) -> Cell {
    let full_label = labels::of_value(value);
    let label = shortened(&full_label, 8);
    Cell { look, hue: HUE, label, full_label, is_stop_sign: false, is_wrong: false, quorums: "" }
}

fn band(node: &TraceNode) -> Band {
    let (membership, learners, metadata) = (node.membership().clone(), Vec::new(), "".into());
    let unnumbered = Configuration { id: 0, membership, learners, mode: Mode::Leader, metadata };
    // A trace's id can be wider than the simulator's.
    let mut parts = configuration_parts(&unnumbered);
    parts[0] = node.configuration().to_string();
    Band { slots: 1..=Slot::MAX, parts, hue: HUE, is_sealed: false }
}
