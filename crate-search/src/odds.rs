//! Chances that a run draws once, and then tries often.

use stopsign_world::random::Random;

/// A chance in sixteenths.
#[derive(Clone, Copy, Default)]
pub(crate) struct Odds(pub u8);

impl Odds {
    pub fn among(choices: &[u8], random: &mut Random) -> Self {
        Self(choices[random.below(choices.len())])
    }

    pub fn comes_up(self, random: &mut Random) -> bool {
        self.0 > 0 && random.below(16) < self.0.into()
    }
}
