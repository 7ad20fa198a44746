//! Stopsign as a library: run a [`scenario`], [`search`] for a counterexample, [`export`] a picture.
//!
//! The same set-up and actions give the same run on every platform.
//!
//! ```
//! use stopsign_sim::scenario::{Run, parse};
//!
//! let scenario = parse("campaign 1\nsettle\npropose 1 x\nsettle\nexpect log 1 x").unwrap();
//! let mut run = Run::new(scenario).unwrap();
//! run.finish(|world| println!("{}", stopsign_sim::narrate::describe_event(world))).unwrap();
//! assert!(run.world().observer().violations().is_empty());
//! ```

pub mod export;

pub use stopsign_costs as costs;
pub use stopsign_scenario as scenario;
pub use stopsign_search as search;

// What those take and give.
pub use stopsign_pictures::picture;
pub use stopsign_scenario::history;
pub use stopsign_trace as trace;
pub use stopsign_words::narrate;
pub use stopsign_world::{action, rule, selection, setup, world};
