//! A run's actions under other rules, and which rules a counterexample depends on.

use stopsign_scenario::history::History;
use stopsign_scenario::{Expectation, Problem, Scenario, Statement, parse_under};
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::setup::Setup;

pub struct Rerun {
    pub history: History,
    /// How many actions make no sense any more, such as delivering what is never sent.
    pub left_out: usize,
}

/// The statements of `history`, with each row of presses of Step as one `run`.
pub fn tidy_scenario(history: &History) -> Scenario {
    // A branch can name a machine that only the part cut off from it brings in, and not read back.
    parse_under(history.premises(), &history.bare_text())
        .unwrap_or_else(|_| history.scenario().clone())
}

/// Only the actions are kept, since what was said and expected may no longer be true. The run ends
/// by expecting its violations. An error is a set-up that `rules` refuse.
pub fn rerun_under(rules: Rules, scenario: &Scenario) -> Result<Rerun, Problem> {
    let mut history = History::of(&Setup { rules, ..Setup::clone(&scenario.setup) }.to_string())?;
    let actions = scenario.statements().filter(|statement| matches!(statement, Statement::Act(_)));
    let left_out = actions.filter(|&action| history.push(action.clone()).is_err()).count();
    for violation in history.end().observer().violations().to_vec() {
        let expectation = Expectation::Violation(Some(violation.check()));
        history.push(Statement::Expect(expectation)).expect("only an action can be refused");
    }
    Ok(Rerun { history, left_out })
}

/// The rules for a search from nothing with `rule` off. It keeps the format of the `current` rules,
/// unless that does not have the rule.
pub fn rules_from_scratch(current: Rules, rule: Option<Rule>) -> Rules {
    let own = current.intact();
    if rule.is_none_or(|rule| own.on(rule)) { own } else { Rules::default() }.without(rule)
}

/// The rules that must be off for a counterexample to come to the expectation that it ends with.
/// Where either of two would do, it is `suspect`.
pub fn rules_to_blame(counterexample: &Scenario, suspect: Option<Rule>) -> Vec<Rule> {
    let mut rules = counterexample.setup.rules;
    let Some(Statement::Expect(symptom)) = counterexample.statements().last() else {
        return rules.disabled().collect();
    };
    let others: Vec<_> = rules.disabled().filter(|&rule| Some(rule) != suspect).collect();
    for rule in others.into_iter().chain(suspect) {
        let mut stricter = rules;
        stricter.set(rule, true);
        let still_happens = |rerun: Rerun| symptom.unmet_in(rerun.history.end()).is_none();
        if rerun_under(stricter, counterexample).is_ok_and(still_happens) {
            rules = stricter;
        }
    }
    rules.disabled().collect()
}
