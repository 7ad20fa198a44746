//! The envelopes on show, and what is written on them.

use stopsign_core::{Ballot, NodeId, Scope, SlotState};
use stopsign_words::narrate::{
    call_result, guest_value, kind_name, short_entry_label, stamped_label,
};
use stopsign_world::action::Intervention;
use stopsign_world::catalog::{CallState, Entry};
use stopsign_world::envelope::{Envelope, EnvelopeId, Kind, Message, Payload};
use stopsign_world::event::{Cause, Refusal};
use stopsign_world::host::Machine;
use stopsign_world::selection::Selection;
use stopsign_world::setup::Topic;
use stopsign_world::text::{counted, harmless, shortened};
use stopsign_world::world::World;

use super::field::Value;
use crate::picture::hue::Hue;

/// Up to so many envelopes are each drawn by themselves, even two on one link.
const FEW: usize = 4;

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
    /// `None` for quiet traffic, which is only a speck.
    pub labels: Option<Labels>,
    /// They are not all of the first one's kind.
    pub is_mixed: bool,
    pub hue: Hue,
    pub fate: Fate,
    /// How much of its time on the way has passed, from 0 to 1.
    pub progress: f32,
    /// It was sent in this step.
    pub is_new: bool,
    pub is_selected: bool,
}

impl Flight {
    fn join(&mut self, envelope: &Envelope, first: &Envelope) {
        self.ids.push(envelope.id);
        self.is_mixed |= kind_name(first.kind()) != kind_name(envelope.kind());
        if let Some(Labels { slot, .. }) = &mut self.labels
            && first
                .payload
                .slot()
                .zip(envelope.payload.slot())
                .is_some_and(|(one, other)| one != other)
            && !slot.is_empty()
            && !slot.ends_with('…')
        {
            slot.push('…');
        }
    }
}

/// One for each corner of an envelope. Any but the kind can be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// With its configuration, if its receiver is in another.
    pub kind: String,
    pub ballot: String,
    pub slot: String,
    pub value: Value,
    /// It says no.
    pub is_refusal: bool,
    /// For the tooltip.
    pub summary: String,
}

impl Labels {
    fn of(envelope: &Envelope, world: &World) -> Self {
        let (ballot, slot, value) = contents(&envelope.payload, world);
        let own = world.machine(envelope.to).map_or(0, Machine::configuration_id);
        let stamp = match envelope.configuration {
            stamp if stamp != own && stamp.min(own) > 0 => format!("C{stamp} · "),
            _ => String::new(),
        };
        Self {
            kind: format!("{stamp}{}", shortened(kind_name(envelope.kind()), 20)),
            ballot: match envelope.payload.guest_body().and_then(|body| body.ballot.as_deref()) {
                Some(given) => harmless(&shortened(given, 9)),
                None if ballot == Ballot::NONE || !world.setup().shows(Topic::Ballots) => {
                    String::new()
                }
                None => ballot.to_string(),
            },
            slot: if world.setup().shows(Topic::Slots) { slot } else { String::new() },
            value,
            is_refusal: matches!(
                envelope.payload,
                Payload::Core(Message::Nack { .. }) | Payload::Reply(_, Err(_))
            ),
            summary: stamped_label(envelope, world),
        }
    }
}

/// The ballot, slot and value of a payload.
fn contents(payload: &Payload, world: &World) -> (Ballot, String, Value) {
    let (catalog, none) = (world.catalog(), Ballot::NONE);
    let slot = payload.slot().filter(|&slot| slot > 0);
    let slot = slot.map(|slot| format!("slot {slot}")).unwrap_or_default();
    let (from, through) = (|first| format!("from slot {first}"), |last| format!("to slot {last}"));
    let entry = |entry| Value::entry(entry, payload.slot().unwrap_or(0), world);
    let call = |id| Value::of(short_entry_label(Entry::Call(id), catalog, 9));
    let empty = Value::default();
    match *payload {
        Payload::Guest { ref body, .. } => {
            let known = body.value.as_deref().and_then(|value| catalog.entry_on_wire(value));
            let other = || guest_value(body, catalog, 9).map_or(empty, Value::of);
            (none, slot, known.map_or_else(other, entry))
        }
        Payload::Core(message) => match message {
            Message::Prepare { ballot, first, scope: Scope::Global, .. } => {
                (ballot, from(first), empty)
            }
            Message::Prepare { ballot, first, last, .. } if first == last => {
                (ballot, format!("slot {first}"), empty)
            }
            Message::Prepare { ballot, first, last, .. } => {
                (ballot, format!("slots {first}–{last}"), empty)
            }
            Message::Promise { ballot, state: SlotState::Empty, .. }
            | Message::Accepted { ballot, .. }
            | Message::Heartbeat { ballot, .. } => (ballot, slot, empty),
            Message::Promise { ballot, state: SlotState::Chosen, value, .. } => {
                (ballot, slot, Value { tail: " chosen".into(), ..entry(value) })
            }
            Message::Promise { ballot, vote, value, .. } => {
                (ballot, slot, entry(value).voted_in(vote, world))
            }
            Message::PromiseRange { ballot, first, reported, .. } => {
                let votes = if reported == 0 {
                    "no votes".into()
                } else {
                    counted(reported as usize, "vote") + " in all"
                };
                (ballot, from(first), Value::of(votes))
            }
            Message::Accept { ballot, value, .. } => (ballot, slot, entry(value)),
            Message::Commit { value, .. } => (none, slot, entry(value)),
            Message::Learn { from_slot, .. } => (none, from(from_slot), empty),
            Message::Nack { rejected, promised, .. } => {
                (rejected, slot, Value::of(format!("promised {promised}")))
            }
        },
        Payload::Status { applied, .. } => (none, through(applied), empty),
        Payload::Checkpoint(ref state) => (none, through(state.applied), empty),
        Payload::Forward(id) | Payload::RelayCall(id) => (none, slot, call(id)),
        Payload::PreVote { .. } => (none, slot, empty),
        Payload::PreVoteReply { stands_by, .. } => {
            (none, slot, Value::of(if stands_by.is_none() { "yes" } else { "no" }))
        }
        Payload::HeartbeatAck { ballot, prefix } => (ballot, through(prefix), empty),
        Payload::CommitAck { prefix } => (none, through(prefix), empty),
        Payload::Reply(id, result) => {
            let outcome = match result {
                Ok(result) => shortened(&call_result(CallState::Ok(result), catalog), 9),
                Err(error) => Refusal::Core(error).name().to_string(),
            };
            (none, slot, Value::of(format!("{}: {outcome}", call(id))))
        }
    }
}

pub(super) fn flights(
    world: &World,
    hidden: &[Kind],
    selection: Option<Selection>,
    label_quiet: bool,
) -> Vec<Flight> {
    let event = world.event();
    let mut ended: Vec<(&Envelope, Fate)> = match &event.cause {
        Cause::Arrived(envelope) if event.refusal.is_some() || event.nacked_for().is_some() => {
            vec![(envelope, Fate::Refused)]
        }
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
    ended.retain(|(envelope, _)| !hidden.contains(&envelope.kind()));
    let shown = world.network().envelopes().filter(|envelope| !hidden.contains(&envelope.kind()));
    let flying = shown.map(|envelope| {
        (envelope, if envelope.hold.is_some() { Fate::Held } else { Fate::Moving })
    });

    let is_few = flying
        .clone()
        .filter(|(envelope, _)| label_quiet || !envelope.kind().is_quiet())
        .nth(FEW.saturating_sub(ended.len()))
        .is_none()
        && ended.len() <= FEW;

    let mut flights: Vec<Flight> = Vec::new();
    let mut crowds = Vec::new();
    for (envelope, fate) in ended.into_iter().chain(flying) {
        let is_selected = match selection {
            Some(Selection::Envelope(id)) => id == envelope.id,
            Some(Selection::Slot(slot, _)) => {
                fate != Fate::Lost && envelope.payload.slot() == Some(slot)
            }
            _ => false,
        };
        let kind = envelope.kind();
        let is_speck = kind.is_quiet() && fate == Fate::Moving && !label_quiet && !is_selected;
        let crowd =
            (envelope.from, envelope.to, envelope.configuration, fate, is_speck, is_selected);
        let index = crowds.iter().position(|(other, _)| *other == crowd);
        if let Some(index) = index.filter(|_| !is_few || kind.is_quiet()) {
            flights[index].join(envelope, crowds[index].1);
            continue;
        }
        crowds.push((crowd, envelope));
        let journey = envelope.arrives_at.saturating_sub(envelope.sent_at).max(1);
        flights.push(Flight {
            ids: vec![envelope.id],
            from: envelope.from,
            to: envelope.to,
            labels: (!is_speck).then(|| Labels::of(envelope, world)),
            is_mixed: false,
            hue: Hue::of_id(envelope.configuration, world),
            fate,
            progress: ((world.now() - envelope.sent_at) as f32 / journey as f32).min(1.0),
            is_new: envelope.sent_in == event.step,
            is_selected,
        });
    }
    flights
}
