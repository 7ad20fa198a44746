//! What a run cost: the plot above the timeline, and two branches' figures side by side.
//!
//! The lean player shows neither, and is built with neither their code nor their styles.

mod comparison;
mod edition;
mod plot;
mod sheet;

pub use comparison::CostComparison;
pub use edition::Edition;
pub use plot::{CostPlot, has_plot, summary};
