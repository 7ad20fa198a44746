//! Memory beside disk.

use stopsign_core::{Ballot, NodeId, Seal, Slot, SlotState};
use stopsign_world::catalog::{Catalog, Datum, Entry};
use stopsign_world::event::Record;
use stopsign_world::host::{Machine, Node};
use stopsign_world::store::State;
use stopsign_world::text::counted;
use stopsign_world::world::World;

use super::changes::seal_text;
use super::{MOST_OF_A_KIND, NONE, SlotHolding, ballot_text, datum_text, key_text, or_none};
use crate::narrate::{configuration_label, record_label, standing_label};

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

/// The journal as a restart would read it.
struct Saved {
    promise: Ballot,
    /// Those above the checkpoint.
    slots: Vec<(Slot, SlotHolding)>,
    /// How far the decisions go on from the checkpoint without a gap.
    decided_through: Slot,
}

impl Saved {
    fn on(machine: &Machine) -> Self {
        let checkpoint = machine.disk.checkpoint.as_ref();
        let floor = checkpoint.map_or(0, |it| it.applied);
        let mut saved = Self { promise: Ballot::NONE, slots: Vec::new(), decided_through: floor };
        let own = checkpoint.into_iter().flat_map(|it| machine.disk.records_after(it));
        for &record in own {
            let mut held = record.slot().map_or(SlotHolding::EMPTY, |slot| saved.slot(slot));
            match record {
                Record::Promise { ballot } => saved.promise = saved.promise.max(ballot),
                Record::PromiseAt { ballot, .. } => held.promise = held.promise.max(ballot),
                Record::Vote { ballot, value, .. } if held.state != SlotState::Chosen => {
                    (held.vote, held.value, held.state) = (ballot, value, SlotState::Voted);
                }
                Record::Chosen { value, .. } => {
                    (held.value, held.state) = (value, SlotState::Chosen)
                }
                _ => {}
            }
            if let Some(slot) = record.slot() {
                saved.slots.retain(|(other, _)| *other != slot);
                saved.slots.push((slot, held));
            }
        }
        while saved.slot(saved.decided_through + 1).state == SlotState::Chosen {
            saved.decided_through += 1;
        }
        saved
    }

    fn slot(&self, slot: Slot) -> SlotHolding {
        self.slots.iter().find(|(it, _)| *it == slot).map_or(SlotHolding::EMPTY, |(_, held)| *held)
    }
}

struct Table<'a> {
    machine: &'a Machine,
    catalog: &'a Catalog,
    saved: Saved,
    rows: Vec<Holding>,
}

/// Empty for a machine that does not exist.
pub fn memory_and_disk(world: &World, id: NodeId) -> Vec<Holding> {
    let Some(machine) = world.machine(id) else { return Vec::new() };
    let saved = Saved::on(machine);
    let mut table = Table { machine, catalog: world.catalog(), saved, rows: Vec::new() };
    table.add_standing();
    table.add_slots();
    table.add_store();
    if !machine.memory.calls.is_empty() {
        table.add_volatile("open calls", machine.memory.calls.len().to_string());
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

    fn add_standing(&mut self) {
        let (machine, catalog) = (self.machine, self.catalog);
        let configuration = |state: Option<&State>| {
            or_none(state.map(|it| configuration_label(catalog.configuration(it.configuration))))
        };
        let on_disk = configuration(machine.disk.checkpoint.as_ref());
        self.add_durable("configuration", configuration(machine.state()), on_disk);
        let node = machine.node();
        let is_active = node.is_some_and(|it| it.role() != stopsign_core::Role::Follower);
        self.add("role", standing_label(machine).into(), NONE.into(), !is_active);
        let ballot = |of: fn(&Node) -> Ballot| ballot_text(node.map_or(Ballot::NONE, of));
        self.add_volatile("ballot", ballot(Node::ballot));
        self.add_volatile("takes for leader", or_none(node.and_then(Node::leader_hint)));
        self.add_durable("promise", ballot(Node::promised), ballot_text(self.saved.promise));
        let signs = self.saved.slots.iter().filter(|(_, it)| matches!(it.value, Entry::Stop(_)));
        let sign = signs.map(|(slot, _)| format!("stop sign in slot {slot}")).next();
        let comes_back = sign.is_some() || machine.seal() == Seal::Open;
        self.add("seal", seal_text(machine), or_none(sign), comes_back);
    }

    fn add_slots(&mut self) {
        let node = self.machine.node();
        let floor = node.map_or(0, Node::memory_floor);
        let in_memory = node.into_iter().flat_map(Node::tenants).map(|tenant| tenant.slot);
        let on_disk = self.saved.slots.iter().map(|(slot, _)| *slot);
        let mut slots: Vec<Slot> = in_memory.filter(|&slot| slot > floor).chain(on_disk).collect();
        slots.sort_unstable();
        slots.dedup();
        let earlier = slots.drain(..slots.len().saturating_sub(MOST_OF_A_KIND)).count();
        if earlier > 0 {
            self.add("earlier slots", format!("{earlier} more"), "see the journal".into(), true);
        }
        for slot in slots {
            let memory = SlotHolding::of(node.and_then(|it| it.tenant(slot))).text(self.catalog);
            let disk = self.saved.slot(slot).text(self.catalog);
            self.add_durable(format!("slot {slot}"), memory, disk);
        }
    }

    fn add_store(&mut self) {
        let (state, checkpoint) = (self.machine.state(), self.machine.disk.checkpoint.as_ref());
        let comes_back = self.machine.applied() <= self.saved.decided_through;
        let on_disk = checkpoint.map(|it| match it.applied < self.saved.decided_through {
            true => format!("{}; {FROM_JOURNAL}", it.applied),
            false => it.applied.to_string(),
        });
        self.add("applied slot", or_none(state.map(|it| it.applied)), or_none(on_disk), comes_back);
        let mut keys = state.or(checkpoint).into_iter().flat_map(State::values);
        for (key, _) in keys.by_ref().take(MOST_OF_A_KIND) {
            let [memory, disk] = [state, checkpoint].map(|state| {
                datum_text(state.map_or(Datum::Nothing, |it| it.get(key)), self.catalog)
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
    let own = disk.checkpoint.as_ref().map(|it| it.configuration);
    let earlier = disk.journal.len().saturating_sub(MOST_RECORDS);
    let lines = disk.journal[earlier..].iter().map(|(tag, record)| {
        let label = record_label(record, world.catalog());
        if Some(*tag) == own { label } else { format!("C{}: {label}", tag.id) }
    });
    let gap = (earlier > 0).then(|| format!("… {}", counted(earlier, "earlier record")));
    gap.into_iter().chain(lines).collect()
}
