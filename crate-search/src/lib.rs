//! Looking for a schedule that violates a check or stalls the cluster, and shrinking one.
//!
//! The search sees only actions and checks: it never asks which rule is off. It has no threads and
//! no clock, so its caller decides when to stop.
//!
//! ```
//! use stopsign_world::rule::{Rule, Rules};
//! use stopsign_search::Search;
//!
//! let mut search = Search::with_rules(Rules::default().without([Rule::AdoptVotes]), 1..=1);
//! let finding = (0..100_000).find_map(|_| search.work()).unwrap();
//! println!("# {}\n{}", search.coverage(), finding.scenario);
//! ```

mod core_search;
mod coverage;
mod exhaustive;
mod finding;
mod guest;
pub mod lab;
mod landmarks;
mod lenient;
mod names;
mod odds;
mod origin;
mod random;
mod recorder;
mod replay;
mod sameness;
mod schedule;
mod search;
mod shrink;
mod stall;
mod write_up;

pub use coverage::Coverage;
pub use exhaustive::{Exhaustive, Quotas, Reductions};
pub use finding::{Finding, Symptom};
pub use replay::{Mended, Replay, replay_with_rules_on};
pub use search::Search;
pub use shrink::{NotShrunk, Shrunk, shrink};
