//! Pictures that stand on their own, for slides, papers and other sites.
//!
//! ```
//! use stopsign_pictures::export::{self, Options};
//! use stopsign_world::history::History;
//!
//! let history = History::of("campaign 1\nsettle\npropose 1 x\nsettle").unwrap();
//! let svg = export::svg(&history, history.steps(), &Options::default());
//! assert!(svg.starts_with("<svg"));
//! ```

mod frames;
mod mermaid;
mod panel;
mod paragraph;
mod sheet;
pub mod snippet;
mod style;
mod subject;

use std::ops::RangeInclusive;

use crate::picture::{SequenceFilter, sequence_steps};
use crate::trace::TraceHistory;
pub use frames::{MAX_FRAMES, TooManyFrames, frames};
use sheet::Sheet;
use stopsign_world::history::History;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use subject::Subject;

/// A width outside these is taken as the nearest of them.
pub const WIDTHS: RangeInclusive<u32> = 360..=4000;
/// Of the sequence, which then about fills a page.
const MOST_ROWS: usize = 40;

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
    #[default]
    Light,
    Dark,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// From top to bottom.
    pub pictures: Vec<Picture>,
    pub theme: Theme,
    /// In pixels. The height follows from the contents.
    pub width: u32,
    /// Shows the title, the step and its sentence. Rules that are off and violated checks always show.
    pub caption: bool,
    pub selection: Option<Selection>,
    /// Chooses the rows of the sequence. Its `quiet` also names heartbeats in the cluster.
    pub filter: SequenceFilter,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            pictures: vec![Picture::Cluster, Picture::Slots],
            theme: Theme::default(),
            width: 880,
            caption: true,
            selection: None,
            filter: SequenceFilter::default(),
        }
    }
}

/// For a width that a user gave, who should hear of a bad one.
pub fn checked_width(width: u32) -> Result<u32, String> {
    let (least, most) = WIDTHS.into_inner();
    WIDTHS
        .contains(&width)
        .then_some(width)
        .ok_or(format!("the width must be from {least} to {most}"))
}

/// A self-contained SVG document of `step`, or of the last step if the run is shorter.
pub fn svg(history: &History, step: Step, options: &Options) -> String {
    sheet(history, step, options).draw(options.theme)
}

/// As [`svg`], of an opened trace.
pub fn trace_svg(trace: &TraceHistory, step: Step, options: &Options) -> String {
    let (view, rows) = (trace.at(step), trace.sequence_steps(&options.filter));
    Sheet::of(Subject::Trace(trace, &view), &rows, MOST_ROWS, options).draw(options.theme)
}

/// The sequence up to `step`, as a Mermaid sequence diagram.
pub fn mermaid(history: &History, step: Step, filter: &SequenceFilter) -> String {
    let (world, rows) = (history.at(step).world, sequence_steps(history, filter));
    mermaid::write(Subject::Run(history, &world), &rows, filter)
}

/// As [`mermaid`], of an opened trace.
pub fn trace_mermaid(trace: &TraceHistory, step: Step, filter: &SequenceFilter) -> String {
    mermaid::write(Subject::Trace(trace, &trace.at(step)), &trace.sequence_steps(filter), filter)
}

fn sheet(history: &History, step: Step, options: &Options) -> Sheet {
    // Finding the rows takes a pass over the whole run.
    let has_sequence = options.pictures.contains(&Picture::Sequence);
    let rows = if has_sequence { sequence_steps(history, &options.filter) } else { Vec::new() };
    Sheet::of(Subject::Run(history, &history.at(step).world), &rows, MOST_ROWS, options)
}
