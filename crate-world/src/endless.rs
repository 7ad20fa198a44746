//! Telling a run that will not end from one that is only busy.

use crate::cluster::Cluster;
use crate::limits::TICK;
use crate::time::{Millis, Step};

/// No cluster has this much to do within one tick, unless its machines answer each other without end.
pub(crate) const MOST_EVENTS_IN_A_TICK: Step = 20_000;

/// Counts the events since time last moved on by a tick.
#[derive(Clone, Copy, Debug)]
pub struct FloodWatch {
    since: Millis,
    first_step: Step,
}

impl FloodWatch {
    pub fn new(cluster: &Cluster) -> Self {
        Self { since: cluster.now(), first_step: cluster.steps() }
    }

    /// To be asked after each event.
    #[inline]
    pub fn sees_flood(&mut self, cluster: &Cluster) -> bool {
        if cluster.now() >= self.since + TICK {
            *self = Self::new(cluster);
        }
        cluster.steps() - self.first_step >= MOST_EVENTS_IN_A_TICK
    }
}
