//! The picture of the cluster. `scene` reads the world, `seating` fixes what must stay put from step
//! to step, and the other files each draw one kind of thing into the room that is left.

mod bubble;
mod clients;
mod drawing;
mod flights;
mod floor;
mod foot;
mod lines;
mod links;
mod motion;
mod name_tag;
mod nodes;
mod outline;
mod positions;
mod quorums;
mod ring;
mod scene;
mod seating;
mod sizes;
mod stage;
#[cfg(test)]
mod tests;

pub use drawing::{draw_cluster, draw_cluster_on};
pub use floor::Floor;
pub use motion::Motion;
pub use positions::{CardSpot, Positions};
pub use scene::{ClusterScene, Fate, NodeLook};
pub use sizes::{CROWD, cluster_height};
