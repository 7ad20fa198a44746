//! What a run cost, and its events as data. `docs/command-line.md` defines each figure.
//!
//! All of it is worked out from outside the world, so a run that is not asked pays nothing.

mod axis;
mod counts;
mod events;
mod gaps;
mod marks;
mod outage;
mod plot;
mod replay;
mod stats;
mod table;
mod waits;

pub use axis::Axis;
pub use counts::Counts;
pub use events::write_event;
pub use gaps::{Gap, Handover};
pub use marks::{MARK_WIDTH, TimelineMark};
pub use plot::{Band, Dot, Plot};
pub use replay::Replay;
pub use stats::{Service, Stats};
pub use table::Row;
pub use waits::{Calls, Waits};
