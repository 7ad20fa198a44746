//! How long a voter waits before it takes silence for a failure.

use stopsign_core::Ballot;

use crate::limits::{HEARTBEAT_INTERVAL, MAX_VOTERS, TICK};
use crate::random::Random;
use crate::time::Millis;

/// Each failed attempt doubles the timeout, up to this many times. Beyond that only measured round
/// trips lengthen it, or a long outage would leave a cluster slow to recover.
const MOST_DOUBLINGS: u32 = 2;

#[derive(Clone, Debug, Hash)]
pub(super) struct Patience {
    random: Random,
    /// The election timeout, before any back-off.
    least: Millis,
    most: Millis,
    doublings: u32,
    /// To each voter, by its index; 0 if unknown.
    round_trips: [Millis; MAX_VOTERS],
    /// A bit for each of those that was measured since it last heard a leader or began phase one.
    fresh: u16,
    /// The round trip within which enough voters answer.
    round_trip: Millis,
    last_heartbeat: Option<(Ballot, Millis)>,
    /// Sixteen times the running mean of how late heartbeats are. Uneven or lossy links leave gaps
    /// that long now and then.
    unevenness: Millis,
}

impl Patience {
    pub fn new(random: Random, (least, most): (Millis, Millis)) -> Self {
        let round_trips = [0; MAX_VOTERS];
        Self {
            random,
            least,
            most,
            doublings: 0,
            round_trips,
            fresh: 0,
            round_trip: 0,
            last_heartbeat: None,
            unevenness: 0,
        }
    }

    pub fn range(&self) -> (Millis, Millis) {
        (self.least, self.most)
    }

    pub fn doublings(&self) -> u32 {
        self.doublings
    }

    pub fn set_range(&mut self, range: (Millis, Millis)) {
        (self.least, self.most) = range;
    }

    pub fn round_trip(&self) -> Millis {
        self.round_trip
    }

    /// How long a silence must last before it agrees that the leader is lost.
    pub fn shortest(&self) -> Millis {
        (self.least + 2 * self.round_trip + self.unevenness).saturating_sub(TICK)
    }

    /// The time by which every follower has timed out.
    pub fn longest(&self) -> Millis {
        self.most + 2 * self.round_trip + TICK
    }

    pub fn draw_ticks(&mut self) -> u32 {
        let (least, most) = (self.least.div_ceil(TICK), self.most.div_ceil(TICK));
        (self.random.between(least, most) << self.doublings) + 2 * self.round_trip / TICK
    }

    pub fn back_off(&mut self) {
        self.doublings = MOST_DOUBLINGS.min(self.doublings + 1);
    }

    pub fn ease(&mut self) {
        self.doublings = self.doublings.saturating_sub(1);
    }

    /// Returns whether that shortens the timeout.
    pub fn note_progress(&mut self) -> bool {
        std::mem::take(&mut self.doublings) > 0
    }

    /// Heartbeats come at the same pace however slow the link, so a follower needs no allowance for
    /// round trips. Returns whether that shortens the timeout.
    pub fn note_heartbeat(&mut self, ballot: Ballot, now: Millis) -> bool {
        if let Some((earlier, last)) = self.last_heartbeat.replace((ballot, now))
            && earlier == ballot
        {
            let lateness = (now - last).min(self.least).saturating_sub(HEARTBEAT_INTERVAL);
            self.unevenness = self.unevenness - self.unevenness.div_ceil(16) + lateness;
        }
        self.measure_afresh();
        (std::mem::take(&mut self.round_trip) != 0) | self.note_progress()
    }

    /// A voter that was quick once, and has since fallen silent, must not keep the timeout short.
    pub fn measure_afresh(&mut self) {
        self.fresh = 0;
    }

    /// `peers` is how many others make up a quorum with this voter.
    pub fn measure(&mut self, voter: usize, sample: Millis, peers: usize) {
        // One answer that was held up for long must not pass for a slow link.
        let known = &mut self.round_trips[voter];
        *known = sample.min(2 * self.least.max(*known));
        self.fresh |= 1 << voter;
        let is_fresh = |&voter: &usize| self.fresh & 1 << voter != 0;
        let mut fresh: Vec<_> =
            (0..MAX_VOTERS).filter(is_fresh).map(|voter| self.round_trips[voter]).collect();
        fresh.sort_unstable();
        self.round_trip = match fresh.get(peers.saturating_sub(1)) {
            Some(&of_a_quorum) => of_a_quorum,
            None => fresh.into_iter().fold(self.round_trip, Millis::max),
        };
    }
}
