//! A run with its author's settings.

use std::rc::Rc;

use serde::Serialize;
use stopsign_app::link;
use stopsign_app::viewpoint::View;
use stopsign_app::work::Work;
use stopsign_pictures::export::{self, Options, Picture, Stop, Timeline};
use stopsign_pictures::picture::{STYLE_SHEETS, SequenceFilter};
use stopsign_scenario::Playhead;
use stopsign_scenario::history::History;
use stopsign_words::lesson::BeatKind;
use stopsign_words::narrate::describe_violation;
use stopsign_world::selection::Selection;
use stopsign_world::text::harmless;
use stopsign_world::time::Step;

use crate::look::{Look, STYLES};
use crate::markup::as_object;
use crate::settings::{Attributes, Settings};
use crate::trouble::Trouble;
use crate::views::{Drawn, Frame, Sight, Views};
use crate::words::Words;

/// Raise it, here and in `baked.js`, when the script can no longer show figures that were baked
/// before. It then runs their links.
const FORMAT: u32 = 1;

/// Where a reader is.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The last stop that is not after `step`.
    pub stop: usize,
    pub step: Step,
}

pub struct Figure {
    history: Rc<History>,
    link: String,
    attributes: Attributes,
    settings: Settings,
    timeline: Timeline,
    is_lesson: bool,
    /// The lesson's sentence that a link was at.
    bookmark: Option<usize>,
    playhead: Playhead,
    views: Views,
}

/// All that the player must know of the whole run.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    format: u32,
    title: String,
    /// The fragment of a link to the run.
    link: String,
    #[serde(serialize_with = "as_object")]
    settings: Attributes,
    pub(crate) css: String,
    classes: String,
    style: String,
    views: Vec<&'static str>,
    /// The last step of the run, whatever `to` says.
    steps: Step,
    /// The steps that stepping and playing stop at, and how long each is on show.
    stops: Vec<Step>,
    millis: Vec<u32>,
    /// These count stops: those that end a sentence, the one to open on, and the first that asks
    /// something of the reader.
    ends: Vec<usize>,
    start: usize,
    asks_from: Option<usize>,
    is_lesson: bool,
    is_by_sentence: bool,
    violations: Vec<Violation>,
    /// What is wrong with the settings, and with the run.
    faults: Vec<Trouble>,
    failure: Option<Trouble>,
}

#[derive(Serialize)]
struct Violation {
    check: String,
    step: Step,
    message: String,
}

impl Figure {
    /// `None` for work that only the full player can show: a comparison, an attempt, an answer.
    pub fn scenario_of(work: &Work) -> Option<&str> {
        let [only] = &work.session.branches[..] else { return None };
        let has_answered = work.lesson.as_ref().is_some_and(|lesson| lesson.answer.is_some());
        let is_plain = only.draft.is_none() && work.viewpoint.lit.is_empty() && !has_answered;
        is_plain.then_some(&only.scenario)
    }

    /// `history` is the run of the work's scenario. The attributes come before what the work says.
    pub fn new(history: Rc<History>, work: &Work, attributes: Attributes) -> Self {
        let mut usual = Options {
            filter: work.viewpoint.filter.clone(),
            selection: work.selection.as_ref().and_then(|text| text.parse().ok()),
            step: (work.session.step > 0).then_some(export::Place::Step(work.session.step)),
            ..Options::default()
        };
        if work.viewpoint.view == View::Sequence {
            usual.pictures = vec![Picture::Sequence];
        }
        let settings = Settings::read(usual, &attributes);
        let options = &settings.options;
        let mut timeline =
            Timeline::of(&history, &Options { filter: stepping(options), ..options.clone() });
        let asks = timeline.beats.iter().any(|beat| beat.kind != BeatKind::Say);
        let is_lesson = asks || (work.lesson.is_some() && !timeline.beats.is_empty());
        if !is_lesson && !timeline.is_by_sentence {
            // A sentence with no steps of its own is not told, and Step would seem to do nothing.
            timeline.stops.dedup_by_key(|stop| stop.step);
        }
        // The page shows one view at a time, so it opens on the one that the player has on top.
        let mut linked = work.clone();
        linked.viewpoint.view =
            if options.pictures[0] == Picture::Sequence { View::Sequence } else { View::Cluster };
        Self {
            link: link::to_fragment(&linked),
            bookmark: work.lesson.as_ref().map(|bookmark| bookmark.beat),
            playhead: history.at(0),
            views: Views::new(&history, options, is_lesson),
            history,
            attributes,
            settings,
            timeline,
            is_lesson,
        }
    }

    pub fn outline(&self) -> Outline {
        let Self { history, settings, timeline: Timeline { stops, beats, .. }, .. } = self;
        let Look { classes, style } = Look::of(history, settings, self.is_lesson);
        let asks = |stop: &Stop| stop.beat.is_some_and(|beat| beats[beat].kind != BeatKind::Say);
        let violations = history.end().observer().violations().iter().map(|violation| Violation {
            check: violation.check().to_string(),
            step: violation.step,
            message: describe_violation(violation, &history.at(violation.step).world).to_string(),
        });
        // A step past the end means the end, and what a link brings is not the author's slip.
        let (filter, options) = (SequenceFilter::default(), settings.options.clone());
        let step = options.step.filter(|place| matches!(place, export::Place::Sentence(_)));
        let misfit = Options { step, filter, ..options }.check(history).err();
        let [palette, common, slots, sequence] = STYLE_SHEETS;
        let has_sequence = settings.options.pictures.contains(&Picture::Sequence);
        let sequence = if has_sequence { sequence } else { "" };
        Outline {
            format: FORMAT,
            title: harmless(&history.end().setup().title),
            link: self.link.clone(),
            settings: self.attributes.clone(),
            css: [palette, common, slots, sequence, include_str!("figure.css"), STYLES].concat(),
            classes,
            style,
            views: settings.options.pictures.iter().map(<&str>::from).collect(),
            steps: history.steps(),
            stops: stops.iter().map(|stop| stop.step).collect(),
            millis: stops.iter().map(|stop| stop.millis).collect(),
            ends: (0..stops.len()).filter(|&index| stops[index].ends).collect(),
            start: self.start(),
            asks_from: stops.iter().position(asks),
            is_lesson: self.is_lesson,
            is_by_sentence: self.timeline.is_by_sentence,
            violations: violations.collect(),
            faults: settings.faults.iter().cloned().chain(misfit).map(Trouble::from).collect(),
            failure: history.failure().map(|problem| Trouble::of(problem, &history.text())),
        }
    }

    /// A lesson opens on the picture that its first sentence is true of.
    fn start(&self) -> usize {
        let stops = &self.timeline.stops;
        match self.settings.options.step.map(|place| self.timeline.find(place)) {
            Some(found) => {
                let is_marked =
                    |stop: &Stop| stop.step == stops[found].step && stop.beat == self.bookmark;
                stops[found..].iter().position(is_marked).map_or(found, |later| found + later)
            }
            None if self.is_lesson => stops.iter().position(|stop| stop.ends).unwrap_or(0),
            None => 0,
        }
    }

    /// The index of the sentence that is told in large type. A lesson's first stands over its set-up too.
    fn beat_at(&self, Place { stop, step }: Place) -> Option<usize> {
        let mut onward = self.timeline.stops.iter().skip(stop).filter(|stop| stop.step >= step);
        match (self.is_lesson, self.timeline.is_by_sentence) {
            (true, _) => onward.find_map(|stop| stop.beat),
            (false, true) => onward.next()?.beat,
            (false, false) => None,
        }
    }

    pub fn words(&mut self, place: Place) -> Words {
        self.history.seek(&mut self.playhead, place.step);
        let beat = self.beat_at(place).map(|index| (index, &self.timeline.beats[index]));
        Words::of(&self.history, &self.playhead.world, beat, self.settings.options.filter.quiet)
    }

    /// What is lit until the reader picks something: what the sentence points at, or the author's choice.
    pub fn selection_at(&self, place: Place) -> Option<Selection> {
        let beat = self.beat_at(place).map(|index| &self.timeline.beats[index]);
        let pointed =
            beat.filter(|beat| beat.last_step == place.step).and_then(|beat| beat.points_at);
        pointed.or(self.settings.options.selection)
    }

    /// Each view in its frame. With `moves`, envelopes come from where they were last drawn.
    pub fn pictures(
        &mut self,
        step: Step,
        selection: Option<Selection>,
        frames: &[Frame],
        moves: bool,
    ) -> Vec<Drawn> {
        self.history.seek(&mut self.playhead, step);
        let (history, world) = (&*self.history, &self.playhead.world);
        let selection = selection.filter(|selection| selection.exists_in(world));
        let sight = Sight { history, world, selection, moves };
        let views = self.settings.options.pictures.iter().zip(frames);
        views.map(|(&view, &frame)| self.views.draw(view, &sight, frame)).collect()
    }

    pub(crate) fn places(&self) -> impl ExactSizeIterator<Item = Place> {
        self.timeline
            .stops
            .iter()
            .enumerate()
            .map(|(stop, &Stop { step, .. })| Place { stop, step })
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }
}

/// A link's filter chooses the rows of the sequence, and not the steps to stop at.
fn stepping(options: &Options) -> SequenceFilter {
    SequenceFilter { quiet: options.filter.quiet, ..SequenceFilter::default() }
}
