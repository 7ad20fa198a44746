//! Memory beside disk.

use stopsign_core::{NodeId, Role, Seal, Slot, SlotState};
use stopsign_world::catalog::{Catalog, Datum};
use stopsign_world::host::Machine;
use stopsign_world::node::NodeView;
use stopsign_world::store::State;
use stopsign_world::text::counted;
use stopsign_world::world::World;

use super::guest::{saved_keys, shown_fields};
use super::text::{
    MOST_OF_A_KIND, NONE, ballot_text, configuration_text, datum_text, key_text, or_none,
    seal_text, slot_text, slots_in_play,
};
use crate::narrate::{
    guest_ballot, record_label, request_label, role_label, standing_label, timeout_of,
};

const MOST_RECORDS: usize = 60;
/// What a restart gets back by applying the decisions in the journal.
const FROM_JOURNAL: &str = "the journal has the rest";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holding {
    pub what: String,
    pub memory: String,
    pub disk: String,
    /// A restart would not get back what memory has.
    pub lost_in_crash: bool,
}

struct Table<'a> {
    machine: &'a Machine,
    catalog: &'a Catalog,
    /// The node that a restart would make of the disk.
    saved: Option<NodeView<'a>>,
    rows: Vec<Holding>,
}

/// Empty for a machine that does not exist.
pub fn memory_and_disk(world: &World, id: NodeId) -> Vec<Holding> {
    let Some(machine) = world.machine(id) else { return Vec::new() };
    let restored = machine.restored_from_disk(world.setup(), world.catalog());
    let saved = restored.as_ref().and_then(Machine::node);
    let mut table = Table { machine, catalog: world.catalog(), saved, rows: Vec::new() };
    if world.guest().is_some() && machine.node().is_none_or(|node| node.is_voter) {
        table.add_guest(world);
    } else {
        table.add_standing(world);
        table.add_slots();
    }
    table.add_store();
    if !machine.open_calls().is_empty() {
        table.add_volatile("open calls", machine.open_calls().len().to_string());
    }
    for Holding { what, memory, disk, .. } in &mut table.rows {
        world.names().put_in_each([what, memory, disk]);
    }
    table.rows
}

impl Table<'_> {
    fn add(&mut self, what: impl ToString, memory: String, disk: String, comes_back: bool) {
        let lost_in_crash = !comes_back && memory != NONE;
        self.rows.push(Holding { what: what.to_string(), memory, disk, lost_in_crash });
    }

    fn add_durable(&mut self, what: impl ToString, memory: String, disk: String) {
        let comes_back = memory == disk;
        self.add(what, memory, disk, comes_back);
    }

    fn add_volatile(&mut self, what: &str, memory: String) {
        self.add(what, memory, NONE.into(), false);
    }

    fn add_configuration(&mut self) {
        let states = [self.machine.state(), self.machine.disk.checkpoint.as_ref()];
        let [memory, disk] = states.map(|state| configuration_text(state, self.catalog));
        self.add_durable("configuration", memory, disk);
    }

    /// Only the guest knows what it makes of its disk, so none of this is marked as lost in a crash.
    fn add_guest(&mut self, world: &World) {
        let (machine, node) = (self.machine, self.machine.node());
        self.add_configuration();
        let drawn = [
            ("role", role_label(machine)),
            ("ballot", or_none(guest_ballot(machine))),
            ("takes for leader", or_none(machine.leader_in_view(world.setup().rules))),
            ("seal", seal_text(node)),
        ];
        let slots = slots_in_play([node, None]);
        let slots = slots[slots.len().saturating_sub(MOST_OF_A_KIND)..].iter();
        let slots =
            slots.map(|&slot| (format!("slot {slot}"), slot_text(node, slot, self.catalog)));
        let shown = drawn.map(|(what, text)| (what.to_owned(), text)).into_iter();
        for (what, text) in Vec::from_iter(shown.chain(shown_fields(machine)).chain(slots)) {
            self.add(what, text, NONE.into(), true);
        }
        let mut saved = saved_keys(machine);
        let others = saved.drain(saved.len().min(MOST_RECORDS)..).count();
        saved.extend((others > 0).then(|| ("other saved keys".into(), format!("{others} more"))));
        saved.into_iter().for_each(|(key, value)| self.add(key, NONE.into(), value, true));
    }

    fn add_standing(&mut self, world: &World) {
        let (machine, node) = (self.machine, self.machine.node());
        self.add_configuration();
        let is_active = node.is_some_and(|node| node.role != Role::Follower);
        self.add("role", standing_label(machine).into(), NONE.into(), !is_active);
        self.add_volatile("ballot", ballot_text(node.map(|node| node.ballot)));
        self.add_volatile("takes for leader", or_none(machine.leader_in_view(world.setup().rules)));
        if let Some(request) = request_label(machine, world) {
            self.add_volatile("request", request.into());
        }
        if let Some(timeout) = timeout_of(machine).filter(|_| !world.is_recorded()) {
            self.add("timeout", timeout.to_string(), NONE.into(), true);
        }
        let promises = [node, self.saved].map(|node| node.map(|node| node.promised));
        let [memory, disk] = promises.map(ballot_text);
        self.add_durable("promise", memory, disk);
        let sign = self.saved.and_then(|saved| saved.stop_sign());
        let comes_back = sign.is_some() || machine.seal() == Seal::Open;
        let disk = or_none(sign.map(|(slot, _)| format!("stop sign in slot {slot}")));
        self.add("seal", seal_text(node), disk, comes_back);
    }

    fn add_slots(&mut self) {
        let nodes = [self.machine.node(), self.saved];
        let mut slots = slots_in_play(nodes);
        let earlier = slots.drain(..slots.len().saturating_sub(MOST_OF_A_KIND)).count();
        if earlier > 0 {
            self.add("earlier slots", format!("{earlier} more"), "see the journal".into(), true);
        }
        for slot in slots {
            let [memory, disk] = nodes.map(|node| slot_text(node, slot, self.catalog));
            self.add_durable(format!("slot {slot}"), memory, disk);
        }
    }

    /// How far the decisions on disk go on from the checkpoint without a gap.
    fn saved_through(&self) -> Slot {
        let checkpoint = self.machine.disk.checkpoint.as_ref().map_or(0, |state| state.applied);
        let is_chosen = |&slot: &Slot| {
            let held = self.saved.and_then(|saved| saved.held(slot));
            held.is_some_and(|held| held.state == SlotState::Chosen)
        };
        (checkpoint + 1..).take_while(is_chosen).last().unwrap_or(checkpoint)
    }

    fn add_store(&mut self) {
        let (state, checkpoint) = (self.machine.state(), self.machine.disk.checkpoint.as_ref());
        let saved_through = self.saved_through();
        let comes_back = self.machine.applied() <= saved_through;
        let on_disk = checkpoint.map(|saved| match saved.applied < saved_through {
            true => format!("{}; {FROM_JOURNAL}", saved.applied),
            false => saved.applied.to_string(),
        });
        let in_memory = or_none(state.map(|state| state.applied));
        self.add("applied slot", in_memory, or_none(on_disk), comes_back);
        let mut keys = state.or(checkpoint).into_iter().flat_map(State::values);
        for (key, _) in keys.by_ref().take(MOST_OF_A_KIND) {
            let [memory, disk] = [state, checkpoint].map(|state| {
                datum_text(state.map_or(Datum::Nothing, |state| state.get(key)), self.catalog)
            });
            let comes_back = comes_back || memory == disk;
            self.add(key_text(key, self.catalog), memory, disk, comes_back);
        }
        if let more @ 1.. = keys.count() {
            self.add("other keys", format!("{more} more"), String::new(), true);
        }
    }
}

/// The latest records, oldest first. Those of another configuration than the checkpoint's say so.
pub fn journal(world: &World, id: NodeId) -> Vec<String> {
    let Some(disk) = world.machine(id).map(|machine| &machine.disk) else { return Vec::new() };
    let own = disk.checkpoint.as_ref().map(|checkpoint| checkpoint.configuration);
    let earlier = disk.journal.len().saturating_sub(MOST_RECORDS);
    let lines = disk.journal[earlier..].iter().map(|(tag, record)| {
        let label = record_label(record, world.catalog());
        if Some(*tag) == own { label } else { format!("C{}: {label}", tag.id) }
    });
    let gap = (earlier > 0).then(|| format!("… {}", counted(earlier, "earlier record")));
    gap.into_iter().chain(lines).collect()
}
