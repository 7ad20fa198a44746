//! From a user's run to a few statements that fail alike.

use stopsign_scenario::{Problem, Scenario};
use stopsign_world::guest::Trouble;
use strum::VariantArray;

use super::aim::{Aim, failing_like};
use super::by_hand::by_hand;
use super::detour::Detours;
use super::diagnosis::{NotShrunk, diagnose};
use super::guest_shrinker::GuestShrinker;
use super::rewrites::Rewrite;
use super::shrinker::{Shrinker, statements};
use super::spell_out::{Generator, spell_out};
use crate::finding::{Finding, Symptom};
use crate::origin::Origin;
use crate::schedule::{Hit, Schedule};
use crate::write_up::write_up;

/// How many events each stage may spend. They bound the time, and keep the result the same everywhere.
const STEPS_TO_ABRIDGE: u64 = 3_000_000;
const STEPS_TO_THIN: u64 = 1_000_000;
const STEPS_TO_POLISH: u64 = 1_000_000;
const STEPS_FOR_DETOURS: u64 = 5_000_000;

/// A result with no more statements than this is not worth a detour.
const SHORT_ENOUGH: usize = 25;
/// A longer schedule would use up the steps on its first few actions.
const MOST_ACTIONS_TO_POLISH: usize = 100;

#[derive(Clone, Debug)]
pub struct Shrunk {
    pub finding: Finding,
    /// The run itself stayed long, and this is a shorter way to the same failure: from its set-up,
    /// with no other rule off and no other kind of trouble.
    pub is_detour: bool,
}

impl Shrunk {
    /// What to tell the user of a detour.
    pub const DETOUR: &str = "Your run’s own events stayed long. This is a shorter way to the same \
        failure, from its set-up and with no kind of trouble that it lacks.";
}

/// Makes plain statements of a run that violates a check, stalls or does not end, and as few as it
/// can. `on_progress` is told often how many there are so far.
pub fn shrink(
    scenario: &Scenario,
    mut on_progress: impl FnMut(usize),
) -> Result<Shrunk, NotShrunk> {
    if scenario.setup.guest.as_ref().is_some_and(|guest| !guest.has_program()) {
        let problem =
            Problem::unusable(0..0, "a recording cannot be shrunk", Trouble::Unanswered.help());
        return Err(NotShrunk::Unusable(problem));
    }
    let hit = diagnose(scenario)?;
    let origin = Origin::Own(hit.schedule.setup.rules);
    if let Some(guest) = &scenario.setup.guest {
        let mut shrinker = GuestShrinker::new(hit, guest.clone());
        while !shrinker.work(&origin) {
            on_progress(statements(&shrinker.best().schedule));
        }
        let finding = write_up(shrinker.best(), &origin, scenario.setup.seed);
        finding.repeat().map_err(|trouble| NotShrunk::Unusable(Problem::of_trouble(trouble)))?;
        return Ok(Shrunk { finding, is_detour: false });
    }
    let mut reduction =
        Reduction { origin, on_progress: &mut on_progress, fewest: usize::MAX, spent: 0 };
    let run = reduction.spelt_out(hit);
    let mut own = reduction.reduce(run.clone());
    // Chaos that could be spelt out only at the end leaves a long run that nothing has cut down yet.
    if own.schedule.actions.len() > MOST_ACTIONS_TO_POLISH {
        own = reduction.reduce(own);
    }
    let detour = reduction.detour(&run.schedule, &own);
    let is_detour = detour.is_some();
    let finding = write_up(&detour.unwrap_or(own), &reduction.origin, scenario.setup.seed);
    Ok(Shrunk { finding, is_detour })
}

/// Less is better.
fn length(hit: &Hit) -> (bool, usize) {
    (Generator::is_among(&hit.schedule.actions), statements(&hit.schedule))
}

struct Reduction<'a> {
    origin: Origin,
    on_progress: &'a mut dyn FnMut(usize),
    /// The fewest statements that have been reported.
    fewest: usize,
    /// Events so far.
    spent: u64,
}

impl Reduction<'_> {
    fn reduce(&mut self, run: Hit) -> Hit {
        let abridged = self.rewrite(run, Rewrite::SWEEPING, STEPS_TO_ABRIDGE);
        let abridged = self.spelt_out(abridged);
        let timed = self.rewrite(abridged, Rewrite::THINNING, STEPS_TO_THIN);
        let by_hand =
            by_hand(&timed.schedule).and_then(|schedule| self.fails_like(&timed, schedule));
        let by_hand = by_hand.map(|hit| self.rewrite(hit, Rewrite::THINNING, STEPS_TO_THIN));
        let timed = self.polish(timed);
        let timed = self.spelt_out(timed);
        let by_hand = by_hand.map(|hit| self.polish(hit));
        by_hand.filter(|by_hand| length(by_hand) <= length(&timed)).unwrap_or(timed)
    }

    /// A shorter way than `own`, if that is too long.
    fn detour(&mut self, run: &Schedule, own: &Hit) -> Option<Hit> {
        let mut detours = Detours::new(run, own, &self.origin);
        let (mut shorter, until) = (None, self.spent + STEPS_FOR_DETOURS);
        loop {
            let best = shorter.as_ref().unwrap_or(own);
            if length(best) <= (false, SHORT_ENOUGH) || self.spent >= until {
                return shorter;
            }
            let (steps, schedule) = detours.run(&best.schedule, &self.origin);
            self.spend(steps);
            let Some(hit) = schedule.and_then(|schedule| self.fails_like(own, schedule)) else {
                continue;
            };
            let reported = std::mem::replace(&mut self.fewest, 0);
            let rough = self.rewrite(hit, Rewrite::ROUGH, STEPS_TO_THIN);
            let polished = detours.admits(&rough.schedule).then(|| self.polish(rough));
            self.fewest = reported;
            if let Some(hit) = polished.filter(|hit| length(hit) < length(best)) {
                self.fewest = statements(&hit.schedule);
                shorter = Some(hit);
            }
        }
    }

    /// A generator stays for now if the failure hangs on the very instant of its events.
    fn spelt_out(&mut self, mut hit: Hit) -> Hit {
        for &generator in Generator::VARIANTS {
            let plain = spell_out(&hit.schedule, generator);
            let plain = plain.and_then(|schedule| match hit.symptom {
                // With the rules on, faults that were drawn for this run can hit anything, so only
                // the shorter forms are asked to show that the rule is to blame.
                Symptom::Stall => {
                    let stalls = self.origin.play(&schedule)?.stalls_for_good();
                    stalls.then_some(Hit { schedule, symptom: Symptom::Stall })
                }
                _ => self.fails_like(&hit, schedule),
            });
            if let Some(plain) = plain {
                self.fewest = usize::MAX;
                hit = plain;
            }
        }
        hit
    }

    fn polish(&mut self, hit: Hit) -> Hit {
        match hit.schedule.actions.len() <= MOST_ACTIONS_TO_POLISH {
            true => self.rewrite(hit, Rewrite::FINE, STEPS_TO_POLISH),
            false => hit,
        }
    }

    fn rewrite(&mut self, hit: Hit, rewrites: &'static [Rewrite], most_steps: u64) -> Hit {
        let (mut shrinker, until) =
            (Shrinker::new(hit, rewrites, Aim::Same), self.spent + most_steps);
        let mut actions = None;
        while !shrinker.is_done() && self.spent < until {
            let schedule = &shrinker.best.schedule;
            if actions.replace(schedule.actions.len()) != Some(schedule.actions.len()) {
                self.fewest = self.fewest.min(statements(schedule));
            }
            let steps = shrinker.advance(&self.origin);
            self.spend(steps);
        }
        shrinker.confirm(&self.origin);
        shrinker.best
    }

    fn fails_like(&mut self, model: &Hit, schedule: Schedule) -> Option<Hit> {
        failing_like(model, schedule, &self.origin, &mut self.spent)
    }

    fn spend(&mut self, steps: u64) {
        self.spent += steps;
        if self.fewest > 0 {
            (self.on_progress)(self.fewest);
        }
    }
}
