//! What the author can choose about an export or a player.

use std::ops::RangeInclusive;

use stopsign_scenario::history::History;
use stopsign_words::lesson::{Beat, BeatKind};
use stopsign_words::narrate::kind_name;
use stopsign_world::envelope::Kind;
use stopsign_world::notation::spells;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use crate::picture::SequenceFilter;

/// A width outside these is taken as the nearest of them.
pub const WIDTHS: RangeInclusive<u32> = 240..=4000;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Picture {
    Cluster,
    Slots,
    Sequence,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Theme {
    /// A moving SVG follows its reader. Whatever cannot is light.
    #[default]
    Auto,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Layout {
    #[default]
    Stacked,
    SideBySide,
}

/// What a caption, a frame or a pause stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Stepping {
    Sentence,
    Step,
}

/// A place in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Step(Step),
    Last,
    /// One of the scenario's own, counted from 1.
    Sentence(usize),
}

/// A box for the picture to fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// As wide as [`Options::width`].
    Ratio(u32, u32),
    Pixels(u32, u32),
}

/// A second branch, to stand beside the run at the same step.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub other: History,
    pub other_name: String,
    pub own_name: String,
    pub is_other_on_left: bool,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub pictures: Vec<Picture>,
    pub layout: Layout,
    pub theme: Theme,
    /// In pixels. With no `fit`, the height follows from the contents.
    pub width: u32,
    pub fit: Option<Fit>,
    /// Shows the title, the step and its sentence. Rules that are off and violated checks always show.
    pub caption: bool,
    pub selection: Option<Selection>,
    /// Chooses the rows of the sequence, and the steps of frames and of a moving figure. Its `quiet`
    /// also names heartbeats in the cluster.
    pub filter: SequenceFilter,
    /// The names of the kinds of envelope to leave out.
    pub hide: Vec<String>,
    /// The step of a still, and the one that a moving figure rests on.
    pub step: Option<Place>,
    pub from: Option<Place>,
    pub to: Option<Place>,
    /// With none, frames and moving figures go by sentence, and so does a still of a lesson.
    pub by: Option<Stepping>,
    /// With none, an animation loops and a player does not.
    pub loops: Option<bool>,
    pub speed_percent: u32,
    pub comparison: Option<Comparison>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            pictures: vec![Picture::Cluster, Picture::Slots],
            layout: Layout::default(),
            theme: Theme::default(),
            width: 880,
            fit: None,
            caption: true,
            selection: None,
            filter: SequenceFilter::default(),
            hide: Vec::new(),
            step: None,
            from: None,
            to: None,
            by: None,
            loops: None,
            speed_percent: 100,
            comparison: None,
        }
    }
}

impl Options {
    /// The width in pixels, and the height if it is fixed.
    pub(super) fn pixels(&self) -> (f32, Option<f32>) {
        let within = |length: u32| length.min(*WIDTHS.end()).max(*WIDTHS.start()) as f32;
        let (width, ratio) = match self.fit {
            None => return (within(self.width), None),
            Some(Fit::Ratio(across, down)) => (within(self.width), (across, down)),
            Some(Fit::Pixels(across, down)) => (within(across), (across, down)),
        };
        (width, Some((width * ratio.1 as f32 / ratio.0.max(1) as f32).round().max(1.0)))
    }

    /// Those of the run that `hide` names.
    pub fn hidden_kinds(&self, history: &History) -> Vec<Kind> {
        let mut kinds = history.end().kinds();
        kinds.retain(|&kind| self.hide.iter().any(|name| is_called(kind, name)));
        kinds
    }
}

/// `promise` also names `promise_range`, as it does on an envelope.
pub(super) fn is_called(kind: Kind, name: &str) -> bool {
    [kind.name(), kind_name(kind)].iter().any(|own| spells(name, &own.to_ascii_lowercase()))
}

impl Place {
    /// The steps before and after it, as far as the run has them. A challenge ends before its solution.
    pub fn steps(self, beats: &[Beat], last: Step) -> (Step, Step) {
        match (self, self.beat(beats)) {
            (_, Some(index)) => match beats[index] {
                Beat { kind: BeatKind::Challenge(_), first_step, .. } => (first_step, first_step),
                Beat { first_step, last_step, .. } => (first_step, last_step),
            },
            (Self::Step(step), _) => (step.min(last), step.min(last)),
            _ => (last, last),
        }
    }

    pub(super) fn beat(self, beats: &[Beat]) -> Option<usize> {
        let Self::Sentence(number) = self else { return None };
        number.min(beats.len()).checked_sub(1)
    }
}
