//! Why a call has its result, or still waits.

use stopsign_core::Slot;
use stopsign_world::catalog::{CallId, CallState, Datum, Entry, Operation};
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::{CallMoment, Cause, Fact, Refusal};
use stopsign_world::history::Summary;
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::selection::Selection;
use stopsign_world::store::Effect;
use stopsign_world::time::Span;

use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::{alarm, call_label, call_result, code, strong};

/// How many slots are searched for the copies of a call, and for the write before it.
const MOST_SLOTS: usize = 4096;

impl Inquiry<'_> {
    pub(super) fn about_call(&self, id: CallId) -> Vec<Explanation> {
        let catalog = self.world.catalog();
        if !Selection::Call(id).exists_in(self.world) {
            return Vec::new();
        }
        let (call, label) = (catalog.call(id), code(call_label(id, catalog)));
        let result = code(call_result(call.state, catalog));
        let opened_in = self.world.observer().calls.get(id).opened_in;
        let mut reasons =
            vec![self.line(opened_in, format!("The call opened at {}.", call.gateway))];
        let question = match call.state {
            CallState::Pending => {
                reasons.extend(self.whereabouts(id));
                reasons.extend(self.gateway_plan(id));
                format!("Why does {label} still wait?")
            }
            CallState::Ok(_) => {
                reasons.extend(self.success(id));
                format!("Why did {label} return {result}?")
            }
            CallState::Unknown | CallState::Unavailable => {
                reasons.extend(self.failure(id));
                format!("Why did {label} end with {result}?")
            }
        };
        vec![answer(question, reasons)]
    }

    /// The slots in which the call has votes, lowest first, each with its most telling ballot.
    fn copies(&self, id: CallId) -> Vec<(Slot, &Tally)> {
        let observer = self.world.observer();
        let Some(opened) = self.at(observer.calls.get(id).opened_in - 1) else { return Vec::new() };
        let slots = opened.observer().log.highest_slot() + 1..=observer.choices.highest_slot();
        let copy = |slot| {
            let own = observer.choices.tallies(slot).filter(|it| it.entry == Entry::Call(id));
            let rank =
                |it: &&Tally| (it.configuration.id, it.chosen_in.map(std::cmp::Reverse), it.ballot);
            Some((slot, own.max_by_key(rank)?))
        };
        slots.take(MOST_SLOTS).filter_map(copy).collect()
    }

    fn is_applied_in(&self, slot: Slot, id: CallId) -> bool {
        self.world.observer().log.get(slot).is_some_and(|it| it.entry == Entry::Call(id))
    }

    fn datum(&self, datum: Datum) -> String {
        code(call_result(CallState::Ok(datum), self.world.catalog()))
    }

    /// What the first machine to apply `slot` did with the call in it.
    pub(super) fn execution(&self, slot: Slot, id: CallId) -> Option<Reason> {
        let by = self.world.observer().log.get(slot)?.by;
        let effect = self.at(by.step)?.event().facts.iter().find_map(|fact| match *fact {
            Fact::Applied { slot: at, effect, .. } if at == slot => Some(effect),
            _ => None,
        })?;
        let key = code(self.world.catalog().key_name(self.world.catalog().call(id).key));
        let what = match effect {
            Effect::Read(value) => format!("{key} held {}", self.datum(value)),
            Effect::Wrote { before, after, .. } => {
                format!("{key} went from {} to {}", self.datum(before), self.datum(after))
            }
            Effect::Repeated(_) => "it was a duplicate, and got the saved result".into(),
            _ => "the client had made a later call, so it did not run".into(),
        };
        Some(self.line(by.step, format!("{} applied the call in slot {slot}: {what}.", by.machine)))
    }

    /// The last write to the call's key in the log up to slot `through`.
    fn previous_write(&self, id: CallId, through: Slot) -> Option<Reason> {
        let (observer, catalog) = (self.world.observer(), self.world.catalog());
        (1..=through).rev().take(MOST_SLOTS).find_map(|slot| {
            let Entry::Call(other) = observer.log.get(slot)?.entry else { return None };
            let (at, step) = observer.calls.get(other).took_effect?;
            (at == slot && catalog.call(other).key == catalog.call(id).key).then(|| {
                let label = code(call_label(other, catalog));
                self.line(
                    step,
                    format!("An earlier write to that key was {label}, in slot {slot}."),
                )
            })
        })
    }

    fn success(&self, id: CallId) -> Vec<Reason> {
        let (call, book) = (self.world.catalog().call(id), self.world.observer().calls.get(id));
        let (gateway, Some(ended)) = (call.gateway, book.ended_in.and_then(|it| self.at(it)))
        else {
            return Vec::new();
        };
        if !call.operation.writes()
            && self.is_off(Rule::ReadsThroughLog)
            && ended.steps() == book.opened_in
        {
            let (own, log) = (
                ended.machine(gateway).map_or(0, |it| it.applied()),
                ended.observer().log.highest_slot(),
            );
            let text = format!(
                "With {} off, {gateway} answered from its own store, at slot {own}.",
                code(Rule::ReadsThroughLog)
            );
            let mut reasons = vec![self.line(ended.steps(), text)];
            reasons.extend(
                (own < log).then(|| remark(format!("The log had reached slot {log} by then."))),
            );
            reasons.extend(self.previous_write(id, log));
            return reasons;
        }
        let mut reasons = Vec::new();
        let copies = self.copies(id);
        let mut applied = copies.iter().filter(|(slot, _)| self.is_applied_in(*slot, id));
        if let Some(&(slot, tally)) = applied.next() {
            let is_put = matches!(call.operation, Operation::Put(_));
            reasons.push(self.votes(slot, tally));
            reasons.extend(self.previous_write(id, slot - 1).filter(|_| !is_put));
            reasons.extend(self.execution(slot, id));
        }
        reasons.extend(applied.next().and_then(|&(slot, _)| self.execution(slot, id)));
        reasons.push(self.line(
            ended.steps(),
            match ended.event().envelope().filter(|it| it.kind() == Kind::Reply) {
                Some(reply) => format!(
                    "{}’s {} brought the result to {gateway}.",
                    reply.from,
                    strong(Kind::Reply)
                ),
                None => format!("{gateway} answered the client as it applied the call."),
            },
        ));
        reasons
    }

    fn failure(&self, id: CallId) -> Vec<Reason> {
        let (call, book) = (self.world.catalog().call(id), self.world.observer().calls.get(id));
        let (gateway, Some(ended)) = (call.gateway, book.ended_in.and_then(|it| self.at(it)))
        else {
            return Vec::new();
        };
        let end = match ended.event().cause {
            Cause::Call(_, CallMoment::Deadline) => {
                format!("The deadline of {} passed", Span(self.world.setup().deadline))
            }
            _ if ended.has(|it| matches!(it, Fact::Crashed(_))) => format!("{gateway} crashed"),
            _ => {
                return vec![
                    self.line(ended.steps(), format!("{gateway} was down, so nothing was sent.")),
                ];
            }
        };
        let verdict = match call.state {
            CallState::Unknown => {
                "A copy of the write had gone out, so it may take effect all the same.".into()
            }
            _ if !call.operation.writes() => {
                "A read changes nothing, so it can fail for certain.".into()
            }
            _ if self.is_off(Rule::UnknownOutcome) => {
                format!(
                    "With {} off, the write is reported as failed whatever became of it.",
                    code(Rule::UnknownOutcome)
                )
            }
            _ => "No copy of the write had gone out, so it failed for certain.".into(),
        };
        let mut reasons = self.whereabouts(id);
        reasons.push(self.line(ended.steps(), format!("{end}. {verdict}")));
        // What became of the write after the call had ended comes last.
        reasons.sort_by_key(|it| it.step > book.ended_in);
        reasons
    }

    /// The last attempt, and what became of the last copy that reached a slot.
    fn whereabouts(&self, id: CallId) -> Vec<Reason> {
        let (call, book) = (self.world.catalog().call(id), self.world.observer().calls.get(id));
        let gateway = call.gateway;
        let (steps, concerns_it) =
            (book.opened_in..=book.ended_in.unwrap_or(self.now()), |it: &Summary| {
                it.call() == Some(id)
            });
        let by_gateway = |it: &Summary| concerns_it(it) && it.envelope().is_none();
        let attempt = self.latest(Some(gateway), steps, &by_gateway, &|it| {
            it.has(|it| matches!(it, Fact::Offered(..)))
        });
        let mut reasons = Vec::new();
        if let Some(attempt) = &attempt {
            let forward = attempt.event().sent().find(|it| it.kind() == Kind::Forward);
            reasons.extend(self.fates(&Vec::from_iter(forward.cloned())));
            reasons.extend(attempt.event().facts.iter().find_map(|fact| match *fact {
                Fact::CallRefused(_, error) => {
                    let name = alarm(Refusal::Core(error).name());
                    Some(self.line(
                        attempt.steps(),
                        format!("{gateway}’s own core refused it with {name}."),
                    ))
                }
                _ => None,
            }));
        } else if call.state != CallState::Pending && self.is_thorough() {
            reasons.push(remark(format!("{gateway} knew of nobody to send it to.")));
        }
        let copies = self.copies(id);
        let applied = copies.iter().find(|(slot, _)| self.is_applied_in(*slot, id));
        let Some(&(slot, tally)) = applied.or(copies.last()) else { return reasons };
        match self.choice(slot) {
            _ if applied.is_some() => {
                reasons.extend(self.execution(slot, id));
                let step = self.world.observer().log.get(slot).map_or(0, |it| it.by.step);
                let is_reply =
                    |it: &&Envelope| matches!(it.payload, Payload::Reply(other, _) if other == id);
                let reply = self.at(step).and_then(|it| it.event().sent().find(is_reply).cloned());
                reasons.extend(self.fates(&Vec::from_iter(reply)));
            }
            _ if self.is_abandoned(slot, tally) => {
                reasons.push(self.line(
                    tally.first_vote_in,
                    format!("A copy went into slot {slot}, and is abandoned."),
                ));
                reasons.extend(self.ending(tally.configuration));
            }
            Some(other) if other.entry != tally.entry => {
                let text = format!(
                    "A copy went into slot {slot}, but {} was chosen there.",
                    self.name(other.entry)
                );
                reasons.push(self.line(other.chosen_in, text));
            }
            Some(chosen) => {
                reasons.push(self.votes(slot, chosen));
                reasons.extend(self.unapplied_anywhere(slot, chosen));
            }
            None => reasons.extend(self.missing_votes(slot, tally)),
        }
        reasons
    }

    /// What the gateway of an open call will do next.
    fn gateway_plan(&self, id: CallId) -> Option<Reason> {
        let machine = self.world.machine(self.world.catalog().call(id).gateway)?;
        let open = machine.memory.calls.iter().find(|it| it.id == id)?;
        let (who, left) = (machine.id, |due: u32| Span(due.saturating_sub(self.world.now())));
        let deadline = left(open.deadline);
        let needs_a_leader =
            machine.can_campaign() && machine.node().is_some_and(|it| it.leader_hint().is_none());
        Some(remark(match (open.grace, open.resend_at) {
            _ if open.awaits_route && machine.state().is_some() && !needs_a_leader => {
                format!("{who} has just found a route, and offers it next.")
            }
            _ if open.awaits_route && machine.state().is_none() => {
                format!("{who} has not joined, so it has no route. It gives up in {deadline}.")
            }
            _ if open.awaits_route => format!(
                "{who} waits to know of a leader to send it to, and gives up in {deadline}."
            ),
            (_, Some(due))
                if open.grace.is_none_or(|(_, ends)| due < ends) && due < open.deadline =>
            {
                format!("{who} tries again in {}.", left(due))
            }
            (Some((route, ends)), _) if ends < open.deadline => {
                format!(
                    "{who} has seen a new route, to {}, and takes it when the grace ends in {}.",
                    route.to,
                    left(ends)
                )
            }
            _ if self.is_off(Rule::RouteRetirement) => {
                format!(
                    "With {} off, {who} keeps to its route until it gives up in {deadline}.",
                    code(Rule::RouteRetirement)
                )
            }
            _ => format!("{who} waits for the result, and gives up in {deadline}."),
        }))
    }
}
