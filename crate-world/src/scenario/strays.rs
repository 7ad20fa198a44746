//! Names that stand for nothing. They are typos, and would silently do nothing.

use std::collections::BTreeSet;

use super::cursor::Parsed;
use super::parse_action::selector_keywords;
use super::spelling::suggestion;
use super::{Expectation, Line, Problem, Scenario, Statement};
use crate::action::Action;
use crate::world::ActionError;

/// A cut or a pattern may name a machine that appears later, so the world lets it name any.
pub(super) fn check_machines(scenario: &Scenario) -> Parsed<()> {
    let setup = &scenario.setup;
    let mut named: BTreeSet<_> = setup.voters.iter().chain(&setup.learners).collect();
    for statement in scenario.statements() {
        let Statement::Act(action) = statement else { continue };
        match action.whole() {
            Action::Reconfigure { next, .. } => {
                named.extend(next.voters.iter().chain(&next.learners))
            }
            Action::Chaos(_) => return Ok(()),
            _ => {}
        }
    }
    for Line { statement, span } in scenario.lines.iter() {
        let mentioned = match statement {
            Statement::Act(action) => action.machines_mentioned(),
            Statement::Expect(Expectation::Traffic { pattern, .. }) => pattern.machines(),
            _ => continue,
        };
        if let Some(stranger) = mentioned.into_iter().find(|id| !named.contains(id)) {
            return Err(Problem::of_action(span.clone(), &ActionError::NoSuchMachine(stranger)));
        }
    }
    Ok(())
}

/// Any word can be a name, so a misspelt kind reads as one.
pub(super) fn check_names(scenario: &Scenario, text: &str) -> Parsed<()> {
    let mut names = BTreeSet::new();
    for Line { statement, span } in scenario.lines.iter() {
        let (pattern, given) = match statement {
            Statement::Act(action) => (action.pattern(), action.given_name()),
            Statement::Expect(Expectation::Traffic { pattern, .. }) => (Some(pattern), None),
            _ => continue,
        };
        let name = pattern.and_then(|pattern| pattern.name.as_deref());
        if let Some(name) = name.filter(|name| !names.contains(name)) {
            let found = text[span.clone()].rfind(name).map(|at| span.start + at);
            let place = found.map_or(span.clone(), |start| start..start + name.len());
            let keywords = selector_keywords().map(|it| -> &str { it });
            let nearest = suggestion(name, names.iter().copied().chain(keywords));
            let error = ActionError::NoSuchName(name.into());
            return Err(Problem::unusable(
                place,
                error.to_string(),
                nearest.unwrap_or(error.help()),
            ));
        }
        names.extend(given);
    }
    Ok(())
}
