//! The report of a violated check.

use stopsign_world::notation::{call_label, call_result, entry_label};
use stopsign_world::observer::{Breach, Tally, Violation};
use stopsign_world::text::{LINE_BREAKS, harmless, shortened};
use stopsign_world::world::World;

const MOST_CHARACTERS_OF_AN_ERROR: usize = 300;

/// What went wrong, with each of the user's values passed through `quote`.
pub fn evidence(violation: &Violation, world: &World, quote: fn(String) -> String) -> String {
    let catalog = world.catalog();
    let label = |entry| quote(entry_label(entry, catalog));
    match violation.breach {
        Breach::Agreement { slot, first, second } => {
            let choice = |tally: Tally| {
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
        Breach::TwoDecisions { slot, first, second } => format!(
            "The log has forked: {} decided {} in slot {slot}, and {} decides {} there.",
            first.by.machine,
            label(first.entry),
            second.by.machine,
            label(second.entry)
        ),
        Breach::Unproposed { slot, report } => format!(
            "{} decides {} in slot {slot}, which nobody has proposed.",
            report.by.machine,
            label(report.entry)
        ),
        Breach::Failed { machine, ref error } => {
            let error = harmless(&error.replace(LINE_BREAKS, " "));
            format!("{machine} fails: {}", shortened(error.trim(), MOST_CHARACTERS_OF_AN_ERROR))
        }
        Breach::Flood { machine } => {
            format!("The nodes answer each other without end, and {machine} is stopped.")
        }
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
                quote(call_label(call, catalog))
            )
        }
        Breach::Conflict { machine, refusal, .. } => {
            format!("{machine} refuses with {}. {refusal}", refusal.name())
        }
        Breach::Linearizable { call, .. } => format!(
            "{} ends with {}, and no order of the calls that respects real time explains that.",
            quote(call_label(call, catalog)),
            quote(call_result(catalog.call(call).state, catalog))
        ),
    }
}
