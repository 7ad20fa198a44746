//! What the slot grid shows: the truth, and each machine's belief, for a range of slots.

use std::ops::RangeInclusive;

use stopsign_core::{Ballot, NodeId, Slot, SlotState};
use stopsign_words::narrate::{
    configuration_parts, entry_label, is_abandoned, role_label, short_entry_label,
};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::configuration::Mode;
use stopsign_world::event::{Fact, Record};
use stopsign_world::host::Machine;
use stopsign_world::names::Names;
use stopsign_world::observer::{Applied, Breach, Tally};
use stopsign_world::rule::Rule;
use stopsign_world::selection::Selection;
use stopsign_world::world::World;

use crate::picture::hue::Hue;
use crate::picture::mark::Mark;

#[derive(Clone, Debug, PartialEq)]
pub struct SlotsScene {
    pub slots: RangeInclusive<Slot>,
    pub bands: Vec<Band>,
    /// For each slot, its owner under rotating ownership.
    pub owners: Vec<Option<NodeId>>,
    /// The rows of truth, then one for each machine.
    pub rows: Vec<Row>,
    /// How many machines have lost their row for want of room.
    pub hidden_rows: usize,
    pub selection: Option<Selection>,
    pub names: Names,
}

/// The slots of one configuration.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub slots: RangeInclusive<Slot>,
    /// Of its label. Where not all fit, the first ones show.
    pub parts: Vec<String>,
    pub hue: Hue,
    /// It ends in a seal.
    pub is_sealed: bool,
}

/// Slots that came in a checkpoint, which the machine never applied itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Install {
    pub slots: RangeInclusive<Slot>,
    /// The sender, if it is known.
    pub from: Option<NodeId>,
    pub hue: Hue,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowOf {
    #[default]
    Log,
    /// The second value of a slot that has two.
    Conflict,
    Abandoned,
    Machine(NodeId),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub of: RowOf,
    pub note: String,
    /// One for each slot.
    pub cells: Vec<Option<Cell>>,
    pub installs: Vec<Install>,
    /// The slot of the checkpoint on its disk.
    pub checkpoint: Slot,
    /// It is down, and the row shows its disk.
    pub is_faded: bool,
}

impl Row {
    pub fn machine(&self) -> Option<NodeId> {
        if let RowOf::Machine(id) = self.of { Some(id) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum CellLook {
    Voted,
    Chosen,
    Applied,
    Abandoned,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub look: CellLook,
    pub hue: Hue,
    pub label: String,
    /// Where in the label a call's number begins; its end, for any other entry.
    pub(super) number_start: usize,
    pub full_label: String,
    /// Of a vote, or of a choice that has a rival.
    pub ballot: Option<Ballot>,
    pub mark: Option<Mark>,
    pub is_stop_sign: bool,
    /// It is part of a violation.
    pub is_wrong: bool,
    /// Which of two conflicting quorums its machine is in: `A`, `B` or both.
    pub quorums: &'static str,
}

impl SlotsScene {
    /// The highest slot with anything to show.
    pub fn last_slot(world: &World) -> Slot {
        let in_memory = world
            .machines()
            .filter_map(Machine::node)
            .map(|node| node.highest_used_slot.max(node.prefix));
        in_memory.fold(world.observer().choices.highest_slot(), Slot::max)
    }

    /// The slot that the latest event concerns, if it concerns one.
    pub fn slot_in_action(world: &World) -> Option<Slot> {
        let event = world.event();
        let violation =
            world.observer().violations().iter().find(|violation| violation.step == event.step);
        let in_facts = event.facts.iter().rev().find_map(|fact| match fact {
            Fact::Wrote(_, record) | Fact::Buffered(record) | Fact::Syncing(record) => {
                record.slot()
            }
            Fact::Applied { slot, .. }
            | Fact::Proposed { slot, .. }
            | Fact::Decided { slot, .. } => Some(*slot),
            Fact::Loaded(state, _) => Some(state.applied),
            _ => None,
        });
        violation
            .and_then(|violation| violation.breach.slot())
            .or(in_facts)
            .or(event
                .envelope()
                .or(event.touched().next())
                .and_then(|envelope| envelope.payload.slot()))
            // A recorded host can make an envelope for any slot at all.
            .filter(|&slot| slot > 0 && !(world.is_recorded() && slot > Self::last_slot(world)))
    }

    pub fn of(world: &World, slots: RangeInclusive<Slot>, selection: Option<Selection>) -> Self {
        let painter = Painter { world, slots: slots.clone() };
        let log = &world.observer().log;
        let owner = |slot| {
            let configuration =
                world.catalog().configuration(log.epoch_of_slot(slot).configuration);
            (configuration.mode == Mode::Rotating).then(|| configuration.membership.owner_of(slot))
        };
        let asides = [
            painter.row(RowOf::Conflict, |slot| painter.rival(slot)),
            painter.row(RowOf::Abandoned, |slot| painter.abandoned(slot)),
        ];
        let mut rows = vec![painter.row(RowOf::Log, |slot| painter.truth(slot))];
        rows.extend(asides.into_iter().filter(|row| row.cells.iter().any(Option::is_some)));
        rows.extend(
            world
                .machines()
                .enumerate()
                .map(|(index, machine)| painter.machine_row(index, machine)),
        );
        Self {
            bands: painter.bands(),
            owners: slots.clone().map(owner).collect(),
            slots,
            rows,
            hidden_rows: 0,
            names: world.names().clone(),
            selection,
        }
    }
}

struct Painter<'a> {
    world: &'a World,
    slots: RangeInclusive<Slot>,
}

impl Painter<'_> {
    fn bands(&self) -> Vec<Band> {
        let mut bands = Vec::new();
        let mut end = Slot::MAX;
        for epoch in self.world.observer().log.epochs().iter().rev() {
            let last = epoch.stop.map_or(end, |(stop, _)| stop.min(end));
            if epoch.start < *self.slots.end() && epoch.start < last && last >= *self.slots.start()
            {
                let mut parts = configuration_parts(epoch.configuration, self.world.catalog());
                self.world.names().put_in_each(&mut parts);
                parts.extend(epoch.stop.map(|_| "sealed".into()));
                let hue = Hue::of(epoch.configuration, self.world);
                bands.push(Band {
                    slots: epoch.start + 1..=last,
                    parts,
                    hue,
                    is_sealed: last != Slot::MAX,
                });
            }
            end = end.min(epoch.start);
            if end < *self.slots.start() {
                break;
            }
        }
        bands
    }

    fn row(&self, of: RowOf, cell: impl Fn(Slot) -> Option<Cell>) -> Row {
        Row { of, cells: self.slots.clone().map(cell).collect(), ..Row::default() }
    }

    fn cell(
        &self,
        slot: Slot,
        look: CellLook,
        configuration: ConfigurationKey,
        entry: Entry,
    ) -> Cell {
        let catalog = self.world.catalog();
        let (label, is_stop_sign) = match entry {
            Entry::Stop(next) => (format!("C{}", next.id), true),
            _ => (short_entry_label(entry, catalog, 8), false),
        };
        let (hue, full_label) = (Hue::of(configuration, self.world), entry_label(entry, catalog));
        let number = label.rfind('#').filter(|_| matches!(entry, Entry::Call(_)));
        let number_start = number.unwrap_or(label.len());
        let mark = Mark::of(entry, slot, self.world);
        Cell {
            look,
            hue,
            label,
            number_start,
            full_label,
            ballot: None,
            mark,
            is_stop_sign,
            is_wrong: false,
            quorums: "",
        }
    }

    fn tally_cell(&self, slot: Slot, tally: &Tally, look: CellLook) -> Cell {
        Cell {
            ballot: known(tally.ballot),
            ..self.cell(slot, look, tally.configuration, tally.entry)
        }
    }

    fn truth(&self, slot: Slot) -> Option<Cell> {
        let observer = self.world.observer();
        let live =
            observer.choices.tallies(slot).filter(|tally| !is_abandoned(self.world, slot, tally));
        let chosen = live
            .clone()
            .filter(|tally| tally.chosen_in.is_some())
            .min_by_key(|tally| tally.chosen_in);
        let is_wrong =
            observer.violations().iter().any(|violation| violation.breach.slot() == Some(slot));
        let (entry, cell) = match (observer.log.get(slot), chosen) {
            (Some(&Applied { configuration, entry, .. }), _) => {
                (entry, self.cell(slot, CellLook::Applied, configuration, entry))
            }
            (_, Some(tally)) => {
                let ballot = known(tally.ballot).filter(|_| is_wrong);
                (tally.entry, Cell { ballot, ..self.tally_cell(slot, tally, CellLook::Chosen) })
            }
            _ => {
                let highest = live.max_by_key(|tally| tally.ballot)?;
                (highest.entry, self.tally_cell(slot, highest, CellLook::Voted))
            }
        };
        Some(Cell {
            is_wrong,
            quorums: self.quorums_of(slot, |tally| tally.entry == entry),
            ..cell
        })
    }

    /// The other value of a slot that has two.
    fn rival(&self, slot: Slot) -> Option<Cell> {
        let cell = self.world.observer().violations().iter().find_map(|violation| match violation
            .breach
        {
            Breach::Agreement { slot: at, first, second } if at == slot => {
                let in_log = self
                    .world
                    .observer()
                    .log
                    .get(slot)
                    .is_some_and(|applied| applied.entry == second.entry);
                let (tally, quorums) = if in_log { (first, "A") } else { (second, "B") };
                Some(Cell { quorums, ..self.tally_cell(slot, &tally, CellLook::Chosen) })
            }
            Breach::OneLog { slot: at, second, .. }
            | Breach::TwoDecisions { slot: at, second, .. }
                if at == slot =>
            {
                Some(self.cell(slot, CellLook::Applied, second.configuration, second.entry))
            }
            _ => None,
        });
        Some(Cell { is_wrong: true, ..cell? })
    }

    /// The letters of those of two conflicting choices in `slot` that `includes`.
    fn quorums_of(&self, slot: Slot, includes: impl Fn(&Tally) -> bool) -> &'static str {
        let letters = self.world.observer().violations().iter().find_map(|violation| {
            match &violation.breach {
                Breach::Agreement { slot: at, first, second } if *at == slot => Some(
                    ["", "A", "B", "AB"]
                        [usize::from(includes(first)) + 2 * usize::from(includes(second))],
                ),
                _ => None,
            }
        });
        letters.unwrap_or_default()
    }

    fn abandoned(&self, slot: Slot) -> Option<Cell> {
        let tally = self
            .world
            .observer()
            .choices
            .chosen(slot)
            .find(|tally| is_abandoned(self.world, slot, tally))?;
        Some(self.tally_cell(slot, tally, CellLook::Abandoned))
    }

    fn machine_row(&self, index: usize, machine: &Machine) -> Row {
        let log = &self.world.observer().log;
        let checkpoint = machine.disk.checkpoint.as_ref().map_or(0, |state| state.applied);
        let applied = machine.applied_or_saved();
        let mut installs: Vec<Install> = Vec::new();
        for install in log.installs(index).take_while(|install| install.last >= *self.slots.start())
        {
            let last =
                installs.last().map_or(applied, |later| later.slots.start() - 1).min(install.last);
            if install.first <= last.min(*self.slots.end()) {
                let hue = Hue::of(log.epoch_of_slot(last).configuration, self.world);
                installs.push(Install {
                    slots: install.first..=last,
                    from: Some(install.from).filter(|&from| from != machine.id),
                    hue,
                });
            }
        }
        let cell = |slot| {
            let cell = if slot > applied {
                self.belief(index, machine, slot)?
            } else {
                let own = log
                    .as_applied_by(machine.id, slot)
                    .filter(|_| !installs.iter().any(|install| install.slots.contains(&slot)))?;
                let is_wrong = log.get(slot).is_some_and(|first| first.entry != own.entry);
                Cell {
                    is_wrong,
                    ..self.cell(slot, CellLook::Applied, own.configuration, own.entry)
                }
            };
            Some(Cell {
                quorums: self.quorums_of(slot, |tally| tally.quorum.contains(index)),
                ..cell
            })
        };
        let row = self.row(RowOf::Machine(machine.id), cell);
        Row { note: role_label(machine), installs, checkpoint, is_faded: !machine.is_up, ..row }
    }

    /// What a machine holds for a slot that it has not applied.
    fn belief(&self, index: usize, machine: &Machine, slot: Slot) -> Option<Cell> {
        let in_memory = machine.node().zip(machine.state()).and_then(|(node, state)| {
            let held = node.held(slot).filter(|held| held.state != SlotState::Empty)?;
            Some((
                state.configuration,
                held.value,
                (held.state == SlotState::Voted).then_some(held.vote),
            ))
        });
        let on_disk = || {
            let held = machine.disk.journal.iter().filter(|_| !machine.is_up).filter_map(
                |&(tag, record)| match record {
                    Record::Vote { slot: at, value, ballot } if at == slot => {
                        Some((tag, value, Some(ballot)))
                    }
                    Record::Chosen { slot: at, value } if at == slot => Some((tag, value, None)),
                    _ => None,
                },
            );
            held.max_by_key(|&(.., vote)| vote.is_none())
        };
        // With no ballot it is a decision, and not a vote.
        let Some((configuration, entry, ballot)) = in_memory.or_else(on_disk) else {
            let mut own_votes = self
                .world
                .observer()
                .choices
                .tallies(slot)
                .filter(|tally| tally.voters.contains(index) && !machine.is_wiped);
            return own_votes
                .find(|tally| is_abandoned(self.world, slot, tally))
                .map(|tally| self.tally_cell(slot, tally, CellLook::Abandoned));
        };
        let abandons = self.world.setup().rules.on(Rule::AbandonAboveSeal);
        let look = match machine.applied_stop() {
            Some((stop, _)) if slot > stop && abandons => CellLook::Abandoned,
            _ if ballot.is_none() => CellLook::Chosen,
            _ => CellLook::Voted,
        };
        Some(Cell { ballot: ballot.and_then(known), ..self.cell(slot, look, configuration, entry) })
    }
}

/// A guest's votes and reports have no ballot.
fn known(ballot: Ballot) -> Option<Ballot> {
    (ballot != Ballot::NONE).then_some(ballot)
}
