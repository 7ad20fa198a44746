//! The lines of the node: proposer, acceptor, learner, seal and owners.

use stopsign_core::{Ballot, NodeId, Reaction, Slot, SlotState};
use stopsign_world::catalog::Entry;
use stopsign_world::envelope::{Envelope, Kind, Message, Payload};
use stopsign_world::event::{Fact, Record};
use stopsign_world::node::NodeView;
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;

use super::lights::{Lights, a_few, receivers, slots, value};
use super::line::Line;
use super::seal;
use crate::narrate::Teller;

/// What the node made of one of the core's messages.
pub(super) fn receive(
    lit: &mut Lights,
    teller: &Teller<'_>,
    envelope: &Envelope,
    message: Message,
) {
    let (from, reaction) = (envelope.from, teller.event.reaction);
    if !seal::check_configuration(lit, teller, envelope) {
        return;
    }
    match message {
        Message::Prepare { ballot, .. } => on_prepare(lit, teller, from, ballot),
        Message::Promise { ballot, slot, vote, state, value } => {
            let report = report(teller, slot, vote, state, value);
            lit.light(Line::OnPromise, format_args!("b = {ballot}, from {from}: {report}"));
            on_promise(lit, teller, ballot);
        }
        Message::PromiseRange { ballot, reported, .. } => {
            let votes = if reported == 0 { ": no votes" } else { "" };
            lit.light(Line::OnPromise, format_args!("b = {ballot}, from {from}{votes}"));
            on_promise(lit, teller, ballot);
        }
        Message::Accept { ballot, slot, value } => on_accept(lit, teller, ballot, slot, value),
        Message::Accepted { ballot, slot, .. } => {
            lit.light(Line::OnAccepted, format_args!("b = {ballot}, s = {slot}, from {from}"));
            on_accepted(lit, teller, slot);
        }
        Message::Commit { slot, value: entry } => {
            let known = if reaction == Reaction::AlreadyDecided { "; known already" } else { "" };
            lit.light(
                Line::OnCommit,
                format_args!("s = {slot}, v = {}{known}", value(teller, entry)),
            );
        }
        Message::Nack { rejected, promised, .. } => {
            let stale = if reaction == Reaction::IgnoredStale { "; no longer my b" } else { "" };
            lit.light(Line::OnNack, format_args!("{rejected} < {promised}{stale}"));
        }
        Message::Learn { from_slot, .. } => {
            lit.light(Line::OnLearn, format_args!("to {from}, from slot {from_slot}"));
        }
        Message::Heartbeat { ballot, .. } => {
            lit.light(Line::OnHeartbeat, format_args!("b = {ballot}"));
            nack(lit, teller, Line::NackHeartbeat, ballot);
            if matches!(reaction, Reaction::Followed | Reaction::Asked) {
                lit.light(Line::Follow, format_args!("{} leads", ballot.node()));
            }
        }
    }
}

fn report(teller: &Teller<'_>, slot: Slot, vote: Ballot, state: SlotState, entry: Entry) -> String {
    match state {
        SlotState::Chosen => format!("{} decided in slot {slot}", value(teller, entry)),
        _ => format!("{} in {vote} for slot {slot}", value(teller, entry)),
    }
}

fn nack(lit: &mut Lights, teller: &Teller<'_>, line: Line, ballot: Ballot) {
    if let Some(promised) = teller.event.nacked_for() {
        lit.light(line, format_args!("{ballot} < {promised}"));
    }
}

/// Lights `line` if the step has made such a record, and says so if that is not on the disk yet.
fn save(lit: &mut Lights, teller: &Teller<'_>, line: Line, is_wanted: fn(Record) -> bool) {
    let fate = teller.find(|fact| match *fact {
        Fact::Wrote(_, record) if is_wanted(record) => Some(""),
        Fact::Syncing(record) if is_wanted(record) => Some("waits for the disk"),
        Fact::Buffered(record) if is_wanted(record) => Some("not saved until the next tick"),
        Fact::LostWrite(record) if is_wanted(record) => Some("lost in the crash"),
        _ => None,
    });
    fate.into_iter().for_each(|fate| lit.light(line, fate));
}

fn is_promise(record: Record) -> bool {
    matches!(record, Record::Promise { .. } | Record::PromiseAt { .. })
}

fn is_vote(record: Record) -> bool {
    matches!(record, Record::Vote { .. })
}

fn on_prepare(lit: &mut Lights, teller: &Teller<'_>, from: NodeId, ballot: Ballot) {
    lit.light(Line::OnPrepare, format_args!("b = {ballot}, from {from}"));
    nack(lit, teller, Line::NackPrepare, ballot);
    save(lit, teller, Line::SavePromise, is_promise);
    match teller.event.reaction {
        Reaction::WithheldPromise => lit.light(Line::WithholdPromise, "silent"),
        Reaction::Promised => {
            let reports = teller.event.outgoing().filter_map(|sent| match *sent.payload {
                Payload::Core(Message::Promise { slot, vote, state, value, .. }) => {
                    Some(report(teller, slot, vote, state, value))
                }
                _ => None,
            });
            lit.light(Line::Promise, ballot);
            lit.light(Line::ReplyPromise, a_few(reports).unwrap_or("no votes".into()));
        }
        _ => {}
    }
}

fn on_accept(lit: &mut Lights, teller: &Teller<'_>, ballot: Ballot, slot: Slot, entry: Entry) {
    let name = value(teller, entry);
    lit.light(Line::OnAccept, format_args!("b = {ballot}, s = {slot}, v = {name}"));
    nack(lit, teller, Line::NackAccept, ballot);
    save(lit, teller, Line::SaveVote, is_vote);
    let held = teller.machine.node().and_then(|node| Some((node.promised, node.held(slot)?)));
    match teller.event.reaction {
        Reaction::Voted => {
            let promised = held.map(|(promised, held)| promised.max(held.promise));
            if let Some(promised) = promised.filter(|&promised| promised > ballot) {
                match promised.round() == ballot.round() && teller.is_off(Rule::UniqueBallots) {
                    true => {
                        lit.light(Line::OwnBallot, format_args!("{ballot} ties with {promised}"))
                    }
                    false => lit.light(
                        Line::NackAccept,
                        format_args!("{ballot} < {promised}, yet it votes"),
                    ),
                }
            }
            match teller.is_off(Rule::VoteRaisesPromise) {
                true => lit.light(Line::RaisePromise, "not raised"),
                false => lit.light(Line::RaisePromise, promised.unwrap_or(ballot)),
            }
            lit.light(Line::Vote, format_args!("{name} in {ballot}"));
            lit.light(Line::ReplyAccepted, "");
        }
        Reaction::RepeatedVote => lit.light(Line::ReplyAccepted, "again"),
        Reaction::AlreadyDecided => {
            let decision = held.map(|(_, held)| value(teller, held.value));
            lit.light(Line::AlreadyDecided, decision.unwrap_or_default());
        }
        Reaction::NotOwner => lit.light(Line::IgnoreNonOwner, ballot.node()),
        _ => {}
    }
}

fn on_promise(lit: &mut Lights, teller: &Teller<'_>, ballot: Ballot) {
    let Some(node) = teller.machine.node() else { return };
    let is_ignored = teller.event.reaction == Reaction::IgnoredStale;
    if ballot != node.ballot {
        let counts = if is_ignored { "" } else { ", yet it counts" };
        let own = if node.ballot == Ballot::NONE { "none".into() } else { node.ballot.to_string() };
        lit.light(Line::CheckPromise, format_args!("mine is {own}{counts}"));
    } else if is_ignored {
        lit.light(Line::IgnoreLatePromise, "");
    }
    if teller.event.reaction == Reaction::Gathered {
        lit.light(Line::AwaitPromises, promises(&node));
    }
}

/// `has n1 and n3, needs 2`. A recorded node does not show whom it has heard.
fn promises(node: &NodeView<'_>) -> String {
    let needed = node.membership().quorums().read;
    match node.promisers() {
        promisers if promisers.is_empty() => format!("needs {needed}"),
        promisers if promisers.len() > 3 => format!("has {}, needs {needed}", promisers.len()),
        promisers => format!("has {}, needs {needed}", listed(promisers)),
    }
}

fn on_accepted(lit: &mut Lights, teller: &Teller<'_>, slot: Slot) {
    let Some(node) = teller.machine.node() else { return };
    let needed = node.membership().quorums().write;
    match teller.event.reaction {
        Reaction::Counted { votes } => {
            lit.light(Line::CountVote, format_args!("has {votes}, needs {needed}"));
        }
        Reaction::ReachedQuorum => {
            let decision = teller.event.records().find_map(|record| match record {
                Record::Chosen { value: entry, .. } => Some(value(teller, entry)),
                _ => None,
            });
            lit.light(Line::CountVote, format_args!("has {needed}, needs {needed}"));
            lit.light(
                Line::SendCommit,
                format_args!("s = {slot}, v = {}", decision.unwrap_or_default()),
            );
        }
        Reaction::IgnoredStale | Reaction::AlreadyDecided => lit.light(Line::IgnoreLateVote, ""),
        _ => {}
    }
}

/// What the node did of its own accord, whatever set it going.
pub(super) fn act(lit: &mut Lights, teller: &Teller<'_>) {
    let Some(node) = teller.machine.node() else { return };
    let proposed_slots =
        || slots(teller.proposals().iter().map(|&(slot, _)| slot)).unwrap_or_default();
    match teller.event.reaction {
        Reaction::Campaigned => {
            lit.light(Line::Campaign, "");
            lit.light(Line::PickBallot, format_args!("b = {}", node.ballot));
            lit.light(Line::OwnBallot, "");
            lit.light(Line::SendPrepare, "");
        }
        Reaction::BeganRevoking => {
            let (first, last) = node.asked_slots;
            lit.light(
                Line::Revoke,
                slots((first..=last).filter(|&slot| slot > 0)).unwrap_or_default(),
            );
            lit.light(Line::RevokeByPhaseOne, format_args!("b = {}", node.ballot));
        }
        Reaction::Skipped => lit.light(Line::Skip, proposed_slots()),
        Reaction::Resubmitted => lit.light(Line::Resubmit, proposed_slots()),
        Reaction::Revoked => {
            recover(lit, teller, &node);
            lit.light(Line::FillRevoked, proposed_slots());
        }
        Reaction::NextChunk | Reaction::AwaitsWindow => {
            recover(lit, teller, &node);
            let waits = teller.event.reaction == Reaction::AwaitsWindow;
            lit.light(Line::NextChunk, if waits { "once there is room" } else { "" });
        }
        Reaction::Outbid => lit.light(Line::OnNack, format_args!("{} is outbid", node.ballot)),
        Reaction::OutsideWindow => lit.light(Line::IgnoreOutsideWindow, ""),
        Reaction::Resent => {
            let peers = receivers(teller, &[Kind::Accept, Kind::Commit]);
            lit.light(Line::Resend, peers.unwrap_or_default());
        }
        Reaction::SentHeartbeats => {
            lit.light(Line::SendHeartbeats, format_args!("b = {}", node.ballot))
        }
        _ => {}
    }
    for fact in &teller.event.facts {
        match *fact {
            Fact::Elected(ballot) => {
                recover(lit, teller, &node);
                lit.light(Line::Lead, ballot);
            }
            Fact::Proposed { slot, entry } => propose(lit, teller, &node, slot, entry),
            _ => {}
        }
    }
    if let Some(peers) = receivers(teller, &[Kind::Learn]) {
        lit.light(Line::SendLearn, peers);
    }
    apply(lit, teller);
}

/// The end of a phase one.
fn recover(lit: &mut Lights, teller: &Teller<'_>, node: &NodeView<'_>) {
    if node.rotates && teller.is_off(Rule::RevokeWithPhaseOne) {
        return;
    }
    // The answers about a chunk are forgotten as the next is asked for.
    let remembers = teller.event.reaction != Reaction::NextChunk && !teller.world.is_recorded();
    let (proposals, quorums) = (teller.proposals(), node.membership().quorums());
    let voters = node.membership().ids().len();
    let sign = if usize::from(quorums.read + quorums.write) > voters { '>' } else { '≤' };
    lit.light(Line::AwaitPromises, if remembers { promises(node) } else { String::new() });
    lit.light(
        Line::QuorumsMeet,
        format_args!("{} + {} {sign} {voters}", quorums.read, quorums.write),
    );
    lit.light(
        Line::Recover,
        slots(proposals.iter().map(|&(slot, _)| slot)).unwrap_or("none".into()),
    );

    let source = |slot| node.reported_vote(slot).filter(|_| remembers).map(|(ballot, _)| ballot);
    let (adopted, filled): (Vec<_>, Vec<_>) = proposals
        .iter()
        .partition(|&&(slot, entry)| entry != Entry::Noop || source(slot).is_some());
    if let Some(values) = a_few(adopted.iter().map(|&(_, entry)| value(teller, entry))) {
        let ballots = adopted.iter().filter_map(|&(slot, _)| Some(source(slot)?.to_string()));
        lit.light(Line::AdoptVote, values);
        lit.light(Line::AdoptHighest, a_few(ballots).unwrap_or_default());
    } else if teller.is_off(Rule::AdoptVotes) {
        lit.light(Line::AdoptVote, "reports are ignored");
    }
    if let Some(gaps) = slots(filled.iter().map(|&(slot, _)| slot)) {
        lit.light(Line::FillGap, gaps);
    }
    if let Some(values) =
        a_few(proposals.iter().map(|&(slot, entry)| proposal(teller, slot, entry)))
    {
        lit.light(Line::Propose, values);
        lit.light(Line::SendAccept, format_args!("b = {}", node.ballot));
    }
}

fn proposal(teller: &Teller<'_>, slot: Slot, entry: Entry) -> String {
    format!("v = {}, s = {slot}", value(teller, entry))
}

fn propose(lit: &mut Lights, teller: &Teller<'_>, node: &NodeView<'_>, slot: Slot, entry: Entry) {
    lit.light(Line::Propose, proposal(teller, slot, entry));
    if node.rotates {
        lit.light(Line::OwnSlots, format_args!("slot {slot} is {}’s", teller.who));
        lit.light(Line::Suggest, "");
    }
    if !teller.proposals().is_empty() {
        let ballot = if node.rotates { Ballot::new(0, 0, teller.who) } else { node.ballot };
        lit.light(Line::SendAccept, format_args!("b = {ballot}"));
    }
    if node.stop_sign().is_some_and(|(stop, _)| stop != slot) {
        lit.light(Line::RefuseProposals, "it takes one");
    }
}

fn apply(lit: &mut Lights, teller: &Teller<'_>) {
    let applied = teller.event.facts.iter().filter_map(|fact| match *fact {
        Fact::Applied { slot, .. } => Some(slot),
        _ => None,
    });
    if let Some(slots) = slots(applied) {
        lit.light(Line::Apply, slots);
    }
}
