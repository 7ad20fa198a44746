//! The lines of a machine's card, below its heading.

use stopsign_core::{Ballot, Reaction, Role, Seal, Slot, SlotState};
use stopsign_words::narrate::request_label;
use stopsign_world::action::CrashPoint;
use stopsign_world::catalog::Entry;
use stopsign_world::event::{Fact, Record};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::node::{HeldSlot, NodeView};
use stopsign_world::rule::Rule;
use stopsign_world::setup::Topic;
use stopsign_world::time::Span;
use stopsign_world::world::World;

use super::field::{Field, Value};
use super::guests::guest_fields;

/// A voter's promise and vote, and then whatever is unusual, the most pressing first.
pub(super) fn fields(machine: &Machine, slot: Slot, world: &World) -> Vec<Field> {
    let saved = (!machine.is_up && world.setup().guest.is_none())
        .then(|| machine.restored_from_disk(world.setup(), world.catalog()));
    let saved = saved.flatten();
    let mut fields = match (machine.standing(), saved.as_ref().unwrap_or(machine).node()) {
        _ if machine.guest().is_some() => guest_fields(machine, world),
        (_, Some(node)) if node.is_voter => promise_and_vote(node, slot, world),
        (Standing::Down, _) => Vec::new(),
        (_, Some(node)) if machine.only_proposes() => ballot_and_proposal(node, slot, world),
        (_, Some(_)) if machine.applied() == 0 || !world.setup().shows(Topic::Slots) => Vec::new(),
        (_, Some(_)) => vec![Field::new("at slot", "at slot", Value::of(machine.applied()))],
        (Standing::Joining, None) => {
            vec![Field::new("has no state yet", "no state yet", Value::default())]
        }
        _ if machine.is_safe_to_switch_off(world.catalog()) => {
            vec![Field::new("safe to switch off", "not needed", Value::default())]
        }
        _ => vec![Field::remark("still needed")],
    };
    let is_own = world.event().machine == Some(machine.id);
    let seal = match machine.seal() {
        Seal::Open => None,
        Seal::Pending => Some("seal pending"),
        Seal::Decided => Some("seal decided"),
    };
    let is_sealing = world.event().facts.iter().any(|fact| matches!(fact, Fact::SealChanged(_)));
    let sync_time = world.conditions().sync_time(machine.id);
    let unusual = [
        machine.crash_plan.map(|plan| match plan.point {
            CrashPoint::BeforeSync => {
                Field::new("crash before sync", "will crash", Value::default())
            }
            CrashPoint::BeforeSend => {
                Field::new("crash before send", "will crash", Value::default())
            }
        }),
        machine.is_paused.then(|| match machine.backlog() {
            0 => Field::remark("paused"),
            count => Field::new(&format!("paused · {count} queued"), "paused", Value::default()),
        }),
        request_label(machine, world)
            .map(|asks| Field::new(asks, "asks the others", Value::default())),
        seal.map(|seal| Field::remark(seal).new_if(is_own && is_sealing)),
        higher_leader(machine, world).map(|by| Field::new("outbid by", "outbid by", Value::of(by))),
        (sync_time > 0).then(|| Field::new("disk", "disk", Value::of(Span(sync_time)))),
    ];
    fields.extend(unusual.into_iter().flatten());
    fields.extend(machine.node().into_iter().flat_map(|node| counts(node, slot, world)).flatten());
    fields
}

fn ballot_and_proposal(node: NodeView<'_>, slot: Slot, world: &World) -> Vec<Field> {
    let ballot = match node.ballot {
        Ballot::NONE => Field::remark("no ballot"),
        ballot => Field::new("ballot", "ballot", Value::of(ballot)),
    };
    let proposal = node
        .proposal(slot)
        .map(|entry| Field::new("proposes", "for", Value::entry(entry, slot, world)));
    world.setup().shows(Topic::Ballots).then_some(ballot).into_iter().chain(proposal).collect()
}

/// Only of a proposed word: under load, the line would come and go with every slot.
pub(super) fn learned(machine: &Machine, slot: Slot, world: &World) -> Option<Field> {
    let HeldSlot { state, value, .. } = machine.node()?.held(slot)?;
    let is_new = world.event().machine == Some(machine.id)
        && world.event().records().any(|record| record == Record::Chosen { slot, value });
    (state == SlotState::Chosen && matches!(value, Entry::Value(_))).then(|| {
        let name = if world.setup().shows(Topic::Slots) {
            &format!("slot {slot} learned")
        } else {
            "learned"
        };
        Field::new(name, "learned", Value::entry(value, slot, world)).new_if(is_new)
    })
}

/// Its vote in `slot` if it has one there, or else its latest.
fn promise_and_vote(node: NodeView<'_>, slot: Slot, world: &World) -> Vec<Field> {
    let recent = (node.highest_used_slot.saturating_sub(8)..=node.highest_used_slot).rev();
    let vote = [slot].into_iter().chain(recent).find_map(|slot| vote_in(node, slot, world));
    let records = || world.event().records().filter(|_| world.event().machine == Some(node.id));
    let promise = match node.highest_promise() {
        Ballot::NONE => Field::remark("no promise"),
        ballot => Field::new("promised", "promised", Value::of(ballot)).new_if(
            records()
                .any(|record| matches!(record, Record::Promise { .. } | Record::PromiseAt { .. })),
        ),
    };
    let vote = match vote {
        Some((slot, ballot, value)) => {
            let shown = Value::entry(value, slot, world).voted_in(ballot, world);
            Field::vote(slot, shown, world)
                .new_if(records().any(|record| record == Record::Vote { ballot, slot, value }))
        }
        None if node.highest_used_slot > node.memory_floor => {
            Field::new("no recent vote", "no vote", Value::default())
        }
        None => Field::remark("no vote"),
    };
    world.setup().shows(Topic::Ballots).then_some(promise).into_iter().chain([vote]).collect()
}

fn vote_in(node: NodeView<'_>, slot: Slot, world: &World) -> Option<(Slot, Ballot, Entry)> {
    let held = node.held(slot).filter(|held| held.vote != Ballot::NONE)?;
    if held.state != SlotState::Chosen {
        return Some((slot, held.vote, held.value));
    }
    // A decision takes the place of the value that the node voted for, which may have been another.
    let index = world.index_of(node.id)?;
    let tally = world.observer().choices.tallies(slot).find(|tally| {
        (tally.ballot, tally.configuration.core_id()) == (held.vote, node.configuration)
            && tally.voters.contains(index)
    })?;
    Some((slot, held.vote, tally.entry))
}

/// What a proposer has been told, which can be less than is so.
fn counts(node: NodeView<'_>, slot: Slot, world: &World) -> [Option<Field>; 3] {
    let event = world.event();
    let reaction = if event.machine == Some(node.id) { event.reaction } else { Reaction::Idle };
    let share = |count: usize| Value::of(format!("{count} of {}", node.membership().ids().len()));
    let is_preparing = node.role == Role::Preparing && !world.is_recorded();
    let promises = is_preparing.then(|| {
        Field::new("promises counted", "heard", share(node.promisers().len()))
            .new_if(reaction == Reaction::Gathered)
    });
    let is_open = node.held(slot).is_none_or(|held| held.state != SlotState::Chosen);
    let reported = node.reported_vote(slot).filter(|_| is_open && node.role != Role::Follower);
    let adopted = reported.map(|(ballot, entry)| {
        let name = if is_preparing { "told of" } else { "adopts" };
        Field::new(name, name, Value::entry(entry, slot, world).voted_in(ballot, world))
            .new_if(matches!(reaction, Reaction::Gathered | Reaction::Elected))
    });
    let votes = node.votes_counted(slot).map(|votes| {
        Field::new("votes counted", "heard", share(votes.into()))
            .new_if(matches!(reaction, Reaction::Counted { .. } | Reaction::ReachedQuorum))
    });
    [promises, adopted, votes]
}

/// The highest ballot that anybody leads its configuration in, if that is above its own.
pub(super) fn higher_leader(machine: &Machine, world: &World) -> Option<Ballot> {
    let own = machine
        .node()
        .filter(|node| node.role == Role::Leader && world.setup().shows(Topic::Ballots))?;
    let nodes = world.machines().filter_map(Machine::node);
    let leaders =
        nodes.filter(|node| node.role == Role::Leader && node.configuration == own.configuration);
    leaders.map(|node| node.ballot).max().filter(|&ballot| {
        ballot.round() > own.ballot.round()
            || ballot > own.ballot && world.setup().rules.on(Rule::UniqueBallots)
    })
}
