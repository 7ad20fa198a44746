//! A cluster of [`stopsign_core`] nodes with their hosts, disks, network and clients.
//!
//! Data takes one way: action → world → events → view. The same set-up and actions give the same
//! run on every platform.
//!
//! ```
//! use stopsign_sim::scenario::{Run, parse};
//!
//! let scenario = parse("campaign 1\nsettle\npropose 1 x\nsettle\nexpect log 1 x").unwrap();
//! let mut run = Run::new(scenario).unwrap();
//! run.finish(|world| println!("{}", stopsign_sim::narrate::describe_event(world))).unwrap();
//! assert!(run.world().observer().violations().is_empty());
//! ```

pub mod action;
mod advice;
pub mod catalog;
pub mod envelope;
pub mod event;
pub mod explain;
pub mod export;
pub mod history;
pub mod host;
pub mod inspect;
pub mod lesson;
pub mod limits;
pub mod link;
pub mod narrate;
pub mod network;
pub mod observer;
pub mod picture;
pub mod random;
pub mod rule;
pub mod scenario;
pub mod search;
pub mod selection;
pub mod session;
pub mod setup;
pub mod shared_vec;
pub mod text;
pub mod time;
pub mod trace;
pub mod world;
