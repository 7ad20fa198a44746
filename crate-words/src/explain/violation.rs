//! How a check came to be violated.

use stopsign_core::Slot;
use stopsign_scenario::history::Mark;
use stopsign_world::observer::{Applied, Breach, Tally, Violation};
use stopsign_world::text::listed;
use stopsign_world::time::Step;

use super::answer::{Explanation, Reason, answer, remark};
use super::call::{about_call, execution};
use super::holding::how_decided;
use super::inquiry::Inquiry;
use super::lag::unapplied;
use super::origin::origin_of;
use super::slot::{choice_in, ending, who_voted};
use crate::narrate::{code, describe_violation};

pub(super) fn why_violated(inquiry: Inquiry<'_>, violation: &Violation) -> Explanation {
    let mut reasons = inquiry.as_of(violation.step, |then| evidence(then, violation));
    let off: Vec<_> = inquiry.world.setup().rules.disabled().map(code).collect();
    reasons.extend(
        (!off.is_empty()).then(|| remark(format!("This run has {} switched off.", listed(off)))),
    );
    answer(format!("Why does the {} check fail?", violation.check()), reasons)
}

fn evidence(inquiry: Inquiry<'_>, violation: &Violation) -> Vec<Reason> {
    let verdict = Reason {
        sentence: describe_violation(violation, inquiry.world),
        ..inquiry.line(violation.step, "")
    };
    let choices = &inquiry.world.observer().choices;
    let mut reasons = Vec::new();
    match violation.breach {
        Breach::Agreement { slot, first, second } => {
            return two_choices(inquiry, slot, &first, &second);
        }
        Breach::OneLog { slot, first, second } => {
            return [first, second]
                .into_iter()
                .flat_map(|applied| application(inquiry, slot, applied))
                .collect();
        }
        Breach::Linearizable { call, .. } => {
            reasons.extend(
                about_call(inquiry, call)
                    .into_iter()
                    .flat_map(|explanation| explanation.reasons)
                    .skip(1),
            );
            reasons.truncate(4);
        }
        Breach::Learned { machine, configuration, slot, entry } => {
            let own = choices
                .tallies(slot)
                .find(|tally| (tally.configuration, tally.entry) == (configuration, entry));
            reasons.extend(own.map(|tally| who_voted(inquiry, slot, tally)));
            reasons.extend(how_decided(inquiry, slot, machine));
        }
        Breach::Seal { slot, applied, .. } => {
            reasons.extend(ending(inquiry, applied.configuration));
            reasons.extend(application(inquiry, slot, applied).into_iter().rev().skip(1));
        }
        Breach::Successor { machine, stop_slot, .. } => {
            reasons.extend(inquiry.as_of(inquiry.now() - 1, |before| {
                before
                    .world
                    .machine(machine)
                    .map(|machine| unapplied(before, stop_slot, machine))
                    .unwrap_or_default()
            }));
            reasons.truncate(4);
        }
        Breach::State { machine, .. } => {
            reasons.extend(
                inquiry
                    .last_marked(machine, inquiry.so_far(), Mark::Loaded)
                    .and_then(|step| loading(inquiry, step)),
            );
        }
        Breach::Conflict { machine, slot, .. } => {
            reasons.extend(slot.and_then(|slot| how_decided(inquiry, slot, machine)));
        }
        // Only a guest has these.
        Breach::TwoDecisions { .. }
        | Breach::Unproposed { .. }
        | Breach::Failed { .. }
        | Breach::Flood { .. } => {}
        Breach::Once { call, first: (first, _), second } => {
            reasons.extend(execution(inquiry, first, call));
            let again = choice_in(inquiry, second).map(|tally| origin_of(inquiry, second, tally));
            reasons.extend(again.and_then(|mut lines| lines.pop()));
        }
    }
    reasons.push(verdict);
    reasons
}

fn loading(inquiry: Inquiry<'_>, step: Step) -> Option<Reason> {
    let then = inquiry.at(step)?;
    let (state, _) = then.event().loaded()?;
    let text = format!(
        "{} last took its store from a checkpoint at slot {}.",
        then.event().machine?,
        state.applied
    );
    Some(inquiry.line(step, text))
}

fn application(
    inquiry: Inquiry<'_>,
    slot: Slot,
    Applied { configuration, entry, by }: Applied,
) -> Vec<Reason> {
    let mut chosen = inquiry.world.observer().choices.chosen(slot);
    let own = chosen.find(|tally| (tally.configuration, tally.entry) == (configuration, entry));
    let text = format!(
        "{} applied {} in slot {slot}, in C{}.",
        by.machine,
        inquiry.name(entry),
        configuration.id
    );
    own.map(|tally| who_voted(inquiry, slot, tally))
        .into_iter()
        .chain([inquiry.line(by.step, text)])
        .collect()
}

fn two_choices(inquiry: Inquiry<'_>, slot: Slot, first: &Tally, second: &Tally) -> Vec<Reason> {
    let in_both =
        |&(index, _): &(usize, _)| first.quorum.contains(index) && second.quorum.contains(index);
    let shared: Vec<_> = inquiry
        .world
        .machines()
        .enumerate()
        .filter(in_both)
        .map(|(_, machine)| machine.id)
        .collect();
    let mut reasons = vec![who_voted(inquiry, slot, first)];
    let between = first.first_vote_in.min(second.first_vote_in)..=inquiry.now();
    reasons.extend(shared.iter().find_map(|&id| {
        let marks = [(Mark::Wiped, "had its disk wiped"), (Mark::Crashed, "crashed")];
        let (step, fell) = marks.into_iter().find_map(|(mark, fell)| {
            Some((inquiry.last_marked(id, between.clone(), mark)?, fell))
        })?;
        Some(inquiry.line(step, format!("{id}, which is in both quorums, {fell} in the meantime.")))
    }));
    let origin = origin_of(inquiry, slot, second);
    reasons.extend(origin.iter().skip(origin.len().saturating_sub(2)).cloned());
    reasons.push(who_voted(inquiry, slot, second));
    reasons.extend(shared.is_empty().then(|| remark("The two quorums have no voter in common.")));
    reasons
}
