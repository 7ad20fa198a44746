//! Lists of actions, and playing them.

use std::rc::Rc;

use stopsign_world::action::{Action, Intervention, Selector, Which};
use stopsign_world::endless::FloodWatch;
use stopsign_world::envelope::{Envelope, Pattern};
use stopsign_world::setup::Setup;
use stopsign_world::world::{ActionError, World};

use crate::finding::Symptom;

/// What the search adds to where it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Schedule {
    pub setup: Rc<Setup>,
    pub actions: Vec<Action>,
}

/// A schedule that ends in trouble.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    pub schedule: Schedule,
    pub symptom: Symptom,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Played {
    Done,
    /// It makes no sense here, and changed nothing.
    Skipped,
    /// It did not end, and the world is of no more use.
    Endless,
    /// It passed a limit of the world, or a guest did not answer, and the world is of no more use.
    OverLimit,
}

pub(crate) fn play(world: &mut World, action: &Action) -> Played {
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
pub(crate) fn play_on(world: &mut World, begun: Result<bool, ActionError>) -> Played {
    let mut happened = match begun {
        Ok(happened) => happened,
        Err(ActionError::Guest(_)) => return Played::OverLimit,
        Err(_) => return Played::Skipped,
    };
    let mut flood = FloodWatch::new(world);
    while happened {
        match world.resume() {
            Ok(true) if flood.sees_flood(world) => return Played::Endless,
            Ok(again) => happened = again,
            Err(ActionError::Flood) => return Played::Endless,
            Err(_) => return Played::OverLimit,
        }
    }
    Played::Done
}

/// Adds an action, as part of the last if that does the same.
pub(crate) fn append(actions: &mut Vec<Action>, action: Action) {
    match (actions.last_mut(), action) {
        (Some(Action::Run(time)), Action::Run(more)) => *time += more,
        (Some(Action::Tick { at, count }), Action::Tick { at: same, count: more })
            if *at == same =>
        {
            *count += more
        }
        (_, action) => actions.push(action),
    }
}

pub(crate) fn selector_of(action: &Action) -> Option<&Selector> {
    match action {
        Action::Deliver(selector) | Action::Intervene(_, selector) => Some(selector),
        _ => None,
    }
}

pub(crate) fn all(pattern: Pattern) -> Selector {
    Selector { pattern, which: Which::All }
}

pub(crate) fn release_all() -> Action {
    Action::Intervene(Intervention::Release, all(Pattern::default()))
}

pub(crate) fn deliver(world: &World, envelope: &Envelope) -> Action {
    Action::Deliver(world.network().selector_for(envelope))
}

/// The same as `action`, to other envelopes.
pub(crate) fn with_selector(action: &Action, selector: Selector) -> Action {
    match action {
        Action::Intervene(intervention, _) => Action::Intervene(intervention.clone(), selector),
        _ => Action::Deliver(selector),
    }
}
