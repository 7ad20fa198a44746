//! All the figures of one run, or of several pooled: `Stats` in `stopsign.d.ts`.

use serde::{Serialize, Serializer};
use serde_json::json;
use stopsign_world::world::World;

use crate::counts::Counts;
use crate::gaps::{Gap, Handover, gaps_of, handovers_of, longest};
use crate::waits::Waits;

/// What the clients got. It can be read off the world at the end, with no replay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Service {
    pub waits: Waits,
    pub longest_gap: Option<Gap>,
    /// The one that the run ended in, or of several runs the longest such.
    pub unfinished_gap: Option<Gap>,
    pub handovers: Vec<Handover>,
}

impl Service {
    pub(crate) fn of(world: &World, gaps: &[Gap]) -> Self {
        Self {
            waits: Waits::of(world),
            longest_gap: longest(gaps.iter().copied()),
            unfinished_gap: gaps.last().copied().filter(|gap| gap.unfinished),
            handovers: handovers_of(world, gaps),
        }
    }

    fn pool(&mut self, other: &Self) {
        self.waits.pool(&other.waits);
        self.longest_gap = longest(self.longest_gap.into_iter().chain(other.longest_gap));
        self.unfinished_gap = longest(self.unfinished_gap.into_iter().chain(other.unfinished_gap));
        self.handovers.extend(&other.handovers);
    }
}

/// The default is of no runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub runs: u64,
    /// Virtual milliseconds, of all the runs together.
    pub time: u64,
    pub service: Service,
    pub counts: Counts,
}

impl Stats {
    /// Of the run that ended in `world`. `counts` has watched each of its events.
    pub fn of(world: &World, counts: Counts) -> Self {
        let service = Service::of(world, &gaps_of(world));
        Self { runs: 1, time: world.now().into(), service, counts }
    }

    /// Takes in the calls and gaps of other runs, each with the weight of one of its own.
    pub fn pool(&mut self, other: &Self) {
        self.runs += other.runs;
        self.time += other.time;
        self.service.pool(&other.service);
        self.counts.pool(&other.counts);
    }
}

impl Serialize for Stats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Both<'a> {
            #[serde(flatten)]
            figures: serde_json::Value,
            #[serde(flatten)]
            counts: &'a Counts,
        }
        let Service { waits, longest_gap, unfinished_gap, handovers } = &self.service;
        let figures = json!({
            "runs": self.runs,
            "time": self.time,
            "calls": waits.calls(),
            "wait": { "median": waits.of_all(50), "p99": waits.of_all(99) },
            "answeredWait": {
                "median": waits.of_answered(50),
                "p99": waits.of_answered(99),
                "longest": waits.of_answered(100),
            },
            "longestWithoutWrite": longest_gap,
            "withoutWriteAtEnd": unfinished_gap,
            "handovers": handovers,
        });
        Both { figures, counts: &self.counts }.serialize(serializer)
    }
}
