//! Names that stand for nothing. They are typos, and would silently do nothing.

use std::collections::BTreeSet;

use stopsign_core::NodeId;
use stopsign_world::action::Action;
use stopsign_world::envelope::{Kind, Pattern};
use stopsign_world::notation::selector_keywords;
use stopsign_world::text::listed;
use stopsign_world::world::{ActionError, World};

use crate::cursor::Parsed;
use crate::expectation::Expectation;
use crate::problem::Problem;
use crate::spelling::{accent_advice, suggestion};
use crate::statement::{Line, Scenario, Statement};

/// The configuration ids that a run's stop signs have asked for, refused or not.
#[derive(Clone, Debug, Default)]
pub(crate) struct References {
    configurations: BTreeSet<u32>,
}

impl References {
    pub fn note(&mut self, action: &Action, world: &World) {
        if let Action::Reconfigure { at, next } = action {
            let successor = || world.machine(*at)?.configuration_id().checked_add(1);
            self.configurations.extend(next.configuration.or_else(successor));
        }
    }

    /// Only at its end is it known which machines and configurations a run has.
    pub fn check_against_run(&self, scenario: &Scenario, world: &World) -> Parsed<()> {
        check_machines(scenario, world.machines().map(|machine| machine.id))?;
        let proposed = world.catalog().configurations().map(|configuration| configuration.id);
        let known: BTreeSet<_> = proposed.chain(self.configurations.iter().copied()).collect();
        for Line { statement, span } in own_lines(scenario) {
            if let Some(id) = configuration_named(statement).filter(|id| !known.contains(id)) {
                let latest = listed(known.iter().skip(known.len().saturating_sub(8)));
                let help = format!("name one that the run has, such as {latest}");
                return Err(Problem::unusable(
                    span.clone(),
                    format!("there is no configuration {id}"),
                    help,
                ));
            }
        }
        Ok(())
    }
}

impl Scenario {
    /// Whether `world` has every machine and configuration that its lines name.
    pub fn names_only_what_is_in(&self, world: &World) -> bool {
        self.statements().all(|statement| has_all_named(world, statement))
    }

    /// The kinds that it names and that its guest has not been seen to send. Any word can be a guest's
    /// kind, so one of these may be a typo, or just what the scenario is meant to show.
    pub fn unseen_kinds(&self) -> Vec<Kind> {
        let Some(guest) = &self.setup.guest else { return Vec::new() };
        let (seen, mut unseen) = (guest.kinds(), Vec::new());
        for kind in self.statements().filter_map(|statement| pattern_of(statement)?.kind) {
            if !Kind::OF_HOSTS.contains(&kind) && !seen.contains(&kind) && !unseen.contains(&kind) {
                unseen.push(kind);
            }
        }
        unseen
    }
}

/// All but those that a student was given, which may name what only a solution brings in.
fn own_lines(scenario: &Scenario) -> impl Iterator<Item = &Line> {
    let given = scenario.lines_that_set_challenge().filter(|_| scenario.is_attempt());
    scenario.lines.iter().skip(given.unwrap_or(0))
}

fn machines_named(statement: &Statement) -> Vec<NodeId> {
    match statement {
        Statement::Act(action) => action.machines_mentioned(),
        _ => pattern_of(statement).map(Pattern::machines).unwrap_or_default(),
    }
}

/// That of a goal is left out, since only a solution need bring it about.
fn configuration_named(statement: &Statement) -> Option<u32> {
    let id = match statement {
        Statement::Expect(Expectation::Chosen { configuration, .. }) => *configuration,
        _ => pattern_of(statement)?.configuration,
    };
    // A joining machine sends as configuration 0.
    id.filter(|&id| id != 0)
}

/// For a statement that follows `scenario`, which ends in `world`. What is not there yet may still come.
pub(crate) fn names_only_what_exists(
    statement: &Statement,
    scenario: &Scenario,
    world: &World,
) -> bool {
    let name = pattern_of(statement).and_then(|pattern| pattern.name.as_deref());
    has_all_named(world, statement) && name.is_none_or(|name| scenario.gives_name(name))
}

fn has_all_named(world: &World, statement: &Statement) -> bool {
    let is_proposed = |id| world.catalog().configurations().any(|known| known.id == id);
    machines_named(statement).into_iter().all(|id| world.machine(id).is_some())
        && configuration_named(statement).is_none_or(is_proposed)
}

/// The `problem` of `line`, with other help if another line spells one of its words with other accents.
pub(crate) fn with_accent_advice(problem: Problem, line: &Line, scenario: &Scenario) -> Problem {
    let others = scenario.statements().map(Statement::to_string);
    let help = accent_advice(&line.statement.to_string(), others).unwrap_or(problem.help);
    Problem { help, ..problem }
}

fn pattern_of(statement: &Statement) -> Option<&Pattern> {
    match statement {
        Statement::Act(action) => action.pattern(),
        Statement::Expect(Expectation::Traffic { pattern, .. }) => Some(pattern),
        _ => None,
    }
}

/// Checks the machines before the run, unless `chaos` may add some.
pub(crate) fn check_machines_in_text(scenario: &Scenario) -> Parsed<()> {
    let is_chaos = |action: &Action| matches!(action.whole(), Action::Chaos(..));
    if scenario.actions().any(is_chaos) { Ok(()) } else { check_machines(scenario, [].into_iter()) }
}

/// A cut or a pattern may name a machine that appears later, so the world lets it name any.
fn check_machines(scenario: &Scenario, unnamed: impl Iterator<Item = NodeId>) -> Parsed<()> {
    let setup = &scenario.setup;
    let mut known: BTreeSet<_> = setup
        .voters
        .iter()
        .chain(&setup.learners)
        .chain(&setup.proposers)
        .copied()
        .chain(unnamed)
        .collect();
    for action in scenario.actions() {
        if let Action::Reconfigure { next, .. } = action {
            known.extend(next.voters.iter().chain(&next.learners));
        }
    }
    for Line { statement, span } in own_lines(scenario) {
        if let Some(stranger) = machines_named(statement).into_iter().find(|id| !known.contains(id))
        {
            return Err(Problem::of_action(span.clone(), &ActionError::NoSuchMachine(stranger)));
        }
    }
    Ok(())
}

/// Any word can be a name, so a misspelt kind reads as one.
pub(crate) fn check_names(scenario: &Scenario, text: &str) -> Parsed<()> {
    let mut names = BTreeSet::new();
    for Line { statement, span } in scenario.lines.iter() {
        let name = pattern_of(statement).and_then(|pattern| pattern.name.as_deref());
        if let Some(name) = name.filter(|name| !names.contains(name)) {
            let found = text[span.clone()].rfind(name).map(|at| span.start + at);
            let word = found.map_or(span.clone(), |start| start..start + name.len());
            let keywords = selector_keywords().map(|keyword| -> &str { keyword });
            let nearest = accent_advice(name, names.iter())
                .or_else(|| suggestion(name, names.iter().copied().chain(keywords)));
            let error = ActionError::NoSuchName(name.into());
            return Err(Problem::unusable(
                word,
                error.to_string(),
                nearest.unwrap_or(error.help()),
            ));
        }
        if let Statement::Act(action) = statement {
            names.extend(action.given_name());
        }
    }
    Ok(())
}
