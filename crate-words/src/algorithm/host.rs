//! The lines of the host: what set a step going, and elections, handovers and the disk.

use stopsign_core::Reaction;
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::{Cause, Fact, Instruction, Record, Refusal, Resignation, Source};
use stopsign_world::host::Standing;
use stopsign_world::rule::Rule;
use stopsign_world::text::counted;

use super::lights::{Lights, receivers, slots, value};
use super::line::Line;
use super::{calls, guest, node, seal};
use crate::narrate::{Teller, configuration_label, timeout_of};

/// For a step on one machine.
pub(super) fn run(lit: &mut Lights, teller: &Teller<'_>) {
    begin(lit, teller);
    if teller.world.guest().is_none() {
        elect(lit, teller);
        node::act(lit, teller);
    } else {
        guest::act(lit, teller);
    }
    seal::follow(lit, teller);
    enter(lit, teller);
    calls::follow(lit, teller);
    help(lit, teller);
    use_disk(lit, teller);
    // A handover that removes the machine is told as a refusal, and is none.
    if let Some(refusal) = teller.event.refusal.filter(|_| teller.event.loaded().is_none()) {
        lit.remark(format_args!("refused: {}", refusal.name()));
    }
}

fn begin(lit: &mut Lights, teller: &Teller<'_>) {
    let (event, who) = (teller.event, teller.who);
    match event.cause {
        Cause::Arrived(ref envelope) => receive(lit, teller, envelope),
        Cause::Campaign | Cause::Propose(_) if teller.world.guest().is_some() => {}
        Cause::Campaign => lit.light(Line::Campaign, ""),
        Cause::Propose(entry) if !teller.has(|fact| matches!(fact, Fact::Proposed { .. })) => {
            lit.light(Line::Propose, format_args!("v = {}", value(teller, entry)));
        }
        Cause::Reconfigure(ref next) => {
            let voters = Vec::from_iter(next.voters.iter().map(ToString::to_string));
            lit.light(Line::ProposeStopSign, format_args!("naming {}", voters.join(" ")));
        }
        Cause::Handover { from: None } => lit.light(Line::HandOver, ""),
        Cause::Handover { from: Some(peer) } => {
            lit.light(Line::OnCheckpoint, format_args!("from {peer}"))
        }
        Cause::Succession => {
            lit.light(Line::Succeed, format_args!("C{}", teller.machine.configuration_id()))
        }
        Cause::StuckLeader => lit.light(Line::StepDown, "stuck, it campaigns again"),
        Cause::StatusTimer => {
            lit.light(Line::TradeStatus, receivers(teller, &[Kind::Status]).unwrap_or_default());
        }
        Cause::Call(id, moment) => calls::attend(lit, teller, id, moment),
        Cause::Synced => lit.light(Line::AwaitSync, "the disk has caught up"),
        Cause::Restart => lit.light(Line::Restart, ""),
        Cause::Trim => lit.light(Line::Checkpoint, ""),
        Cause::Tick if event.facts.is_empty() && event.reaction == Reaction::Idle => {
            lit.light(Line::PassTime, format_args!("a tick at {who}"));
        }
        Cause::Instructed(instruction) => follow_instruction(lit, instruction),
        // The others are told by their facts, or are the surroundings' doing.
        _ => {}
    }
}

fn follow_instruction(lit: &mut Lights, instruction: Instruction) {
    match instruction {
        Instruction::ProposeBatch(count) => {
            lit.light(Line::Propose, counted(count as usize, "value"))
        }
        Instruction::Reconnect(peer) => lit.light(Line::Resend, format_args!("to {peer}")),
        Instruction::CatchUp(peer, _) => lit.light(Line::SendLearn, format_args!("to {peer}")),
        Instruction::RaiseFloor(slot) | Instruction::Trim(slot) => {
            lit.light(Line::Checkpoint, format_args!("through slot {slot}"));
        }
        Instruction::AllowCampaigns => lit.light(Line::CampaignIfAllowed, "it does"),
        Instruction::ForbidCampaigns => lit.light(Line::CampaignIfAllowed, "it does not"),
    }
}

fn receive(lit: &mut Lights, teller: &Teller<'_>, envelope: &Envelope) {
    let (from, theirs) = (envelope.from, envelope.configuration);
    let is_foreign = theirs != teller.machine.configuration_id();
    match envelope.payload {
        Payload::Core(message) => node::receive(lit, teller, envelope, message),
        Payload::Guest { .. } => _ = seal::check_configuration(lit, teller, envelope),
        Payload::Checkpoint(ref state) => {
            let (id, slot) = (state.configuration.id, state.applied);
            lit.light(Line::OnCheckpoint, format_args!("C{id} at slot {slot}, from {from}"));
            if teller.event.loaded().is_none() && teller.machine.is_up {
                lit.light(Line::CheckCheckpoint, "it is not");
            }
        }
        Payload::Forward(id) | Payload::RelayCall(id) | Payload::Reply(id, _) => {
            calls::receive(lit, teller, envelope, id);
        }
        Payload::Status { applied, .. } if theirs > 0 => {
            lit.light(Line::TradeStatus, format_args!("{from} is in C{theirs}, at slot {applied}"));
        }
        Payload::Status { .. } => lit.light(Line::TradeStatus, format_args!("{from} is joining")),
        _ if is_foreign => lit.light(Line::TradeStatus, format_args!("{from} is in C{theirs}")),
        Payload::PreVote { .. } => {
            let answer = teller.event.outgoing().find_map(|sent| match *sent.payload {
                Payload::PreVoteReply { stands_by: None, .. } => Some(format!("yes to {from}")),
                Payload::PreVoteReply { stands_by: Some(leader), .. } => {
                    Some(format!("no to {from}, for {leader}"))
                }
                _ => None,
            });
            lit.light(Line::Consent, answer.unwrap_or("I have no vote".into()));
        }
        Payload::PreVoteReply { stands_by, .. } => {
            let answer = if stands_by.is_none() { "yes" } else { "no" };
            lit.light(Line::AskFirst, format_args!("{from} says {answer}"));
        }
        Payload::HeartbeatAck { .. } => {
            lit.light(Line::SendHeartbeats, format_args!("{from} answers"))
        }
        Payload::CommitAck { prefix } => {
            lit.light(Line::GoQuiet, format_args!("{from} is at slot {prefix}"));
        }
    }
}

fn elect(lit: &mut Lights, teller: &Teller<'_>) {
    let event = teller.event;
    let is_tick = matches!(event.cause, Cause::Tick);
    let begins = matches!(event.reaction, Reaction::Campaigned | Reaction::BeganRevoking);
    if is_tick && (begins || event.reaction == Reaction::TimedOut) {
        lit.light(Line::OnTimeout, "");
    }
    if let Some(peers) = receivers(teller, &[Kind::PreVote]) {
        lit.light(Line::AskFirst, peers);
    }
    if begins && (is_tick || event.envelope().is_some()) {
        lit.light(Line::BeginPhaseOne, "");
        if teller.is_off(Rule::AskBeforeCampaign) {
            lit.light(Line::AskFirst, "nobody is asked");
        }
        if let Some(timeout) = timeout_of(teller.machine).filter(|_| !is_tick) {
            lit.light(Line::BackOff, format_args!("timeout = {timeout}"));
        }
    }
    for fact in &event.facts {
        match fact {
            Fact::SteppedDown(Resignation::NoQuorum) => {
                lit.light(Line::StepDown, "no quorum answers")
            }
            Fact::SteppedDown(Resignation::NothingChosen) => lit.light(Line::StepDown, "stuck"),
            _ => {}
        }
    }
    let sendings = [
        (Kind::Heartbeat, Line::SendHeartbeats),
        (Kind::HeartbeatAck, Line::AcknowledgeHeartbeat),
        (Kind::CommitAck, Line::GoQuiet),
    ];
    for (kind, line) in sendings.into_iter().filter(|_| is_tick) {
        receivers(teller, &[kind]).into_iter().for_each(|peers| lit.light(line, peers));
    }
}

/// A restart, a handover, or a peer's checkpoint.
fn enter(lit: &mut Lights, teller: &Teller<'_>) {
    match (&teller.event.cause, teller.event.refusal) {
        (Cause::Restart, Some(Refusal::UnknownNode)) => lit.light(Line::StayDownIfWiped, ""),
        (Cause::Restart, None) if teller.machine.state().is_none() => lit.remark("it is empty"),
        (Cause::Handover { from: None }, Some(Refusal::NotDecided)) => {
            lit.light(Line::OnlyIfChosen, "");
            lit.light(Line::OnlyWithPrefix, "");
        }
        _ => {}
    }
    let Some((state, source)) = teller.event.loaded() else { return };
    let (id, slot) = (state.configuration.id, state.applied);
    match source {
        Source::Disk => lit.remark(format_args!("C{id}, checkpoint at slot {slot}")),
        Source::Handover => {
            lit.remark(format_args!("slot {slot}"));
            lit.light(Line::OnlyIfChosen, "");
            lit.light(Line::OnlyWithPrefix, "");
        }
        Source::Entered { left, .. } if left == id => {
            lit.light(Line::CheckCheckpoint, "it starts afresh")
        }
        Source::Entered { .. } | Source::CaughtUp { .. } => {
            lit.light(Line::TakeStore, "");
            lit.light(Line::TakeClients, "");
        }
    }
    if source.enters_configuration() {
        let is_late = teller.is_off(Rule::CheckpointBeforeErase);
        lit.light(Line::SaveThenErase, if is_late { "not saved until the next tick" } else { "" });
        let next = configuration_label(state.configuration, teller.world.catalog());
        match teller.machine.standing() {
            Standing::Removed => lit.light(Line::StartNode, format_args!("removed from C{id}")),
            _ => lit.light(Line::StartNode, next),
        }
    }
}

/// Checkpoints for those that are behind. Those for newcomers are the succession's.
fn help(lit: &mut Lights, teller: &Teller<'_>) {
    let Some(peers) = receivers(teller, &[Kind::Checkpoint]) else { return };
    let Some(envelope) = teller.event.envelope() else { return lit.remark(peers) };
    lit.light(Line::SendCheckpoint, peers);
    if (1..teller.machine.configuration_id()).contains(&envelope.configuration) {
        lit.light(Line::HelpStraggler, format_args!("C{}", envelope.configuration));
    }
}

fn use_disk(lit: &mut Lights, teller: &Teller<'_>) {
    let is_tick = matches!(teller.event.cause, Cause::Tick);
    for fact in &teller.event.facts {
        match *fact {
            // With a rule off, a tick saves what an earlier step has sent already.
            Fact::Wrote(_, record) | Fact::Syncing(record) if is_tick => match record {
                Record::Vote { slot, .. } if teller.is_off(Rule::SyncVotes) => {
                    lit.light(Line::SaveVote, format_args!("slot {slot}, saved only now"));
                }
                Record::Promise { ballot } | Record::PromiseAt { ballot, .. }
                    if teller.is_off(Rule::SyncPromises) =>
                {
                    lit.light(Line::SavePromise, format_args!("{ballot}, saved only now"));
                }
                _ => {}
            },
            Fact::Checkpointed(_) if is_tick && teller.is_off(Rule::CheckpointBeforeErase) => {
                lit.light(Line::SaveThenErase, "saved only now");
            }
            Fact::Checkpointed(slot) if teller.event.loaded().is_none() => {
                lit.light(Line::Checkpoint, slots([slot]).unwrap_or_default());
            }
            Fact::AwaitsSync { .. } => lit.light(Line::AwaitSync, "waits for the disk"),
            _ => {}
        }
    }
}
