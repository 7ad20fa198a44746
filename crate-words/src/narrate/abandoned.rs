//! Values above a stop sign, which never reach the log.

use stopsign_core::Slot;
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::event::Record;
use stopsign_world::limits::WINDOW;
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::strong;
use super::teller::Teller;

const MOST_NAMED: usize = 3;

/// Whether the tally lies above its configuration's stop sign, and has not been applied all the
/// same, as it can be with `abandon-above-seal` off.
pub fn is_abandoned(world: &World, slot: Slot, tally: &Tally) -> bool {
    let log = &world.observer().log;
    let is_applied = log.get(slot).is_some_and(|applied| {
        (applied.configuration, applied.entry) == (tally.configuration, tally.entry)
    });
    log.is_abandoned(tally.configuration, slot) && !is_applied
}

/// Names the values that the step leaves abandoned: all that have votes when the stop sign is first
/// applied, and after that each one that a straggler votes for or learns of.
pub(super) fn abandonment(teller: &Teller<'_>) -> Option<String> {
    let machine = teller.machine;
    let configuration = machine.state().or(machine.disk.checkpoint.as_ref())?.configuration;
    let stop = teller.world.observer().log.epoch(configuration)?.stop?;
    let mut values = above(teller, configuration, stop);
    if values.is_empty() || teller.is_off(Rule::AbandonAboveSeal) {
        return None;
    }
    let verb = if values.len() == 1 { "is" } else { "are" };
    let more = values.drain(MOST_NAMED.min(values.len())..).count();
    let names = values.iter().map(|&(slot, entry)| match entry {
        Entry::Stop(_) => format!("the other stop sign in slot {slot}"),
        _ => format!("{} in slot {slot}", teller.name(entry)),
    });
    Some(format!(
        "Above the stop sign in slot {}, {} {verb} {}.",
        stop.0,
        listed(names.chain((more > 0).then(|| format!("{more} more")))),
        strong("abandoned")
    ))
}

fn above(
    teller: &Teller<'_>,
    configuration: ConfigurationKey,
    (stop_slot, applied_in): (Slot, Step),
) -> Vec<(Slot, Entry)> {
    let mut values = Vec::new();
    let mut add = |slot: Slot, entry: Entry| {
        if slot > stop_slot && entry != Entry::Noop && !values.contains(&(slot, entry)) {
            values.push((slot, entry));
        }
    };
    if applied_in == teller.event.step {
        // No voter's window starts above the stop sign.
        for slot in (stop_slot + 1..).take(WINDOW) {
            let tallies = teller.world.observer().choices.tallies(slot);
            let own = tallies.filter(|tally| tally.configuration == configuration);
            own.for_each(|tally| add(slot, tally.entry));
        }
    }
    for record in teller.event.records() {
        if let Record::Vote { slot, value, .. } | Record::Chosen { slot, value } = record {
            add(slot, value);
        }
    }
    values
}
