//! Which steps of a run are shown, under which sentences and for how long.

use std::ops::Range;

use stopsign_scenario::history::History;
use stopsign_words::lesson::{Beat, BeatKind, Lesson};
use stopsign_world::time::Step;

use super::options::{Options, Place, Stepping};
use super::pace::{Stop, is_turning_point, set_pace};
use super::subject::shown_steps;

pub struct Timeline {
    /// The scenario's own sentences.
    pub beats: Vec<Beat>,
    /// Whether a caption lasts for several stops.
    pub is_by_sentence: bool,
    /// In order, and never empty. A sentence with no steps of its own repeats a step.
    pub stops: Vec<Stop>,
}

impl Timeline {
    /// A stop for each step from `from` to `to` that passes the filters, for the end of each
    /// sentence, and for `step`.
    pub fn of(history: &History, options: &Options) -> Self {
        let other = options.comparison.as_ref().map(|comparison| &comparison.other);
        let end = history.steps().max(other.map_or(0, History::steps));
        // Each half of a comparison tells of its own step.
        let beats = if other.is_some() { Vec::new() } else { Lesson::of(history).beats };
        let is_by_sentence = options.by != Some(Stepping::Step) && other.is_none();
        let wanted = options.step.map(|place| place.steps(&beats, end).1);
        let (first, last) = span(&beats, end, is_by_sentence, options);

        let mut is_shown = vec![false; end as usize + 1];
        for history in [Some(history), other].into_iter().flatten() {
            shown_steps(history, options)
                .into_iter()
                .for_each(|step| is_shown[step as usize] = true);
        }
        for step in [wanted, Some(last)].into_iter().flatten() {
            is_shown[step as usize] = true;
        }

        let mut stops = vec![Stop::new(first, None, false)];
        let go_to = |stops: &mut Vec<Stop>, goal: Step, beat: Option<usize>| {
            let steps = stops[stops.len() - 1].step + 1..=goal;
            for step in steps.filter(|&step| is_shown[step as usize] || step == goal) {
                let is_turn = beats.is_empty() && is_turning_point(history, step);
                stops.push(Stop::new(step, beat, is_turn));
            }
        };
        for index in told(&beats, first, last, options) {
            let (beat, count) = (Some(index), stops.len());
            go_to(&mut stops, beats[index].first_step.min(last), None);
            let opening = stops.len() - 1;
            // The picture that ends the set-up is the first under the sentence.
            let opens = stops[opening].beat.is_none();
            if opens {
                stops[opening].beat = beat;
            }
            let goal = beats[index].last_step.min(last);
            go_to(&mut stops, goal, beat);
            if stops.len() == count && !opens {
                stops.push(Stop::new(goal, beat, true));
            }
            stops.last_mut().into_iter().for_each(|stop| stop.ends = true);
        }
        go_to(&mut stops, last, None);
        stops.last_mut().into_iter().for_each(|stop| stop.ends = true);
        set_pace(&mut stops, history, &beats, is_by_sentence);
        Self { beats, is_by_sentence, stops }
    }

    /// The index of the stop at `place`, or of the nearest.
    pub fn find(&self, place: Place) -> usize {
        let beat = place.beat(&self.beats);
        let step = place.steps(&self.beats, Step::MAX).1;
        let is_there = |stop: &Stop| match place {
            Place::Last => false,
            _ => stop.step >= step && (beat.is_none() || stop.ends && stop.beat >= beat),
        };
        self.stops.iter().position(is_there).unwrap_or(self.stops.len() - 1)
    }
}

/// The first and last step. Unless the author says otherwise, the set-up before the first sentence
/// is skipped, and a challenge's solution is kept back.
fn span(beats: &[Beat], end: Step, is_by_sentence: bool, options: &Options) -> (Step, Step) {
    let wanted = options.step.map(|place| place.steps(beats, end).1);
    let challenge = beats.iter().find(|beat| matches!(beat.kind, BeatKind::Challenge(_)));
    let usual_last = challenge.map_or(end, |beat| beat.first_step).max(wanted.unwrap_or(0));
    let set_up = beats.first().filter(|_| is_by_sentence).map_or(0, |beat| beat.first_step);
    let first = options.from.map(|place| place.steps(beats, end).0);
    let last = options.to.map_or(usual_last.max(first.unwrap_or(0)), |to| to.steps(beats, end).1);
    (first.unwrap_or(set_up.min(wanted.unwrap_or(end))).min(last), last)
}

/// The beats that tell of the steps from `first` to `last`.
fn told(beats: &[Beat], first: Step, last: Step, options: &Options) -> Range<usize> {
    let is_still = |beat: &Beat| {
        beat.first_step == beat.last_step || matches!(beat.kind, BeatKind::Challenge(_))
    };
    let is_over =
        |beat: &Beat| beat.last_step < first + Step::from(!is_still(beat) && first < last);
    let has_begun = |beat: &Beat| beat.first_step < last + Step::from(is_still(beat));
    let named = |place: Option<Place>| place?.beat(beats);
    named(options.from).unwrap_or_else(|| beats.partition_point(is_over))
        ..named(options.to).map_or_else(|| beats.partition_point(has_begun), |index| index + 1)
}
