//! Short names for things, the same in every view.

use stopsign_core::{Ballot, Role, Scope, Slot, SlotState};
use stopsign_world::catalog::{CallState, Catalog, ConfigurationKey, Entry};
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::{Envelope, Kind, Message, Payload};
use stopsign_world::event::{Instruction, Record, Refusal};
use stopsign_world::guest::Body;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::limits::TICK;
use stopsign_world::notation::{call_result, entry_label};
use stopsign_world::text::{counted, harmless, shortened};
use stopsign_world::time::Span;
use stopsign_world::world::World;

const MOST_CHARACTERS: usize = 32;

/// At most `most` characters. A call goes by its request id, `ann#1`, so that a retry shows as one.
pub fn short_entry_label(entry: Entry, catalog: &Catalog, most: usize) -> String {
    let Entry::Call(id) = entry else { return shortened(&entry_label(entry, catalog), most) };
    let call = catalog.call(id);
    let number = format!("#{}", call.number);
    let client = catalog.shown(catalog.client_name(call.client));
    shortened(&client, most.saturating_sub(number.len()).max(2)) + &number
}

/// `C2 · n2 n3 n4`, and whatever differs from the usual.
pub(crate) fn configuration_label(key: ConfigurationKey, catalog: &Catalog) -> String {
    configuration_parts(key, catalog).join(" · ")
}

/// The parts of a configuration's label, the most telling first.
pub fn configuration_parts(key: ConfigurationKey, catalog: &Catalog) -> Vec<String> {
    let configuration = catalog.configuration(key);
    let names = |ids: &[_]| ids.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    let mut parts = vec![format!("C{}", configuration.id), names(configuration.voters())];
    if !configuration.learners.is_empty() {
        parts.push(format!("learners {}", names(&configuration.learners)));
    }
    if !configuration.proposers.is_empty() {
        parts.push(format!("proposers {}", names(&configuration.proposers)));
    }
    if configuration.mode == Mode::Rotating {
        parts.push("rotating".into());
    }
    let quorums = configuration.membership.quorums();
    if quorums != stopsign_core::Quorums::majorities(configuration.voters().len()) {
        parts.push(format!("read {} write {}", quorums.read, quorums.write));
    }
    if !configuration.metadata.is_empty() {
        parts.push(format!("metadata “{}”", catalog.shown(&configuration.metadata)));
    }
    parts
}

/// An entry in a slot or a journal: a stop sign comes with its metadata.
pub(crate) fn held_entry_label(entry: Entry, catalog: &Catalog) -> String {
    let label = shortened(&entry_label(entry, catalog), MOST_CHARACTERS);
    let Entry::Stop(next) = entry else { return label };
    match &*catalog.configuration(next).metadata {
        "" => label,
        metadata => format!("{label} “{}”", shortened(&catalog.shown(metadata), MOST_CHARACTERS)),
    }
}

/// As the textbooks have it: the reports of an answer to `prepare` and the `promise_range` that closes
/// it are all one promise. Scenarios tell them apart, by the kind's own name.
pub fn kind_name(kind: Kind) -> &'static str {
    if kind == Kind::PromiseRange { Kind::Promise } else { kind }.into()
}

/// `a` or `an`, to go before the kind's name.
pub(crate) fn article(kind: Kind) -> &'static str {
    if kind.name().starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) { "an" } else { "a" }
}

/// `accept 1.1 · slot 5 · x`.
pub fn envelope_label(payload: &Payload, catalog: &Catalog) -> String {
    envelope_parts(payload, catalog).join(" · ")
}

/// The parts of that label. Of a node's message they are the kind with its ballot, the slot and the
/// value, as far as it has them.
pub fn envelope_parts(payload: &Payload, catalog: &Catalog) -> Vec<String> {
    if let Payload::Guest { body, slot } = payload {
        let ballot =
            body.ballot.iter().map(|ballot| format!(" {}", harmless(&shortened(ballot, 9))));
        let head = body.kind.to_string() + &ballot.collect::<String>();
        let slot = slot.map(|slot| format!("slot {slot}"));
        return [Some(head), slot, guest_value(body, catalog, 9)].into_iter().flatten().collect();
    }
    let Payload::Core(message) = *payload else { return vec![host_label(payload, catalog)] };
    let (kind, short) = (kind_name(payload.kind()), |entry| short_entry_label(entry, catalog, 9));
    let (with, place) =
        (|ballot: Ballot| format!("{kind} {ballot}"), |slot: Slot| format!("slot {slot}"));
    match message {
        Message::Prepare { ballot, scope: Scope::Global, .. }
        | Message::PromiseRange { ballot, .. }
        | Message::Heartbeat { ballot, .. } => vec![with(ballot)],
        Message::Prepare { ballot, first, last, .. } if first != last => {
            vec![with(ballot), format!("slots {first}–{last}")]
        }
        Message::Prepare { ballot, first: slot, .. }
        | Message::Promise { ballot, slot, state: SlotState::Empty, .. }
        | Message::Accepted { ballot, slot, .. } => vec![with(ballot), place(slot)],
        Message::Promise { ballot, slot, state: SlotState::Chosen, value, .. } => {
            vec![with(ballot), place(slot), format!("{} chosen", short(value))]
        }
        Message::Promise { ballot, slot, vote, value, .. } => {
            vec![with(ballot), place(slot), format!("{} in {vote}", short(value))]
        }
        Message::Accept { ballot, slot, value } => vec![with(ballot), place(slot), short(value)],
        Message::Commit { slot, value } => vec![kind.into(), place(slot), short(value)],
        Message::Learn { from_slot, .. } => vec![kind.into(), format!("from slot {from_slot}")],
        Message::Nack { rejected, promised, .. } => {
            vec![with(rejected), format!("promised {promised}")]
        }
    }
}

fn host_label(payload: &Payload, catalog: &Catalog) -> String {
    let (kind, short) = (payload.kind(), |entry| short_entry_label(entry, catalog, 9));
    match *payload {
        Payload::Status { applied, .. } => format!("{kind} at {applied}"),
        Payload::Checkpoint(ref state) => format!("{kind} at {}", state.applied),
        Payload::Forward(call) | Payload::RelayCall(call) => {
            format!("{kind} {}", short(Entry::Call(call)))
        }
        Payload::Core(_)
        | Payload::Guest { .. }
        | Payload::PreVote { .. }
        | Payload::HeartbeatAck { .. } => kind.to_string(),
        Payload::PreVoteReply { stands_by, .. } => {
            format!("{kind} · {}", if stands_by.is_none() { "yes" } else { "no" })
        }
        Payload::CommitAck { prefix } => format!("{kind} {prefix}"),
        Payload::Reply(_, Ok(result)) => {
            format!("{kind} · {}", shortened(&call_result(CallState::Ok(result), catalog), 9))
        }
        Payload::Reply(_, Err(error)) => format!("{kind} · {}", Refusal::Core(error).name()),
    }
}

/// `C1 · accept 1.1 · slot 5 · x`: with its configuration, if its receiver is in another.
pub fn stamped_label(envelope: &Envelope, world: &World) -> String {
    let label = envelope_label(&envelope.payload, world.catalog());
    match (envelope.configuration, world.machine(envelope.to).map_or(0, Machine::configuration_id))
    {
        (stamp @ 1.., own @ 1..) if stamp != own => format!("C{stamp} · {label}"),
        _ => label,
    }
}

pub(crate) fn record_label(record: &Record, catalog: &Catalog) -> String {
    let label = |entry| held_entry_label(entry, catalog);
    match *record {
        Record::Promise { ballot } => format!("promise {ballot}"),
        Record::PromiseAt { ballot, slot } => format!("promise {ballot} for slot {slot}"),
        Record::Vote { ballot, slot, value } => {
            format!("vote {ballot} for slot {slot}: {}", label(value))
        }
        Record::Chosen { slot, value } => format!("chosen in slot {slot}: {}", label(value)),
        Record::Trim { trim_slot, .. } => format!("trim through slot {trim_slot}"),
    }
}

/// What the node is asked to do, such as `trim through slot 8`.
pub fn instruction_label(instruction: Instruction) -> String {
    match instruction {
        Instruction::ProposeBatch(count) => format!("propose {}", counted(count as usize, "value")),
        Instruction::Reconnect(peer) => format!("reconnect to {peer}"),
        Instruction::CatchUp(peer, slot) => format!("catch up with {peer} from slot {slot}"),
        Instruction::RaiseFloor(slot) => format!("raise its floor to slot {slot}"),
        Instruction::Trim(slot) => format!("trim through slot {slot}"),
        Instruction::AllowCampaigns => "allow campaigns".into(),
        Instruction::ForbidCampaigns => "forbid campaigns".into(),
    }
}

/// How long a voter now waits before it takes silence for a failure.
pub(crate) fn timeout_of(machine: &Machine) -> Option<Span> {
    let node = machine.node().filter(|node| node.is_voter && machine.guest().is_none())?;
    Some(Span(node.election_timeout_ticks.saturating_mul(TICK)))
}

/// `asks to campaign`, while a voter seeks a quorum's consent to a phase one.
pub fn request_label(machine: &Machine, world: &World) -> Option<&'static str> {
    machine.outlook(world.now()).filter(|outlook| outlook.is_asking)?;
    Some(if machine.can_campaign() { "asks to campaign" } else { "asks to revoke" })
}

/// What a machine is, in one word.
pub fn standing_label(machine: &Machine) -> &'static str {
    match (machine.standing(), machine.node()) {
        _ if machine.is_wiped => "wiped",
        // It may lead without saying so.
        (Standing::Voter, _) if machine.guest().is_some() => "voter",
        (Standing::Voter, Some(node)) => match (node.rotates, node.role) {
            (true, Role::Preparing) => "revoking",
            (true, _) => "owner",
            (false, Role::Preparing) => "candidate",
            (false, _) if machine.has_proposers() => "acceptor",
            (false, _) => "follower",
        },
        (standing, _) => standing.into(),
    }
}

/// A guest's key, value or line of log.
pub(crate) fn guest_text(text: &str) -> String {
    harmless(&shortened(text, 5 * MOST_CHARACTERS))
}

/// The `value` of a guest's envelope, in at most `most` characters.
pub fn guest_value(body: &Body, catalog: &Catalog, most: usize) -> Option<String> {
    let value = body.value.as_deref()?;
    Some(match catalog.entry_on_wire(value) {
        Some(entry) => short_entry_label(entry, catalog, most),
        None => shortened(&catalog.shown(value), most),
    })
}

/// The word that a guest has for its role, or else [`standing_label`].
pub fn role_label(machine: &Machine) -> String {
    let own = machine.guest().and_then(|node| node.show()?.role.as_deref());
    own.map_or(standing_label(machine).into(), |role| harmless(&shortened(role, MOST_CHARACTERS)))
}

/// The ballot that a guest shows.
pub fn guest_ballot(machine: &Machine) -> Option<String> {
    Some(harmless(&shortened(machine.guest()?.show()?.ballot.as_deref()?, MOST_CHARACTERS)))
}
