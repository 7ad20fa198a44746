//! A search in progress, over the core or over a guest.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use stopsign_scenario::{Problem, Scenario};
use stopsign_world::guest::{Guest, Trouble};
use stopsign_world::rule::Rules;

use crate::core_search::CoreSearch;
use crate::coverage::Coverage;
use crate::finding::Finding;
use crate::guest::{GuestSearch, Troubles};
use crate::origin::Origin;
use crate::shrink::{Generator, shrink};
use crate::write_up::write_up;

/// Its work is a fixed sequence of *turns*, and the first turn with a hit decides the finding.
pub struct Search {
    origin: Origin,
    over: Over,
    finding: Option<Finding>,
}

enum Over {
    Core(Box<CoreSearch>),
    Guest(Box<GuestSearch>),
}

impl Search {
    /// Searches from set-ups of its own.
    pub fn with_rules(rules: Rules, seeds: RangeInclusive<u64>) -> Self {
        Self::new(Origin::Own(rules), None, Troubles::ALL, seeds)
    }

    /// The same over a node of the user's own. Stop once there is [`Self::trouble`].
    pub fn over_guest(guest: Guest, rules: Rules, seeds: RangeInclusive<u64>) -> Self {
        Self::new(Origin::Own(rules), Some(guest), Troubles::ALL, seeds)
    }

    /// Searches from the end of `scenario`, whose set-up and statements begin the finding.
    /// If it has `chaos`, `loss` or `clients`, the finding is shrunk as a whole, in one long slice.
    /// Expectations that do not hold are left out: show [`Self::failed_expectations`] to the user.
    pub fn from_scenario(scenario: &Scenario, seeds: RangeInclusive<u64>) -> Result<Self, Problem> {
        let guest = scenario.setup.guest.clone();
        if guest.as_ref().is_some_and(|guest| !guest.has_program()) {
            let message = "a recording cannot be searched";
            return Err(Problem::unusable(0..0, message, Trouble::Unanswered.help()));
        }
        Ok(Self::new(Origin::after(scenario)?, guest, Troubles::ALL, seeds))
    }

    pub(crate) fn new(
        origin: Origin,
        guest: Option<Guest>,
        troubles: Troubles,
        seeds: RangeInclusive<u64>,
    ) -> Self {
        let over = match guest {
            Some(guest) => Over::Guest(Box::new(GuestSearch::new(guest, &origin, troubles, seeds))),
            None => Over::Core(Box::new(CoreSearch::new(&origin, seeds))),
        };
        Self { origin, over, finding: None }
    }

    /// What was wrong with each expectation that [`Self::from_scenario`] left out.
    pub fn failed_expectations(&self) -> &[Problem] {
        match &self.origin {
            Origin::Own(_) => &[],
            Origin::Given(prefix) => &prefix.failed_expectations,
        }
    }

    /// Takes only the turns of worker `index` among `count`. Of the workers' findings, the one from
    /// the lowest [`Self::turn`] counts. Over the core, it is what a single search finds.
    #[must_use]
    pub fn share(mut self, index: usize, count: NonZeroUsize) -> Self {
        let (index, count) = (index as u64, count.get() as u64);
        match &mut self.over {
            Over::Core(search) => search.share(index, count),
            Over::Guest(search) => search.share(index, count),
        }
        self
    }

    /// The turn to be taken next, or else the one that had the hit.
    pub fn turn(&self) -> u64 {
        match &self.over {
            Over::Core(search) => search.turn,
            Over::Guest(search) => search.turn,
        }
    }

    /// Once there is a hit, how many actions it has been shrunk to so far.
    pub fn shrinking(&self) -> Option<usize> {
        match &self.over {
            Over::Core(search) => search.shrinking(),
            Over::Guest(search) => search.shrinking(),
        }
    }

    /// What has been searched, not counting the work on a hit.
    pub fn coverage(&self) -> Coverage {
        match &self.over {
            Over::Core(search) => search.coverage,
            Over::Guest(search) => search.coverage,
        }
    }

    /// Why a guest cannot be searched any further.
    pub fn trouble(&self) -> Option<Trouble> {
        match &self.over {
            Over::Core(_) => None,
            Over::Guest(search) => search.trouble(),
        }
    }

    /// Does a slice of work. Once the finding is ready, every call returns it. One over a guest has
    /// been repeated by a restarted program.
    pub fn work(&mut self) -> Option<Finding> {
        if self.finding.is_none() && self.trouble().is_none() {
            let (hit, seed) = match &mut self.over {
                Over::Core(search) => search.work(&self.origin),
                Over::Guest(search) => search.work(&self.origin),
            }?;
            let finding = in_plain_statements(write_up(&hit, &self.origin, seed));
            self.finding = finding.repeat().is_ok().then_some(finding);
        }
        self.finding.clone()
    }
}

/// A reader learns nothing from `chaos 120s`, so a finding that has such a line is shrunk as a whole.
fn in_plain_statements(finding: Finding) -> Finding {
    let is_generated = Generator::is_among(finding.scenario.actions());
    match is_generated.then(|| shrink(&finding.scenario, |_| {})) {
        Some(Ok(shrunk)) => Finding { seed: finding.seed, ..shrunk.finding },
        _ => finding,
    }
}
