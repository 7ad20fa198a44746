//! From a hit, or a user's run, to a schedule that is short and plain.

mod abridge;
mod aim;
mod by_hand;
mod detour;
mod diagnosis;
mod excise;
mod guest_shrinker;
mod plainer_setups;
mod reduction;
mod refine;
mod rewrites;
mod shrinker;
mod spell_out;
mod twin;

pub use diagnosis::NotShrunk;
pub(crate) use guest_shrinker::GuestShrinker;
pub use reduction::{Shrunk, shrink};
pub(crate) use refine::Refinement;
pub(crate) use spell_out::Generator;
