//! What a search has looked at. It is never a claim of safety.

use std::fmt;

use stopsign_world::text::counted;

use crate::exhaustive::Quotas;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Coverage {
    /// Random runs.
    pub runs: u64,
    /// Events in those runs.
    pub steps: u64,
    /// Runs that ended in faults that leave a quorum, and were tried for a stall.
    pub stall_probes: u64,
    /// Those that a guest's program has answered. A search over one has no exhaustive part.
    pub requests: u64,
    /// Different states in the exhaustive search.
    pub states: u64,
    /// Within each of [`Quotas::SEARCHED`], every schedule of this many moves has been tried.
    pub depths: [u32; Quotas::SEARCHED.len()],
}

impl Coverage {
    /// Of two workers that share a search.
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        Self {
            runs: self.runs + other.runs,
            steps: self.steps + other.steps,
            stall_probes: self.stall_probes + other.stall_probes,
            requests: self.requests + other.requests,
            states: self.states + other.states,
            depths: std::array::from_fn(|index| self.depths[index].max(other.depths[index])),
        }
    }
}

/// Two sentences, a line each.
impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, steps, stall_probes, requests, states, depths } = *self;
        write!(f, "Random runs: {runs}, with {steps} steps")?;
        if stall_probes > 0 {
            write!(f, "; {stall_probes} were tried for a stall")?;
        }
        if requests > 0 {
            return write!(f, ".\nThe node answered {requests} requests.");
        }
        let bounds = depths.iter().zip(Quotas::SEARCHED).map(|(&depth, quotas)| {
            format!("{} with at most {quotas}", counted(depth as usize, "move"))
        });
        let bounds = bounds.collect::<Vec<_>>().join("; ");
        write!(
            f,
            ".\nExhaustive search: {states} states. With no time passing, every schedule of up to {bounds}."
        )
    }
}
