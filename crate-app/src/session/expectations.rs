//! Turning a state into expectations, so that what was explored becomes a regression test.

use stopsign_core::{NodeId, Seal};
use stopsign_scenario::history::History;
use stopsign_scenario::{
    CallClaim, Content, Count, Expectation, NodeClaim, Statement, with_format_line,
};
use stopsign_world::action::Action;
use stopsign_world::catalog::Entry;
use stopsign_world::host::Standing;
use stopsign_world::time::Step;
use stopsign_world::world::World;

/// How many of the latest slots and calls are pinned.
const LATEST: usize = 3;

pub(super) fn describing(world: &World) -> Vec<Expectation> {
    let mut expectations = Vec::new();
    expectations.extend(world.refusal().map(|refusal| Expectation::Outcome(Some(refusal))));

    let sorts = [
        NodeClaim::Standing(Standing::Down),
        NodeClaim::Paused,
        NodeClaim::Configuration(0),
        NodeClaim::Applied(Count::Exactly(0)),
        NodeClaim::Seal(Seal::Open),
    ];
    let mut groups: Vec<(Vec<NodeId>, NodeClaim)> = Vec::new();
    for (sort, machine) in
        sorts.iter().flat_map(|sort| world.machines().map(move |machine| (sort, machine)))
    {
        let claim = sort.as_true_of(machine, world);
        match groups.iter_mut().find(|(_, known)| *known == claim) {
            Some((ids, _)) if ids.contains(&machine.id) => {}
            Some((ids, _)) => ids.push(machine.id),
            None => groups.push((vec![machine.id], claim)),
        }
    }
    expectations.extend(groups.into_iter().map(|(ids, claim)| Expectation::Node(ids, claim)));

    let (log, catalog) = (&world.observer().log, world.catalog());
    for slot in log.highest_slot().saturating_sub(LATEST as u64) + 1..=log.highest_slot() {
        let entry = log.get(slot).map(|applied| applied.entry);
        if !matches!(entry, Some(Entry::Call(_))) {
            expectations.push(Expectation::Log(slot, Content::of_entry(entry, world)));
        }
    }
    for (id, call) in catalog.calls().rev().take(LATEST) {
        let client = catalog.client_name(call.client);
        if catalog.latest_call_of(client) == Some(id) {
            expectations.push(Expectation::Call(client.into(), CallClaim::of(call.state, world)));
        }
    }
    let violations = world.observer().violations().iter();
    expectations
        .extend(violations.map(|violation| Expectation::Violation(Some(violation.check()))));
    expectations
}

/// `history` with `expectations` written into its text after `step`, unless that would change the
/// run. A statement that lets time pass is split in two around them.
pub(super) fn inserted(
    history: &History,
    step: Step,
    expectations: &[Expectation],
) -> Option<History> {
    // Read back from its text, so that the lines made by hand have their place in it too.
    let mut text = with_format_line(&history.bare_text()).into_owned();
    let written = History::under(history.premises(), &text).ok()?;
    let lines = &written.scenario().lines;
    let added: Vec<_> = expectations.iter().map(|claim| format!("expect {claim}")).collect();
    let added = added.join("\n");
    match written.line_of(step) {
        None => {
            let is_action = |statement: &Statement| matches!(statement, Statement::Act(_));
            let first = lines.iter().find(|line| is_action(&line.statement))?;
            text.insert_str(first.span.start, &(added + "\n"));
        }
        Some(line) => {
            let span = lines[line].span.clone();
            let end =
                text[span.end..].find(['\n', '\r']).map_or(text.len(), |more| span.end + more);
            if step == written.steps_before(line + 1) {
                text.insert_str(end, &format!("\n{added}"));
            } else {
                let (done, rest) = split(&written, line, step)?;
                text.insert_str(end, &format!("\n{added}\n{rest}"));
                text.replace_range(span, &done.to_string());
            }
        }
    }
    let edited = History::under(history.premises(), &text).ok()?;
    let ending = |run: &History| (run.steps(), run.end().digest());
    (ending(&edited) == ending(history)).then_some(edited)
}

/// The action on `line` as two: the part through `step`, and the rest.
fn split(history: &History, line: usize, step: Step) -> Option<(Action, Action)> {
    let (first, last) = (history.steps_before(line), history.steps_before(line + 1));
    let (steps, left) = (step - first, last - step);
    let time_at = |step| history.cut_at(step).end().now();
    match history.scenario().lines[line].statement {
        Statement::Act(Action::Settle) => {
            Some((Action::Part { of: Action::Settle.into(), steps }, Action::Settle))
        }
        Statement::Act(Action::Run(_)) => {
            Some((Action::Step(steps), Action::Run(time_at(last) - time_at(step))))
        }
        Statement::Act(Action::Step(_)) => Some((Action::Step(steps), Action::Step(left))),
        _ => None,
    }
}
