//! Why, in a run over a guest. Its reasons are its own, so each answer is the causal past.

use stopsign_core::{NodeId, Slot, SlotState};
use stopsign_scenario::history::{Mark, Summary};
use stopsign_world::catalog::CallId;
use stopsign_world::event::{Fact, Refusal};
use stopsign_world::host::Machine;
use stopsign_world::observer::{Applied, Breach, Violation};
use stopsign_world::selection::Selection;
use stopsign_world::text::listed;

use super::answer::{Explanation, Reason, answer, remark};
use super::envelope::{about_envelope, lead_up};
use super::inquiry::{Inquiry, Past};
use super::refusal::why_refused;
use super::selection::about_machine;
use crate::narrate::{call_label, code, describe_violation};

/// How many steps of a chain are told.
const LONGEST_CHAIN: usize = 5;

pub(super) fn about_selection(inquiry: Inquiry<'_>, selection: Selection) -> Vec<Explanation> {
    match selection {
        Selection::Slot(slot, None) => about_slot(inquiry, slot),
        Selection::Slot(slot, Some(id)) => about_cell(inquiry, slot, id),
        Selection::Node(id) => about_node(inquiry, id),
        Selection::Call(id) => about_call(inquiry, id),
        Selection::Envelope(id) => about_envelope(inquiry, id),
        Selection::Step(step) => inquiry.as_of(step, about_step),
        Selection::Link(..) => Vec::new(),
    }
}

fn about_step(inquiry: Inquiry<'_>) -> Vec<Explanation> {
    let (event, violations) = (inquiry.world.event(), inquiry.world.observer().violations());
    if let Some(violation) = violations.iter().find(|violation| violation.step == event.step) {
        return about_violation(inquiry, violation);
    }
    let refuser = event.machine.filter(|_| event.refusal == Some(Refusal::MISMATCH));
    let refusal = refuser.and_then(|id| why_refused(inquiry, inquiry.world.machine(id)?));
    refusal
        .into_iter()
        .chain([answer("What led to this?", lead_up(inquiry, event.step, LONGEST_CHAIN))])
        .collect()
}

fn about_violation(inquiry: Inquiry<'_>, violation: &Violation) -> Vec<Explanation> {
    let sentence = describe_violation(violation, inquiry.world);
    let verdict = Reason { sentence, ..inquiry.line(violation.step, "") };
    let question = format!("Why does the {} check fail?", violation.check());
    let Breach::TwoDecisions { slot, first, second } = violation.breach else {
        let mut reasons = lead_up(inquiry, violation.step, LONGEST_CHAIN);
        reasons.pop();
        reasons.push(verdict);
        return vec![answer(question, reasons)];
    };
    let name = |report: Applied| inquiry.name(report.entry);
    let decided = format!("{} decided {} in slot {slot}.", first.by.machine, name(first));
    let mut reasons = vec![inquiry.line(first.by.step, decided)];
    for machine in inquiry.world.machines() {
        let crashed = inquiry.last_marked(machine.id, 0..=violation.step, Mark::Crashed);
        let text = format!("{} crashed, and kept only what it had saved.", machine.id);
        reasons.extend(crashed.map(|step| inquiry.line(step, text)));
    }
    reasons.sort_by_key(|reason| reason.step);
    reasons.push(verdict);
    let way_to = |report: Applied| {
        let question = format!("What led {} to decide {}?", report.by.machine, name(report));
        answer(question, lead_up(inquiry, report.by.step, LONGEST_CHAIN))
    };
    vec![answer(question, reasons), way_to(first), way_to(second)]
}

fn about_slot(inquiry: Inquiry<'_>, slot: Slot) -> Vec<Explanation> {
    let observer = inquiry.world.observer();
    let is_here = |violation: &&Violation| violation.breach.slot() == Some(slot);
    if let Some(violation) = observer.violations().iter().find(is_here) {
        return about_violation(inquiry, violation);
    }
    let decisions = observer.choices.chosen(slot).filter_map(|tally| {
        let mut reasons = lead_up(inquiry, tally.chosen_in?, LONGEST_CHAIN);
        if observer.log.is_abandoned(tally.configuration, slot) {
            let id = tally.configuration.id;
            reasons
                .push(remark(format!("It lies above C{id}’s stop sign, so no host applies it.")));
        }
        Some(answer(
            format!("How was {} decided in slot {slot}?", inquiry.name(tally.entry)),
            reasons,
        ))
    });
    let mut all: Vec<_> = decisions.collect();
    if all.is_empty() {
        let holds_vote = |machine: &&Machine| {
            let held = machine.node().and_then(|node| node.held(slot));
            held.is_some_and(|held| held.state == SlotState::Voted)
        };
        let voters = listed(inquiry.world.machines().filter(holds_vote).map(|machine| machine.id));
        let shown = (!voters.is_empty()).then(|| format!("A vote for it is shown by {voters}."));
        let reasons = shown.into_iter().chain(["No node has reported it as decided.".into()]);
        all.push(answer(format!("Why is slot {slot} not decided?"), reasons.map(remark).collect()));
    }
    all
}

fn about_cell(inquiry: Inquiry<'_>, slot: Slot, id: NodeId) -> Vec<Explanation> {
    let decides = |then: &Past| {
        then.has(|fact| matches!(*fact, Fact::Decided { slot: own, .. } if own == slot))
    };
    let own =
        inquiry.latest_marked(Some(id), inquiry.so_far(), Mark::Decided.in_slot(slot), &decides);
    let own = own.map(|then| {
        answer(
            format!("How did {id} get slot {slot}?"),
            lead_up(inquiry, then.steps(), LONGEST_CHAIN),
        )
    });
    own.into_iter().chain(about_slot(inquiry, slot)).collect()
}

fn about_node(inquiry: Inquiry<'_>, id: NodeId) -> Vec<Explanation> {
    let Some(machine) = inquiry.world.machine(id) else { return Vec::new() };
    if machine.guest().is_none() {
        return about_machine(inquiry, id);
    }
    let elected = inquiry.last_marked(id, inquiry.so_far(), Mark::Elected);
    let leading = elected.filter(|_| machine.is_proposer());
    let leading = leading
        .map(|step| answer(format!("Why does {id} lead?"), lead_up(inquiry, step, LONGEST_CHAIN)));
    let is_news = |summary: &Summary| !summary.is_quiet();
    let latest = Vec::from_iter(
        inquiry.steps_on(Some(id), inquiry.so_far(), &is_news).rev().take(LONGEST_CHAIN),
    );
    let latest = latest.into_iter().rev().filter_map(|step| inquiry.retold(step)).collect();
    leading.into_iter().chain([answer(format!("What has {id} done lately?"), latest)]).collect()
}

fn about_call(inquiry: Inquiry<'_>, id: CallId) -> Vec<Explanation> {
    if !Selection::Call(id).exists_in(inquiry.world) {
        return Vec::new();
    }
    let book = inquiry.world.observer().calls.get(id);
    let is_about = |summary: &Summary| summary.call() == Some(id);
    let later = inquiry.steps_on(None, book.opened_in + 1..=inquiry.now(), &is_about);
    let mut steps = Vec::from_iter(later.rev().take(LONGEST_CHAIN - 1));
    steps.extend([book.opened_in].into_iter().chain(book.took_effect.map(|(_, step)| step)));
    steps.sort_unstable();
    let label = code(call_label(id, inquiry.world.catalog()));
    let reasons = steps.into_iter().filter_map(|step| inquiry.retold(step)).collect();
    vec![answer(format!("What has become of {label}?"), reasons)]
}
