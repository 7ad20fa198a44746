//! A run that moves with no script: as an SVG for an `<img>`, or as a row of stills for a GIF.

use std::fmt::Write;

use stopsign_scenario::history::History;
use stopsign_words::narrate::describe_step;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;

use super::options::{Options, Place, Theme};
use super::panel::Medium;
use super::sheet::Tracks;
use super::shot::Shot;
use super::storyboard::Storyboard;
use super::style;
use super::timeline::Timeline;
use crate::shape::{Canvas, Cue, Film, Form, Shape};

pub const MAX_ANIMATED_STEPS: usize = 400;
const MOST_SHAPES: usize = 15_000;
const FINAL_PAUSE_MILLIS: u32 = 1500;
/// On a page of another colour it then looks like a card.
const CORNER_RADIUS: f32 = 10.0;
/// A whole number of hundredths, which is how a GIF counts.
const STILL_MILLIS: u32 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLong {
    #[error(
        "This would animate {0} steps, and the limit is {MAX_ANIMATED_STEPS}. Choose a part with `from` and `to`."
    )]
    Steps(usize),
    #[error(
        "By step {0} this has more shapes than a browser can play. Choose a shorter part with `from` and `to`, or `hide` some kinds of envelope."
    )]
    Shapes(Step),
}

pub struct Animation {
    board: Storyboard,
    film: Film,
    /// The index of the picture that shows where nothing may move.
    resting: usize,
    description: String,
    theme: Theme,
    loops: bool,
}

/// A self-contained SVG document that plays as an `<img>`.
pub fn animation(history: &History, options: &Options) -> Result<String, TooLong> {
    Ok(Animation::of(history, options)?.svg())
}

impl Animation {
    pub fn of(history: &History, options: &Options) -> Result<Self, TooLong> {
        let timeline = Timeline::of(history, options);
        let stops = &timeline.stops[..];
        if stops.len() > MAX_ANIMATED_STEPS {
            return Err(TooLong::Steps(stops.len()));
        }
        let board = Storyboard::new(
            history,
            &shots(history, &timeline, options),
            options,
            Medium::Animation,
        );
        let (mut film, mut tracks) = (Film::default(), Tracks::default());
        for (index, cue) in cues(history, &timeline, options.speed_percent).into_iter().enumerate()
        {
            tracks.millis = cue.motion;
            film.add(shapes(&board, index, &mut tracks), cue);
            if film.shapes() > MOST_SHAPES {
                return Err(TooLong::Shapes(stops[index].step));
            }
        }
        let resting = timeline.find(options.step.unwrap_or(Place::Last));
        let mut description = history.end().setup().title.to_string();
        description += if description.is_empty() { "" } else { "." };
        for beat in stops.iter().filter(|stop| stop.ends).filter_map(|stop| stop.beat) {
            description = shortened(&format!("{description} {}", timeline.beats[beat].text), 2000);
        }
        if timeline.beats.is_empty() {
            description = format!("{description} {}", board.sheets[resting].description);
        }
        let (description, loops) = (description.trim().into(), options.loops != Some(false));
        Ok(Self { board, film, resting, description, theme: options.theme, loops })
    }

    /// Its width and height.
    pub fn pixels(&self) -> [u16; 2] {
        [self.board.pixels.width, self.board.pixels.height].map(|length| length.round() as u16)
    }

    pub(super) fn loops(&self) -> bool {
        self.loops
    }

    /// It holds a painted still as well, for readers who ask for less motion and for programs that
    /// know neither CSS nor animation. The style sheet hides that and shows the film.
    pub fn svg(&self) -> String {
        let Self { ref board, ref film, theme, .. } = *self;
        let mut still = Canvas::default();
        let resting = shapes(board, self.resting, &mut Tracks::default());
        still.add("resting", Form::Group { pick: None }, resting);
        let painted = board.painted(still, CORNER_RADIUS, &self.description, theme);
        let mut svg = painted.trim_end().trim_end_matches("</svg>").to_owned();
        // Browsers ignore the case of the type. LibreOffice, which would misread the rules, does not.
        _ = write!(svg, r#"<style type="Text/CSS">{}</style>"#, style::animation_rules(theme));
        svg += r#"<g class="playing" display="none">"#;
        svg + &harmless(&film.to_smil(self.loops)) + "</g></svg>\n"
    }

    /// Painted SVG documents of one size, each with the milliseconds for which it stands.
    pub fn stills(&self) -> impl ExactSizeIterator<Item = (String, u32)> {
        let Self { board, film, .. } = self;
        let mut clocks = Vec::new();
        for cue in film.cues() {
            let [first, last] =
                [cue.at, cue.at + cue.motion].map(|clock| clock.div_ceil(STILL_MILLIS));
            clocks.extend((first..=last).map(|count| count * STILL_MILLIS));
        }
        clocks.retain(|&clock| clock < film.millis());
        clocks.dedup();
        clocks.push(film.millis().next_multiple_of(STILL_MILLIS));
        (1..clocks.len()).map(move |next| {
            let mut contents = Canvas::default();
            film.shapes_at(clocks[next - 1]).into_iter().for_each(|shape| contents.place(shape));
            (board.painted(contents, 0.0, "", self.theme), clocks[next] - clocks[next - 1])
        })
    }
}

fn shapes(board: &Storyboard, index: usize, tracks: &mut Tracks) -> Vec<Shape> {
    let mut shapes = board.draw(index, tracks).into_shapes();
    shapes.iter_mut().for_each(Shape::unnest_pictures);
    shapes
}

fn shots(history: &History, timeline: &Timeline, options: &Options) -> Vec<Shot> {
    let (mut shots, mut playhead) = (Vec::new(), history.at(0));
    let count = timeline.stops.iter().filter(|stop| stop.ends).count();
    for (index, sentence) in timeline.stops.split_inclusive(|stop| stop.ends).enumerate() {
        // With no narration, the steps that lead to a turning point stand under its sentence.
        let borrowed = (timeline.is_by_sentence && timeline.beats.is_empty()).then(|| {
            history.seek(&mut playhead, sentence[sentence.len() - 1].step);
            describe_step(&playhead.world, options.filter.quiet)
        });
        for &stop in sentence {
            let mut shot = Shot::of(stop, timeline, options);
            shot.progress = timeline.is_by_sentence.then_some((index, count));
            shot.narration = shot.narration.or(borrowed.clone().filter(|_| !stop.ends));
            shots.push(shot);
        }
    }
    shots
}

fn cues(history: &History, timeline: &Timeline, speed_percent: u32) -> Vec<Cue> {
    let at_speed = |millis: u32| (millis * 100 / speed_percent.max(1)).max(1);
    let (mut cues, mut at, mut before) = (Vec::new(), 0, Step::MAX);
    for stop in &timeline.stops {
        let motion = if before < stop.step { at_speed(stop.motion_millis) } else { 0 };
        let arrives =
            stop.step <= history.steps() && history.summary(stop.step).envelope().is_some();
        let is_last = cues.len() + 1 == timeline.stops.len();
        let end = at + at_speed(stop.millis + if is_last { FINAL_PAUSE_MILLIS } else { 0 });
        cues.push(Cue { at, lands: at + if arrives { motion / 2 } else { 0 }, motion, end });
        (at, before) = (end, stop.step);
    }
    cues
}
