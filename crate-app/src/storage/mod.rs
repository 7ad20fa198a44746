//! Keeping work in a browser.
//!
//! Each tab keeps its own copy, for a reload. Work that the user has changed also goes on a shelf
//! that all tabs share, one entry for each piece, where no tab overwrites another's.

mod backend;
mod keeper;
mod progress;
mod record;
mod shelf;

pub use backend::{Storage, StorageFull};
pub use keeper::{CANNOT_SAVE, Due, Keeper};
pub use progress::{Progress, course_progress};
pub use record::Record;
pub use shelf::{Row, Shelf};
