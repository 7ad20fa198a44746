//! How the things of a world are written. `stopsign-scenario` reads this text back.

mod actions;
mod clauses;
mod labels;
mod setup;
mod spelling;

pub use clauses::{ids, part};
pub use labels::{call_label, call_notation, call_result, entry_label};
pub use spelling::{FIELDS, QUOTES, Value, is_blank, selector_keywords, spells};
