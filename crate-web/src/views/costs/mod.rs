//! What a run cost: the plot above the timeline, and two branches' figures side by side.

mod comparison;
mod edition;
mod plot;

pub use comparison::CostComparison;
pub use edition::Edition;
pub use plot::{CostPlot, has_plot, summary};
