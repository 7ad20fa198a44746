//! The one timer that drives playing and jobs. With neither, no code runs.

use gloo::timers::callback::Timeout;
use yew::Callback;

use crate::model::{Message, Model};

/// Faster than this, a beat of playing takes several steps at once.
const SHORTEST_BEAT_MILLIS: f64 = 25.0;
const TYPING_PAUSE_MILLIS: u32 = 300;

/// Sends the message that is due next, unless it is dropped first.
pub fn schedule(model: &Model, send: &Callback<Message>) -> Option<Timeout> {
    let (wait, message) = if model.job.is_some() {
        let wait = if model.is_job_an_edit_not_begun() { TYPING_PAUSE_MILLIS } else { 0 };
        (wait, Message::ContinueJob)
    } else {
        let beat = model.playing.map(|_| model.beat_millis())?;
        let count = (SHORTEST_BEAT_MILLIS / beat).ceil();
        ((beat * count) as u32, Message::Beat(count as u32))
    };
    let send = send.clone();
    Some(Timeout::new(wait, move || send.emit(message)))
}
