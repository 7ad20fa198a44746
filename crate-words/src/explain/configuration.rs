//! Seals, handovers, joining and leaving.

use stopsign_core::{NodeId, Seal};
use stopsign_world::catalog::{ConfigurationKey, Entry};
use stopsign_world::envelope::Kind;
use stopsign_world::event::Source;
use stopsign_world::history::{Mark, Summary};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::limits::WINDOW;
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;
use stopsign_world::time::Step;

use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::{code, strong};

const BY_HAND: &str = "In this run, machines hand over only when they are told to.";

impl Inquiry<'_> {
    /// Which stop sign ended `configuration`, if one has been applied.
    pub(super) fn ending(&self, configuration: ConfigurationKey) -> Option<Reason> {
        let (slot, applied_in) = self.world.observer().log.epoch(configuration)?.stop?;
        let ends = format!("stop sign in slot {slot}, so C{} ends there.", configuration.id);
        let chosen = self.world.observer().choices.first_choice(configuration, slot);
        Some(match chosen.filter(|it| matches!(it.entry, Entry::Stop(_))) {
            Some(it) => {
                let text = format!("{} chose a {ends}", self.world.names_of(it.quorum));
                self.line(it.chosen_in, text).lighting(self.votes(slot, it).lit)
            }
            None => self.line(applied_in, format!("A machine applied a {ends}")),
        })
    }

    pub(super) fn why_sealed(&self, machine: &Machine) -> Explanation {
        answer(format!("Why is {} sealed?", machine.id), self.seal(machine))
    }

    pub(super) fn seal(&self, machine: &Machine) -> Vec<Reason> {
        let id = machine.id;
        let (Some((slot, &entry)), Some(state)) =
            (machine.node().and_then(|it| it.stop_sign()), machine.state())
        else {
            return Vec::new();
        };
        let tallies = self.world.observer().choices.tallies(slot);
        let tallies =
            tallies.filter(|it| (it.configuration, it.entry) == (state.configuration, entry));
        let first = tallies
            .clone()
            .min_by_key(|it| it.ballot)
            .filter(|it| it.ballot.node() != id || machine.seal() == Seal::Decided);
        let mut reasons = first.map(|it| self.origin(slot, it)).unwrap_or_default();
        if machine.seal() == Seal::Decided {
            let chosen = tallies.filter(|it| it.chosen_in.is_some()).min_by_key(|it| it.chosen_in);
            reasons.extend(chosen.map(|it| self.votes(slot, it)));
            reasons.extend(self.decision(slot, id));
            reasons.push(remark(format!(
                "So the seal is decided: C{} has no use for slots above {slot}.",
                state.configuration.id
            )));
        } else {
            reasons.extend(self.decision(slot, id).or_else(|| self.own_vote(slot, id)));
            reasons.push(remark("The seal is pending: that stop sign may yet end the configuration, and what came after it would be abandoned."));
        }
        reasons
    }

    pub(super) fn not_handed_over(&self, machine: &Machine) -> Vec<Reason> {
        let (id, Some(state)) = (machine.id, machine.state()) else {
            return self.not_joined(machine.id);
        };
        let is_manual = self.world.setup().manual_handover;
        let mut reasons = Vec::new();
        if let Some((slot, _)) = machine.memory.applied_stop {
            let step = self.last_marked(id, self.so_far(), Mark::Applied);
            reasons
                .push(self.line(step, format!("{id} has applied the stop sign in slot {slot}.")));
            reasons.push(remark(if is_manual {
                BY_HAND
            } else {
                "The handover is a step of its own, and comes next."
            }));
            return reasons;
        }
        let ended = self.world.observer().log.epoch(state.configuration).and_then(|it| it.stop);
        let held = machine.node().and_then(|it| it.stop_sign()).map(|(slot, _)| slot);
        let Some(slot) = ended.map(|(slot, _)| slot).or(held) else {
            let text = format!(
                "{id} holds no stop sign, and nobody has applied one in C{}.",
                state.configuration.id
            );
            return vec![
                remark(text),
                remark("A machine hands over only on applying a stop sign."),
            ];
        };
        reasons.push(remark(format!(
            "To hand over, {id} must apply the stop sign in slot {slot}, and it has not."
        )));
        reasons.extend(self.unapplied(slot, machine));
        reasons.extend(ended.map(|(_, since)| self.rescue(id, since)).unwrap_or_default());
        reasons
    }

    /// What became of the last checkpoint sent to `id` after step `since`.
    fn rescue(&self, id: NodeId, since: Step) -> Vec<Reason> {
        match self.last_sent(Kind::Checkpoint, (None, id), None, since..=self.now()) {
            Some(checkpoint) => self.fates(&[checkpoint]),
            None if self.world.setup().manual_handover => vec![remark(BY_HAND)],
            None if self.is_off(Rule::HelpStragglers) => {
                vec![remark(format!(
                    "With {} off, hosts send no checkpoint to the old members.",
                    code(Rule::HelpStragglers)
                ))]
            }
            None => vec![remark(format!(
                "A machine that is ahead of {id} sends it a checkpoint on hearing from it."
            ))],
        }
    }

    pub(super) fn not_joined(&self, id: NodeId) -> Vec<Reason> {
        let (observer, catalog) = (self.world.observer(), self.world.catalog());
        let names_it = |key| catalog.configuration(key).names(id);
        let mut reasons = vec![remark(format!(
            "{id} has no state, and takes no part until it installs a checkpoint."
        ))];
        if let Some(epoch) =
            observer.log.epochs().iter().rev().find(|it| names_it(it.configuration))
        {
            let text = format!("C{} names {id}, and has started.", epoch.configuration.id);
            reasons.push(self.line(epoch.started_in, text));
            reasons.extend(self.rescue(id, epoch.started_in));
            return reasons;
        }
        let slots = (1..=observer.choices.highest_slot()).rev().take(4 * WINDOW);
        let mut tallies =
            slots.flat_map(|slot| observer.choices.tallies(slot).map(move |it| (slot, it)));
        let Some((slot, tally)) =
            tallies.find(|(_, it)| matches!(it.entry, Entry::Stop(next) if names_it(next)))
        else {
            reasons.push(remark(format!("No configuration that names {id} has started.")));
            return reasons;
        };
        reasons.push(self.line(
            tally.first_vote_in,
            format!(
                "A stop sign in slot {slot} names {id}, but its configuration has not started."
            ),
        ));
        match (observer.log.get(slot), self.choice(slot)) {
            _ if self.is_abandoned(slot, tally) => reasons.extend(self.ending(tally.configuration)),
            (_, Some(other)) if other.entry != tally.entry => reasons.push(self.votes(slot, other)),
            (Some(applied), _) => {
                reasons.push(self.line(
                    applied.by.step,
                    format!("{} has applied it, but nobody has handed over.", applied.by.machine),
                ));
                reasons.extend(self.world.setup().manual_handover.then(|| remark(BY_HAND)));
            }
            (None, Some(chosen)) => {
                reasons.push(self.votes(slot, chosen));
                reasons.extend(self.unapplied_anywhere(slot, chosen));
            }
            (None, None) => reasons.extend(self.unchosen(slot)),
        }
        reasons
    }

    pub(super) fn why_in_configuration(&self, machine: &Machine) -> Explanation {
        let id = machine.id;
        let question = match machine.standing() {
            Standing::Removed => format!("Why is {id} removed?"),
            _ => format!("Why is {id} in C{}?", machine.configuration_id()),
        };
        answer(question, self.entrance(machine))
    }

    /// How it came into its configuration; nothing for the first.
    pub(super) fn entrance(&self, machine: &Machine) -> Vec<Reason> {
        let id = machine.id;
        let Some((state, handover)) =
            machine.state().and_then(|it| Some((it, it.handovers.first()?)))
        else {
            return Vec::new();
        };
        let configuration = self.world.catalog().configuration(state.configuration);
        let (own, slot) = (configuration.id, handover.stop_slot);
        let ended = self.world.observer().log.epoch(handover.from).and_then(|it| it.stop);
        let mut reasons = Vec::from_iter(
            self.ending(handover.from).filter(|_| ended.is_some_and(|(it, _)| it == slot)),
        );
        let part = match machine.standing() {
            Standing::Removed => format!(", and not {id}"),
            Standing::Learner => format!(", and {id} to learn"),
            _ => String::new(),
        };
        let voters = listed(configuration.voters());
        reasons.push(remark(format!(
            "The stop sign in slot {slot} names {voters} to vote in C{own}{part}."
        )));
        let entered = self.latest_marked(
            Some(id),
            self.lifetime(state.configuration),
            Mark::Loaded.anywhere(),
            &|then| {
                then.event().loaded().is_some_and(|(it, source)| {
                    source.enters_configuration() && it.configuration == state.configuration
                })
            },
        );
        reasons.extend(entered.and_then(|then| {
            let (loaded, source) = then.event().loaded()?;
            let before = self.at(then.steps() - 1)?;
            let text = match (source, before.machine(id)?.memory.applied_stop) {
                (Source::Entered { from, .. }, _) => {
                    format!(
                        "{id} installed {from}’s {} of C{own}, at slot {}.",
                        strong("checkpoint"),
                        loaded.applied
                    )
                }
                (_, Some(_)) => {
                    format!("{id} applied it, and handed over by saving a checkpoint for C{own}.")
                }
                _ => format!("With a rule off, {id} handed over without having applied it."),
            };
            Some(self.line(then.steps(), text))
        }));
        reasons
    }

    /// For a removed machine.
    pub(super) fn why_safe_or_not(&self, machine: &Machine) -> Explanation {
        let (id, own) = (machine.id, machine.configuration_id());
        let voters = machine.state().map_or(&[][..], |it| self.membership(it.configuration).ids());
        let (heard, silent): (Vec<NodeId>, Vec<NodeId>) =
            voters.iter().partition(|&&it| machine.has_heard(it));
        let since = self.last_marked(id, self.so_far(), Mark::Loaded).unwrap_or(0);
        let report = |&voter: &NodeId| {
            let place = self.world.index_of(voter)?;
            let from_voter = |it: &Summary| it.carries(Kind::Status) && it.involves(place);
            let mut statuses = self
                .steps_on(Some(id), since..=self.now(), &from_voter)
                .map_while(|it| self.at(it));
            statuses
                .find(|then| then.machine(id).is_some_and(|it| it.has_heard(voter)))
                .map(|it| it.steps())
        };
        let lit: Vec<_> = heard.iter().filter_map(report).collect();
        let needed = voters.len() / 2 + 1;
        let mut reasons = vec![remark(format!(
            "C{own} goes on without {id}, which must stay until {needed} of the {} new voters have the state.",
            voters.len()
        ))];
        reasons.push(match heard.is_empty() {
            true => remark(format!("None of them has sent it a {} of C{own}.", strong("status"))),
            false => {
                let text =
                    format!("It has a {} of C{own} from {}.", strong("status"), listed(&heard));
                self.line(lit.iter().copied().max(), text).lighting(lit)
            }
        });
        if machine.is_safe_to_switch_off(self.world.catalog()) {
            return answer(format!("Why is {id} safe to switch off?"), reasons);
        }
        let is_behind = |it: &&NodeId| {
            self.world.machine(**it).is_some_and(|it| it.is_up && it.configuration_id() < own)
        };
        let behind = listed(silent.iter().filter(is_behind));
        reasons.extend(
            (!behind.is_empty()).then(|| remark(format!("C{own} has not reached {behind} yet."))),
        );
        reasons.extend(silent.into_iter().filter_map(|voter| self.downfall(voter)));
        reasons.extend(
            self.world
                .setup()
                .manual_handover
                .then(|| remark("In this run, hosts send no status.")),
        );
        answer(format!("Why is {id} not safe to switch off?"), reasons)
    }
}
