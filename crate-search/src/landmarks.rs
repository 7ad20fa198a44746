//! Runs kept where they got into an unusual situation.
//!
//! Later runs go on from the copies. So trouble that needs three rare things in a row costs about
//! their sum, and not their product.

use stopsign_world::random::Random;

const SEQUELS_TO_WEAR_OUT: u32 = 8;
/// A longer run would be slow to copy and to shrink.
const MOST_ACTIONS: usize = 250;

pub(crate) struct Landmarks<Situation, Trial>(Vec<Landmark<Situation, Trial>>);

/// A run as it stood on getting into a situation.
struct Landmark<Situation, Trial> {
    situation: Situation,
    trial: Trial,
    sequels: u32,
    /// How many runs have got into the situation. The rarer it is, the more sequels it gets.
    arrivals: u32,
    /// The run may be a dead end, so after this many sequels the next to get here replaces it.
    worn_at: u32,
}

impl<Situation, Trial> Default for Landmarks<Situation, Trial> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Situation: PartialEq, Trial: Clone> Landmarks<Situation, Trial> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A run to go on from: of four that are drawn, the one that has had the least attention.
    pub fn pick(&mut self, random: &mut Random) -> Option<&Trial> {
        let attention = |&index: &usize| {
            let Landmark { sequels, arrivals, .. } = self.0[index];
            (sequels + 1) * (arrivals.isqrt() + 2)
        };
        let index =
            [(); 4].map(|()| random.below(self.0.len())).into_iter().min_by_key(attention)?;
        let landmark = &mut self.0[index];
        landmark.sequels += 1;
        Some(&landmark.trial)
    }

    /// Takes a run of so many `actions` that has just got into `situation`.
    pub fn note(&mut self, situation: Situation, trial: &Trial, actions: usize) {
        if actions > MOST_ACTIONS {
            return;
        }
        let Some(known) = self.0.iter_mut().find(|known| known.situation == situation) else {
            let (trial, worn_at) = (trial.clone(), SEQUELS_TO_WEAR_OUT);
            return self.0.push(Landmark { situation, trial, sequels: 0, arrivals: 1, worn_at });
        };
        known.arrivals += 1;
        if known.sequels >= known.worn_at {
            (known.trial, known.worn_at) = (trial.clone(), known.sequels + SEQUELS_TO_WEAR_OUT);
        }
    }
}
