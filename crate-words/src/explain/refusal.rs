//! Why the latest event was met with a "no".

use stopsign_core::Error;
use stopsign_world::envelope::{Envelope, Message, Payload};
use stopsign_world::event::{Cause, Refusal};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::limits::WINDOW;

use super::answer::{Explanation, Reason, answer, remark};
use super::configuration::{entrance, naming, not_joined, seal_reasons};
use super::envelope::hold_step;
use super::holding::own_vote;
use super::inquiry::Inquiry;
use super::lag::{not_handed_over, unapplied};
use super::role::{why_promised, why_role};
use super::slot::{ending, new_owner};
use crate::narrate::alarm;

pub(super) fn why_refused(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Explanation> {
    let (event, id) = (inquiry.world.event(), machine.id);
    let refusal = event.refusal.filter(|_| event.loaded().is_none()).or(event.own_call_refusal())?;
    let mut reasons = match (refusal, event.envelope(), machine.node()) {
        (Refusal::MISMATCH, Some(envelope), _) => {
            return Some(answer(
                "Why was this envelope refused?",
                mismatch(inquiry, envelope, machine),
            ));
        }
        (Refusal::Core(Error::LogSealed), ..) => seal_reasons(inquiry, machine),
        (
            Refusal::Core(Error::NotLeader | Error::NotVoter | Error::CampaignDisabled),
            _,
            Some(node),
        ) => why_role(inquiry, node).reasons,
        (Refusal::Core(Error::WindowFull), _, Some(node)) => {
            let floor = node.memory_floor;
            let text = format!(
                "{id} has room for {WINDOW} slots above its checkpoint, which is at slot {floor}."
            );
            [vec![remark(text)], unapplied(inquiry, machine.applied() + 1, machine)].concat()
        }
        (Refusal::Core(Error::NotMember), _, None) if machine.standing() == Standing::Removed => {
            entrance(inquiry, machine)
        }
        (Refusal::Core(Error::NotMember), _, None) => not_joined(inquiry, id),
        (Refusal::NotDecided, ..) => match event.cause {
            Cause::Handover { from: Some(peer) } => {
                vec![remark(format!(
                    "{peer} is in no later configuration than {id}, so it has nothing to hand over."
                ))]
            }
            _ => not_handed_over(inquiry, machine),
        },
        (Refusal::UnknownNode, ..) => Vec::from_iter(inquiry.downfall(id)),
        (Refusal::Core(Error::NotMember), None, _) => {
            let named = machine.applied_stop().map(|(slot, next)| {
                remark(naming(inquiry, slot, next, &format!(", and not {id}")))
            });
            inquiry.retold(inquiry.now()).into_iter().chain(named).collect()
        }
        _ => {
            let sent = event.envelope().and_then(|envelope| inquiry.retold(envelope.sent_in));
            sent.into_iter().chain(inquiry.retold(inquiry.now())).collect()
        }
    };
    if reasons.len() < 3 {
        reasons.push(remark(format!("{}: {refusal}", alarm(refusal.name()))));
    }
    Some(answer(format!("Why did {id} refuse with {}?", refusal.name()), reasons))
}

fn mismatch(inquiry: Inquiry<'_>, envelope: &Envelope, machine: &Machine) -> Vec<Reason> {
    let (id, own, theirs) = (machine.id, machine.configuration_id(), envelope.configuration);
    let slot = envelope.payload.slot().filter(|&slot| slot > 0);
    let about = slot.map(|slot| format!(", for slot {slot}")).unwrap_or_default();
    let held = if hold_step(inquiry, envelope).is_some() { ", and it was held back" } else { "" };
    let text = format!("{} sent it in C{theirs}{about}{held}.", envelope.from);
    let mut reasons = vec![inquiry.line(envelope.sent_in, text).lighting([inquiry.now()])];
    if own == 0 {
        reasons.extend(not_joined(inquiry, id));
    } else if own < theirs {
        reasons.push(remark(format!("{id} is still in C{own}.")));
        reasons.extend(not_handed_over(inquiry, machine));
    } else {
        let mut epochs = inquiry.world.observer().log.epochs().iter().rev();
        let old = epochs.find(|epoch| epoch.configuration.id == theirs);
        reasons.extend(old.and_then(|epoch| ending(inquiry, epoch.configuration)));
        let is_next = machine
            .state()
            .and_then(|state| state.handovers.first())
            .is_some_and(|handover| handover.from.id == theirs);
        let entered = entrance(inquiry, machine).pop().filter(|reason| reason.step.is_some());
        reasons.push(match entered {
            Some(entered) if is_next => entered,
            _ => inquiry.line(
                entered.and_then(|reason| reason.step),
                format!("{id} has entered C{own} since."),
            ),
        });
        reasons.extend(slot.and_then(|slot| new_owner(inquiry, slot, theirs)));
        reasons.push(remark(match machine.standing() {
            Standing::Removed => format!("C{own} does not name {id}, so {id} has no core left to take it."),
            _ => format!("Ballots start afresh in C{own}, so a ballot of C{theirs} could pass for one of C{own}."),
        }));
        reasons.push(remark(format!(
            "Old traffic is never relabelled: it is discarded, and what still matters is proposed anew in C{own}."
        )));
    }
    reasons
}

/// `None` unless the latest event sent a `nack`.
pub(super) fn why_nacked(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Explanation> {
    let (event, id) = (inquiry.world.event(), machine.id);
    let asked = event.envelope()?;
    let (rejected, promised, slot) = event.sent().find_map(|sent| match sent.payload {
        Payload::Core(Message::Nack { rejected, promised, slot, .. }) => {
            Some((rejected, promised, slot))
        }
        _ => None,
    })?;
    let text = format!("{} sent it in ballot {rejected}.", asked.from);
    let mut reasons = vec![inquiry.line(asked.sent_in, text).lighting([inquiry.now()])];
    reasons.extend(why_promised(inquiry, id, promised).or_else(|| own_vote(inquiry, slot, id)));
    reasons.push(remark(format!(
        "{rejected} is below {promised}, and that higher ballot is safe only if {id} refuses all lower ones."
    )));
    Some(answer(format!("Why did {id} nack this {}?", asked.kind()), reasons))
}
