//! Pictures that stand on their own, for slides, papers and other sites.
//!
//! ```
//! use stopsign_pictures::export::{self, Options};
//! use stopsign_scenario::history::History;
//!
//! let history = History::of("campaign 1\nsettle\npropose 1 x\nsettle").unwrap();
//! let svg = export::svg(&history, history.steps(), &Options::default());
//! assert!(svg.starts_with("<svg"));
//! ```

mod frames;
mod legend;
mod mermaid;
mod options;
mod panel;
mod paragraph;
mod sheet;
pub mod snippet;
mod style;
mod subject;

use crate::picture::{SequenceFilter, sequence_steps};
pub use frames::{MAX_FRAMES, TooManyFrames, frames};
pub use options::{Options, Picture, Theme, WIDTHS, checked_width};
use sheet::Sheet;
use stopsign_scenario::history::History;

use stopsign_world::time::Step;
use subject::Subject;

/// A self-contained SVG document of `step`, or of the last step if the run is shorter.
pub fn svg(history: &History, step: Step, options: &Options) -> String {
    Sheet::at_step(history, step, options).draw(options.theme)
}

/// The sequence up to `step`, as a Mermaid sequence diagram.
pub fn mermaid(history: &History, step: Step, filter: &SequenceFilter) -> String {
    let (world, rows) = (history.at(step).world, sequence_steps(history, filter));
    mermaid::write(Subject { history, world: &world }, &rows, filter)
}
