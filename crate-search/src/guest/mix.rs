//! The character of one run over a guest.

use stopsign_world::envelope::Kind;
use stopsign_world::faults::Weights;
use stopsign_world::fingerprint::fingerprint;
use stopsign_world::random::Random;

use crate::odds::Odds;

/// What a search may do besides campaigns, proposals, ticks, and envelopes that are late or lost.
#[derive(Clone, Copy)]
pub(crate) struct Troubles {
    /// The numbers of voters, each as often as it is to be drawn.
    pub sizes: &'static [u16],
    pub copies: bool,
    pub restarts: bool,
    pub stalls: bool,
    /// With calls and stop signs.
    pub chaos: bool,
}

impl Troubles {
    pub const ALL: Self = Self {
        sizes: &[3, 3, 3, 3, 4, 5, 5, 5],
        copies: true,
        restarts: true,
        stalls: true,
        chaos: true,
    };
}

/// What begins an episode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stimulus {
    /// A campaign, and perhaps proposals by the winner.
    Election,
    Propose,
    /// A leader's clock runs until it has something to say.
    Heartbeat,
    /// A crash and a restart.
    Reboot,
    /// The same within a machine's next save.
    RebootInSave,
    /// A few steps of any kind, with no plan.
    Scramble,
    /// Time passes for those that hear each other.
    Wait,
    Call,
    Reconfigure,
}

/// Each with its greatest weight, and in how many runs of eight it comes at all.
const STIMULI: [(Stimulus, u32, usize); 9] = [
    (Stimulus::Election, 24, 8),
    (Stimulus::Propose, 12, 7),
    (Stimulus::Heartbeat, 8, 4),
    (Stimulus::Reboot, 16, 4),
    (Stimulus::RebootInSave, 4, 1),
    (Stimulus::Scramble, 8, 2),
    (Stimulus::Wait, 4, 1),
    (Stimulus::Call, 4, 1),
    (Stimulus::Reconfigure, 2, 1),
];

#[derive(Clone)]
pub(super) struct Mix {
    weights: Weights<{ STIMULI.len() }>,
    /// That an episode changes which machines hear each other.
    pub regroup: Odds,
    /// That all who were absent come back.
    pub swap_absent: Odds,
    /// That a proposal reaches fewer than a majority, or a campaign does.
    pub few_hear_proposal: Odds,
    pub few_hear_campaign: Odds,
    /// That an envelope sent in an episode stays in flight beyond it.
    pub lag: Odds,
    /// That an envelope left from earlier episodes arrives in this one.
    pub stale: Odds,
    /// That envelopes stop flowing once a node leads, or once one decides.
    pub stops_at_news: Odds,
    /// That they stop after a few.
    pub cut_short: Odds,
    pub proposes_at_once: Odds,
    /// That a machine reboots straight after it has saved something.
    pub reboots_after_save: Odds,
    pub reorders: bool,
    copies: bool,
    /// Gives each kind of envelope odds of its own in this run.
    salt: u64,
}

impl Mix {
    pub fn draw(troubles: Troubles, random: &mut Random) -> Self {
        let weights = Weights::draw(&STIMULI, random, |&(stimulus, most, eighths), random| {
            let is_allowed = match stimulus {
                Stimulus::Reboot | Stimulus::RebootInSave => troubles.restarts,
                Stimulus::Call | Stimulus::Reconfigure => troubles.chaos,
                _ => true,
            };
            (random.below(8) < eighths && is_allowed).then_some(most)
        });
        let reboots: &[u8] = if troubles.restarts { &[0, 0, 0, 2, 6] } else { &[0] };
        Self {
            weights,
            regroup: Odds::among(&[10, 16, 16], random),
            swap_absent: Odds::among(&[0, 8, 14], random),
            few_hear_proposal: Odds::among(&[0, 6, 10], random),
            few_hear_campaign: Odds::among(&[0, 0, 2, 6], random),
            lag: Odds::among(&[0, 0, 1, 3], random),
            stale: Odds::among(&[0, 0, 2, 5, 12], random),
            stops_at_news: Odds::among(&[4, 12, 16, 16], random),
            cut_short: Odds::among(&[0, 0, 3, 6], random),
            proposes_at_once: Odds::among(&[6, 12, 16], random),
            reboots_after_save: Odds::among(reboots, random),
            reorders: random.one_in(2),
            copies: troubles.copies && random.one_in(3),
            salt: random.next_u64(),
        }
    }

    pub fn stimulus(&self, random: &mut Random) -> Stimulus {
        self.weights.pick(&STIMULI, random).0
    }

    /// That an envelope of this kind arrives twice.
    pub fn copied(&self, kind: Kind) -> Odds {
        if self.copies { self.odds_for(kind, 0, &[0, 4, 12]) } else { Odds(0) }
    }

    /// That one stays in flight, over and above [`Self::lag`].
    pub fn withheld(&self, kind: Kind) -> Odds {
        self.odds_for(kind, 1, &[0, 0, 0, 0, 0, 0, 4, 10])
    }

    fn odds_for(&self, kind: Kind, purpose: u8, choices: &[u8]) -> Odds {
        Odds(
            choices
                [(fingerprint((self.salt, purpose, kind.name())) % choices.len() as u64) as usize],
        )
    }
}
