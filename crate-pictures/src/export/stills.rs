//! Pictures that do not move: one step, or a whole run as slides.

use stopsign_scenario::history::History;
use stopsign_words::lesson::Lesson;
use stopsign_world::time::Step;

use super::options::{Options, Place, Stepping};
use super::panel::Medium;
use super::sheet::Tracks;
use super::shot::Shot;
use super::storyboard::Storyboard;
use super::subject::{Subject, narration, shown_steps};
use super::timeline::Timeline;

pub const MAX_FRAMES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "This would make {0} frames, and the limit is {MAX_FRAMES}. Choose a part with `from` and `to`, or mark the moments to show with `say`."
)]
pub struct TooManyFrames(pub usize);

impl Options {
    /// The step for a still: `step`, or else `to`.
    pub fn step_in(&self, history: &History) -> Option<Step> {
        let place = self.step.or(self.to)?;
        Some(place.steps(&Lesson::of(history).beats, history.steps()).1)
    }
}

/// A self-contained SVG document of `step`, or of the last step if the run is shorter.
pub fn svg(history: &History, step: Step, options: &Options) -> String {
    described_svg(history, step, options).0
}

/// With its description.
pub(super) fn described_svg(history: &History, step: Step, options: &Options) -> (String, String) {
    let board = Storyboard::new(history, &[shot(history, step, options)], options, Medium::Still);
    (painted(&board, 0, options), board.sheets[0].description.clone())
}

fn shot(history: &History, step: Step, options: &Options) -> Shot {
    if let Some(place @ Place::Sentence(_)) = options.step.or(options.to) {
        let timeline = Timeline::of(history, options);
        let stop = timeline.stops[timeline.find(place)];
        if stop.step == step {
            return Shot::of(stop, &timeline, options);
        }
    }
    let subject = Subject { history, world: history.end() };
    let is_told = options.by.map_or(subject.is_lesson(), |by| by == Stepping::Sentence);
    let narration = narration(history, step.min(history.steps()));
    let narration = narration.filter(|_| is_told && options.comparison.is_none());
    Shot { step, narration, selection: options.selection, progress: None }
}

/// One SVG for each sentence of the scenario's own. With none, or by step, there is one for each step
/// that passes the filter. All have the same size and the same layout.
pub fn frames(
    history: &History,
    options: &Options,
) -> Result<impl ExactSizeIterator<Item = String> + use<>, TooManyFrames> {
    let mut timeline = Timeline::of(history, options);
    if timeline.is_by_sentence && !timeline.beats.is_empty() {
        timeline.stops.retain(|stop| stop.ends);
    } else {
        timeline.stops.dedup_by_key(|stop| stop.step);
        // A filter that nothing passes still leaves the start to show.
        let (start, shown) = (timeline.stops[0], shown_steps(history, options));
        let passes = |step| options.comparison.is_some() || shown.binary_search(&step).is_ok();
        timeline.stops.retain(|stop| passes(stop.step));
        timeline.stops.extend(timeline.stops.is_empty().then_some(start));
    }
    if timeline.stops.len() > MAX_FRAMES {
        return Err(TooManyFrames(timeline.stops.len()));
    }
    let shots = timeline.stops.iter().map(|&stop| Shot::of(stop, &timeline, options));
    let board = Storyboard::new(history, &Vec::from_iter(shots), options, Medium::Frames);
    let options = options.clone();
    Ok((0..board.sheets.len()).map(move |index| painted(&board, index, &options)))
}

fn painted(board: &Storyboard, index: usize, options: &Options) -> String {
    let contents = board.draw(index, &mut Tracks::default());
    board.painted(contents, 0.0, &board.sheets[index].description, options.theme)
}
