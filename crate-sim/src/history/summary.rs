//! The little that a history keeps of every step.

use crate::time::Millis;
use crate::world::World;

#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub time: Millis,
    /// Of the run so far, cut short. It tells where two runs part.
    pub(super) digest: u32,
    pub is_quiet: bool,
}

impl Summary {
    pub(super) fn of(world: &World) -> Self {
        Self {
            time: world.now(),
            digest: world.digest() as u32,
            is_quiet: world.event().is_quiet(),
        }
    }
}
