//! A world as plain data: `State` in `stopsign.d.ts`.

use serde::Serialize;
use stopsign_core::{Ballot, NodeId, Seal, Slot};
use stopsign_words::narrate::{describe_event, describe_violation, entry_label, envelope_label};
use stopsign_world::catalog::{self, CallState, Catalog, Entry, Operation};
use stopsign_world::envelope;
use stopsign_world::host::Machine;
use stopsign_world::observer::Epoch;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::World;

#[derive(Serialize)]
pub struct State<'a> {
    step: Step,
    time: Millis,
    digest: String,
    sentence: String,
    narration: Option<&'a str>,
    refusal: Option<String>,
    nodes: Vec<Node<'a>>,
    envelopes: Vec<Envelope>,
    configurations: Vec<Configuration<'a>>,
    log: Vec<LogEntry>,
    calls: Vec<Call<'a>>,
    violations: Vec<Violation>,
    inconclusive: Vec<String>,
    disabled: Vec<String>,
}

#[derive(Serialize)]
struct Violation {
    check: String,
    step: Step,
    message: String,
}

impl<'a> State<'a> {
    pub(super) fn of(world: &'a World, narration: Option<&'a str>, latest: usize) -> Self {
        let (catalog, log, event) = (world.catalog(), &world.observer().log, world.event());
        let epochs = log.epochs().len().saturating_sub(latest)..log.epochs().len();
        let slots = log.highest_slot().saturating_sub(latest as Slot) + 1..=log.highest_slot();
        let mut calls: Vec<_> =
            catalog.calls().rev().take(latest).map(|(_, call)| Call::of(call, catalog)).collect();
        calls.reverse();
        let violations = world.observer().violations().iter().map(|violation| Violation {
            check: violation.check().to_string(),
            step: violation.step,
            message: describe_violation(violation, world).to_string(),
        });
        Self {
            step: world.steps(),
            time: world.now(),
            digest: world.digest_text(),
            sentence: describe_event(world).to_string(),
            narration,
            refusal: event.any_refusal().map(|refusal| refusal.name().to_string()),
            nodes: world.machines().map(|machine| Node::of(machine, world)).collect(),
            envelopes: world
                .network()
                .envelopes()
                .map(|envelope| Envelope::of(envelope, catalog))
                .collect(),
            configurations: epochs
                .map(|index| Configuration::of(&log.epochs()[index], catalog))
                .collect(),
            log: slots.filter_map(|slot| LogEntry::of(slot, world)).collect(),
            calls,
            violations: violations.collect(),
            inconclusive: world
                .observer()
                .inconclusive()
                .map(|(check, _)| check.to_string())
                .collect(),
            disabled: world.setup().rules.disabled().map(|rule| rule.to_string()).collect(),
        }
    }
}

#[derive(Serialize)]
struct Node<'a> {
    id: NodeId,
    name: Option<&'a str>,
    standing: &'static str,
    paused: bool,
    configuration: Option<u32>,
    promised: Option<String>,
    leader: Option<NodeId>,
    applied: Slot,
    seal: &'static str,
    store: Vec<Stored<'a>>,
}

#[derive(Serialize)]
struct Stored<'a> {
    key: &'a str,
    value: Option<String>,
}

impl<'a> Node<'a> {
    fn of(machine: &Machine, world: &'a World) -> Self {
        let catalog = world.catalog();
        let promised =
            machine.node().map(|node| node.promised).filter(|&ballot| ballot != Ballot::NONE);
        let values = machine.state().into_iter().flat_map(|state| state.values());
        Self {
            id: machine.id,
            name: world.names().given_to(machine.id),
            standing: machine.standing().into(),
            paused: machine.is_paused,
            configuration: machine.state().map(|state| state.configuration.id),
            promised: promised.map(|ballot| ballot.to_string()),
            leader: machine.leader_in_view(world.setup().rules),
            applied: machine.applied(),
            seal: match machine.seal() {
                Seal::Open => "open",
                Seal::Pending => "pending",
                Seal::Decided => "decided",
            },
            store: values
                .map(|(key, value)| Stored {
                    key: catalog.key_name(key),
                    value: catalog.text_of(value),
                })
                .collect(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    id: u32,
    from: NodeId,
    to: NodeId,
    kind: &'static str,
    slot: Option<Slot>,
    configuration: u32,
    label: String,
    arrives_at: Option<Millis>,
}

impl Envelope {
    fn of(envelope: &envelope::Envelope, catalog: &Catalog) -> Self {
        Self {
            id: envelope.id.0,
            from: envelope.from,
            to: envelope.to,
            kind: envelope.kind().into(),
            slot: envelope.payload.slot(),
            configuration: envelope.configuration,
            label: envelope_label(&envelope.payload, catalog),
            arrives_at: envelope.hold.is_none().then_some(envelope.arrives_at),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Configuration<'a> {
    id: u32,
    voters: &'a [NodeId],
    learners: &'a [NodeId],
    proposers: &'a [NodeId],
    mode: &'static str,
    metadata: &'a str,
    first_slot: Slot,
    stop_slot: Option<Slot>,
}

impl<'a> Configuration<'a> {
    fn of(epoch: &Epoch, catalog: &'a Catalog) -> Self {
        let configuration = catalog.configuration(epoch.configuration);
        Self {
            id: configuration.id,
            voters: configuration.voters(),
            learners: &configuration.learners,
            proposers: &configuration.proposers,
            mode: configuration.mode.into(),
            metadata: &configuration.metadata,
            first_slot: epoch.start + 1,
            stop_slot: epoch.stop.map(|(slot, _)| slot),
        }
    }
}

#[derive(Serialize)]
struct LogEntry {
    slot: Slot,
    configuration: u32,
    kind: &'static str,
    value: String,
}

impl LogEntry {
    fn of(slot: Slot, world: &World) -> Option<Self> {
        let (applied, catalog) = (world.observer().log.get(slot)?, world.catalog());
        let label = || entry_label(applied.entry, catalog);
        let (kind, value) = match applied.entry {
            Entry::Noop => ("noop", label()),
            Entry::Value(word) => ("command", catalog.word(word).into()),
            Entry::Call(_) => ("call", label()),
            Entry::Stop(_) => ("stop", label()),
        };
        Some(Self { slot, configuration: applied.configuration.id, kind, value })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Call<'a> {
    client: &'a str,
    number: u32,
    operation: &'static str,
    key: &'a str,
    gateway: NodeId,
    state: &'static str,
    result: Option<String>,
    opened_at: Millis,
    took: Option<Millis>,
}

impl<'a> Call<'a> {
    fn of(call: &catalog::Call, catalog: &'a Catalog) -> Self {
        let (state, result) = match call.state {
            CallState::Pending => ("pending", None),
            CallState::Ok(result) => ("ok", catalog.text_of(result)),
            CallState::Unknown => ("unknown", None),
            CallState::Unavailable => ("unavailable", None),
        };
        Self {
            client: catalog.client_name(call.client),
            number: call.number,
            operation: match call.operation {
                Operation::Put(_) => "put",
                Operation::Get => "get",
                Operation::Add(_) => "add",
            },
            key: catalog.key_name(call.key),
            gateway: call.gateway,
            state,
            result,
            opened_at: call.opened_at,
            took: call.took(),
        }
    }
}
