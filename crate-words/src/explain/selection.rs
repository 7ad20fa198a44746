//! The questions that a picked slot, cell or machine raises.

use stopsign_core::{NodeId, Seal, Slot, SlotState};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::observer::Tally;

use super::answer::{Explanation, answer};
use super::configuration::{not_joined, why_in_configuration, why_safe_or_not, why_sealed};
use super::hold_ups::{unsaved_votes, why_held_up};
use super::holding::{acquisition, unapplied_anywhere};
use super::inquiry::Inquiry;
use super::lag::{not_handed_over, unapplied};
use super::leadership::why_held_back;
use super::role::{why_down, why_role};
use super::slot::{choice_in, leading_tally, why_abandoned, why_chosen, why_not_chosen};
use super::violation::why_violated;
use crate::narrate::is_abandoned;

pub(super) fn about_slot(inquiry: Inquiry<'_>, slot: Slot) -> Vec<Explanation> {
    let observer = inquiry.world.observer();
    let broken =
        observer.violations().iter().find(|violation| violation.breach.slot() == Some(slot));
    let mut all = Vec::from_iter(broken.map(|violation| why_violated(inquiry, violation)));
    match choice_in(inquiry, slot) {
        Some(tally) => {
            all.push(why_chosen(inquiry, slot, tally));
            if observer.log.get(slot).is_none() {
                let question = format!("Why has nobody applied slot {slot}?");
                all.push(answer(question, unapplied_anywhere(inquiry, slot, tally)));
            }
        }
        None => match unsaved_votes(inquiry, slot) {
            unsaved if unsaved.is_empty() => all.push(why_not_chosen(inquiry, slot)),
            unsaved => {
                all.push(answer(format!("What does slot {slot} wait for?"), unsaved));
                all.extend(leading_tally(inquiry, slot).map(|_| why_not_chosen(inquiry, slot)));
            }
        },
    }
    let abandoned =
        observer.choices.tallies(slot).filter(|tally| is_abandoned(inquiry.world, slot, tally));
    let abandoned = abandoned.max_by_key(|tally| tally.chosen_in.is_some());
    if let Some(tally) = abandoned {
        let is_all_there_is = leading_tally(inquiry, slot).is_none();
        all.insert(
            if is_all_there_is { usize::from(broken.is_some()) } else { all.len() },
            why_abandoned(inquiry, slot, tally),
        );
    }
    all
}

pub(super) fn about_cell(inquiry: Inquiry<'_>, slot: Slot, id: NodeId) -> Vec<Explanation> {
    let (Some(machine), Some(index)) = (inquiry.world.machine(id), inquiry.world.index_of(id))
    else {
        return Vec::new();
    };
    if slot <= machine.applied_or_saved() {
        let own =
            answer(format!("How did {id} get slot {slot}?"), acquisition(inquiry, slot, id, index));
        return [own].into_iter().chain(about_slot(inquiry, slot)).collect();
    }
    let is_own =
        |tally: &&Tally| tally.voters.contains(index) && is_abandoned(inquiry.world, slot, tally);
    let held = machine
        .node()
        .and_then(|node| node.held(slot))
        .filter(|held| held.state != SlotState::Empty);
    let has_moved_on =
        |tally: &&Tally| held.is_some() && machine.configuration_id() > tally.configuration.id;
    let abandoned = inquiry
        .world
        .observer()
        .choices
        .tallies(slot)
        .find(is_own)
        .filter(|tally| !has_moved_on(tally));
    let mut all = Vec::from_iter(abandoned.map(|tally| why_abandoned(inquiry, slot, tally)));
    all.push(answer(
        format!("Why has {id} not applied slot {slot}?"),
        unapplied(inquiry, slot, machine),
    ));
    all.extend(
        about_slot(inquiry, slot)
            .into_iter()
            .filter(|other| !all.contains(other))
            .collect::<Vec<_>>(),
    );
    all
}

pub(super) fn about_machine(inquiry: Inquiry<'_>, id: NodeId) -> Vec<Explanation> {
    let Some(machine) = inquiry.world.machine(id) else { return Vec::new() };
    why_held_up(inquiry, machine).into_iter().chain(about_standing(inquiry, machine)).collect()
}

fn about_standing(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Explanation> {
    let id = machine.id;
    let node = match (machine.standing(), machine.node()) {
        (Standing::Down, _) => return vec![why_down(inquiry, machine)],
        (Standing::Removed, _) => {
            return vec![why_safe_or_not(inquiry, machine), why_in_configuration(inquiry, machine)];
        }
        (_, None) => {
            return vec![answer(format!("Why has {id} not joined?"), not_joined(inquiry, id))];
        }
        (_, Some(node)) => node,
    };
    let mut all = Vec::new();
    let is_sealed = machine.seal() != Seal::Open;
    all.extend(is_sealed.then(|| why_sealed(inquiry, machine)));
    let own =
        machine.state().and_then(|state| inquiry.world.observer().log.epoch(state.configuration));
    if is_sealed || own.is_some_and(|epoch| epoch.stop.is_some()) {
        all.push(answer(
            format!("Why has {id} not handed over?"),
            not_handed_over(inquiry, machine),
        ));
    }
    all.extend(why_held_back(inquiry, machine));
    all.push(why_role(inquiry, node));
    all.push(why_in_configuration(inquiry, machine));
    all
}
