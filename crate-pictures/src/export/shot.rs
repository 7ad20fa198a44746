//! What one sheet shows.

use stopsign_words::narrate::Sentence;
use stopsign_world::selection::Selection;
use stopsign_world::text::harmless;
use stopsign_world::time::Step;

use super::options::Options;
use super::pace::Stop;
use super::timeline::Timeline;

pub(super) struct Shot {
    pub step: Step,
    /// With none, the caption is the step's own sentence.
    pub narration: Option<Sentence>,
    pub selection: Option<Selection>,
    /// Which sentence this is, from 0, and of how many. It shows in place of the step.
    pub progress: Option<(usize, usize)>,
}

impl Shot {
    pub fn of(stop: Stop, timeline: &Timeline, options: &Options) -> Self {
        let beat = stop.beat.map(|index| &timeline.beats[index]);
        let beat = beat.filter(|_| timeline.is_by_sentence);
        let pointed_at = beat.filter(|beat| stop.ends && beat.last_step == stop.step);
        Self {
            step: stop.step,
            narration: beat.map(|beat| Sentence::new(harmless(&beat.text))),
            selection: pointed_at.and_then(|beat| beat.points_at).or(options.selection),
            progress: None,
        }
    }
}
