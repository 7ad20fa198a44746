//! The character of one run over a guest.

use stopsign_world::faults::Weights;
use stopsign_world::random::Random;

use crate::odds::Odds;

/// What a search may do besides campaigns, proposals, ticks, and envelopes that are late or lost.
#[derive(Clone, Copy)]
pub(crate) struct Troubles {
    /// The numbers of voters, smallest first, each as often as it is to be drawn.
    pub sizes: &'static [u16],
    pub copies: bool,
    pub restarts: bool,
    pub stalls: bool,
    /// With calls and stop signs.
    pub chaos: bool,
}

impl Troubles {
    pub const ALL: Self = Self {
        sizes: &[3, 3, 4, 5, 5, 5, 5, 5],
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
    /// Envelopes from earlier episodes arrive.
    Echo,
    /// The majority that knows least of a decision goes on by itself.
    Secession,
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

/// Each with its greatest weight, and in how many runs of sixteen it comes at all.
const STIMULI: [(Stimulus, u32, usize); 11] = [
    (Stimulus::Election, 24, 16),
    (Stimulus::Propose, 16, 14),
    (Stimulus::Heartbeat, 6, 5),
    (Stimulus::Echo, 12, 8),
    (Stimulus::Secession, 8, 8),
    (Stimulus::Reboot, 12, 5),
    (Stimulus::RebootInSave, 4, 1),
    (Stimulus::Scramble, 12, 2),
    (Stimulus::Wait, 4, 1),
    (Stimulus::Call, 4, 1),
    (Stimulus::Reconfigure, 2, 1),
];

#[derive(Clone)]
pub(super) struct Mix {
    weights: Weights<{ STIMULI.len() }>,
    /// That those who lead or know a decision are the first to be left out of an episode.
    pub shuns_informed: Odds,
    /// That all who were left out of the last one come back.
    pub swaps_absent: Odds,
    /// That a proposal reaches fewer than a majority, or a campaign does.
    pub few_hear_proposal: Odds,
    pub few_hear_campaign: Odds,
    /// That the answers to one stay in flight.
    pub answers_lag: Odds,
    /// That any one envelope does.
    pub lag: Odds,
    /// That a machine gets the envelopes that were left for it, when it campaigns or proposes.
    pub gets_leftovers: Odds,
    /// That envelopes stop flowing once a node leads, and once one decides.
    pub stops_at_election: Odds,
    pub stops_at_decision: Odds,
    pub proposes_at_once: Odds,
    /// That an envelope arrives twice.
    pub copies: Odds,
    /// That a machine reboots at the end of an episode in which it has heard from another.
    pub reboots_listeners: Odds,
    /// That a leader's envelopes from earlier episodes go ahead of its new ones.
    pub sends_backlog: Odds,
    /// Whether two machines take turns at campaigning, and no other does.
    pub is_duel: bool,
    pub reorders: bool,
}

impl Mix {
    pub fn draw(troubles: Troubles, random: &mut Random) -> Self {
        let weights = Weights::draw(&STIMULI, random, |&(stimulus, most, sixteenths), random| {
            let is_allowed = match stimulus {
                Stimulus::Reboot | Stimulus::RebootInSave => troubles.restarts,
                Stimulus::Call | Stimulus::Reconfigure => troubles.chaos,
                _ => true,
            };
            (random.below(16) < sixteenths && is_allowed).then_some(most)
        });
        let only_if = |is_allowed, odds| if is_allowed { odds } else { Odds(0) };
        Self {
            weights,
            shuns_informed: Odds::among(&[2, 8, 8, 14], random),
            swaps_absent: Odds::among(&[0, 8, 14], random),
            few_hear_proposal: Odds::among(&[2, 8, 12, 15], random),
            few_hear_campaign: Odds::among(&[0, 0, 0, 4, 8], random),
            answers_lag: Odds::among(&[0, 0, 0, 6], random),
            lag: Odds::among(&[0, 0, 0, 0, 1, 3], random),
            gets_leftovers: Odds::among(&[0, 0, 4, 12], random),
            stops_at_election: Odds::among(&[4, 12, 16, 16], random),
            stops_at_decision: Odds::among(&[12, 16, 16], random),
            proposes_at_once: Odds::among(&[8, 14, 16], random),
            copies: only_if(troubles.copies, Odds::among(&[0, 0, 0, 0, 4, 10], random)),
            reboots_listeners: only_if(troubles.restarts, Odds::among(&[0, 0, 0, 4, 12], random)),
            sends_backlog: Odds::among(&[0, 8, 16], random),
            is_duel: random.one_in(2),
            reorders: random.one_in(4),
        }
    }

    pub fn stimulus(&self, random: &mut Random) -> Stimulus {
        self.weights.pick(&STIMULI, random).0
    }
}
