//! Where schedules start.

use std::cell::OnceCell;
use std::rc::Rc;

use stopsign_scenario::{Problem, ProblemKind, Scenario, Statement};
use stopsign_world::configuration::Mode;
use stopsign_world::rule::Rules;
use stopsign_world::setup::Setup;
use stopsign_world::world::World;
use strum::VariantArray;

use crate::lenient::play_leniently;
use crate::names::Names;
use crate::schedule::{Played, Schedule, play};

pub(crate) enum Origin {
    /// The search picks the set-ups.
    Own(Rules),
    /// Schedules go on from the end of a scenario.
    Given(Box<Prefix>),
}

pub(crate) struct Prefix {
    scenario: Scenario,
    pub world: World,
    pub failed_expectations: Vec<Problem>,
    names: Names,
    with_rules_on: OnceCell<Option<World>>,
}

impl Origin {
    pub fn after(scenario: &Scenario) -> Result<Self, Problem> {
        let run = play_leniently(scenario, |_| {})?;
        let problems: Vec<_> = run.left_out.into_iter().map(|(_, problem)| problem).collect();
        if let Some(problem) = problems.iter().find(|problem| problem.kind == ProblemKind::Unusable)
        {
            return Err(problem.clone());
        }
        let (scenario, world) = (run.scenario, run.world);
        let names = Names::unused_in(&scenario);
        Ok(Self::Given(Box::new(Prefix {
            scenario,
            world,
            failed_expectations: problems,
            names,
            with_rules_on: OnceCell::new(),
        })))
    }

    /// The world in which a schedule with this set-up begins, unless the set-up is refused.
    pub fn world(&self, setup: &Rc<Setup>) -> Option<World> {
        match self {
            Self::Own(_) => started(setup.clone()),
            Self::Given(prefix) => Some(prefix.world.clone()),
        }
    }

    /// The world at the end of a schedule.
    pub fn play(&self, schedule: &Schedule) -> Option<World> {
        Some(play_all(self.world(&schedule.setup)?, schedule).0)
    }

    /// Whether `schedule` copies or overtakes on links that a guest was promised would do neither,
    /// though `model` does not.
    pub fn breaks_link_order(&self, schedule: &Schedule, model: &Schedule) -> bool {
        let is_disordered = |schedule: &Schedule| {
            self.play(schedule).is_some_and(|end| end.guest_traffic().is_disordered)
        };
        schedule.setup.guest.is_some() && is_disordered(schedule) && !is_disordered(model)
    }

    /// The same with all rules on, and how many actions were skipped on the way.
    pub fn play_with_rules_on(&self, schedule: &Schedule) -> Option<(World, usize)> {
        Some(play_all(self.world_with_rules_on(&schedule.setup)?, schedule))
    }

    fn world_with_rules_on(&self, setup: &Setup) -> Option<World> {
        match self {
            Self::Own(_) => started(with_rules_on(setup)),
            Self::Given(prefix) => {
                let replay = || {
                    let scenario =
                        Scenario { setup: with_rules_on(setup), ..prefix.scenario.clone() };
                    Some(play_leniently(&scenario, |_| {}).ok()?.world)
                };
                prefix.with_rules_on.get_or_init(replay).clone()
            }
        }
    }

    /// The worlds that the exhaustive search starts from.
    pub fn roots(&self) -> Vec<World> {
        match *self {
            Self::Own(rules) => {
                let setup = |&mode| Rc::new(Setup { mode, rules, ..Setup::default() });
                Mode::VARIANTS.iter().filter_map(|mode| self.world(&setup(mode))).collect()
            }
            Self::Given(ref prefix) => vec![prefix.world.clone()],
        }
    }

    /// Names that the statements before the schedule do not use.
    pub fn names(&self) -> Names {
        match self {
            Self::Own(_) => Names::default(),
            Self::Given(prefix) => prefix.names.clone(),
        }
    }

    /// Those that come before the schedule.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        let prefix = match self {
            Self::Own(_) => None,
            Self::Given(prefix) => Some(&prefix.scenario),
        };
        prefix.into_iter().flat_map(Scenario::statements)
    }
}

fn started(setup: Rc<Setup>) -> Option<World> {
    let mut world = World::new(setup).ok()?;
    world.start_guests();
    Some(world)
}

fn play_all(mut world: World, schedule: &Schedule) -> (World, usize) {
    let outcomes = schedule.actions.iter().map(|action| play(&mut world, action));
    let skipped = outcomes.filter(|&played| played != Played::Done).count();
    (world, skipped)
}

pub(crate) fn with_rules_on(setup: &Setup) -> Rc<Setup> {
    let title = match setup.title.is_empty() || setup.rules.all_on() {
        true => setup.title.clone(),
        false => "The same schedule with all rules on".into(),
    };
    Rc::new(Setup { title, rules: setup.rules.intact(), ..setup.clone() })
}
