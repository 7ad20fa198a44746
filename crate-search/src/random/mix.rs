//! The character of one random run. Each leaves out many kinds of trouble altogether, so that the
//! others come often enough to meet.

use stopsign_core::{NodeId, Quorums};
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Kind;
use stopsign_world::faults::{Fault, Weights};
use stopsign_world::random::Random;
use stopsign_world::rule::Rules;
use stopsign_world::setup::Setup;
use strum::VariantArray;

use crate::odds::Odds;

/// What begins an episode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stimulus {
    /// A campaign, and perhaps a proposal by the winner.
    Election,
    Propose,
    Call,
    Reconfigure,
    Fault(Fault),
    /// A restart if a machine is down, so that at most one is, and otherwise this fault.
    RestartOr(Fault),
    /// A crash and a restart.
    Reboot,
    /// A wipe and a restart.
    Wipe,
    /// Time passes, with the absent machines cut off.
    Wait,
    Nothing,
}

/// Each with its greatest weight, and in how many runs of eight it comes at all.
const STIMULI: [(Stimulus, u32, usize); 13] = [
    (Stimulus::Election, 12, 7),
    (Stimulus::Propose, 16, 6),
    (Stimulus::Call, 16, 3),
    (Stimulus::Reconfigure, 8, 3),
    (Stimulus::Fault(Fault::Handover), 16, 8),
    (Stimulus::Reboot, 12, 3),
    (Stimulus::RestartOr(Fault::Crash), 4, 1),
    (Stimulus::RestartOr(Fault::CrashInStep), 4, 1),
    (Stimulus::Wipe, 6, 1),
    (Stimulus::Fault(Fault::Trim), 4, 1),
    (Stimulus::Fault(Fault::Tick), 12, 2),
    (Stimulus::Wait, 4, 1),
    (Stimulus::Nothing, 6, 8),
];

#[derive(Clone)]
pub(super) struct Mix {
    weights: Weights<{ STIMULI.len() }>,
    /// That an episode changes which machines hear each other.
    pub regroup: Odds,
    /// That an envelope sent in an episode stays in flight beyond it.
    pub lag: Odds,
    /// That an envelope left from earlier episodes arrives in this one.
    pub stale: Odds,
    /// For each kind, that an envelope arrives twice.
    pub duplicated: [Odds; Kind::VARIANTS.len()],
    /// That those who hear each other are not a bare majority.
    pub uneven: Odds,
    /// That all who were absent come back.
    pub swap_absent: Odds,
    pub most_in_flight: usize,
    /// Whether a machine saves a checkpoint before it reboots.
    pub trims_first: bool,
    /// That an episode ends after a few deliveries.
    pub cut_short: Odds,
    /// That a new leader proposes at once.
    pub proposes_at_once: Odds,
    /// For each kind, that none of it arrives in an episode.
    pub withheld: [Odds; Kind::VARIANTS.len()],
    pub reorders: bool,
    /// Whether stop signs may change the mode, the quorums and the learners.
    pub varies_protocol: bool,
}

impl Mix {
    pub fn draw(random: &mut Random, manual_handover: bool) -> Self {
        let weights = Weights::draw(&STIMULI, random, |&(stimulus, most, eighths), random| {
            let is_needless = stimulus == Stimulus::Fault(Fault::Handover) && !manual_handover;
            (random.below(8) < eighths && !is_needless).then_some(most)
        });
        // A node that knows a decision corrects the others, so most trouble needs decisions unknown.
        let withheld = std::array::from_fn(|index| match Kind::VARIANTS[index] {
            Kind::Commit => Odds::among(&[0, 8, 16, 16], random),
            Kind::Accept => Odds::among(&[0, 4, 6], random),
            Kind::Accepted | Kind::Nack | Kind::Learn => Odds::among(&[0, 0, 8, 16], random),
            _ => Odds::among(&[0, 0, 0, 0, 0, 4], random),
        });
        // Requests that change something are the likeliest to do harm by coming twice.
        let duplicated = std::array::from_fn(|index| match Kind::VARIANTS[index] {
            Kind::Forward | Kind::Checkpoint => Odds::among(&[0, 14], random),
            _ => Odds(if random.one_in(12) { 12 } else { 0 }),
        });
        Self {
            weights,
            regroup: Odds::among(&[4, 10, 16, 16], random),
            lag: Odds::among(&[0, 0, 1, 3], random),
            stale: Odds::among(&[0, 2, 5, 12], random),
            duplicated,
            uneven: Odds::among(&[0, 0, 4, 12], random),
            swap_absent: Odds::among(&[0, 12, 16], random),
            most_in_flight: 8 << random.below(3),
            trims_first: random.one_in(2),
            cut_short: Odds::among(&[0, 0, 3, 6], random),
            proposes_at_once: Odds::among(&[0, 10, 16], random),
            withheld,
            reorders: random.one_in(2),
            varies_protocol: random.one_in(4),
        }
    }

    pub fn stimulus(&self, random: &mut Random) -> Stimulus {
        self.weights.pick(&STIMULI, random).0
    }
}

/// A set-up for one run. The rules may refuse it.
pub(super) fn draw_setup(rules: Rules, is_chaotic: bool, random: &mut Random) -> Setup {
    let size = [3, 3, 3, 3, 4, 5, 5, 5][random.below(8)];
    Setup {
        voters: (1..=size).map(NodeId).collect(),
        learners: random.one_in(16).then_some(NodeId(size + 1)).into_iter().collect(),
        mode: if random.one_in(4) { Mode::Rotating } else { Mode::Leader },
        quorums: random.one_in(8).then(|| draw_quorums(size.into(), random)),
        seed: if is_chaotic { random.next_u64() >> 40 } else { 1 },
        latency: if is_chaotic { (1, 10 << random.below(4)) } else { Setup::default().latency },
        rules,
        ..Setup::default()
    }
}

/// Mostly sizes that only just intersect, and sometimes any.
pub(super) fn draw_quorums(voters: usize, random: &mut Random) -> Quorums {
    let [read, any] = [(); 2].map(|()| random.between(1, voters as u32) as u16);
    Quorums { read, write: if random.one_in(4) { any } else { voters as u16 + 1 - read } }
}
