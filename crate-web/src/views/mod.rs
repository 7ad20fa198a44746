//! The parts of the page and the player, apart from the side's panels and forms.

mod algorithm;
mod cluster;
pub mod code;
pub mod costs;
mod editor;
mod filters;
pub mod header;
pub mod headline;
pub mod lesson;
pub mod outcome;
mod page;
mod part;
mod picture;
mod problem;
pub mod rule_switch;
mod sequence;
mod slots;
pub mod stage;
mod timeline;
pub mod transport;
pub mod widgets;

pub use algorithm::Algorithm;
pub use cluster::{Cluster, Overlay};
pub use page::Page;
pub use part::part;
pub use sequence::Sequence;
pub use slots::Slots;
