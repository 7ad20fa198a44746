//! How one machine came to hold a slot, or why it has not applied it.

use stopsign_core::{NodeId, Slot, SlotState};
use stopsign_world::envelope::Kind;
use stopsign_world::event::{Cause, Fact, Record};
use stopsign_world::history::Mark;
use stopsign_world::host::{Machine, Standing};
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::store::Effect;

use super::inquiry::Past;
use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::strong;

impl Inquiry<'_> {
    pub(super) fn about_cell(&self, slot: Slot, id: NodeId) -> Vec<Explanation> {
        let (Some(machine), Some(place)) = (self.world.machine(id), self.world.index_of(id)) else {
            return Vec::new();
        };
        if slot <= machine.applied_or_saved() {
            let own =
                answer(format!("How did {id} get slot {slot}?"), self.acquisition(slot, id, place));
            return [own].into_iter().chain(self.about_slot(slot)).collect();
        }
        let is_own = |it: &&Tally| it.voters.contains(place) && self.is_abandoned(slot, it);
        let tenant =
            machine.node().and_then(|it| it.tenant(slot)).filter(|it| it.state != SlotState::Empty);
        let has_moved_on =
            |it: &&Tally| tenant.is_some() && machine.configuration_id() > it.configuration.id;
        let abandoned =
            self.world.observer().choices.tallies(slot).find(is_own).filter(|it| !has_moved_on(it));
        let mut all = Vec::from_iter(abandoned.map(|it| self.why_abandoned(slot, it)));
        all.push(answer(
            format!("Why has {id} not applied slot {slot}?"),
            self.unapplied(slot, machine),
        ));
        all.extend(
            self.about_slot(slot).into_iter().filter(|it| !all.contains(it)).collect::<Vec<_>>(),
        );
        all
    }

    fn acquisition(&self, slot: Slot, id: NodeId, place: usize) -> Vec<Reason> {
        let applies = |fact: &Fact| match *fact {
            Fact::Applied { slot: at, entry, effect, .. } if at == slot => Some((entry, effect)),
            _ => None,
        };
        let log = &self.world.observer().log;
        let install = log.installs(place).find(|it| (it.first..=it.last).contains(&slot));
        let since = install.map_or(log.get(slot).map_or(0, |it| it.by.step), |it| it.step);
        let (steps, clue) = (since..=self.now(), Mark::Applied.in_slot(slot));
        let then =
            self.latest_marked(Some(id), steps, clue, &|it| it.has(|it| applies(it).is_some()));
        let Some((then, (entry, effect))) =
            then.as_ref().and_then(|it| Some((it, it.event().facts.iter().find_map(applies)?)))
        else {
            return install.map_or(Vec::new(), |it| {
                let text = format!(
                    "{id} installed a {} at slot {} from {}.",
                    strong("checkpoint"),
                    it.last,
                    it.from
                );
                let gloss = format!(
                    "That state has slot {slot} folded in, so {id} did not need the entry itself."
                );
                vec![self.line(it.step, text), remark(gloss)]
            });
        };
        let mut reasons = self.as_of(then.steps(), |then| {
            then.own_vote(slot, id).into_iter().chain(then.decision(slot, id)).collect()
        });
        let decided_in = reasons.last().and_then(|it| it.step);
        let when = match then.event().cause {
            Cause::Restart => "from its journal when it restarted",
            _ if decided_in == Some(then.steps()) => "at once, with no slot missing below",
            _ => "once no slot was missing below",
        };
        let skipped = matches!(effect, Effect::Repeated(_) | Effect::Outdated);
        let skipped = if skipped { " The call was a duplicate, and did not run." } else { "" };
        reasons.push(
            self.line(then.steps(), format!("It applied {} {when}.{skipped}", self.name(entry))),
        );
        reasons
    }

    /// The latest record about `slot` that `id` made in its configuration and that `pick` takes.
    fn recorded(
        &self,
        slot: Slot,
        id: NodeId,
        mark: Mark,
        pick: fn(&Record) -> bool,
    ) -> Option<(Past, Record)> {
        let own = self.world.machine(id)?.state()?.configuration;
        // No record of a slot precedes its first vote, unless votes reach the disk late.
        let since = match self.is_off(Rule::SyncVotes) {
            true => *self.lifetime(own).start(),
            false => {
                self.world.observer().choices.tallies(slot).map(|it| it.first_vote_in).min()?
            }
        };
        let record =
            |then: &Past| then.event().records().find(|it| it.slot() == Some(slot) && pick(it));
        let then =
            self.latest_marked(Some(id), since..=self.now(), mark.in_slot(slot), &|then| {
                let stayed =
                    then.machine(id).and_then(|it| it.state().or(it.disk.checkpoint.as_ref()));
                stayed.is_some_and(|it| it.configuration == own) && record(then).is_some()
            })?;
        let record = record(&then)?;
        Some((then, record))
    }

    pub(super) fn own_vote(&self, slot: Slot, id: NodeId) -> Option<Reason> {
        let found = self.recorded(slot, id, Mark::Voted, |it| matches!(it, Record::Vote { .. }))?;
        let (then, Record::Vote { ballot, value, .. }) = found else { return None };
        let (name, proposer) = (self.name(value), ballot.node());
        Some(self.line(
            then.steps(),
            match proposer == id {
                true => format!(
                    "{id} proposed {name} in slot {slot} and voted for it, in ballot {ballot}."
                ),
                false => format!(
                    "{id} voted for {name} in slot {slot}, as {proposer} asked in ballot {ballot}."
                ),
            },
        ))
    }

    /// How `id` came to take `slot` as decided.
    pub(super) fn decision(&self, slot: Slot, id: NodeId) -> Option<Reason> {
        let found =
            self.recorded(slot, id, Mark::Decided, |it| matches!(it, Record::Chosen { .. }))?;
        let (then, Record::Chosen { value, .. }) = found else { return None };
        let news = format!("{} is chosen in slot {slot}", self.name(value));
        let is_vote = |it| matches!(it, Record::Vote { slot: at, .. } if at == slot);
        let is_own_quorum = then.event().records().any(is_vote);
        Some(self.line(
            then.steps(),
            match then.event().envelope().map(|it| (it.kind(), it.from)) {
                Some((Kind::Commit, from)) => {
                    format!("A {} from {from} told {id} that {news}.", strong(Kind::Commit))
                }
                Some((Kind::Accepted, from)) => {
                    format!(
                        "With {from}’s {}, {id} counted enough votes to say that {news}.",
                        strong(Kind::Accepted)
                    )
                }
                _ if is_own_quorum => {
                    format!("{id}’s own vote is a write quorum, so it knew that {news}.")
                }
                _ => format!("A promise in its phase one told {id} that {news}."),
            },
        ))
    }

    /// What keeps `machine` from applying `slot`.
    pub(super) fn unapplied(&self, slot: Slot, machine: &Machine) -> Vec<Reason> {
        let id = machine.id;
        let own = match (machine.standing(), machine.state()) {
            (Standing::Down, _) => return self.why_down(machine).reasons,
            (Standing::Removed, _) => return self.entrance(machine),
            (_, None) => return self.not_joined(id),
            (_, Some(state)) => state.configuration,
        };
        if self.world.observer().log.is_abandoned(own, slot) {
            let mut reasons = vec![remark(format!(
                "{id} is still in C{}, which ends below slot {slot}.",
                own.id
            ))];
            reasons.extend(self.not_handed_over(machine));
            return reasons;
        }
        let next = machine.applied() + 1;
        let knows = machine
            .node()
            .and_then(|it| it.tenant(slot))
            .is_some_and(|it| it.state == SlotState::Chosen);
        let choice = self.world.observer().choices.first_choice(own, next);
        let told_below = choice.or(self.leading_tally(next)).filter(|_| next == slot);
        let is_vote_told = told_below.zip(self.world.index_of(id)).is_some_and(|(tally, place)| {
            if tally.chosen_in.is_some() { tally.quorum } else { tally.voters }.contains(place)
        });
        let mut reasons = Vec::from_iter(match knows {
            true => self.decision(slot, id),
            false if is_vote_told => None,
            false => self.own_vote(slot, id),
        });
        if next < slot {
            reasons.push(remark(format!(
                "Slots are applied in order, and {id} still lacks slot {next}."
            )));
        }
        reasons.extend(match choice {
            Some(tally) => self.unheard(next, tally, id),
            None => self.unchosen(next),
        });
        reasons
    }

    /// Why `id` does not know that the tally has chosen.
    fn unheard(&self, slot: Slot, tally: &Tally, id: NodeId) -> Vec<Reason> {
        let mut reasons = vec![self.votes(slot, tally)];
        let since = tally.chosen_in.unwrap_or(0)..=self.now();
        let commit = self.last_sent(Kind::Commit, (None, id), Some(slot), since);
        match commit.filter(|it| it.configuration == tally.configuration.id) {
            Some(commit) => reasons.extend(self.fates(&[commit])),
            None => reasons.extend(self.uncounted(slot, tally)),
        }
        reasons.push(remark(format!("{id} does not know that slot {slot} is chosen.")));
        reasons
    }

    /// What became of the confirmations that the tally's proposer has not counted.
    fn uncounted(&self, slot: Slot, tally: &Tally) -> Vec<Reason> {
        let who = tally.ballot.node();
        if let Some(decision) = self.decision(slot, who).filter(|it| it.step >= tally.chosen_in) {
            return vec![decision];
        }
        let votes = self.votes(slot, tally).lit.into_iter().filter_map(|step| self.at(step));
        let mut confirmations = Vec::new();
        let mut reasons = Vec::new();
        for then in votes {
            match then.event().sent().find(|it| it.kind() == Kind::Accepted) {
                Some(sent) => confirmations.push(sent.clone()),
                None => reasons.extend(self.retold(then.steps())),
            }
        }
        confirmations.retain(|it| self.fate(it).is_some_and(|fate| !fate.was_taken));
        reasons.extend(self.fates(&confirmations));
        let crash = self.last_marked(who, tally.first_vote_in..=self.now(), Mark::Crashed);
        reasons.extend(crash.map(|step| {
            self.line(step, format!("{who} crashed, and lost its count of the votes."))
        }));
        reasons
    }

    pub(super) fn unapplied_anywhere(&self, slot: Slot, tally: &Tally) -> Vec<Reason> {
        let log = &self.world.observer().log;
        let next =
            log.highest_slot().max(log.epoch(tally.configuration).map_or(0, |it| it.start)) + 1;
        if next >= slot {
            let mut reasons = self.uncounted(slot, tally);
            reasons.push(remark("A value is chosen as soon as the votes are on disk, but is applied only once a node has counted them."));
            return reasons;
        }
        let mut reasons = vec![remark(format!(
            "Slots are applied in order, and nobody has applied slot {next}."
        ))];
        reasons.extend(self.standstill(next));
        reasons
    }

    /// Why nobody has applied `slot`, the lowest such.
    pub(super) fn standstill(&self, slot: Slot) -> Vec<Reason> {
        match self.choice(slot) {
            Some(tally) => [vec![self.votes(slot, tally)], self.uncounted(slot, tally)].concat(),
            None => self.unchosen(slot),
        }
    }
}
