//! Why a slot holds what it does, or nothing yet.

use stopsign_core::{NodeId, Role, Slot};
use stopsign_scenario::history::{Mark, Summary};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Kind;
use stopsign_world::event::Fact;
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::time::Step;

use super::answer::{Explanation, Reason, answer, remark};
use super::envelope::{fates_of, last_sent};
use super::inquiry::Inquiry;
use super::origin::{is_rotating, origin_of, proposal_step};
use crate::narrate::{is_abandoned, with_off};

/// The ballot that first chose what the log holds in `slot`, or is going to.
pub(super) fn choice_in(inquiry: Inquiry<'_>, slot: Slot) -> Option<&Tally> {
    let observer = inquiry.world.observer();
    let counts = |tally: &&Tally| match observer.log.get(slot) {
        Some(applied) => {
            (applied.configuration, applied.entry) == (tally.configuration, tally.entry)
        }
        None => !is_abandoned(inquiry.world, slot, tally),
    };
    observer.choices.chosen(slot).filter(counts).min_by_key(|tally| tally.chosen_in)
}

pub(super) fn why_chosen(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Explanation {
    let mut reasons = origin_of(inquiry, slot, tally);
    reasons.push(who_voted(inquiry, slot, tally));
    let applied =
        inquiry.world.observer().log.get(slot).filter(|applied| applied.entry == tally.entry);
    reasons.extend(applied.map(|applied| {
        inquiry.line(applied.by.step, format!("{} was the first to apply it.", applied.by.machine))
    }));
    answer(format!("Why was {} chosen in slot {slot}?", inquiry.name(tally.entry)), reasons)
}

/// Who has voted, and whether that is enough.
pub(super) fn who_voted(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Reason {
    let (name, ballot) = (inquiry.name(tally.entry), tally.ballot);
    let membership = inquiry.membership(tally.configuration);
    let (needed, all) = (membership.quorums().write, membership.ids().len());
    let (voters, verdict) = match tally.chosen_in {
        Some(_) => (tally.quorum, format!("a write quorum ({needed} of {all}), so it is chosen")),
        None => (tally.voters, format!("{} of the {needed} votes needed", tally.voters.count())),
    };
    let steps = tally.first_vote_in..=tally.chosen_in.unwrap_or(inquiry.now());
    let voted = |summary: &Summary| {
        summary.has(Mark::Voted) && summary.carries(Kind::Accept) && summary.concerns(slot)
    };
    let is_asked_by_proposer = |step: &Step| {
        inquiry
            .world
            .index_of(ballot.node())
            .is_some_and(|proposer| inquiry.history.summary(*step).involves(proposer))
    };
    let machines =
        inquiry.world.machines().enumerate().filter(|(index, _)| voters.contains(*index));
    let others = machines.map(|(_, machine)| machine.id).filter(|&id| id != ballot.node());
    let lit = others.filter_map(|id| {
        inquiry.steps_on(Some(id), steps.clone(), &voted).find(is_asked_by_proposer)
    });
    let only = if tally.chosen_in.is_none() { "Only " } else { "" };
    let names = inquiry.world.names_of(voters);
    let text =
        format!("{only}{names} voted for {name} in slot {slot}, in ballot {ballot}: {verdict}.");
    inquiry.line(tally.chosen_in.unwrap_or(tally.first_vote_in), text).lighting(lit)
}

pub(super) fn why_not_chosen(inquiry: Inquiry<'_>, slot: Slot) -> Explanation {
    let origin = leading_tally(inquiry, slot).map(|tally| origin_of(inquiry, slot, tally));
    let mut reasons = origin.filter(|lines| lines.len() == 1).unwrap_or_default();
    reasons.extend(unchosen(inquiry, slot));
    answer(format!("Why is slot {slot} not chosen?"), reasons)
}

/// The highest ballot with votes that can still reach the log.
pub(super) fn leading_tally(inquiry: Inquiry<'_>, slot: Slot) -> Option<&Tally> {
    let live = inquiry
        .world
        .observer()
        .choices
        .tallies(slot)
        .filter(|tally| !is_abandoned(inquiry.world, slot, tally));
    live.max_by_key(|tally| (tally.configuration.id, tally.ballot))
}

/// What is missing for a choice.
pub(super) fn unchosen(inquiry: Inquiry<'_>, slot: Slot) -> Vec<Reason> {
    leading_tally(inquiry, slot)
        .map_or_else(|| unproposed(inquiry, slot), |tally| missing_votes(inquiry, slot, tally))
}

pub(super) fn missing_votes(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Vec<Reason> {
    let who = tally.ballot.node();
    let has_voted =
        |id| inquiry.world.index_of(id).is_some_and(|index| tally.voters.contains(index));
    let missing =
        inquiry.membership(tally.configuration).ids().iter().filter(|&&id| !has_voted(id));
    let proposal = proposal_step(inquiry, slot, tally);
    let since = proposal.as_ref().map_or(tally.first_vote_in, |then| then.steps());
    let accepts = missing.filter_map(|&to| {
        last_sent(inquiry, Kind::Accept, (Some(who), to), Some(slot), since..=inquiry.now())
    });
    let accepts: Vec<_> =
        accepts.filter(|accept| accept.configuration == tally.configuration.id).collect();
    let mut reasons = vec![who_voted(inquiry, slot, tally)];
    if proposal.is_some_and(|then| then.has(|fact| matches!(fact, Fact::Crashed(_)))) {
        reasons.push(inquiry.line(since, format!("{who} crashed before it could ask the others.")));
    }
    reasons.extend(fates_of(inquiry, &accepts));
    if inquiry.is_off(Rule::SyncVotes) {
        reasons.push(remark(format!(
            "{}, a vote counts here only once it is on disk.",
            with_off(Rule::SyncVotes)
        )));
    }
    let node = inquiry.world.machine(who).and_then(|machine| machine.node());
    let gave_up = !is_rotating(inquiry, tally)
        && node.is_none_or(|node| {
            node.role == Role::Follower
                || (node.configuration, node.ballot)
                    != (tally.configuration.core_id(), tally.ballot)
        });
    reasons.extend(inquiry.downfall(who).or(gave_up.then(|| {
        remark(format!("{who} no longer leads with that ballot, so it does not ask again."))
    })));
    reasons
}

fn unproposed(inquiry: Inquiry<'_>, slot: Slot) -> Vec<Reason> {
    let epoch = inquiry.world.observer().log.epoch_of_slot(slot);
    let configuration = inquiry.world.catalog().configuration(epoch.configuration);
    let id = configuration.id;
    if let Some((stop, step)) = epoch.stop.filter(|(stop, _)| *stop < slot) {
        let text = format!("C{id} ended with the stop sign in slot {stop}.");
        return vec![
            inquiry.line(step, text),
            remark("No machine has entered the next configuration yet."),
        ];
    }
    let mut reasons = vec![remark(format!("No voter of C{id} has saved a vote in slot {slot}."))];
    if configuration.mode == Mode::Rotating {
        let owner = configuration.membership.owner_of(slot);
        reasons.push(remark(format!(
            "It is {owner}’s to fill or to skip. If it holds up a later slot for too long, another voter revokes it."
        )));
        reasons.extend(inquiry.downfall(owner));
        return reasons;
    }
    let nodes = inquiry
        .world
        .machines()
        .filter(|machine| machine.configuration_id() == id)
        .filter_map(|machine| machine.node());
    let leader = nodes.filter(|node| node.role == Role::Leader).max_by_key(|node| node.ballot);
    if let Some(proposer) = leader.filter(|node| !node.is_voter)
        && let Some(entry) = proposer.proposal(slot)
    {
        let (who, name) = (proposer.id, inquiry.name(entry));
        let asked = |&to: &NodeId| {
            last_sent(inquiry, Kind::Accept, (Some(who), to), Some(slot), inquiry.so_far())
        };
        let accepts: Vec<_> = configuration.voters().iter().filter_map(asked).collect();
        let text = format!("{who} has proposed {name} there, and has no vote of its own.");
        reasons.push(inquiry.line(accepts.first().map(|accept| accept.sent_in), text));
        reasons.extend(fates_of(inquiry, &accepts));
        return reasons;
    }
    reasons.push(match leader {
        Some(leader) => {
            let (who, next) = (leader.id, leader.frontier);
            let text = match leader.stop_sign() {
                Some((stop, _)) if !inquiry.is_off(Rule::RefuseWhenSealed) => {
                    format!("{who} leads, but holds a stop sign in slot {stop}.")
                }
                _ => {
                    format!("{who} leads, and will put its next proposal in slot {next}.")
                }
            };
            inquiry.line(inquiry.last_marked(who, inquiry.so_far(), Mark::Elected), text)
        }
        None => remark(format!("Nobody leads C{id}, and only a leader proposes.")),
    });
    reasons
}

pub(super) fn why_abandoned(inquiry: Inquiry<'_>, slot: Slot, tally: &Tally) -> Explanation {
    let id = tally.configuration.id;
    let mut reasons = vec![who_voted(inquiry, slot, tally)];
    reasons.extend(ending(inquiry, tally.configuration));
    reasons.push(remark(match inquiry.is_off(Rule::AbandonAboveSeal) {
        true => format!(
            "{}, a machine that decides it before handing over applies it, but the log does not hold it.",
            with_off(Rule::AbandonAboveSeal)
        ),
        false => format!("Nothing that C{id} put above its stop sign belongs to the log, chosen or not."),
    }));
    reasons.extend(new_owner(inquiry, slot, id));
    answer(format!("Why is {} abandoned in slot {slot}?", inquiry.name(tally.entry)), reasons)
}

/// Names the configuration after `id` that has taken `slot` over, if one has.
pub(super) fn new_owner(inquiry: Inquiry<'_>, slot: Slot, id: u32) -> Option<Reason> {
    let epoch = inquiry.world.observer().log.epoch_of_slot(slot);
    let owner = Some(epoch.configuration.id).filter(|&owner| owner > id)?;
    let now = format!("Slot {slot} belongs to C{owner} now");
    Some(
        match choice_in(inquiry, slot).filter(|tally| tally.configuration == epoch.configuration) {
            Some(tally) => inquiry.line(
                tally.chosen_in,
                format!("{now}, which chose {}.", inquiry.name(tally.entry)),
            ),
            None => inquiry.line(epoch.started_in, format!("{now}, which decides it afresh.")),
        },
    )
}

/// Which stop sign ended `configuration`, if one has been applied.
pub(super) fn ending(inquiry: Inquiry<'_>, configuration: ConfigurationKey) -> Option<Reason> {
    let (slot, applied_in) = inquiry.world.observer().log.epoch(configuration)?.stop?;
    let ends = format!("stop sign in slot {slot}, so C{} ends there.", configuration.id);
    let chosen = inquiry.world.observer().choices.first_choice(configuration, slot);
    Some(match chosen.filter(|tally| matches!(tally.entry, Entry::Stop(_))) {
        Some(tally) => {
            let text = format!("{} chose a {ends}", inquiry.world.names_of(tally.quorum));
            inquiry.line(tally.chosen_in, text).lighting(who_voted(inquiry, slot, tally).lit)
        }
        None => inquiry.line(applied_in, format!("A machine applied a {ends}")),
    })
}
