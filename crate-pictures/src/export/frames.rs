//! A whole run as slides.

use stopsign_scenario::history::History;
use stopsign_words::lesson::{Beat, BeatKind, Lesson};
use stopsign_words::narrate::Sentence;
use stopsign_world::selection::Selection;
use stopsign_world::text::harmless;
use stopsign_world::time::Step;

use super::Options;
use super::sheet::Sheet;
use super::subject::Subject;
use crate::picture::sequence_steps;

pub const MAX_FRAMES: usize = 500;
/// As many rows of the sequence as suit a slide.
const MOST_ROWS: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "This would make {0} frames, and the limit is {MAX_FRAMES}. Shorten the run, or mark the moments to show with `say`."
)]
pub struct TooManyFrames(pub usize);

/// One SVG for each beat of a lesson. A scenario with no beats gets one for each step that passes
/// the filter. All have the same size and the same layout.
pub fn frames(
    history: &History,
    options: &Options,
) -> Result<impl ExactSizeIterator<Item = String> + use<>, TooManyFrames> {
    let (beats, rows) = (Lesson::of(history).beats, sequence_steps(history, &options.filter));
    // A filter that nothing passes still leaves the start to show.
    let steps: &[Step] = if rows.is_empty() { &[0] } else { &rows };
    let count = if beats.is_empty() { steps.len() } else { beats.len() };
    if count > MAX_FRAMES {
        return Err(TooManyFrames(count));
    }
    let mut playhead = history.at(0);
    let sheet = |index: usize| {
        let beat = beats.get(index);
        let (step, pointed_at) = beat.map_or_else(|| (steps[index], None), moment_of);
        history.seek(&mut playhead, step);
        let subject = Subject { history, world: &playhead.world };
        let narration = beat.map(|beat| Sentence::new(harmless(&beat.text)));
        let options = Options { selection: pointed_at.or(options.selection), ..options.clone() };
        Sheet::new(narration, subject, &rows, MOST_ROWS, &options)
    };
    let sheets: Vec<_> = (0..count).map(sheet).collect();
    let taller = |one: Vec<f32>, other: Vec<f32>| {
        one.into_iter().zip(other).map(|(one, other)| one.max(other)).collect()
    };
    let heights = sheets.iter().map(Sheet::heights).reduce(taller).unwrap_or_default();
    let theme = options.theme;
    Ok(sheets.into_iter().map(move |sheet| sheet.draw_stretched(&heights, theme)))
}

/// A challenge shows the step at which it is set, and not its solution.
fn moment_of(beat: &Beat) -> (Step, Option<Selection>) {
    let step = match beat.kind {
        BeatKind::Challenge(_) => beat.first_step,
        _ => beat.last_step,
    };
    (step, beat.points_at.filter(|_| step == beat.last_step))
}
