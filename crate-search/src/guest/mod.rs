//! Searching over somebody else's node, knowing nothing of its messages.
//!
//! Its program is a thousand times slower than the core, so all is counted in its requests.

mod endgame;
mod flow;
mod mix;
mod player;
mod search;
mod situation;
mod swarm;
mod trial;

pub(crate) use mix::Troubles;
pub(crate) use search::GuestSearch;
