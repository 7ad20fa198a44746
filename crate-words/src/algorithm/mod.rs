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
mod telling;

pub use line::Line;
pub use listing::{Listing, Section, ShownLine};
pub use part::Part;
pub use telling::telling_moment;
