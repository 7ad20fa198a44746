//! What every part of the drawing shares.

use stopsign_core::NodeId;

use super::positions::Positions;
use super::scene::ClusterScene;
use super::seating::Seating;
use crate::geometry::{Point, Room};

pub(super) struct Stage<'a> {
    pub scene: &'a ClusterScene,
    pub seating: Seating,
    /// Whatever has words takes its place here, and is drawn only if it finds one.
    pub room: Room,
    pub positions: Positions,
}

impl Stage<'_> {
    pub fn seat(&self, id: NodeId) -> Option<Point> {
        Some(self.seating.seats[self.scene.index_of(id)?])
    }

    /// Just outside the node at `seat`, on the side of `other`.
    pub fn edge(&self, seat: Point, other: Point) -> Point {
        seat + (other - seat).unit() * (self.seating.radius + 3.0)
    }
}
