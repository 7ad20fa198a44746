//! Where schedules start.

use std::cell::OnceCell;
use std::rc::Rc;

use stopsign_world::configuration::Mode;
use stopsign_world::rule::Rules;
use stopsign_world::scenario::{Problem, ProblemKind, Scenario, Statement};
use stopsign_world::setup::Setup;
use stopsign_world::world::World;
use strum::VariantArray;

use super::names::Names;
use super::replay::with_rules_on;
use super::salvage::salvage;
use super::{Finding, Hit};

pub(super) enum Origin {
    /// The search picks the set-ups.
    Own(Rules),
    Given(Box<Prefix>),
}

pub(super) struct Prefix {
    scenario: Scenario,
    pub world: World,
    pub failed_expectations: Vec<Problem>,
    names: Names,
    with_rules_on: OnceCell<Option<World>>,
}

impl Origin {
    pub fn after(scenario: &Scenario) -> Result<Self, Problem> {
        let salvaged = salvage(scenario, |_| {})?;
        let problems: Vec<_> = salvaged.left_out.into_iter().map(|(_, problem)| problem).collect();
        if let Some(problem) = problems.iter().find(|problem| problem.kind == ProblemKind::Unusable)
        {
            return Err(problem.clone());
        }
        let (scenario, world) = (salvaged.scenario, salvaged.world);
        let actions = scenario.statements().filter_map(|statement| match statement {
            Statement::Act(action) => Some(action),
            _ => None,
        });
        let names = Names::default().also_avoiding(actions);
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
            Self::Own(_) => World::new(setup.clone()).ok(),
            Self::Given(prefix) => Some(prefix.world.clone()),
        }
    }

    pub fn world_with_rules_on(&self, setup: &Setup) -> Option<World> {
        match self {
            Self::Own(_) => World::new(with_rules_on(setup)).ok(),
            Self::Given(prefix) => {
                let replay = || {
                    let scenario =
                        Scenario { setup: with_rules_on(setup), ..prefix.scenario.clone() };
                    Some(salvage(&scenario, |_| {}).ok()?.world)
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

    fn statements(&self) -> impl Iterator<Item = &Statement> {
        let prefix = match self {
            Self::Own(_) => None,
            Self::Given(prefix) => Some(&prefix.scenario),
        };
        prefix.into_iter().flat_map(Scenario::statements)
    }

    pub fn write_up(&self, Hit { schedule, symptom }: &Hit, seed: u64) -> Finding {
        let mut setup = Setup::clone(&schedule.setup);
        if setup.title.is_empty() {
            setup.title = symptom.title(setup.rules);
        }
        let actions = schedule.actions.iter().cloned().map(Statement::Act);
        let mut statements: Vec<_> = self.statements().cloned().chain(actions).collect();
        let claim = Statement::Expect(symptom.expectation());
        if statements.last() != Some(&claim) {
            statements.push(claim);
        }
        Finding { scenario: Scenario::new(Rc::new(setup), statements), symptom: *symptom, seed }
    }
}
