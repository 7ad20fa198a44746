//! The sequence view: a lane for each machine, and a row for each event.

mod caption;
mod drawing;
mod filter;
mod row;
mod scene;
mod symbol;

pub use drawing::{SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, draw_sequence};
pub use filter::{SequenceFilter, sequence_steps, update_sequence_steps};
pub use row::{Label, LaneLook, LaneState, RowSymbol, SequenceRow};
pub(crate) use scene::sent_by_rows;
pub use scene::{Arrow, Lane, SequenceScene, Underway};
