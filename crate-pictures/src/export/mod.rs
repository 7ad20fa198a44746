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

mod animation;
mod gif;
mod legend;
mod mermaid;
mod options;
mod pace;
mod panel;
mod paragraph;
mod parsing;
mod sheet;
mod shot;
pub mod snippet;
mod stills;
mod storyboard;
mod style;
mod subject;
mod timeline;

pub use animation::{Animation, MAX_ANIMATED_STEPS, TooLong, animation};
pub use gif::Gif;
pub use mermaid::mermaid;
pub use options::{Comparison, Fit, Layout, Options, Picture, Place, Stepping, Theme, WIDTHS};
pub use pace::{Stop, is_routine};
pub use stills::{MAX_FRAMES, TooManyFrames, frames, svg};
pub use subject::sequence_rows;
pub use timeline::Timeline;
