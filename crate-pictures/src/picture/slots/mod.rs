//! The slot grid: the truth, and each machine's belief.

mod cell;
mod drawing;
mod focus;
mod layout;
mod scene;

pub use drawing::draw_slots;
pub use focus::SlotsFocus;
pub use layout::{LEAST_SLOT_ROW_HEIGHT, SlotsLayout};
pub use scene::{Band, Cell, CellLook, Install, Row, RowOf, SlotsScene};
