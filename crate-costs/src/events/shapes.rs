//! The fields of each part of an event. These names are public, and `stopsign.d.ts` repeats them.

use serde::Serializer;
use serde::ser::SerializeMap;
use stopsign_core::Quorums;
use stopsign_world::action::{Cut, Intervention};
use stopsign_world::catalog::{CallId, CallState, Catalog, Entry, Operation};
use stopsign_world::condition::Condition;
use stopsign_world::envelope::{Envelope, Message, Pattern, Payload};
use stopsign_world::event::{Cause, Event, Fact, Record, Route, Source};
use stopsign_world::store::Effect;

use super::data::{Data, InCatalog};

/// Each arm is `pattern => "type" { field, field: value }`, with the type left out if there is only
/// one, or `pattern => (value)` to be written as that value is.
macro_rules! shapes {
    ($catalog:ident; $($type:ty { $($pattern:pat => $($tag:literal)? $({ $($field:ident $(: $value:expr)?),* })? $(($inner:expr))?,)* })*) => {
        $(impl Data for $type {
            fn write<S: Serializer>(&self, $catalog: &Catalog, out: S) -> Result<S::Ok, S::Error> {
                match self {
                    $($pattern => shapes!(@arm out $catalog $($tag)? $({ $($field $(: $value)?),* })? $(($inner))?),)*
                }
            }
        })*

        /// The type, if any, and the fields of every object.
        #[cfg(test)]
        const SHAPES: &[(&[&str], &[&str])] =
            &[$($((&[$($tag)?], &[$($(stringify!($field)),*)?]),)*)*];
    };
    (@arm $out:ident $catalog:ident ($inner:expr)) => { $inner.write($catalog, $out) };
    (@arm $out:ident $catalog:ident $($tag:literal)? $({ $($field:ident $(: $value:expr)?),* })?) => {{
        let mut object = $out.serialize_map(None)?;
        $(object.serialize_entry("type", $tag)?;)?
        $($(object.serialize_entry(stringify!($field), &InCatalog(&shapes!(@value $field $($value)?), $catalog))?;)*)?
        object.end()
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}

shapes! {
    catalog;
    Event {
        Event { step, time, machine, cause, reaction, refusal, facts } => "event" { step, time, machine, cause, reaction, refusal, facts },
    }
    Cause {
        Cause::Start => "start",
        Cause::Clock => "clock",
        Cause::Tick => "tick",
        Cause::StuckLeader => "stuck_leader",
        Cause::Succession => "succession",
        Cause::StatusTimer => "status_timer",
        Cause::Arrived(envelope) => "arrived" { envelope },
        Cause::Queued(envelope) => "queued" { envelope },
        Cause::Lost(envelope, reason) => "lost" { envelope, reason },
        Cause::Intervened(intervention) => "intervened" { intervention },
        Cause::Cut(cut) => "cut" { cut },
        Cause::Unblocked(cut) => "unblocked" { cut },
        Cause::Set(condition) => "set" { condition },
        Cause::Healed => "healed",
        Cause::Campaign => "campaign",
        Cause::Propose(entry) => "propose" { entry },
        Cause::Reconfigure(next) => "reconfigure" { voters: next.voters, learners: next.learners, configuration: next.configuration, mode: next.mode, quorums: next.quorums, metadata: next.metadata },
        Cause::Handover { from } => "handover" { from },
        Cause::Call(call, moment) => "call" { call, moment },
        Cause::Crash => "crash",
        Cause::ArmCrash(plan) => "arm_crash" { point: plan.point, inHandover: plan.in_handover },
        Cause::Restart => "restart",
        Cause::Pause => "pause",
        Cause::Resume => "resume",
        Cause::Synced => "synced",
        Cause::Wipe => "wipe",
        Cause::Trim => "trim",
        Cause::Instructed(_) => "instructed",
    }
    Fact {
        Fact::Wrote(configuration, record) => "wrote" { configuration, record },
        Fact::Buffered(record) => "buffered" { record },
        Fact::LostWrite(record) => "lost_write" { record },
        Fact::Syncing(record) => "syncing" { record },
        Fact::Withheld(to, message) => "withheld" { to, message },
        Fact::AwaitsSync { until } => "awaits_sync" { until },
        Fact::Sent(envelope) => "sent" { envelope },
        Fact::Looped(message) => "looped" { message },
        Fact::Touched(envelope) => "touched" { envelope },
        Fact::Unparked(envelope) => "unparked" { envelope },
        Fact::Proposed { slot, entry } => "proposed" { slot, entry },
        Fact::Elected(ballot) => "elected" { ballot },
        Fact::SteppedDown(reason) => "stepped_down" { reason },
        Fact::SealChanged(seal) => "seal_changed" { seal },
        Fact::Applied { configuration, slot, entry, effect } => "applied" { configuration, slot, entry, effect },
        Fact::Checkpointed(slot) => "checkpointed" { slot },
        Fact::Loaded(state, source) => "loaded" { configuration: state.configuration, applied: state.applied, source },
        Fact::Crashed(point) => "crashed" { point },
        Fact::Appeared(machine) => "appeared" { machine },
        Fact::Offered(call, route) => "offered" { call, route },
        Fact::PassedOn(call, route) => "passed_on" { call, route },
        Fact::CallRefused(call, refusal) => "call_refused" { call, refusal },
        Fact::GraceStarted(call, route) => "grace_started" { call, route },
        Fact::GraceCancelled(call) => "grace_cancelled" { call },
        Fact::RouteRetired(call, route) => "route_retired" { call, route },
        Fact::TurnedAway(call) => "turned_away" { call },
        Fact::CallEnded(call, outcome) => "call_ended" { call, outcome, took: catalog.call(*call).took() },
        Fact::Chosen { configuration, slot, ballot, entry } => "chosen" { configuration, slot, ballot, entry },
        Fact::Violated(check) => "violated" { check },
        Fact::Answered(exchange) => "answered" { request: exchange.request, answer: exchange.answer.to_string(), log: exchange.log },
        Fact::Saved(_) => "saved",
        Fact::LostSave(_) => "lost_save",
        Fact::Decided { configuration, slot, entry } => "decided" { configuration, slot, entry },
        Fact::Flooded => "flooded",
        Fact::HistoryWanted { .. } => "history_wanted",
        Fact::Differs(_) => "differs",
    }
    Envelope {
        Envelope { id, from, to, configuration, payload, sent_in, sent_at, .. } => { id: id.0, from, to, configuration, sentIn: sent_in, sentAt: sent_at, message: payload },
    }
    Payload {
        Payload::Core(message) => (message),
        Payload::Status { applied, wants_reply, knows_ballot } => "status" { applied, wantsReply: wants_reply, knowsBallot: knows_ballot },
        Payload::PreVote { asked_at } => "pre_vote" { askedAt: asked_at },
        Payload::PreVoteReply { asked_at, stands_by, promised } => "pre_vote_reply" { askedAt: asked_at, standsBy: stands_by, promised },
        Payload::HeartbeatAck { ballot, prefix } => "heartbeat_ack" { ballot, decidedThrough: prefix },
        Payload::CommitAck { prefix } => "commit_ack" { decidedThrough: prefix },
        Payload::Guest { body, slot } => "own" { kind: body.kind, slot, body: body.json },
        Payload::RelayCall(call) => "relay_call" { call },
        Payload::Checkpoint(state) => "checkpoint" { configuration: state.configuration, applied: state.applied },
        Payload::Forward(call) => "forward" { call },
        Payload::Reply(call, result) => "reply" { call, result: result.ok(), refusal: result.err() },
    }
    Message {
        Message::Prepare { ballot, first, last, scope } => "prepare" { ballot, first, last, scope },
        Message::Promise { ballot, slot, vote, state, value } => "promise" { ballot, slot, vote, state, entry: value },
        Message::PromiseRange { ballot, first, last, reported, more, decided_through, trim_id, trim_slot } => "promise_range" { ballot, first, last, reported, more, decidedThrough: decided_through, trimId: trim_id, trimSlot: trim_slot },
        Message::Accept { ballot, slot, value } => "accept" { ballot, slot, entry: value },
        Message::Accepted { ballot, slot, decided_through } => "accepted" { ballot, slot, decidedThrough: decided_through },
        Message::Commit { slot, value } => "commit" { slot, entry: value },
        Message::Learn { from_slot, count } => "learn" { first: from_slot, count },
        Message::Nack { rejected, promised, slot, decided_through } => "nack" { rejected, promised, slot, decidedThrough: decided_through },
        Message::Heartbeat { ballot, decided_through } => "heartbeat" { ballot, decidedThrough: decided_through },
    }
    Record {
        Record::Promise { ballot } => "promise" { ballot },
        Record::PromiseAt { ballot, slot } => "promise_at" { ballot, slot },
        Record::Vote { ballot, slot, value } => "vote" { ballot, slot, entry: value },
        Record::Chosen { slot, value } => "chosen" { slot, entry: value },
        Record::Trim { trim_id, trim_slot } => "trim" { trimId: trim_id, trimSlot: trim_slot },
    }
    Entry {
        Entry::Noop => "noop",
        Entry::Value(value) => "command" { value },
        Entry::Call(call) => "call" { call },
        Entry::Stop(next) => "stop" { configuration: next, voters: catalog.configuration(*next).voters(), learners: catalog.configuration(*next).learners },
    }
    CallId {
        &id => { client: catalog.call(id).client, number: catalog.call(id).number, key: catalog.call(id).key, operation: catalog.call(id).operation },
    }
    Operation {
        Operation::Put(value) => "put" { value },
        Operation::Get => "get",
        Operation::Add(amount) => "add" { amount: amount.to_string() },
    }
    CallState {
        CallState::Pending => "pending",
        CallState::Ok(result) => "ok" { result },
        CallState::Unknown => "unknown",
        CallState::Unavailable => "unavailable",
    }
    Effect {
        Effect::None => "none",
        Effect::Read(result) => "read" { result },
        Effect::Wrote { key, before, after } => "wrote" { key, before, after },
        Effect::Repeated(result) => "repeated" { result },
        Effect::Outdated => "outdated",
    }
    Source {
        Source::Disk => "disk",
        Source::Handover => "handover",
        Source::Entered { from, left } => "entered" { from, left },
        Source::CaughtUp { from } => "caught_up" { from },
    }
    Intervention {
        Intervention::Drop => "drop",
        Intervention::Duplicate => "duplicate",
        Intervention::Delay(by) => "delay" { by },
        Intervention::Hold { name, until_handover } => "hold" { name, untilHandover: until_handover },
        Intervention::Release => "release",
    }
    Cut {
        Cut::Block(pattern) => "block" { pattern },
        Cut::Partition(groups) => "partition" { groups },
        Cut::Isolate(machine) => "isolate" { machine },
    }
    Condition {
        Condition::Latency(links, (least, most)) => "latency" { from: links.from, to: links.to, least, most },
        Condition::Loss(links, share) => "loss" { from: links.from, to: links.to, percent: f64::from(share.0) / 100.0 },
        Condition::Disk(machine, time) => "disk" { machine, time },
        Condition::Timeout((least, most)) => "timeout" { least, most },
        Condition::Clients(at, every) => "clients" { at, every },
        Condition::ClientsOff => "clients_off",
    }
    Pattern {
        Pattern { name, kind, from, to, slot, configuration } => { name, kind, from, to, slot, configuration },
    }
    Route {
        Route { configuration, to, ballot } => { configuration, to, ballot },
    }
    Quorums {
        Quorums { read, write } => { read, write },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No simulated run has these.
    const ONLY_IN_TRACES: [&str; 3] = ["instructed", "history_wanted", "differs"];

    #[test]
    fn the_declarations_for_typescript_have_every_shape() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../www/package/stopsign.d.ts");
        let text = std::fs::read_to_string(path).unwrap();
        let objects = text.split('{').filter_map(|rest| Some(rest.split_once('}')?.0));
        let declared = Vec::from_iter(objects.map(|object| {
            let fields = object.split(';').filter_map(|field| field.rsplit_once(": "));
            Vec::from_iter(fields.map(|(name, kind)| match name.split_whitespace().last() {
                Some("type") => kind.trim().trim_matches('"'),
                name => name.unwrap_or_default(),
            }))
        }));
        let shapes = SHAPES.iter().map(|(tag, fields)| [*tag, *fields].concat());
        let missing = Vec::from_iter(shapes.filter(|shape| {
            shape.first().is_some_and(|first| !ONLY_IN_TRACES.contains(first))
                && !declared.contains(shape)
        }));
        assert!(missing.is_empty(), "{missing:?}");
    }
}
