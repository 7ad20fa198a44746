//! Sentences for stop signs, what they abandon, and the way into the next configuration.

use stopsign_world::event::Source;
use stopsign_world::host::Standing;

use super::strong;
use super::teller::Teller;

pub(super) fn entering(teller: &Teller<'_>) -> String {
    let who = teller.who;
    let Some((state, source)) = teller.event.loaded() else { return String::new() };
    let (id, slot) = (state.configuration.id, state.applied);
    let role = if teller.machine.standing() == Standing::Learner { " as a learner" } else { "" };
    match (source, teller.machine.node()) {
        (Source::CaughtUp { from }, _) => {
            format!("{who} catches up to slot {slot} from {from}’s {}.", strong("checkpoint"))
        }
        (Source::Entered { from, .. }, None) => {
            format!(
                "{who} learns from {from}’s checkpoint that C{id} goes on without it, and is {}.",
                strong("removed")
            )
        }
        (Source::Entered { from, .. }, _) => format!(
            "{who} installs {from}’s {} at slot {slot} and enters configuration {id}{role}.",
            strong("checkpoint")
        ),
        (_, None) => format!(
            "{who} saves the handover to configuration {id}, which does not name it: it is {}.",
            strong("removed")
        ),
        _ => format!(
            "{who} {}: it saves a checkpoint at slot {slot} and starts configuration {id}{role} with an empty ledger.",
            strong("hands over")
        ),
    }
}
