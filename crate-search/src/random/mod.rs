//! Random runs: a swarm of trials, each a row of episodes drawn from its own mix.

mod mix;
mod situation;
mod swarm;
mod trial;

pub(crate) use swarm::{Extras, Swarm};
