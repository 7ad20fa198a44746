//! Words for people, made from events on demand.

mod arrival;
mod calls;
mod event;
mod facts;
mod handover;
mod labels;
mod machine;
mod own_move;
mod sentence;
mod teller;

pub use event::{describe_event, describe_step, describe_violation};
pub use facts::{FactGroup, describe_facts};
pub use labels::{
    configuration_label, envelope_label, record_label, short_entry_label, stamped_label,
    standing_label,
};
pub use sentence::{Sentence, Style, alarm, code, strong};
pub use stopsign_world::notation::{call_label, call_result, entry_label};
