//! How long each picture of a run stays on show.

use stopsign_scenario::history::{History, Mark, Moment};
use stopsign_words::lesson::Beat;
use stopsign_world::time::Step;

/// For a routine step and for any other: under a longer sentence, and under its own.
const BRISK_MILLIS: [u32; 2] = [360, 560];
const SLOW_MILLIS: [u32; 2] = [600, 1300];
/// The steps under one sentence are hurried to fit this, though none below `LEAST_STEP_MILLIS`.
const MOST_SENTENCE_MILLIS: u32 = 3000;
const LEAST_STEP_MILLIS: u32 = 140;
/// The picture that a sentence is true of stands at least so long.
const PAUSE_MILLIS: u32 = 700;
const MILLIS_A_LETTER: u32 = 42;
const READING_MILLIS: [u32; 2] = [1700, 9000];

/// One picture of a run.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub step: Step,
    /// The index of the scenario's sentence that it stands under.
    pub beat: Option<usize>,
    /// It is the one that its sentence is true of.
    pub ends: bool,
    /// How long it is on show at the usual speed, and for how much of that its envelopes move.
    pub millis: u32,
    pub motion_millis: u32,
}

impl Stop {
    pub(super) fn new(step: Step, beat: Option<usize>, ends: bool) -> Self {
        Self { step, beat, ends, millis: 0, motion_millis: 0 }
    }
}

/// An envelope or a call on its usual way, which settles nothing.
pub fn is_routine(history: &History, step: Step) -> bool {
    let summary = history.summary(step);
    let notable = [Mark::SentCommit, Mark::SealChanged, Mark::Loaded, Mark::Intervened];
    (summary.envelope().is_some() || summary.call().is_some())
        && !notable.into_iter().any(|mark| summary.has(mark))
        && moments_at(history, step).next().is_none()
}

fn moments_at(history: &History, step: Step) -> impl Iterator<Item = Moment> {
    history.moments_after(step - 1).take_while(move |&(at, _)| at == step).map(|(_, moment)| moment)
}

/// In a run with no narration, these steps' own sentences tell the story.
pub(super) fn is_turning_point(history: &History, step: Step) -> bool {
    if step > history.steps() {
        return false;
    }
    let summary = history.summary(step);
    let before_line = history.line_of(step).map_or(step - 1, |line| history.steps_before(line));
    let is_authors = summary.envelope().is_none() && !summary.is_quiet() && before_line + 1 == step;
    // A node that has moved on refuses envelope after envelope, and only the first is news.
    let first_mismatch =
        || history.moments_after(before_line).find(|(_, moment)| *moment == Moment::Mismatch);
    let is_news = |moment| moment != Moment::Mismatch || first_mismatch() == Some((step, moment));
    is_authors
        || summary.has(Mark::Campaigned)
        || summary.has(Mark::SentCommit) && summary.has(Mark::Decided)
        || summary.has(Mark::Intervened)
        || moments_at(history, step).any(is_news)
}

pub(super) fn set_pace(
    stops: &mut [Stop],
    history: &History,
    beats: &[Beat],
    is_by_sentence: bool,
) {
    for sentence in stops.split_inclusive_mut(|stop| stop.ends) {
        let mut whole = 0_u32;
        for stop in &mut *sentence {
            let step = stop.step;
            let is_minor = (1..=history.steps()).contains(&step)
                && (history.summary(step).is_quiet() || is_routine(history, step));
            stop.millis =
                if is_by_sentence { BRISK_MILLIS } else { SLOW_MILLIS }[usize::from(!is_minor)];
            whole = whole.saturating_add(stop.millis);
        }
        let mut spent = 0_u32;
        for stop in sentence {
            if is_by_sentence && whole > MOST_SENTENCE_MILLIS {
                stop.millis = (stop.millis * MOST_SENTENCE_MILLIS / whole).max(LEAST_STEP_MILLIS);
            }
            stop.motion_millis = stop.millis.min(BRISK_MILLIS[1]);
            spent = spent.saturating_add(stop.millis);
            if stop.ends && (is_by_sentence || stop.beat.is_some()) {
                let letters = stop.beat.map_or(0, |beat| beats[beat].text.chars().count() as u32);
                let [least, most] = READING_MILLIS;
                let reading = (letters * MILLIS_A_LETTER + PAUSE_MILLIS).min(most).max(least);
                stop.millis += reading.saturating_sub(spent).max(PAUSE_MILLIS);
            }
        }
    }
}
