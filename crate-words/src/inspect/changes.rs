//! Before beside after.

use stopsign_world::action::CrashPoint;
use stopsign_world::catalog::{Datum, Key};
use stopsign_world::envelope::Envelope;
use stopsign_world::event::{Cause, Event, Fact};
use stopsign_world::host::Machine;
use stopsign_world::selection::Selection;
use stopsign_world::store::{Effect, State};
use stopsign_world::text::{counted, harmless, shortened};
use stopsign_world::world::World;

use super::guest::{saved_keys, shown_fields};
use super::text::{
    MOST_CHARACTERS, MOST_OF_A_KIND, NONE, ballot_text, configuration_text, datum_text, key_text,
    or_none, seal_text, slot_text, slots_in_play,
};
use crate::narrate::{
    call_label, call_result, envelope_label, guest_ballot, request_label, role_label,
    standing_label, timeout_of,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub what: String,
    pub before: String,
    pub after: String,
}

#[derive(Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn compare(&mut self, what: impl ToString, [before, after]: [String; 2]) {
        if before != after {
            self.0.push(Change { what: what.to_string(), before, after });
        }
    }

    /// Of two lists of names and values, each in order of name.
    fn compare_rows(&mut self, prefix: &str, lists: [Vec<(String, String)>; 2]) {
        let find = |list: &[(String, String)], name: &String| {
            let index = list.binary_search_by(|(other, _)| other.cmp(name)).ok()?;
            Some(list[index].1.clone())
        };
        let [before, after] = &lists;
        let gone = before.iter().filter(|(name, _)| find(after, name).is_none());
        for (name, _) in after.iter().chain(gone) {
            self.compare(
                format!("{prefix}{name}"),
                [before, after].map(|list| or_none(find(list, name))),
            );
        }
    }

    /// Adds what `fill` finds, and only counts it beyond the first few.
    fn add_first_few(&mut self, noun: &str, fill: impl FnOnce(&mut Self)) {
        let most = self.0.len() + MOST_OF_A_KIND;
        fill(self);
        if self.0.len() > most {
            let more = self.0.drain(most..).count();
            self.compare(format!("other {noun}"), [String::new(), format!("{more} changed")]);
        }
    }
}

/// What the latest event of `after` changed, on its machine and in the network.
pub fn changes(before: &World, after: &World) -> Vec<Change> {
    let mut changes = Changes::default();
    let id = after.event().machine;
    if let Some((old, new)) = id.and_then(|id| before.machine(id).zip(after.machine(id))) {
        of_machine(&mut changes, [old, new], after);
    }
    changes.add_first_few("calls", |changes| of_calls(changes, before, after));
    for machine in after.machines().skip(before.machines().len()) {
        changes.compare(machine.id, [NONE.into(), standing_label(machine).into()]);
    }
    of_network(&mut changes, [before, after]);
    for Change { what, before, after: now } in &mut changes.0 {
        after.names().put_in_each([what, before, now]);
    }
    changes.0
}

fn of_machine(changes: &mut Changes, pair: [&Machine; 2], after: &World) {
    let catalog = after.catalog();
    let (nodes, states) = (pair.map(Machine::node), pair.map(Machine::state));
    changes.compare("role", pair.map(role_label));
    changes.compare("ballot", pair.map(|machine| or_none(guest_ballot(machine))));
    changes.add_first_few("fields", |changes| changes.compare_rows("", pair.map(shown_fields)));
    if after.event().facts.iter().any(|fact| matches!(fact, Fact::Saved(_))) {
        changes.add_first_few("saved keys", |changes| {
            changes.compare_rows("saved ", pair.map(saved_keys))
        });
    }
    changes.compare("configuration", states.map(|state| configuration_text(state, catalog)));
    changes.compare("ballot", nodes.map(|node| ballot_text(node.map(|node| node.ballot))));
    changes.compare("promise", nodes.map(|node| ballot_text(node.map(|node| node.promised))));
    let leaders = pair.map(|machine| machine.leader_in_view(after.setup().rules));
    changes.compare("takes for leader", leaders.map(or_none));
    changes.compare("request", pair.map(|machine| or_none(request_label(machine, after))));
    if let [Some(old), Some(new)] = pair.map(timeout_of) {
        changes.compare("timeout", [old.to_string(), new.to_string()]);
    }
    changes.compare("seal", nodes.map(seal_text));
    changes.compare("applied slot", states.map(|state| or_none(state.map(|state| state.applied))));

    changes.add_first_few("slots", |changes| {
        for slot in slots_in_play(nodes) {
            let texts = nodes.map(|node| slot_text(node, slot, catalog));
            changes.compare(format!("slot {slot}"), texts);
        }
    });

    changes.add_first_few("keys", |changes| {
        for key in keys_to_compare(states, after.event()) {
            let data = states.map(|state| state.map_or(Datum::Nothing, |state| state.get(key)));
            if data[0] != data[1] {
                changes
                    .compare(key_text(key, catalog), data.map(|datum| datum_text(datum, catalog)));
            }
        }
    });

    let checkpoint = |machine: &Machine| {
        let saved = machine.disk.checkpoint.as_ref();
        or_none(saved.map(|state| format!("C{} at slot {}", state.configuration.id, state.applied)))
    };
    changes.compare("checkpoint", pair.map(checkpoint));
    changes.compare("journal", pair.map(|machine| counted(machine.disk.journal.len(), "record")));
    changes.compare(
        "not on disk yet",
        pair.map(|machine| counted(machine.disk.unsynced_records(), "record")),
    );
    let is_safe = pair.map(|machine| machine.is_safe_to_switch_off(catalog));
    changes.compare(
        "safe to switch off",
        is_safe.map(|is_safe| if is_safe { "yes" } else { "no" }.into()),
    );
    let plan = |machine: &Machine| {
        or_none(machine.crash_plan.map(|plan| match plan.point {
            CrashPoint::BeforeSync => "before sync",
            CrashPoint::BeforeSend => "before send",
        }))
    };
    changes.compare("armed crash", pair.map(plan));
}

/// Those that the event wrote, or all if it replaced or lost the whole store.
fn keys_to_compare(states: [Option<&State>; 2], event: &Event) -> impl Iterator<Item = Key> {
    let written = |fact: &Fact| match *fact {
        Fact::Applied { effect: Effect::Wrote { key, .. }, .. } => Some(key.0),
        _ => None,
    };
    let mut keys: Vec<_> = event.facts.iter().filter_map(written).collect();
    if event.loaded().is_some() || states[1].is_none() {
        keys.extend(states.into_iter().flatten().flat_map(State::values).map(|(key, _)| key.0));
    }
    keys.sort_unstable();
    keys.dedup();
    keys.into_iter().map(Key)
}

fn of_calls(changes: &mut Changes, before: &World, after: &World) {
    let event = after.event();
    let in_facts = event.facts.iter().filter_map(|fact| match *fact {
        Fact::CallEnded(id, _)
        | Fact::CallRefused(id, _)
        | Fact::GraceStarted(id, _)
        | Fact::GraceCancelled(id) => Some(id),
        _ => None,
    });
    let own = if let Cause::Call(id, _) = event.cause { Some(id) } else { None };
    for id in own.into_iter().chain(in_facts.filter(|&id| Some(id) != own)) {
        let text = |world: &World| {
            let call = Selection::Call(id).exists_in(world).then(|| world.catalog().call(id))?;
            let open = world.machine(call.gateway)?.open_calls().iter().find(|open| open.id == id);
            Some(match open.map(|open| (open.live_route(), open)) {
                None => shortened(&call_result(call.state, world.catalog()), MOST_CHARACTERS),
                Some((None, _)) => "no route".into(),
                Some((Some(route), open)) => match (open.grace, open.refusal) {
                    (Some((next, ends)), _) if ends == world.now() => {
                        format!("at {}, about to go to {}", route.to, next.to)
                    }
                    (Some((next, _)), _) => format!("at {}, in grace for {}", route.to, next.to),
                    (_, Some(_)) => format!("refused by {}", route.to),
                    _ => format!("offered to {}", route.to),
                },
            })
        };
        let what = shortened(&call_label(id, after.catalog()), MOST_CHARACTERS);
        changes.compare(what, [before, after].map(|world| or_none(text(world))));
    }
}

fn of_network(changes: &mut Changes, pair: [&World; 2]) {
    let [before, after] = pair;
    changes.add_first_few("cuts", |changes| {
        for cut in before.network().cuts().iter().chain(after.network().cuts()) {
            let what = harmless(&cut.to_string());
            let holds = pair.map(|world| world.network().cuts().contains(cut));
            let texts = holds.map(|holds| or_none(holds.then_some("in force")));
            changes.compare(shortened(&what, 2 * MOST_CHARACTERS), texts);
        }
    });
    changes.add_first_few("envelopes", |changes| {
        for Envelope { id, from, to, payload, .. } in after.event().touched() {
            let fate = |world: &World| match world.network().find(*id) {
                None => "dropped".into(),
                Some(envelope) if envelope.hold.is_some() => "held".into(),
                Some(envelope) => {
                    format!("due in {} ms", envelope.arrives_at.saturating_sub(world.now()))
                }
            };
            let what = format!("{} ({from} → {to})", envelope_label(payload, after.catalog()));
            changes.compare(what, pair.map(fate));
        }
    });
    changes
        .compare("in flight", pair.map(|world| counted(world.network().in_flight(), "envelope")));
}
