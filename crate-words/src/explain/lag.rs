//! Why a machine has not applied a slot, or has not handed over. Either can be the cause of the other.

use stopsign_core::{Slot, SlotState};
use stopsign_scenario::history::Mark;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::rule::Rule;

use super::answer::{Reason, remark};
use super::configuration::{BY_HAND, entrance, not_joined, rescue};
use super::hold_ups::hold_up;
use super::holding::{how_decided, own_vote, unheard};
use super::inquiry::Inquiry;
use super::role::why_down;
use super::slot::{leading_tally, unchosen};
use crate::narrate::with_off;

/// What keeps `machine` from applying `slot`.
pub(super) fn unapplied(inquiry: Inquiry<'_>, slot: Slot, machine: &Machine) -> Vec<Reason> {
    let id = machine.id;
    let own = match (machine.standing(), machine.state()) {
        (Standing::Down, _) => return why_down(inquiry, machine).reasons,
        (Standing::Removed, _) => return entrance(inquiry, machine),
        (_, None) => return not_joined(inquiry, id),
        (_, Some(state)) => state.configuration,
    };
    if inquiry.world.observer().log.is_abandoned(own, slot) {
        let mut reasons =
            vec![remark(format!("{id} is still in C{}, which ends below slot {slot}.", own.id))];
        reasons.extend(not_handed_over(inquiry, machine));
        return reasons;
    }
    let is_released = machine.node().is_some_and(|node| node.prefix >= slot);
    if let Some(reason) = hold_up(inquiry, machine).filter(|_| machine.is_paused || is_released) {
        return vec![reason];
    }
    let next = machine.applied() + 1;
    let knows = machine
        .node()
        .and_then(|node| node.held(slot))
        .is_some_and(|held| held.state == SlotState::Chosen);
    let choice = inquiry.world.observer().choices.first_choice(own, next);
    let told_below = choice.or(leading_tally(inquiry, next)).filter(|_| next == slot);
    let is_vote_told = told_below.zip(inquiry.world.index_of(id)).is_some_and(|(tally, index)| {
        if tally.chosen_in.is_some() { tally.quorum } else { tally.voters }.contains(index)
    });
    let mut reasons = Vec::from_iter(match knows {
        true => how_decided(inquiry, slot, id),
        false if is_vote_told => None,
        false => own_vote(inquiry, slot, id),
    });
    if next < slot {
        reasons
            .push(remark(format!("Slots are applied in order, and {id} still lacks slot {next}.")));
    }
    reasons.extend(match choice {
        Some(tally) => unheard(inquiry, next, tally, id),
        None => unchosen(inquiry, next),
    });
    reasons
}

pub(super) fn not_handed_over(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Reason> {
    let (id, Some(state)) = (machine.id, machine.state()) else {
        return not_joined(inquiry, machine.id);
    };
    let when = match inquiry.world.setup().manual_handover {
        true => BY_HAND,
        false => "The handover is a step of its own, and comes next.",
    };
    let mut reasons = Vec::new();
    if let Some((slot, _)) = machine.applied_stop() {
        let step = inquiry.last_marked(id, inquiry.so_far(), Mark::Applied);
        reasons.push(inquiry.line(step, format!("{id} has applied the stop sign in slot {slot}.")));
        reasons.push(remark(when));
        return reasons;
    }
    if let Some((slot, rule)) = premature_stop_sign(inquiry, machine) {
        let text =
            format!("{}, the stop sign that {id} holds in slot {slot} is enough.", with_off(rule));
        return vec![remark(text), remark(when)];
    }
    let ended =
        inquiry.world.observer().log.epoch(state.configuration).and_then(|epoch| epoch.stop);
    let held = machine.node().and_then(|node| node.stop_sign()).map(|(slot, _)| slot);
    let (need, occasion) = if inquiry.is_off(Rule::DecidedBeforeHandover) {
        ("hold", "holding a stop sign")
    } else if inquiry.is_off(Rule::PrefixBeforeHandover) {
        ("learn of the choice of", "learning that a stop sign is chosen")
    } else {
        ("apply", "applying a stop sign")
    };
    let Some(slot) = ended.map(|(slot, _)| slot).or(held) else {
        let text = format!(
            "{id} holds no stop sign, and nobody has applied one in C{}.",
            state.configuration.id
        );
        return vec![remark(text), remark(format!("A machine hands over only on {occasion}."))];
    };
    reasons.push(remark(format!("To hand over, {id} must {need} the stop sign in slot {slot}.")));
    reasons.extend(unapplied(inquiry, slot, machine));
    reasons.extend(ended.map(|(_, since)| rescue(inquiry, id, since)).unwrap_or_default());
    reasons
}

/// The slot of a stop sign that `machine` may act on without having applied it, and the rule that
/// would forbid that.
fn premature_stop_sign(inquiry: Inquiry<'_>, machine: &Machine) -> Option<(Slot, Rule)> {
    let node = machine.node()?;
    let (slot, _) = node.stop_sign()?;
    let is_chosen = node.held(slot)?.state == SlotState::Chosen;
    let rules = [(Rule::PrefixBeforeHandover, is_chosen), (Rule::DecidedBeforeHandover, true)];
    let (rule, _) = rules.into_iter().find(|&(rule, applies)| applies && inquiry.is_off(rule))?;
    Some((slot, rule))
}
