//! Sentences for proposing a stop sign, and for the way into the next configuration.

use stopsign_core::Slot;
use stopsign_world::catalog::ConfigurationKey;
use stopsign_world::event::Source;
use stopsign_world::host::Standing;
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;

use super::teller::Teller;
use super::{code, strong, with_off};

pub(super) fn proposing_stop_sign(
    teller: &Teller<'_>,
    slot: Slot,
    next: ConfigurationKey,
) -> String {
    let (who, next) = (teller.who, teller.world.catalog().configuration(next));
    let metadata = match &*next.metadata {
        "" => String::new(),
        metadata => format!(", with the metadata {}", code(metadata)),
    };
    let seal = match teller.is_off(Rule::RefuseWhenSealed) {
        true => format!("{}, {who} goes on taking proposals.", with_off(Rule::RefuseWhenSealed)),
        false => format!("{who} is sealed now, and takes no more proposals."),
    };
    format!(
        "{who} proposes a {} in slot {slot}, naming {} for configuration {}{metadata}. {seal}",
        strong("stop sign"),
        listed(next.voters()),
        next.id
    )
}

/// For a step that loads a state from a handover or from a peer.
pub(super) fn entering(teller: &Teller<'_>) -> String {
    let who = teller.who;
    let Some((state, source)) = teller.event.loaded() else { return String::new() };
    let (id, slot) = (state.configuration.id, state.applied);
    let standing = teller.machine.standing();
    let role = match standing {
        Standing::Learner => " as a learner",
        Standing::Proposer => " as a proposer",
        _ => "",
    };

    let saves_late = teller.is_off(Rule::CheckpointBeforeErase);
    let (checkpoint, removed) = (strong("checkpoint"), strong("removed"));
    let mut sentence = match (source, standing) {
        (Source::CaughtUp { from }, _) => {
            return format!("{who} catches up to slot {slot} from {from}’s {checkpoint}.");
        }
        (Source::Entered { from, .. }, Standing::Removed) => format!(
            "{who} learns from {from}’s checkpoint that C{id} goes on without it, and is {removed}."
        ),
        (Source::Entered { from, left }, _) if left == id => format!(
            "{}, {who} takes {from}’s {checkpoint} and starts configuration {id} afresh, forgetting its promises and votes.",
            with_off(Rule::StartOnce)
        ),
        (Source::Entered { from, left: 0 }, _) if teller.is_off(Rule::StateTransfer) => format!(
            "{}, {who} enters configuration {id}{role} at slot {slot} without the store in {from}’s {checkpoint}.",
            with_off(Rule::StateTransfer)
        ),
        (Source::Entered { from, .. }, _) => format!(
            "{who} installs {from}’s {checkpoint} at slot {slot} and enters configuration {id}{role}."
        ),
        (_, Standing::Removed) => format!(
            "{who} {} the handover to configuration {id}, which does not name it: it is {removed}.",
            if saves_late { "makes" } else { "saves" }
        ),
        _ => format!(
            "{who} {}: it {} at slot {slot} and starts configuration {id}{role} with an empty ledger.",
            strong("hands over"),
            if saves_late { "stops" } else { "saves a checkpoint" }
        ),
    };
    if saves_late {
        let rule = with_off(Rule::CheckpointBeforeErase);
        sentence += &format!(" {rule}, its journal is erased before the checkpoint is on disk.");
    }
    sentence
}
