//! Why a slot holds what it does, or nothing yet.

use stopsign_core::{Role, Slot};
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Kind;
use stopsign_world::event::Fact;
use stopsign_world::history::{Mark, Summary};
use stopsign_world::observer::Tally;
use stopsign_world::rule::Rule;
use stopsign_world::time::Step;

use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::code;

impl Inquiry<'_> {
    pub(super) fn about_slot(&self, slot: Slot) -> Vec<Explanation> {
        let observer = self.world.observer();
        let broken = observer.violations().iter().find(|it| it.breach.slot() == Some(slot));
        let mut all = Vec::from_iter(broken.map(|it| self.why_violated(it)));
        match self.choice(slot) {
            Some(tally) => {
                all.push(self.why_chosen(slot, tally));
                if observer.log.get(slot).is_none() {
                    let question = format!("Why has nobody applied slot {slot}?");
                    all.push(answer(question, self.unapplied_anywhere(slot, tally)));
                }
            }
            None => all.push(self.why_not_chosen(slot)),
        }
        let abandoned = observer.choices.tallies(slot).filter(|it| self.is_abandoned(slot, it));
        let abandoned = abandoned.max_by_key(|it| it.chosen_in.is_some());
        if let Some(tally) = abandoned {
            let is_all_there_is = self.leading_tally(slot).is_none();
            all.insert(
                if is_all_there_is { usize::from(broken.is_some()) } else { all.len() },
                self.why_abandoned(slot, tally),
            );
        }
        all
    }

    pub(super) fn is_abandoned(&self, slot: Slot, tally: &Tally) -> bool {
        self.world.observer().log.is_abandoned(tally.configuration, slot)
    }

    /// The ballot that first chose what the log holds in `slot`, or is going to.
    pub(super) fn choice(&self, slot: Slot) -> Option<&Tally> {
        let observer = self.world.observer();
        let counts = |tally: &&Tally| match observer.log.get(slot) {
            Some(it) => (it.configuration, it.entry) == (tally.configuration, tally.entry),
            None => !self.is_abandoned(slot, tally),
        };
        observer.choices.chosen(slot).filter(counts).min_by_key(|it| it.chosen_in)
    }

    pub(super) fn why_chosen(&self, slot: Slot, tally: &Tally) -> Explanation {
        let mut reasons = self.origin(slot, tally);
        reasons.push(self.votes(slot, tally));
        let applied = self.world.observer().log.get(slot).filter(|it| it.entry == tally.entry);
        reasons.extend(applied.map(|it| {
            self.line(it.by.step, format!("{} was the first to apply it.", it.by.machine))
        }));
        answer(format!("Why was {} chosen in slot {slot}?", self.name(tally.entry)), reasons)
    }

    /// Who has voted, and whether that is enough.
    pub(super) fn votes(&self, slot: Slot, tally: &Tally) -> Reason {
        let (name, ballot) = (self.name(tally.entry), tally.ballot);
        let membership = self.membership(tally.configuration);
        let (needed, all) = (membership.quorums().write, membership.ids().len());
        let (voters, verdict) = match tally.chosen_in {
            Some(_) => {
                (tally.quorum, format!("a write quorum ({needed} of {all}), so it is chosen"))
            }
            None => {
                (tally.voters, format!("{} of the {needed} votes needed", tally.voters.count()))
            }
        };
        let steps = tally.first_vote_in..=tally.chosen_in.unwrap_or(self.now());
        let voted =
            |it: &Summary| it.has(Mark::Voted) && it.carries(Kind::Accept) && it.concerns(slot);
        let is_asked_by_proposer = |step: &Step| {
            self.world
                .index_of(ballot.node())
                .is_some_and(|it| self.history.summary(*step).involves(it))
        };
        let machines =
            self.world.machines().enumerate().filter(|(place, _)| voters.contains(*place));
        let others = machines.map(|(_, it)| it.id).filter(|&id| id != ballot.node());
        let lit = others.filter_map(|id| {
            self.steps_on(Some(id), steps.clone(), &voted).find(is_asked_by_proposer)
        });
        let only = if tally.chosen_in.is_none() { "Only " } else { "" };
        let names = self.world.names_of(voters);
        let text = format!(
            "{only}{names} voted for {name} in slot {slot}, in ballot {ballot}: {verdict}."
        );
        self.line(tally.chosen_in.unwrap_or(tally.first_vote_in), text).lighting(lit)
    }

    pub(super) fn why_not_chosen(&self, slot: Slot) -> Explanation {
        let origin = self.leading_tally(slot).map(|it| self.origin(slot, it));
        let mut reasons = origin.filter(|lines| lines.len() == 1).unwrap_or_default();
        reasons.extend(self.unchosen(slot));
        answer(format!("Why is slot {slot} not chosen?"), reasons)
    }

    /// The highest ballot with votes that can still reach the log.
    pub(super) fn leading_tally(&self, slot: Slot) -> Option<&Tally> {
        let live =
            self.world.observer().choices.tallies(slot).filter(|it| !self.is_abandoned(slot, it));
        live.max_by_key(|it| (it.configuration.id, it.ballot))
    }

    /// What is missing for a choice.
    pub(super) fn unchosen(&self, slot: Slot) -> Vec<Reason> {
        self.leading_tally(slot)
            .map_or_else(|| self.unproposed(slot), |it| self.missing_votes(slot, it))
    }

    pub(super) fn missing_votes(&self, slot: Slot, tally: &Tally) -> Vec<Reason> {
        let who = tally.ballot.node();
        let has_voted = |id| self.world.index_of(id).is_some_and(|it| tally.voters.contains(it));
        let missing =
            self.membership(tally.configuration).ids().iter().filter(|&&id| !has_voted(id));
        let proposal = self.proposal(slot, tally);
        let since = proposal.as_ref().map_or(tally.first_vote_in, |it| it.steps());
        let accepts = missing.filter_map(|&to| {
            self.last_sent(Kind::Accept, (Some(who), to), Some(slot), since..=self.now())
        });
        let accepts: Vec<_> =
            accepts.filter(|it| it.configuration == tally.configuration.id).collect();
        let mut reasons = vec![self.votes(slot, tally)];
        if proposal.is_some_and(|it| it.has(|fact| matches!(fact, Fact::Crashed(_)))) {
            reasons
                .push(self.line(since, format!("{who} crashed before it could ask the others.")));
        }
        reasons.extend(self.fates(&accepts));
        if self.is_off(Rule::SyncVotes) {
            reasons.push(remark(format!(
                "With {} off, a vote counts here only once it is on disk.",
                code(Rule::SyncVotes)
            )));
        }
        let node = self.world.machine(who).and_then(|it| it.node());
        let gave_up = !self.is_rotating(tally)
            && node.is_none_or(|it| {
                it.role() == Role::Follower
                    || (it.configuration(), it.ballot())
                        != (tally.configuration.core_id(), tally.ballot)
            });
        reasons.extend(self.downfall(who).or(gave_up.then(|| {
            remark(format!("{who} no longer leads with that ballot, so it does not ask again."))
        })));
        reasons
    }

    fn unproposed(&self, slot: Slot) -> Vec<Reason> {
        let epoch = self.world.observer().log.epoch_of_slot(slot);
        let configuration = self.world.catalog().configuration(epoch.configuration);
        let id = configuration.id;
        if let Some((stop, step)) = epoch.stop.filter(|(stop, _)| *stop < slot) {
            let text = format!("C{id} ended with the stop sign in slot {stop}.");
            return vec![
                self.line(step, text),
                remark("No machine has entered the next configuration yet."),
            ];
        }
        let mut reasons =
            vec![remark(format!("No voter of C{id} has saved a vote in slot {slot}."))];
        if configuration.mode == Mode::Rotating {
            let owner = configuration.membership.owner_of(slot);
            reasons.push(remark(format!(
                "It is {owner}’s to fill or to skip. If it holds up a later slot for too long, another voter revokes it."
            )));
            reasons.extend(self.downfall(owner));
            return reasons;
        }
        let nodes = self
            .world
            .machines()
            .filter(|it| it.configuration_id() == id)
            .filter_map(|it| it.node());
        reasons.push(
            match nodes.filter(|it| it.role() == Role::Leader).max_by_key(|it| it.ballot()) {
                Some(leader) => {
                    let (who, next) = (leader.id(), leader.frontier());
                    let text = match leader.stop_sign() {
                        Some((stop, _)) => {
                            format!("{who} leads, but holds a stop sign in slot {stop}.")
                        }
                        None => {
                            format!("{who} leads, and will put its next proposal in slot {next}.")
                        }
                    };
                    self.line(self.last_marked(who, self.so_far(), Mark::Elected), text)
                }
                None => remark(format!("Nobody leads C{id}, and only a leader proposes.")),
            },
        );
        reasons
    }

    pub(super) fn why_abandoned(&self, slot: Slot, tally: &Tally) -> Explanation {
        let id = tally.configuration.id;
        let mut reasons = vec![self.votes(slot, tally)];
        reasons.extend(self.ending(tally.configuration));
        reasons.push(remark(format!(
            "Nothing that C{id} put above its stop sign belongs to the log, chosen or not."
        )));
        reasons.extend(self.new_owner(slot, id));
        answer(format!("Why is {} abandoned in slot {slot}?", self.name(tally.entry)), reasons)
    }

    /// If a configuration after `id` has taken `slot` over.
    pub(super) fn new_owner(&self, slot: Slot, id: u32) -> Option<Reason> {
        let epoch = self.world.observer().log.epoch_of_slot(slot);
        let owner = Some(epoch.configuration.id).filter(|&owner| owner > id)?;
        let now = format!("Slot {slot} belongs to C{owner} now");
        Some(match self.choice(slot).filter(|it| it.configuration == epoch.configuration) {
            Some(it) => {
                self.line(it.chosen_in, format!("{now}, which chose {}.", self.name(it.entry)))
            }
            None => self.line(epoch.started_in, format!("{now}, which decides it afresh.")),
        })
    }
}
