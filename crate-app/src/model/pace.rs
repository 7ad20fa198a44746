//! How long a step stays on show while playing.

use stopsign_pictures::export::is_routine;
use stopsign_pictures::picture::SequenceFilter;
use stopsign_scenario::history::{History, Mark};
use stopsign_words::lesson::Lesson;
use stopsign_world::time::Step;

const QUIET_MILLIS: u32 = 350;
const ROUTINE_MILLIS: u32 = 700;
const NOTABLE_MILLIS: u32 = 1600;
/// The time that a tour gives to the steps under one sentence, before the last.
const SENTENCE_MILLIS: u32 = 2600;
/// The last is the one that the sentence is true of.
const LAST_STEP_MILLIS: u32 = 1400;

pub(super) fn usual_millis(history: &History, step: Step, shows_quiet: bool) -> u32 {
    if history.summary(step).is_quiet() && !shows_quiet {
        QUIET_MILLIS
    } else if is_routine(history, step) {
        // A round of envelopes takes about as long in a large cluster as in one of three.
        let peers = history.end().machines().len().clamp(3, 9) as u32 - 1;
        ROUTINE_MILLIS * 2 / peers
    } else {
        NOTABLE_MILLIS
    }
}

/// A story played sentence by sentence. Of the routine steps it shows only promises and votes.
pub(super) struct Tour {
    /// Each step that is shown, in order, and for how long.
    stops: Vec<(Step, u32)>,
    /// Where the first sentence begins, and then where each ends.
    rests: Vec<Step>,
}

impl Tour {
    /// `None` for a run with no narration. Of the filter, only the hidden kinds count.
    pub fn of(history: &History, filter: &SequenceFilter) -> Option<Self> {
        let is_shown = |&step: &Step| {
            let summary = history.summary(step);
            let answers = summary.has(Mark::Promised) || summary.has(Mark::Voted);
            (answers || !(summary.is_quiet() || is_routine(history, step)))
                && !filter.hides(summary)
        };
        let beats = Lesson::of(history).beats;
        let (mut stops, mut rests) = (Vec::new(), vec![beats.first()?.first_step]);
        for beat in beats {
            let shown = (beat.first_step + 1..beat.last_step).filter(is_shown);
            let share = SENTENCE_MILLIS / shown.clone().count().max(1) as u32;
            stops.extend(shown.map(|step| (step, share.clamp(200, NOTABLE_MILLIS))));
            stops.push((beat.last_step, LAST_STEP_MILLIS));
            rests.push(beat.last_step);
        }
        Some(Self { stops, rests })
    }

    pub fn start(&self) -> Step {
        self.rests[0]
    }

    pub fn rest_after(&self, step: Step) -> Option<Step> {
        self.rests.iter().copied().find(|&rest| rest > step)
    }

    pub fn rest_before(&self, step: Step) -> Step {
        self.rests.iter().copied().rfind(|&rest| rest < step).unwrap_or(step)
    }

    pub fn stop_after(&self, step: Step) -> Option<Step> {
        self.stops.iter().map(|&(stop, _)| stop).find(|&stop| stop > step)
    }

    pub fn millis_at(&self, step: Step) -> u32 {
        let stop = self.stops.iter().find(|&&(stop, _)| stop == step);
        stop.map_or(ROUTINE_MILLIS, |&(_, millis)| millis)
    }
}
