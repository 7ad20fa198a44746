//! The steps that Step and Back stop at.

use stopsign_scenario::history::History;
use stopsign_world::time::{Millis, Step};

/// The next step that is not quiet, or that is `patience` later. `None` at the end.
pub(crate) fn next_stop(history: &History, step: Step, patience: Millis) -> Option<Step> {
    let last = Some(history.steps()).filter(|&last| step < last)?;
    let until = history.summary(step).time().saturating_add(patience);
    let mut later = history.summaries(step + 1..last);
    let stop = later.find(|(_, summary)| !summary.is_quiet() || summary.time() >= until);
    Some(stop.map_or(last, |(step, _)| step))
}

pub(crate) fn previous_stop(history: &History, step: Step, stop_at_quiet: bool) -> Step {
    let mut earlier = history.summaries(0..step).rev();
    earlier.find(|(_, summary)| stop_at_quiet || !summary.is_quiet()).map_or(0, |(step, _)| step)
}
