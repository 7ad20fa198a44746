//! The parts of the page and the player, apart from the side's panels and forms.

mod cluster;
pub mod costs;
mod editor;
mod filters;
pub mod header;
pub mod headline;
pub mod lesson;
mod page;
mod picture;
mod problem;
mod sequence;
mod slots;
pub mod stage;
mod timeline;
pub mod transport;
pub mod widgets;

pub use cluster::Cluster;
pub use page::Page;
pub use sequence::Sequence;
pub use slots::Slots;
