//! The algorithm as pseudocode, with the lines that a step ran and their values.

mod calls;
mod guest;
mod host;
mod lights;
mod line;
mod listing;
mod node;
mod part;
mod seal;
mod surroundings;

pub use line::Line;
pub use listing::{Listing, Section, ShownLine};
pub use part::Part;
