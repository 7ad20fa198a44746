//! Which step of a lesson's beat has the lines that its sentence is about.

use stopsign_core::Reaction;
use stopsign_scenario::history::History;
use stopsign_world::event::{Cause, Event, Fact};
use stopsign_world::world::World;

use crate::lesson::Beat;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// The clock, background traffic, or an envelope that is no longer needed.
    Idle,
    Slight,
    /// Something was written, decided or answered, or a machine failed.
    Lasting,
}

/// A beat often ends with an idle step. If this one does, the world at the last of its weightiest.
pub fn telling_moment(history: &History, beat: &Beat) -> Option<World> {
    let mut playhead = history.at(beat.first_step);
    let weigh = |step| {
        history.seek(&mut playhead, step);
        (weight(playhead.world.event()), step)
    };
    let steps = Vec::from_iter((beat.first_step + 1..=beat.last_step).map(weigh));
    let (&(last, _), &(_, step)) = steps.last().zip(steps.iter().max())?;
    (last == Weight::Idle && step < beat.last_step).then(|| history.at(step).world)
}

fn weight(event: &Event) -> Weight {
    let is_ignored = matches!(
        event.reaction,
        Reaction::Idle | Reaction::IgnoredStale | Reaction::AlreadyDecided
    );
    let is_unanswered = event.refusal.is_none() && event.sent().all(|sent| sent.kind().is_quiet());
    match event.cause {
        _ if event.facts.iter().any(|fact| !matches!(fact, Fact::Sent(_))) => Weight::Lasting,
        Cause::Arrived(_) if is_ignored && is_unanswered => Weight::Idle,
        _ if event.is_quiet() => Weight::Idle,
        _ => Weight::Slight,
    }
}
