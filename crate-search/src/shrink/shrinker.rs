//! Making a hit short and plain, by trying rewrites until none helps.

use std::cmp::Ordering;

use stopsign_world::action::{Action, Intervention, Which};
use stopsign_world::names::Names;
use stopsign_world::setup::Setup;
use stopsign_world::world::World;

use super::aim::{Aim, Effort};
use super::rewrites::Rewrite;
use crate::finding::Symptom;
use crate::origin::Origin;
use crate::schedule::{Hit, Schedule, play, selector_of};
use crate::stall::stalls;

/// Setting a world up or copying it, in events.
const SET_UP_STEPS: u64 = 10;

/// Less is better, in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    statements: usize,
    /// Actions that make no sense with all rules on, so that the two runs are harder to compare.
    skipped_with_rules_on: usize,
    clutter: usize,
    /// Settles ties towards small ids.
    text: String,
}

impl Cost {
    fn of(schedule: &Schedule, origin: &Origin) -> Self {
        let mut text = unnamed_setup(schedule);
        let (statements, setup_words) = (statements(schedule), text.split_whitespace().count());
        text.extend(schedule.actions.iter().map(|action| format!("{action}\n")));
        Self {
            statements,
            skipped_with_rules_on: origin
                .play_with_rules_on(schedule)
                .map_or(0, |(_, skipped)| skipped),
            clutter: 4 * setup_words + schedule.actions.iter().map(clutter).sum::<usize>(),
            text,
        }
    }
}

/// With an `expect` at its end, and without `format`, the title and names.
pub(super) fn statements(schedule: &Schedule) -> usize {
    let setup = unnamed_setup(schedule).lines().count();
    setup - usize::from(!schedule.setup.title.is_empty()) + schedule.actions.len()
}

/// Names must not sway what a run shrinks to.
fn unnamed_setup(schedule: &Schedule) -> String {
    Setup { names: Names::default(), ..Setup::clone(&schedule.setup) }.to_string()
}

/// How much an action asks of a reader.
fn clutter(action: &Action) -> usize {
    let counts =
        selector_of(action).is_some_and(|selector| matches!(selector.which, Which::Nth(2..)));
    let is_vague = selector_of(action)
        .is_some_and(|selector| selector.pattern.kind.is_none() && selector.pattern.name.is_none());
    let extra = match *action {
        Action::Settle => return 0,
        Action::Tick { count: amount, .. } | Action::Run(amount) => 4 + amount.max(1).ilog2(),
        _ if counts => 8,
        Action::Intervene(Intervention::Drop, _) => 0,
        _ if is_vague => 4,
        _ => 0,
    };
    2 + action.to_string().split(' ').count() + extra as usize
}

pub(super) struct Shrinker {
    pub best: Hit,
    aim: Aim,
    /// While it is kept, stalls are judged in haste, and this is the one to fall back on.
    sure_stall: Option<Hit>,
    /// Unknown until it is needed: most rewrites win by length alone.
    cost: Option<Cost>,
    rewrites: &'static [Rewrite],
    /// Which of them is being tried, and before which action.
    rewrite: usize,
    index: usize,
    /// Candidates for that index, the next last, and the world that they share.
    candidates: Vec<Schedule>,
    shared: Option<World>,
    /// Whether anything has helped since the first rewrite was begun.
    improved: bool,
}

impl Shrinker {
    pub fn new(best: Hit, rewrites: &'static [Rewrite], aim: Aim) -> Self {
        let (candidates, shared) = (Vec::new(), None);
        Self {
            sure_stall: (best.symptom == Symptom::Stall).then(|| best.clone()),
            best,
            aim,
            cost: None,
            rewrites,
            rewrite: 0,
            index: 0,
            candidates,
            shared,
            improved: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.rewrite == self.rewrites.len()
    }

    /// Tries one candidate, and returns about how many events that took.
    pub fn advance(&mut self, origin: &Origin) -> u64 {
        let mut steps = SET_UP_STEPS;
        match (self.candidates.pop(), self.shared.is_some()) {
            (Some(candidate), _) => self.attempt(candidate, origin, &mut steps),
            (None, true) => self.move_on(),
            (None, false) => self.list_candidates(origin, &mut steps),
        }
        steps
    }

    fn list_candidates(&mut self, origin: &Origin, steps: &mut u64) {
        let schedule = &self.best.schedule;
        let start = origin.world(&schedule.setup).filter(|_| self.index < schedule.actions.len());
        let Some(mut world) = start else { return self.next_rewrite(origin) };
        let before = world.steps();
        for action in &schedule.actions[..self.index] {
            play(&mut world, action);
        }
        *steps += u64::from(world.steps() - before);
        self.candidates =
            self.rewrites[self.rewrite].candidates(schedule, self.index, &world, origin);
        if self.best.symptom == Symptom::Stall {
            // A stall is most telling when little is cut off.
            let cuts = |schedule: &Schedule| {
                schedule.actions.iter().filter(|action| matches!(action, Action::Cut(_))).count()
            };
            self.candidates.retain(|candidate| cuts(candidate) <= cuts(schedule));
        }
        self.candidates.reverse();
        self.shared = Some(world);
    }

    fn move_on(&mut self) {
        self.shared = None;
        self.index += self.rewrites[self.rewrite].stride(self.best.schedule.actions.len());
    }

    fn next_rewrite(&mut self, origin: &Origin) {
        (self.rewrite, self.index) = (self.rewrite + 1, 0);
        if self.is_done() && std::mem::take(&mut self.improved) {
            self.rewrite = 0;
        } else if self.is_done() {
            self.confirm(origin);
        }
    }

    /// Begins again without haste if the best only seemed to stall. Call it to stop early.
    pub fn confirm(&mut self, origin: &Origin) {
        let Some(sure) = self.sure_stall.take() else { return };
        let Hit { schedule, symptom } = &self.best;
        if *symptom != Symptom::Stall {
            return;
        }
        if origin.play(schedule).is_some_and(|end| stalls(schedule, &end, origin)) {
            self.sure_stall = Some(self.best.clone());
        } else {
            *self = Self { sure_stall: None, ..Self::new(sure, self.rewrites, self.aim) };
        }
    }

    fn attempt(&mut self, candidate: Schedule, origin: &Origin, steps: &mut u64) {
        let Some(hit) = self.try_out(candidate, origin, steps) else { return };
        let graver = hit.symptom.gravity() > self.best.symptom.gravity();
        let (own, best) = (statements(&hit.schedule), statements(&self.best.schedule));
        let mut cost = None;
        if !graver && own >= best {
            if own > best {
                return;
            }
            *steps += 4 * own as u64;
            let best = self.cost.get_or_insert_with(|| Cost::of(&self.best.schedule, origin));
            if *cost.insert(Cost::of(&hit.schedule, origin)) >= *best {
                return;
            }
        }
        (self.best, self.cost, self.improved) = (hit, cost, true);
        self.candidates.clear();
        self.shared = None;
        // Confirming at each halving bounds what a false trail can cost.
        if self.sure_stall.as_ref().is_some_and(|sure| 2 * own <= statements(&sure.schedule)) {
            self.confirm(origin);
        }
    }

    fn try_out(&self, candidate: Schedule, origin: &Origin, steps: &mut u64) -> Option<Hit> {
        let best = &self.best.schedule;
        let shares = candidate.setup == best.setup
            && candidate.actions.get(..self.index) == best.actions.get(..self.index);
        let start = match shares {
            true => (self.shared.clone()?, self.index),
            false => (origin.world(&candidate.setup)?, 0),
        };
        let effort = |own: &Schedule| {
            let would_help = match statements(own).cmp(&statements(best)) {
                Ordering::Equal => Cost::of(own, origin) < Cost::of(best, origin),
                order => order.is_lt(),
            };
            match self.sure_stall {
                _ if !would_help => Effort::None,
                Some(_) => Effort::Hasty,
                None => Effort::Full,
            }
        };
        let hit = self.aim.try_out(self.best.symptom, candidate, start, origin, steps, effort);
        hit.filter(|hit| !origin.breaks_link_order(&hit.schedule, best))
    }
}
