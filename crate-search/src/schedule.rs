//! Lists of actions, and playing them.

use std::rc::Rc;

use stopsign_world::action::{Action, Intervention, Selector, Which};
use stopsign_world::envelope::{Envelope, Pattern};
use stopsign_world::setup::Setup;
use stopsign_world::world::{ActionError, World};

use super::{Origin, Symptom};

/// With a rule off, machines can answer each other without end.
const MOST_STEPS_IN_AN_ACTION: u32 = 20_000;
/// What a stall costs to establish, roughly, in events.
pub(super) const STALL_STEPS: u64 = 4_000;

/// What the search adds to its [`Origin`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Schedule {
    pub setup: Rc<Setup>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub(super) struct Hit {
    pub schedule: Schedule,
    pub symptom: Symptom,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Played {
    Done,
    /// It makes no sense here, and changed nothing.
    Skipped,
    /// It did not end, and the world is of no more use.
    Runaway,
}

pub(super) fn play(world: &mut World, action: &Action) -> Played {
    // The world would word an error that lists all in flight, which takes longer than most runs.
    if let Some(Selector { pattern, which: Which::Nth(_) }) = selector_of(action)
        && !world.network().envelopes().any(|envelope| envelope.matches(pattern))
    {
        return Played::Skipped;
    }
    let begun = world.begin(action);
    play_on(world, begun)
}

/// Takes an action that has `begun` to its end.
pub(super) fn play_on(world: &mut World, begun: Result<bool, ActionError>) -> Played {
    let Ok(mut happened) = begun else { return Played::Skipped };
    for _ in 0..MOST_STEPS_IN_AN_ACTION {
        if !happened {
            return Played::Done;
        }
        let Ok(again) = world.resume() else { break };
        happened = again;
    }
    Played::Runaway
}

impl Schedule {
    /// Its end with all rules on, and how many actions were skipped on the way.
    pub fn with_rules_on(&self, origin: &Origin) -> Option<(World, usize)> {
        let mut world = origin.world_with_rules_on(&self.setup)?;
        let skipped = self.actions.iter().filter(|it| play(&mut world, it) != Played::Done).count();
        Some((world, skipped))
    }

    /// Any cluster stalls if enough of it is cut off. A stall counts only if the rules would have
    /// prevented it.
    pub fn stalls(&self, end: &World, origin: &Origin) -> bool {
        !end.makes_progress()
            && self.with_rules_on(origin).is_some_and(|(world, _)| world.makes_progress())
    }
}

pub(super) fn selector_of(action: &Action) -> Option<&Selector> {
    match action {
        Action::Deliver(selector) | Action::Intervene(_, selector) => Some(selector),
        _ => None,
    }
}

pub(super) fn all(pattern: Pattern) -> Selector {
    Selector { pattern, which: Which::All }
}

pub(super) fn release_all() -> Action {
    Action::Intervene(Intervention::Release, all(Pattern::default()))
}

pub(super) fn deliver(world: &World, envelope: &Envelope) -> Action {
    Action::Deliver(world.network().selector_for(envelope))
}
