//! The questions that the latest event raises.

use stopsign_core::{Reaction, Seal, Slot};
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::{Cause, Fact, Loss, Record, Source};
use stopsign_world::history::Summary;
use stopsign_world::host::{Machine, STATUS_INTERVAL};
use stopsign_world::limits::TICK;
use stopsign_world::time::Span;

use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::{code, strong};

impl Inquiry<'_> {
    pub(super) fn about_step(&self) -> Vec<Explanation> {
        let event = self.world.event();
        let violations =
            self.world.observer().violations().iter().filter(|it| it.step == event.step);
        let mut all: Vec<_> = violations.map(|it| self.why_violated(it)).collect();
        if let Some(machine) = event.machine.and_then(|id| self.world.machine(id)) {
            all.extend(self.why_refused(machine));
            all.extend(self.why_nacked(machine));
            all.extend(self.about_news(machine));
        }
        if let Cause::Lost(envelope, loss) = &event.cause {
            all.push(answer("Why was this envelope lost?", self.loss(envelope, *loss)));
        }
        let sent_in = event.envelope().or(event.touched().next()).map(|it| it.sent_in);
        all.retain(|it| !it.reasons.is_empty());
        match sent_in {
            Some(sent_in) if all.len() < 2 => {
                let mut reasons = self.lead_up(sent_in);
                reasons.extend(self.retold(self.now()));
                all.push(answer("What led to this?", reasons));
            }
            None if all.is_empty() => all.push(self.why_by_itself()),
            _ => {}
        }
        all
    }

    /// The two weightiest things that the event did on its machine.
    fn about_news(&self, machine: &Machine) -> Vec<Explanation> {
        let event = self.world.event();
        let weight = |fact: &Fact| match fact {
            Fact::Loaded(_, source) if source.enters_configuration() => 6,
            Fact::Elected(_) => 5,
            Fact::SealChanged(_) => 4,
            Fact::CallEnded(..) => 3,
            Fact::Chosen { .. } | Fact::Wrote(_, Record::Chosen { .. }) => 2,
            Fact::Wrote(_, Record::Vote { .. })
                if matches!(event.reaction, Reaction::Elected | Reaction::Revoked) =>
            {
                1
            }
            _ => 0,
        };
        let mut all = Vec::new();
        for wanted in (1..=6).rev() {
            if let Some(fact) =
                event.facts.iter().find(|it| weight(it) == wanted).filter(|_| all.len() < 2)
            {
                all.extend(self.about_fact(fact, machine));
            }
        }
        if matches!(event.reaction, Reaction::Campaigned | Reaction::BeganRevoking)
            && all.is_empty()
        {
            all.push(self.why_campaigned(machine));
        }
        if let Some(Envelope { payload: Payload::Reply(_, Err(_)), from, sent_in, .. }) =
            event.envelope()
        {
            all.extend(self.as_of(*sent_in, |then| {
                Vec::from_iter(then.world.machine(*from).and_then(|it| then.why_refused(it)))
            }));
        }
        if event.reaction == Reaction::Outbid {
            all.extend(machine.node().map(|it| self.why_role(it)));
        }
        match event.cause {
            Cause::Call(id, _) if all.is_empty() => self.about_call(id),
            _ => all,
        }
    }

    fn about_fact(&self, fact: &Fact, machine: &Machine) -> Vec<Explanation> {
        let tallies = |slot: Slot| self.world.observer().choices.tallies(slot);
        let found = match *fact {
            Fact::Loaded(_, Source::Handover | Source::Entered { .. }) => {
                Some(self.why_in_configuration(machine))
            }
            Fact::Elected(_) => machine.node().map(|it| self.why_role(it)),
            Fact::SealChanged(Seal::Open) => {
                let mut reasons = Vec::from_iter(self.retold(self.now()));
                reasons.push(remark("A pending seal lasts only while the node holds a stop sign, and it holds none now."));
                Some(answer(format!("Why is {} no longer sealed?", machine.id), reasons))
            }
            Fact::SealChanged(_) => Some(self.why_sealed(machine)),
            Fact::CallEnded(id, _) => return self.about_call(id),
            Fact::Chosen { slot, .. } => tallies(slot)
                .find(|it| it.chosen_in == Some(self.now()))
                .map(|it| self.why_chosen(slot, it)),
            Fact::Wrote(configuration, Record::Chosen { slot, value }) => {
                let own = tallies(slot).filter(|it| {
                    it.chosen_in.is_some() && (it.configuration, it.entry) == (configuration, value)
                });
                let tally = own.min_by_key(|it| it.chosen_in);
                let mut all = Vec::from_iter(tally.map(|it| match self.is_abandoned(slot, it) {
                    true => self.why_abandoned(slot, it),
                    false => self.why_chosen(slot, it),
                }));
                let waits = machine.is_up
                    && machine.applied() < slot
                    && machine.memory.applied_stop.is_none();
                let question = format!("Why can {} not apply slot {slot} yet?", machine.id);
                all.extend(waits.then(|| answer(question, self.unapplied(slot, machine))));
                return all;
            }
            Fact::Wrote(configuration, Record::Vote { slot, ballot, value }) => {
                let own = tallies(slot)
                    .find(|it| (it.configuration, it.ballot) == (configuration, ballot));
                let question =
                    format!("Why does {} propose {} in slot {slot}?", machine.id, self.name(value));
                own.map(|it| answer(question, self.origin(slot, it)))
            }
            _ => None,
        };
        Vec::from_iter(found)
    }

    fn why_campaigned(&self, machine: &Machine) -> Explanation {
        let (event, id) = (self.world.event(), machine.id);
        let mut reasons = Vec::new();
        if event.reaction == Reaction::BeganRevoking || matches!(event.cause, Cause::StuckLeader) {
            reasons.extend(self.unapplied(machine.applied() + 1, machine));
        } else if matches!(event.cause, Cause::Tick) {
            let beats = |it: &Summary| it.carries(Kind::Heartbeat);
            let steps = machine.state().map_or(self.so_far(), |it| self.lifetime(it.configuration));
            let last =
                self.steps_on(Some(id), steps, &beats).next_back().and_then(|it| self.at(it));
            let leader = last.as_ref().and_then(|it| Some(it.event().envelope()?.from));
            reasons.extend(last.zip(leader).map(|(then, leader)| {
                let ago = Span(self.world.now() - then.now());
                self.line(
                    then.steps(),
                    format!("{id} last had a {} from {leader}, {ago} ago.", strong("heartbeat")),
                )
            }));
            reasons.extend(leader.and_then(|it| self.downfall(it)));
        }
        reasons.extend(self.campaign(id, self.now()));
        reasons.push(remark("Before it may propose in that ballot, a read quorum must promise it and report its votes."));
        answer(format!("Why did {id} begin phase one?"), reasons)
    }

    fn loss(&self, envelope: &Envelope, loss: Loss) -> Vec<Reason> {
        let text = format!("{} sent it to {}.", envelope.from, envelope.to);
        let mut reasons = vec![self.line(envelope.sent_in, text).lighting([self.now()])];
        let cut = self.world.network().cuts().iter().find(|it| it.swallows(envelope));
        reasons.extend(match (loss, cut) {
            (Loss::Cut, Some(cut)) => {
                let is_a_cut = |it: &Summary| {
                    it.place().is_none() && it.envelope().is_none() && !it.is_quiet()
                };
                let made = self.latest(
                    None,
                    self.so_far(),
                    &is_a_cut,
                    &|then| matches!(&then.event().cause, Cause::Cut(it) if it == cut),
                );
                Some(self.line(
                    made.map(|it| it.steps()),
                    format!("{} is in force, and swallows it.", code(cut)),
                ))
            }
            _ => self.downfall(envelope.to),
        });
        reasons
    }

    /// For an event that no envelope set off, and that did nothing of note.
    fn why_by_itself(&self) -> Explanation {
        let event = self.world.event();
        let cause = match (&event.cause, event.reaction) {
            (Cause::Start, _) => "The scenario’s set-up names the first configuration.",
            (Cause::Clock, _) => &format!(
                "Every {} each running machine gets a tick. A tick that does something is a step of its own.",
                Span(TICK)
            ),
            (Cause::StatusTimer, _) => &format!(
                "A host repeats its status every {} until every member has answered, and a learner keeps asking.",
                Span(STATUS_INTERVAL)
            ),
            (Cause::Tick, Reaction::SentHeartbeats) => {
                "A leader sends heartbeats every 3 ticks. A follower that hears nothing for 10 to 19 campaigns."
            }
            (Cause::Tick, Reaction::Resent) => {
                "Envelopes can be lost, so every 10 ticks a node repeats what its peers may have missed."
            }
            (Cause::Tick, Reaction::Skipped) => {
                "Slots are applied in order, so an idle owner’s empty slot would hold up all above it."
            }
            (Cause::Tick, Reaction::Resubmitted) => {
                "An owner whose slot went to another value tries again in its next one."
            }
            (Cause::Tick, _) => "Timers count ticks, and act when theirs are up.",
            _ => {
                "Nothing in the protocol led to it: it was done from outside, by hand or by the scenario."
            }
        };
        answer(
            "What led to this?",
            self.retold(self.now()).into_iter().chain([remark(cause)]).collect(),
        )
    }
}
