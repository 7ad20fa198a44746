//! The character of one random run. Each leaves out many kinds of trouble altogether, so that the
//! others come often enough to meet.

use stopsign_core::{NodeId, Quorums};
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Kind;
use stopsign_world::random::Random;
use stopsign_world::rule::Rules;
use stopsign_world::setup::Setup;
use strum::{EnumCount, VariantArray};

/// What begins an episode.
#[derive(Clone, Copy, Debug, EnumCount, VariantArray)]
pub(super) enum Stimulus {
    Campaign,
    Propose,
    Call,
    Reconfigure,
    Handover,
    Reboot,
    Crash,
    CrashInStep,
    Wipe,
    Trim,
    Tick,
    Wait,
    Nothing,
}

impl Stimulus {
    /// Its greatest weight, and in how many runs of eight it comes at all.
    fn profile(self) -> (u32, usize) {
        match self {
            Self::Campaign => (12, 7),
            Self::Propose => (16, 6),
            Self::Call => (16, 3),
            Self::Reconfigure => (8, 3),
            Self::Handover => (16, 8),
            Self::Reboot => (12, 3),
            Self::Crash | Self::CrashInStep | Self::Trim => (4, 1),
            Self::Wipe => (6, 1),
            Self::Tick => (12, 2),
            Self::Wait => (4, 1),
            Self::Nothing => (6, 8),
        }
    }
}

/// A chance in sixteenths.
#[derive(Clone, Copy)]
pub(super) struct Odds(pub u8);

impl Odds {
    fn among(choices: &[u8], random: &mut Random) -> Self {
        Self(choices[random.below(choices.len())])
    }

    pub fn hit(self, random: &mut Random) -> bool {
        self.0 > 0 && random.below(16) < self.0.into()
    }
}

#[derive(Clone)]
pub(super) struct Mix {
    /// Running totals of the weights of [`Stimulus`].
    thresholds: [u32; Stimulus::COUNT],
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
    pub swing: Odds,
    pub most_in_flight: usize,
    /// Whether a machine saves a checkpoint before it reboots.
    pub trims_first: bool,
    /// That an episode ends after a few deliveries.
    pub cut_short: Odds,
    /// That a new leader proposes at once.
    pub eager: Odds,
    /// For each kind, that none of it arrives in an episode.
    pub stifled: [Odds; Kind::VARIANTS.len()],
    pub reorders: bool,
    /// Whether stop signs may change the mode, the quorums and the learners.
    pub varies_protocol: bool,
}

impl Mix {
    pub fn draw(random: &mut Random, manual_handover: bool) -> Self {
        let mut total = 0;
        let thresholds = std::array::from_fn(|index| {
            let stimulus = Stimulus::VARIANTS[index];
            let (most, eighths) = stimulus.profile();
            let needless = matches!(stimulus, Stimulus::Handover) && !manual_handover;
            if random.below(8) < eighths && !needless {
                total += random.between(most.div_ceil(4), most);
            }
            total
        });
        // A node that knows a decision corrects the others, so most trouble needs decisions unknown.
        let stifled = std::array::from_fn(|index| match Kind::VARIANTS[index] {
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
            thresholds,
            regroup: Odds::among(&[4, 10, 16, 16], random),
            lag: Odds::among(&[0, 0, 1, 3], random),
            stale: Odds::among(&[0, 2, 5, 12], random),
            duplicated,
            uneven: Odds::among(&[0, 0, 4, 12], random),
            swing: Odds::among(&[0, 12, 16], random),
            most_in_flight: 8 << random.below(3),
            trims_first: random.one_in(2),
            cut_short: Odds::among(&[0, 0, 3, 6], random),
            eager: Odds::among(&[0, 10, 16], random),
            stifled,
            reorders: random.one_in(2),
            varies_protocol: random.one_in(4),
        }
    }

    pub fn stimulus(&self, random: &mut Random) -> Stimulus {
        Stimulus::VARIANTS[random.weighted(&self.thresholds)]
    }
}

/// The rules may refuse it.
pub(super) fn draw_setup(rules: Rules, stormy: bool, random: &mut Random) -> Setup {
    let size = [3, 3, 3, 3, 4, 5, 5, 5][random.below(8)];
    Setup {
        voters: (1..=size).map(NodeId).collect(),
        learners: random.one_in(16).then_some(NodeId(size + 1)).into_iter().collect(),
        mode: if random.one_in(4) { Mode::Rotating } else { Mode::Leader },
        quorums: random.one_in(8).then(|| draw_quorums(size.into(), random)),
        seed: if stormy { random.next_u64() >> 40 } else { 1 },
        latency: if stormy { (1, 10 << random.below(4)) } else { Setup::default().latency },
        rules,
        ..Setup::default()
    }
}

/// Mostly sizes that only just intersect, and sometimes any.
pub(super) fn draw_quorums(voters: usize, random: &mut Random) -> Quorums {
    let [read, any] = [(); 2].map(|()| random.between(1, voters as u32) as u16);
    Quorums { read, write: if random.one_in(4) { any } else { voters as u16 + 1 - read } }
}
