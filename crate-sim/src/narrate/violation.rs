//! Violations in words.

use super::{Sentence, call_label, call_result, code, entry_label};
use crate::observer::{Breach, MachineSet, Violation};
use crate::text::listed;
use crate::world::World;

impl World {
    /// `n1 and n3`.
    pub fn names_of(&self, set: MachineSet) -> String {
        let members = self.machines().enumerate().filter(|(place, _)| set.contains(*place));
        listed(members.map(|(_, machine)| machine.id))
    }
}

pub fn describe_violation(violation: &Violation, world: &World) -> Sentence {
    let catalog = world.catalog();
    let label = |entry| code(entry_label(entry, catalog));
    Sentence(match violation.breach {
        Breach::Agreement { slot, first, second } => {
            let choice = |tally: crate::observer::Tally| {
                format!(
                    "{} chose {} in ballot {}",
                    world.names_of(tally.quorum),
                    label(tally.entry),
                    tally.ballot
                )
            };
            format!("Slot {slot} has two values: {}, and {}.", choice(first), choice(second))
        }
        Breach::Learned { machine, slot, entry, .. } => format!(
            "{machine} takes {} as decided in slot {slot}, but no write quorum has a vote for it on disk.",
            label(entry)
        ),
        Breach::OneLog { slot, first, second } => format!(
            "The log has forked: {} applied {} in slot {slot}, and {} applies {} there.",
            first.by.machine,
            label(first.entry),
            second.by.machine,
            label(second.entry)
        ),
        Breach::Seal { slot, applied, stop_slot, .. } => format!(
            "{} applies {} in slot {slot}, although C{} ended with the stop sign in slot {stop_slot}.",
            applied.by.machine,
            label(applied.entry),
            applied.configuration.id
        ),
        Breach::Successor { machine, started, stop_slot } => format!(
            "{machine} starts C{} after slot {stop_slot}, where no stop sign is yet certain to be the first chosen.",
            started.id
        ),
        Breach::State { machine, slot } => {
            format!("{machine}’s store at slot {slot} is not what a replay of the log gives.")
        }
        Breach::Once { call, first: (first, _), second } => {
            format!(
                "{} took effect twice: in slot {first}, and again in slot {second}.",
                code(call_label(call, catalog))
            )
        }
        Breach::Linearizable { call, .. } => format!(
            "{} ends with {}, and no order of the calls that respects real time explains that.",
            code(call_label(call, catalog)),
            code(call_result(catalog.call(call).state, catalog))
        ),
    })
}
