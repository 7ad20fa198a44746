//! Seals, handovers, joining and leaving.

use stopsign_core::{NodeId, Seal, Slot};
use stopsign_scenario::history::{Mark, Summary};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::envelope::Kind;
use stopsign_world::event::Source;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::limits::WINDOW;
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;
use stopsign_world::time::Step;

use super::answer::{Explanation, Reason, answer, remark};
use super::envelope::{fates_of, last_sent};
use super::holding::{how_decided, own_vote, unapplied_anywhere};
use super::inquiry::Inquiry;
use super::origin::origin_of;
use super::slot::{choice_in, ending, unchosen, who_voted};
use crate::narrate::{code, is_abandoned, strong, with_off};

pub(super) const BY_HAND: &str = "In this run, machines hand over only when they are told to.";

/// What the stop sign in `slot` says. `aside` follows its voters.
pub(super) fn naming(
    inquiry: Inquiry<'_>,
    slot: Slot,
    next: ConfigurationKey,
    aside: &str,
) -> String {
    let next = inquiry.world.catalog().configuration(next);
    let voters = listed(next.voters());
    let metadata = match &*next.metadata {
        "" => String::new(),
        metadata => format!(" Its metadata is {}.", code(metadata)),
    };
    format!("The stop sign in slot {slot} names {voters} to vote in C{}{aside}.{metadata}", next.id)
}

pub(super) fn why_sealed(inquiry: Inquiry<'_>, machine: &Machine) -> Explanation {
    answer(format!("Why is {} sealed?", machine.id), seal_reasons(inquiry, machine))
}

pub(super) fn seal_reasons(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Reason> {
    let id = machine.id;
    let (Some((slot, entry)), Some(state)) =
        (machine.node().and_then(|node| node.stop_sign()), machine.state())
    else {
        return Vec::new();
    };
    let tallies = inquiry.world.observer().choices.tallies(slot);
    let tallies =
        tallies.filter(|tally| (tally.configuration, tally.entry) == (state.configuration, entry));
    let first = tallies
        .clone()
        .min_by_key(|tally| tally.ballot)
        .filter(|tally| tally.ballot.node() != id || machine.seal() == Seal::Decided);
    let mut reasons = first.map(|tally| origin_of(inquiry, slot, tally)).unwrap_or_default();
    let abandons = !inquiry.is_off(Rule::AbandonAboveSeal);
    if machine.seal() == Seal::Decided {
        let chosen =
            tallies.filter(|tally| tally.chosen_in.is_some()).min_by_key(|tally| tally.chosen_in);
        reasons.extend(chosen.map(|tally| who_voted(inquiry, slot, tally)));
        reasons.extend(how_decided(inquiry, slot, id));
        reasons.push(remark(match abandons {
            true => format!(
                "So the seal is decided: C{} has no use for slots above {slot}.",
                state.configuration.id
            ),
            false => format!(
                "So the seal is decided. {}, slots above {slot} are applied all the same.",
                with_off(Rule::AbandonAboveSeal)
            ),
        }));
    } else {
        reasons.extend(how_decided(inquiry, slot, id).or_else(|| own_vote(inquiry, slot, id)));
        reasons.push(remark(format!(
            "The seal is pending: that stop sign may yet end the configuration{}.",
            if abandons { ", and what came after it would be abandoned" } else { "" }
        )));
    }
    if let Entry::Stop(next) = entry {
        reasons.insert(0, remark(naming(inquiry, slot, next, "")));
    }
    reasons
}

/// Whether the configuration before the latest names `id`.
fn is_old_member(inquiry: Inquiry<'_>, id: NodeId) -> bool {
    let previous = inquiry.world.observer().log.epochs().iter().rev().nth(1);
    previous
        .is_some_and(|epoch| inquiry.world.catalog().configuration(epoch.configuration).names(id))
}

/// What became of the last checkpoint sent to `id` after step `since`.
pub(super) fn rescue(inquiry: Inquiry<'_>, id: NodeId, since: Step) -> Vec<Reason> {
    match last_sent(inquiry, Kind::Checkpoint, (None, id), None, since..=inquiry.now()) {
        Some(checkpoint) => fates_of(inquiry, &[checkpoint]),
        None if inquiry.world.setup().manual_handover => vec![remark(BY_HAND)],
        None if inquiry.is_off(Rule::HelpStragglers) && is_old_member(inquiry, id) => {
            vec![remark(format!(
                "{}, hosts send no checkpoint to the old members.",
                with_off(Rule::HelpStragglers)
            ))]
        }
        None => vec![remark(format!(
            "A machine that is ahead of {id} sends it a checkpoint on hearing from it."
        ))],
    }
}

pub(super) fn not_joined(inquiry: Inquiry<'_>, id: NodeId) -> Vec<Reason> {
    let (observer, catalog) = (inquiry.world.observer(), inquiry.world.catalog());
    let names_machine = |key| catalog.configuration(key).names(id);
    let mut reasons = vec![remark(format!(
        "{id} has no state, and takes no part until it installs a checkpoint."
    ))];
    if let Some(epoch) =
        observer.log.epochs().iter().rev().find(|epoch| names_machine(epoch.configuration))
    {
        let text = format!("C{} names {id}, and has started.", epoch.configuration.id);
        reasons.push(inquiry.line(epoch.started_in, text));
        reasons.extend(rescue(inquiry, id, epoch.started_in));
        return reasons;
    }
    let slots = (1..=observer.choices.highest_slot()).rev().take(4 * WINDOW);
    let mut tallies =
        slots.flat_map(|slot| observer.choices.tallies(slot).map(move |tally| (slot, tally)));
    let Some((slot, tally)) =
        tallies.find(|(_, tally)| matches!(tally.entry, Entry::Stop(next) if names_machine(next)))
    else {
        reasons.push(remark(format!("No configuration that names {id} has started.")));
        return reasons;
    };
    reasons.push(inquiry.line(
        tally.first_vote_in,
        format!("A stop sign in slot {slot} names {id}, but its configuration has not started."),
    ));
    match (observer.log.get(slot), choice_in(inquiry, slot)) {
        _ if is_abandoned(inquiry.world, slot, tally) => {
            reasons.extend(ending(inquiry, tally.configuration))
        }
        (_, Some(other)) if other.entry != tally.entry => {
            reasons.push(who_voted(inquiry, slot, other))
        }
        (Some(applied), _) => {
            reasons.push(inquiry.line(
                applied.by.step,
                format!("{} has applied it, but nobody has handed over.", applied.by.machine),
            ));
            reasons.extend(inquiry.world.setup().manual_handover.then(|| remark(BY_HAND)));
        }
        (None, Some(chosen)) => {
            reasons.push(who_voted(inquiry, slot, chosen));
            reasons.extend(unapplied_anywhere(inquiry, slot, chosen));
        }
        (None, None) => reasons.extend(unchosen(inquiry, slot)),
    }
    reasons
}

pub(super) fn why_in_configuration(inquiry: Inquiry<'_>, machine: &Machine) -> Explanation {
    let id = machine.id;
    let question = match machine.standing() {
        Standing::Removed => format!("Why is {id} removed?"),
        _ => format!("Why is {id} in C{}?", machine.configuration_id()),
    };
    answer(question, entrance(inquiry, machine))
}

/// How `machine` came into its configuration; nothing for the first configuration.
pub(super) fn entrance(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Reason> {
    let id = machine.id;
    let Some((state, handover)) =
        machine.state().and_then(|state| Some((state, state.handovers.first()?)))
    else {
        return Vec::new();
    };
    let configuration = inquiry.world.catalog().configuration(state.configuration);
    let (own, slot) = (configuration.id, handover.stop_slot);
    let ended = inquiry.world.observer().log.epoch(handover.from).and_then(|epoch| epoch.stop);
    let mut reasons = Vec::from_iter(
        ending(inquiry, handover.from).filter(|_| ended.is_some_and(|(stop, _)| stop == slot)),
    );
    let part = match machine.standing() {
        Standing::Removed => format!(", and not {id}"),
        Standing::Learner => format!(", and {id} to learn"),
        _ => String::new(),
    };
    reasons.push(remark(naming(inquiry, slot, state.configuration, &part)));
    let entered = inquiry.latest_marked(
        Some(id),
        inquiry.lifetime(state.configuration),
        Mark::Loaded.anywhere(),
        &|then| {
            then.event().loaded().is_some_and(|(loaded, source)| {
                source.enters_configuration() && loaded.configuration == state.configuration
            })
        },
    );
    reasons.extend(entered.and_then(|then| {
        let (loaded, source) = then.event().loaded()?;
        let before = inquiry.at(then.steps() - 1)?;
        let text = match (source, before.machine(id)?.applied_stop()) {
            (Source::Entered { from, .. }, _) => {
                format!(
                    "{id} installed {from}’s {} of C{own}, at slot {}.",
                    strong("checkpoint"),
                    loaded.applied
                )
            }
            (_, Some(_)) if inquiry.is_off(Rule::CheckpointBeforeErase) => format!(
                "{id} applied it, and handed over to C{own} before its checkpoint was on disk."
            ),
            (_, Some(_)) => {
                format!("{id} applied it, and handed over by saving a checkpoint for C{own}.")
            }
            _ => format!("With a rule off, {id} handed over without having applied it."),
        };
        Some(inquiry.line(then.steps(), text))
    }));
    reasons
}

/// Whether a removed machine is safe to switch off, and why.
pub(super) fn why_safe_or_not(inquiry: Inquiry<'_>, machine: &Machine) -> Explanation {
    let (id, own) = (machine.id, machine.configuration_id());
    let voters =
        machine.state().map_or(&[][..], |state| inquiry.membership(state.configuration).ids());
    let (heard, silent): (Vec<NodeId>, Vec<NodeId>) =
        voters.iter().partition(|&&voter| machine.has_heard(voter));
    let since = inquiry.last_marked(id, inquiry.so_far(), Mark::Loaded).unwrap_or(0);
    let report = |&voter: &NodeId| {
        let index = inquiry.world.index_of(voter)?;
        let from_voter =
            |summary: &Summary| summary.carries(Kind::Status) && summary.involves(index);
        let mut statuses = inquiry
            .steps_on(Some(id), since..=inquiry.now(), &from_voter)
            .map_while(|step| inquiry.at(step));
        statuses
            .find(|then| then.machine(id).is_some_and(|machine| machine.has_heard(voter)))
            .map(|then| then.steps())
    };
    let lit: Vec<_> = heard.iter().filter_map(report).collect();
    let needed = voters.len() / 2 + 1;
    let mut reasons = vec![remark(format!(
        "C{own} goes on without {id}, which must stay until {needed} of the {} new voters have the state.",
        voters.len()
    ))];
    reasons.push(match heard.is_empty() {
        true => remark(format!("None of them has sent it a {} of C{own}.", strong("status"))),
        false => {
            let text = format!("It has a {} of C{own} from {}.", strong("status"), listed(&heard));
            inquiry.line(lit.iter().copied().max(), text).lighting(lit)
        }
    });
    if machine.is_safe_to_switch_off(inquiry.world.catalog()) {
        reasons.extend(inquiry.is_off(Rule::StateTransfer).then(|| {
            remark(format!(
                "{}, a joiner says so without having the store.",
                with_off(Rule::StateTransfer)
            ))
        }));
        return answer(format!("Why is {id} safe to switch off?"), reasons);
    }
    let is_behind = |voter: &&NodeId| {
        inquiry
            .world
            .machine(**voter)
            .is_some_and(|peer| peer.is_up && peer.configuration_id() < own)
    };
    let behind = listed(silent.iter().filter(is_behind));
    reasons.extend(
        (!behind.is_empty()).then(|| remark(format!("C{own} has not reached {behind} yet."))),
    );
    reasons.extend(silent.into_iter().filter_map(|voter| inquiry.downfall(voter)));
    reasons.extend(
        inquiry.world.setup().manual_handover.then(|| remark("In this run, hosts send no status.")),
    );
    reasons.extend(inquiry.is_off(Rule::HelpStragglers).then(|| {
        remark(format!(
            "{}, hosts send no status to the old members.",
            with_off(Rule::HelpStragglers)
        ))
    }));
    answer(format!("Why is {id} not safe to switch off?"), reasons)
}
