//! Who put an entry forward, and which reported vote forced its hand.

use stopsign_core::{Ballot, NodeId, Reaction, Slot, SlotState};
use stopsign_world::catalog::Entry;
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::{Kind, Message, Payload};
use stopsign_world::event::{Cause, Fact, Record};
use stopsign_world::history::{Mark, Summary};
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::time::Step;

use super::inquiry::Past;
use super::{Inquiry, Reason};
use crate::narrate::code;

/// What a voter told a candidate about one slot.
struct Report {
    from: NodeId,
    vote: Ballot,
    entry: Entry,
    step: Step,
}

impl Inquiry<'_> {
    /// The step in which the node of the tally's ballot put its entry forward.
    pub(super) fn proposal(&self, slot: Slot, tally: &Tally) -> Option<Past> {
        let vote = Record::Vote { ballot: tally.ballot, slot, value: tally.entry };
        let is_cast = |fact: &Fact| match *fact {
            Fact::Wrote(_, record) => record == vote && !self.is_off(Rule::SyncVotes),
            Fact::Buffered(record) => record == vote,
            _ => false,
        };
        let voted = Mark::Voted.in_slot(slot);
        let steps = *self.lifetime(tally.configuration).start()..=tally.first_vote_in;
        self.latest_marked(Some(tally.ballot.node()), steps, voted, &|then| then.has(is_cast))
    }

    /// Who proposed the tally's entry, and what made it.
    pub(super) fn origin(&self, slot: Slot, tally: &Tally) -> Vec<Reason> {
        let Some(then) = self.proposal(slot, tally) else { return Vec::new() };
        let (who, ballot, name) = (tally.ballot.node(), tally.ballot, self.name(tally.entry));
        let is_fresh = match &then.event().cause {
            Cause::Propose(_) | Cause::Reconfigure(_) | Cause::Call(..) => true,
            Cause::Arrived(envelope) => envelope.kind() == Kind::Forward,
            _ => false,
        };
        let text = match (is_fresh, ballot.round(), tally.entry) {
            (true, 0, _) => format!("{who} owns slot {slot}, and proposed {name} there."),
            (true, ..) => {
                format!("{who} proposed {name} in slot {slot}, as leader of ballot {ballot}.")
            }
            (false, 0, Entry::Noop) => format!(
                "{who} owns slot {slot}, and skipped it with a no-op so as not to hold up the slots above."
            ),
            (false, 0, _) => format!(
                "{who} had lost a slot with {name}, and proposed it again in its slot {slot}."
            ),
            (false, ..) => return self.recovery(slot, tally, then.steps()),
        };
        let may_have_ignored = ballot.round() > 0 && self.is_off(Rule::AdoptVotes);
        let reports = may_have_ignored.then(|| self.reports(slot, who, then.steps()));
        let ignored = reports.and_then(|reports| self.overruled(&reports, tally));
        ignored.into_iter().chain([self.line(then.steps(), text)]).collect()
    }

    /// How a phase one came to propose the tally's entry in step `step`.
    fn recovery(&self, slot: Slot, tally: &Tally, step: Step) -> Vec<Reason> {
        let (who, name) = (tally.ballot.node(), self.name(tally.entry));
        let alike = self.world.observer().choices.tallies(slot).filter(|it| {
            (it.configuration, it.entry) == (tally.configuration, tally.entry)
                && it.ballot < tally.ballot
                && it.first_vote_in < step
        });
        let reports = self.reports(slot, who, step);
        let is_complete = self.is_thorough();
        let adopted =
            reports.iter().filter(|it| it.entry == tally.entry && !self.is_off(Rule::AdoptVotes));
        let adopted = adopted.max_by_key(|it| it.vote);
        let first = alike.min_by_key(|it| it.ballot).filter(|_| adopted.is_some());
        let mut reasons = Vec::from_iter(first.map(|it| {
            let text = format!(
                "{} first proposed {name} in slot {slot}, in ballot {}.",
                it.ballot.node(),
                it.ballot
            );
            self.line(self.proposal(slot, it).map(|it| it.steps()), text)
        }));
        reasons.extend(self.campaign(who, step));
        let overruled = self.overruled(&reports, tally);
        let is_forced = overruled.is_none() && is_complete;
        reasons.extend(overruled);
        let text = match adopted {
            Some(report) => {
                let from = if report.from == who {
                    format!("{who} itself held")
                } else {
                    format!("{} reported", report.from)
                };
                let rank = if is_forced { ", and no higher vote was heard" } else { "" };
                let text = format!("{from} a vote for {name} in ballot {}{rank}.", report.vote);
                reasons.push(self.line(report.step, text));
                format!("That value might have been chosen, so {who} had to propose it again.")
            }
            None if tally.entry != Entry::Noop => {
                format!("{who} recovered {name}, and proposed it again.")
            }
            None if self.is_rotating(tally) && self.is_off(Rule::RevokeWithPhaseOne) => format!(
                "With {} off, {who} proposed a no-op without asking for votes.",
                code(Rule::RevokeWithPhaseOne)
            ),
            None if reports.is_empty() && is_complete => {
                format!(
                    "No promise that {who} had heard reported a vote in slot {slot}, so it filled the gap with a no-op."
                )
            }
            None => format!("{who} filled slot {slot} with a no-op."),
        };
        reasons.push(self.line(step, text));
        reasons
    }

    pub(super) fn is_rotating(&self, tally: &Tally) -> bool {
        self.world.catalog().configuration(tally.configuration).mode == Mode::Rotating
    }

    /// A reported vote that should have won, but for a rule that is off.
    fn overruled(&self, reports: &[Report], tally: &Tally) -> Option<Reason> {
        let rule =
            [Rule::AdoptVotes, Rule::AdoptHighestVote].into_iter().find(|&it| self.is_off(it))?;
        let highest =
            reports.iter().max_by_key(|it| it.vote).filter(|it| it.entry != tally.entry)?;
        let Report { from, vote, entry, step } = *highest;
        let (name, rule, who) = (self.name(entry), code(rule), tally.ballot.node());
        let text = format!(
            "{from} reported a vote for {name} in ballot {vote}, but with {rule} off {who} passed it over."
        );
        Some(self.line(step, text))
    }

    /// What `who` heard about `slot` in its last phase one before `until`.
    fn reports(&self, slot: Slot, who: NodeId, until: Step) -> Vec<Report> {
        let began = self.last_marked(who, 0..=until, Mark::Campaigned).unwrap_or(until);
        let may_report = |it: &Summary| {
            it.concerns(slot)
                && (it.carries(Kind::Promise)
                    || it.has(Mark::SentPrepare)
                    || it.has(Mark::Campaigned))
        };
        let mut reports = Vec::new();
        for then in self.steps_on(Some(who), began..=until, &may_report).map_while(|it| self.at(it))
        {
            let event = then.event();
            let heeded = event
                .envelope()
                .filter(|_| event.refusal.is_none() && event.reaction != Reaction::IgnoredStale);
            let arrived = heeded.and_then(|it| match it.payload {
                Payload::Core(message) => Some((it.from, message)),
                _ => None,
            });
            let own = event.facts.iter().filter_map(|fact| match *fact {
                Fact::Looped(message) => Some((who, message)),
                _ => None,
            });
            for (from, message) in arrived.into_iter().chain(own) {
                if let Message::Promise { slot: at, vote, state: SlotState::Voted, value, .. } =
                    message
                    && at == slot
                {
                    reports.push(Report { from, vote, entry: value, step: event.step });
                }
            }
        }
        reports
    }
}
