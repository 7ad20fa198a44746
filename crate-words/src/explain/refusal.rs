//! Why the latest event was met with a "no".

use stopsign_core::Error;
use stopsign_world::envelope::{Envelope, Message, Payload};
use stopsign_world::event::{Cause, Refusal};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::limits::WINDOW;
use stopsign_world::text::listed;

use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::alarm;

impl Inquiry<'_> {
    pub(super) fn why_refused(&self, machine: &Machine) -> Option<Explanation> {
        let (event, id) = (self.world.event(), machine.id);
        let refusal =
            event.refusal.filter(|_| event.loaded().is_none()).or(event.own_call_refusal())?;
        let mut reasons = match (refusal, event.envelope(), machine.node()) {
            (Refusal::MISMATCH, Some(envelope), _) => {
                return Some(answer(
                    "Why was this envelope refused?",
                    self.mismatch(envelope, machine),
                ));
            }
            (Refusal::Core(Error::LogSealed), ..) => self.seal(machine),
            (
                Refusal::Core(Error::NotLeader | Error::NotVoter | Error::CampaignDisabled),
                _,
                Some(node),
            ) => self.why_role(node).reasons,
            (Refusal::Core(Error::WindowFull), _, Some(node)) => {
                let floor = node.memory_floor();
                let text = format!(
                    "{id} has room for {WINDOW} slots above its checkpoint, which is at slot {floor}."
                );
                [vec![remark(text)], self.unapplied(machine.applied() + 1, machine)].concat()
            }
            (Refusal::Core(Error::NotMember), _, None)
                if machine.standing() == Standing::Removed =>
            {
                self.entrance(machine)
            }
            (Refusal::Core(Error::NotMember), _, None) => self.not_joined(id),
            (Refusal::NotDecided, ..) => match event.cause {
                Cause::Handover { from: Some(peer) } => {
                    vec![remark(format!(
                        "{peer} is in no later configuration than {id}, so it has nothing to hand over."
                    ))]
                }
                _ => self.not_handed_over(machine),
            },
            (Refusal::UnknownNode, ..) => Vec::from_iter(self.downfall(id)),
            (Refusal::Core(Error::NotMember), None, _) => {
                let named = machine.memory.applied_stop.map(|(slot, next)| {
                    let voters = listed(self.membership(next).ids());
                    remark(format!(
                        "The stop sign in slot {slot} names {voters} to vote in C{}, and not {id}.",
                        next.id
                    ))
                });
                self.retold(self.now()).into_iter().chain(named).collect()
            }
            _ => {
                let sent = event.envelope().and_then(|it| self.retold(it.sent_in));
                sent.into_iter().chain(self.retold(self.now())).collect()
            }
        };
        if reasons.len() < 3 {
            reasons.push(remark(format!("{}: {refusal}", alarm(refusal.name()))));
        }
        Some(answer(format!("Why did {id} refuse with {}?", refusal.name()), reasons))
    }

    fn mismatch(&self, envelope: &Envelope, machine: &Machine) -> Vec<Reason> {
        let (id, own, theirs) = (machine.id, machine.configuration_id(), envelope.configuration);
        let slot = envelope.payload.slot().filter(|&slot| slot > 0);
        let about = slot.map(|slot| format!(", for slot {slot}")).unwrap_or_default();
        let held = if self.held_in(envelope).is_some() { ", and it was held back" } else { "" };
        let text = format!("{} sent it in C{theirs}{about}{held}.", envelope.from);
        let mut reasons = vec![self.line(envelope.sent_in, text).lighting([self.now()])];
        if own == 0 {
            reasons.extend(self.not_joined(id));
        } else if own < theirs {
            reasons.push(remark(format!("{id} is still in C{own}.")));
            reasons.extend(self.not_handed_over(machine));
        } else {
            let mut epochs = self.world.observer().log.epochs().iter().rev();
            let old = epochs.find(|it| it.configuration.id == theirs);
            reasons.extend(old.and_then(|it| self.ending(it.configuration)));
            let is_next = machine
                .state()
                .and_then(|it| it.handovers.first())
                .is_some_and(|it| it.from.id == theirs);
            let entered = self.entrance(machine).pop().filter(|it| it.step.is_some());
            reasons.push(match entered {
                Some(entered) if is_next => entered,
                _ => self.line(
                    entered.and_then(|it| it.step),
                    format!("{id} has entered C{own} since."),
                ),
            });
            reasons.extend(slot.and_then(|slot| self.new_owner(slot, theirs)));
            reasons.push(remark(format!(
                "Ballots start afresh in C{own}, so a ballot of C{theirs} could pass for one of C{own}."
            )));
        }
        reasons
    }

    /// If the latest event sent a `nack`.
    pub(super) fn why_nacked(&self, machine: &Machine) -> Option<Explanation> {
        let (event, id) = (self.world.event(), machine.id);
        let asked = event.envelope()?;
        let (rejected, promised, slot) = event.sent().find_map(|it| match it.payload {
            Payload::Core(Message::Nack { rejected, promised, slot, .. }) => {
                Some((rejected, promised, slot))
            }
            _ => None,
        })?;
        let text = format!("{} sent it in ballot {rejected}.", asked.from);
        let mut reasons = vec![self.line(asked.sent_in, text).lighting([self.now()])];
        reasons.extend(self.promise(id, promised).or_else(|| self.own_vote(slot, id)));
        reasons.push(remark(format!(
            "{rejected} is below {promised}, and that higher ballot is safe only if {id} refuses all lower ones."
        )));
        Some(answer(format!("Why did {id} nack this {}?", asked.kind()), reasons))
    }
}
