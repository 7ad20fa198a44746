//! The few words and the symbol that stand for an event in the sequence view.

use std::fmt;

use stopsign_core::{Reaction, Seal};
use stopsign_words::narrate::{
    call_label, call_result, describe_event, envelope_parts, instruction_label, short_entry_label,
};
use stopsign_world::action::{CrashPoint, Intervention};
use stopsign_world::catalog::{CallState, Entry};
use stopsign_world::envelope::{Envelope, Kind, Message, Payload};
use stopsign_world::event::{CallMoment, Cause, Event, Fact, Loss, Source};
use stopsign_world::host::Machine;
use stopsign_world::text::{counted, shortened};
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::World;

use crate::picture::hue::Hue;
use crate::picture::mark::Mark;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LaneState {
    pub look: LaneLook,
    pub hue: Hue,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum LaneLook {
    /// The machine has not appeared yet.
    #[default]
    Absent,
    /// Joining or removed.
    Outside,
    Member,
    Leader,
    Paused,
    Down,
}

/// Such as `accept 1.1`, `slot 5` and `x`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub parts: Vec<String>,
    /// Of the value in the last part.
    pub mark: Option<Mark>,
}

impl Label {
    pub(super) fn of(envelope: &Envelope, world: &World) -> Self {
        let mark = match envelope.payload {
            Payload::Core(
                Message::Promise { slot, value, .. }
                | Message::Accept { slot, value, .. }
                | Message::Commit { slot, value },
            ) => Mark::of(value, slot, world),
            Payload::Guest { ref body, slot } => {
                let entry =
                    body.value.as_deref().and_then(|value| world.catalog().entry_on_wire(value));
                entry.and_then(|entry| Mark::of(entry, slot.unwrap_or(0), world))
            }
            _ => None,
        };
        Self { parts: envelope_parts(&envelope.payload, world.catalog()), mark }
    }

    fn plain(text: String) -> Self {
        Self { parts: vec![text], mark: None }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.parts.join(" · "))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SequenceRow {
    pub step: Step,
    /// `None` in a trace, which has no clock.
    pub time: Option<Millis>,
    /// Counted in lanes, and between two for what befalls an envelope on its way. `None` for what
    /// concerns the whole cluster.
    pub lane: Option<f32>,
    pub symbol: RowSymbol,
    /// What set it off.
    pub label: Label,
    pub hue: Hue,
    /// What came of it.
    pub note: String,
    /// The name of a refusal or of a violated check.
    pub alarm: String,
    /// The tooltip.
    pub title: String,
    pub is_current: bool,
    pub is_lit: bool,
    /// One for each lane, after the event.
    pub states: Vec<LaneState>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowSymbol {
    #[default]
    Dot,
    DiskWrite,
    /// It enters a configuration, or boots.
    Start,
    PendingSeal,
    Seal,
    Crash,
    Refusal,
    Violation,
    Lost,
    /// An envelope is held, delayed, copied or released.
    Intervened,
}

/// For the world's latest event, but for where it stands in the picture.
pub(super) fn row_of(world: &World) -> SequenceRow {
    let event = world.event();
    let machine = event.machine.and_then(|id| world.machine(id));
    let configuration = match event.envelope().or(event.touched().next()) {
        Some(envelope) => envelope.configuration,
        None => machine.map_or(0, Machine::configuration_id),
    };
    let title = describe_event(world).to_string();
    SequenceRow {
        step: event.step,
        time: (!world.is_recorded()).then_some(event.time),
        symbol: symbol(event),
        label: label(world).unwrap_or_else(|| Label::plain(title.trim_end_matches('.').into())),
        hue: Hue::of_id(configuration, world),
        note: world
            .names()
            .put_in(outcome(world, machine).unwrap_or_else(|| reaction(event).into())),
        alarm: alarm(event).unwrap_or_default(),
        title,
        ..SequenceRow::default()
    }
}

fn symbol(event: &Event) -> RowSymbol {
    let has = |test: fn(&Fact) -> bool| event.facts.iter().any(test);
    match event.cause {
        Cause::Lost(..) | Cause::Intervened(Intervention::Drop) => RowSymbol::Lost,
        Cause::Intervened(_) | Cause::Queued(_) => RowSymbol::Intervened,
        _ if has(|fact| matches!(fact, Fact::Violated(_) | Fact::Differs(_))) => {
            RowSymbol::Violation
        }
        _ if has(|fact| matches!(fact, Fact::Crashed(_))) => RowSymbol::Crash,
        _ if has(|fact| matches!(fact, Fact::Loaded(..))) => RowSymbol::Start,
        _ if has(|fact| matches!(fact, Fact::SealChanged(Seal::Decided))) => RowSymbol::Seal,
        _ if has(|fact| matches!(fact, Fact::SealChanged(Seal::Pending))) => RowSymbol::PendingSeal,
        _ if event.refusal.is_some() => RowSymbol::Refusal,
        _ if has(|fact| {
            matches!(fact, Fact::Wrote(..) | Fact::Saved(_) | Fact::Checkpointed(_))
        }) =>
        {
            RowSymbol::DiskWrite
        }
        _ => RowSymbol::Dot,
    }
}

/// `None` for what concerns the whole cluster, which has room for its sentence.
fn label(world: &World) -> Option<Label> {
    let (event, catalog) = (world.event(), world.catalog());
    let short = |entry| short_entry_label(entry, catalog, 12);
    Some(Label::plain(match event.cause {
        Cause::Arrived(ref envelope)
        | Cause::Queued(ref envelope)
        | Cause::Lost(ref envelope, _) => return Some(Label::of(envelope, world)),
        Cause::Intervened(_) => match event.touched().count() {
            1 => return Some(Label::of(event.touched().next()?, world)),
            count => counted(count, "envelope"),
        },
        Cause::Propose(entry) => format!("propose {}", short(entry)),
        Cause::Call(id, CallMoment::Opened) => shortened(&call_label(id, catalog), 24),
        Cause::Call(id, CallMoment::Deadline) => format!("deadline {}", short(Entry::Call(id))),
        Cause::Call(id, CallMoment::RouteFound | CallMoment::Resumed) => {
            format!("offer {}", short(Entry::Call(id)))
        }
        Cause::Call(id, CallMoment::Relay) => format!("relay {}", short(Entry::Call(id))),
        Cause::Call(id, _) => format!("retry {}", short(Entry::Call(id))),
        Cause::Reconfigure(_) => "stop sign".into(),
        Cause::Campaign | Cause::StuckLeader => "campaign".into(),
        Cause::Handover { .. } => "handover".into(),
        Cause::Succession => "succession".into(),
        Cause::StatusTimer => "status timer".into(),
        Cause::Start if event.machine.is_some() => "start".into(),
        Cause::Crash => "crash".into(),
        Cause::ArmCrash(_) => "crash armed".into(),
        Cause::Restart => "restart".into(),
        Cause::Pause => "pause".into(),
        Cause::Resume => "resume".into(),
        Cause::Synced => "sync ends".into(),
        Cause::Wipe => "wipe".into(),
        Cause::Trim => "trim".into(),
        Cause::Instructed(instruction) => instruction_label(instruction),
        _ => event.machine.map(|_| "tick")?.into(),
    }))
}

fn alarm(event: &Event) -> Option<String> {
    let in_facts = event.facts.iter().rev().find_map(|fact| match *fact {
        Fact::Violated(check) => Some(format!("{check} violated")),
        Fact::Differs(_) => Some("differs".into()),
        _ => None,
    });
    in_facts
        .or(event.own_call_refusal().or(event.refusal).map(|refusal| refusal.name().to_string()))
}

/// The most telling of the event's facts.
fn outcome(world: &World, machine: Option<&Machine>) -> Option<String> {
    let is_member = machine.is_some_and(|machine| machine.node().is_some());
    let ranked = world.event().facts.iter().filter_map(|fact| {
        Some(match *fact {
            Fact::Crashed(Some(CrashPoint::BeforeSync)) => (9, "crashes before sync".into()),
            Fact::Crashed(Some(CrashPoint::BeforeSend)) => (9, "crashes before send".into()),
            Fact::Loaded(ref state, Source::CaughtUp { .. }) => {
                (8, format!("catches up to {}", state.applied))
            }
            Fact::Loaded(..) if !is_member => (8, "removed".into()),
            Fact::Loaded(ref state, Source::Disk) => (8, format!("in C{}", state.configuration.id)),
            Fact::Loaded(ref state, _) => (8, format!("enters C{}", state.configuration.id)),
            Fact::Elected(_) => (7, "leads".into()),
            Fact::SteppedDown(_) => (7, "steps down".into()),
            Fact::SealChanged(Seal::Decided) => (6, "sealed".into()),
            Fact::SealChanged(Seal::Pending) => (6, "seal pending".into()),
            Fact::SealChanged(Seal::Open) => (6, "seal clears".into()),
            Fact::CallEnded(_, state @ CallState::Ok(_)) => {
                (5, format!("returns {}", shortened(&call_result(state, world.catalog()), 12)))
            }
            Fact::CallEnded(_, state) => (5, call_result(state, world.catalog())),
            Fact::Applied { slot, .. } => (4, format!("applies {slot}")),
            Fact::Decided { slot, .. } => (3, format!("decides {slot}")),
            Fact::Proposed { slot, .. } => (3, format!("slot {slot}")),
            Fact::Chosen { .. } if world.event().reaction == Reaction::Voted => {
                (2, "votes: chosen".into())
            }
            Fact::AwaitsSync { .. } => (3, "awaits disk".into()),
            Fact::Offered(_, route) | Fact::PassedOn(_, route) => (1, format!("to {}", route.to)),
            Fact::Sent(ref sent) => match sent.payload {
                Payload::PreVote { .. } => (0, "asks first".into()),
                Payload::PreVoteReply { stands_by: None, .. } => (0, "consents".into()),
                Payload::PreVoteReply { .. } => (0, "declines".into()),
                _ => return None,
            },
            _ => return None,
        })
    });
    ranked.max_by_key(|(rank, _): &(u8, String)| *rank).map(|(_, words)| words)
}

fn reaction(event: &Event) -> &'static str {
    let is_acknowledgement =
        |sent: &Envelope| matches!(sent.kind(), Kind::HeartbeatAck | Kind::CommitAck);
    match (&event.cause, event.reaction) {
        (Cause::Lost(_, Loss::Cut), _) => "link cut",
        (Cause::Queued(_), _) => "queued",
        (Cause::Lost(..), _) => "lost",
        (Cause::Intervened(Intervention::Drop), _) => "dropped",
        (Cause::Intervened(Intervention::Duplicate), _) => "duplicated",
        (Cause::Intervened(Intervention::Delay(_)), _) => "delayed",
        (Cause::Intervened(Intervention::Hold { .. }), _) => "held",
        (Cause::Intervened(Intervention::Release), _) => "released",
        (Cause::Tick | Cause::Arrived(_) | Cause::Succession, Reaction::Campaigned) => "campaigns",
        (_, Reaction::BeganRevoking) => "revokes",
        (_, Reaction::Revoked) => "takes over",
        (_, Reaction::Promised) => "promises",
        (_, Reaction::KeptPromise) => "nacks",
        (_, Reaction::Outbid) => "steps down",
        (_, Reaction::Voted) => "votes",
        (_, Reaction::Learned | Reaction::ReachedQuorum) => "decides",
        (_, Reaction::IgnoredStale | Reaction::OutsideWindow | Reaction::NotOwner) => "ignored",
        (_, Reaction::Asked) => "asks",
        (_, Reaction::SentHeartbeats) => "heartbeats",
        (_, Reaction::Resent) => "resends",
        (_, Reaction::Resubmitted) => "resubmits",
        (_, Reaction::Skipped) => "skips",
        (Cause::Tick, _) if event.sent().any(is_acknowledgement) => "acknowledges",
        _ => "",
    }
}
