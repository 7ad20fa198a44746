//! Words for people, made from events on demand.

mod abandoned;
mod arrival;
mod calls;
mod chaos;
mod conditions;
mod elections;
mod event;
mod facts;
mod format;
mod guest;
mod handover;
mod labels;
mod machine;
mod own_move;
mod sentence;
mod teller;

pub use abandoned::is_abandoned;
pub use chaos::describe_chaos;
pub use event::{describe_event, describe_step, describe_violation};
pub use facts::{FactGroup, describe_facts, describe_log};
pub use format::describe_format;
pub(crate) use labels::{
    article, configuration_label, guest_text, held_entry_label, record_label, timeout_of,
};
pub use labels::{
    configuration_parts, envelope_label, envelope_parts, guest_ballot, guest_value,
    instruction_label, kind_name, request_label, role_label, short_entry_label, stamped_label,
    standing_label,
};
pub(crate) use sentence::with_off;
pub use sentence::{Sentence, Style, alarm, code, strong};
pub use stopsign_world::notation::{call_label, call_result, entry_label};
pub(crate) use teller::Teller;
pub(crate) use teller::votes_asked;
