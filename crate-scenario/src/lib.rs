//! The one text form for lessons, tests, counterexamples, saved work and links, with its verdict
//! and a [`history`] to go back in.

mod budget;
mod claims;
mod cursor;
mod evidence;
mod expectation;
mod file;
mod format_line;
pub mod history;
pub mod homework;
mod judge;
mod literals;
mod parse;
mod parse_action;
mod parse_condition;
mod parse_cue;
mod parse_expectation;
mod parse_name;
mod parse_setup;
mod playhead;
mod print;
mod problem;
mod recording;
mod references;
mod rehearsal;
mod retrial;
mod run;
mod scorecard;
mod spelling;
mod statement;
mod traffic;

pub use claims::{BallotClaim, CallClaim, Content, Count, NodeClaim};
pub use evidence::evidence;
pub use expectation::Expectation;
pub use file::{decode, decode_file, is_too_large, looks_like_trace};
pub use format_line::{FORMAT_LINE_BYTES, has_format_line, in_format, with_format_line};
pub(crate) use parse::parse_leniently;
pub use parse::{Premises, parse, parse_action, parse_node, parse_under};
pub use playhead::Playhead;
pub use problem::{Problem, ProblemKind};
pub use recording::{with_recording, without_recording};
pub(crate) use retrial::Retrial;
pub use retrial::with_format_advice;
pub use run::Run;
pub use scorecard::Scorecard;
pub use statement::{Answer, Cue, FORMAT, Line, Scenario, Statement, Target};
