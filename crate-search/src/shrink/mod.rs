//! From a hit to a schedule that is short and plain.

mod plainer_setups;
mod refine;
mod rewrites;
mod shrinker;

pub(crate) use refine::Refinement;
