//! The one timer that drives playing and jobs. With neither, no code runs.

use gloo::timers::callback::Timeout;
use stopsign_app::model::{Load, Message, Model, Move};
use yew::Callback;

/// Faster than this, a beat of playing takes several steps at once. It is two frames of most screens.
const SHORTEST_BEAT_MILLIS: f64 = 33.0;
const TYPING_PAUSE_MILLIS: u32 = 300;

/// Sends the message that is due next, unless it is dropped first.
pub fn schedule(model: &Model, send: &Callback<Message>) -> Option<Timeout> {
    let (wait, message) = if model.errand().is_some() {
        return None;
    } else if let Some(job) = model.job() {
        let wait = if job.awaits_pause() { TYPING_PAUSE_MILLIS } else { 0 };
        (wait, Load::ContinueJob.into())
    } else {
        let beat = model.playback().is_playing().then(|| model.step_millis())?;
        let count = (SHORTEST_BEAT_MILLIS / beat).ceil();
        ((beat * count) as u32, Move::Elapsed(count as u32).into())
    };
    let send = send.clone();
    Some(Timeout::new(wait, move || send.emit(message)))
}
