//! The JavaScript API, as far as it needs no JavaScript. `stopsign.d.ts` describes what it promises.

mod error;
mod last_beat;
mod preamble;
mod recording;
mod simulation;
mod state;
#[cfg(test)]
mod tests;

pub use error::ScenarioError;
pub use recording::Recording;
pub use simulation::{Parked, Simulation};
pub use state::State;
