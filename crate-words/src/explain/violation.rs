//! How a check came to be violated.

use stopsign_core::Slot;
use stopsign_world::history::Mark;
use stopsign_world::observer::{Applied, Breach, Tally, Violation};
use stopsign_world::text::listed;
use stopsign_world::time::Step;

use super::{Explanation, Inquiry, Reason, answer, remark};
use crate::narrate::{code, describe_violation};

impl Inquiry<'_> {
    pub(super) fn why_violated(&self, violation: &Violation) -> Explanation {
        let mut reasons = self.as_of(violation.step, |then| then.evidence(violation));
        let off: Vec<_> = self.world.setup().rules.disabled().map(code).collect();
        reasons.extend(
            (!off.is_empty())
                .then(|| remark(format!("This run has {} switched off.", listed(off)))),
        );
        answer(format!("Why does the {} check fail?", violation.check()), reasons)
    }

    fn evidence(&self, violation: &Violation) -> Vec<Reason> {
        let verdict = Reason {
            sentence: describe_violation(violation, self.world),
            ..self.line(violation.step, "")
        };
        let choices = &self.world.observer().choices;
        let mut reasons = Vec::new();
        match violation.breach {
            Breach::Agreement { slot, first, second } => {
                return self.two_choices(slot, &first, &second);
            }
            Breach::OneLog { slot, first, second } => {
                return [first, second]
                    .into_iter()
                    .flat_map(|it| self.application(slot, it))
                    .collect();
            }
            Breach::Linearizable { call, .. } => {
                reasons.extend(self.about_call(call).into_iter().flat_map(|it| it.reasons).skip(1));
                reasons.truncate(4);
            }
            Breach::Learned { machine, configuration, slot, entry } => {
                let own = choices
                    .tallies(slot)
                    .find(|it| (it.configuration, it.entry) == (configuration, entry));
                reasons.extend(own.map(|it| self.votes(slot, it)));
                reasons.extend(self.decision(slot, machine));
            }
            Breach::Seal { slot, applied, .. } => {
                reasons.extend(self.ending(applied.configuration));
                reasons.extend(self.application(slot, applied).into_iter().rev().skip(1));
            }
            Breach::Successor { machine, stop_slot, .. } => {
                reasons.extend(self.as_of(self.now() - 1, |before| {
                    before
                        .world
                        .machine(machine)
                        .map(|it| before.unapplied(stop_slot, it))
                        .unwrap_or_default()
                }));
                reasons.truncate(4);
            }
            Breach::State { machine, .. } => {
                reasons.extend(
                    self.last_marked(machine, self.so_far(), Mark::Loaded)
                        .and_then(|it| self.loading(it)),
                );
            }
            Breach::Once { call, first: (first, _), second } => {
                reasons.extend(self.execution(first, call));
                let again = self.choice(second).map(|it| self.origin(second, it));
                reasons.extend(again.and_then(|mut lines| lines.pop()));
            }
        }
        reasons.push(verdict);
        reasons
    }

    fn loading(&self, step: Step) -> Option<Reason> {
        let then = self.at(step)?;
        let (state, _) = then.event().loaded()?;
        let text = format!(
            "{} last took its store from a checkpoint at slot {}.",
            then.event().machine?,
            state.applied
        );
        Some(self.line(step, text))
    }

    fn application(
        &self,
        slot: Slot,
        Applied { configuration, entry, by }: Applied,
    ) -> Vec<Reason> {
        let mut chosen = self.world.observer().choices.chosen(slot);
        let own = chosen.find(|it| (it.configuration, it.entry) == (configuration, entry));
        let text = format!(
            "{} applied {} in slot {slot}, in C{}.",
            by.machine,
            self.name(entry),
            configuration.id
        );
        own.map(|it| self.votes(slot, it)).into_iter().chain([self.line(by.step, text)]).collect()
    }

    fn two_choices(&self, slot: Slot, first: &Tally, second: &Tally) -> Vec<Reason> {
        let in_both = |&(place, _): &(usize, _)| {
            first.quorum.contains(place) && second.quorum.contains(place)
        };
        let shared: Vec<_> =
            self.world.machines().enumerate().filter(in_both).map(|(_, it)| it.id).collect();
        let mut reasons = vec![self.votes(slot, first)];
        let between = first.first_vote_in.min(second.first_vote_in)..=self.now();
        reasons.extend(shared.iter().find_map(|&id| {
            let marks = [(Mark::Wiped, "had its disk wiped"), (Mark::Crashed, "crashed")];
            let (step, fell) = marks.into_iter().find_map(|(mark, fell)| {
                Some((self.last_marked(id, between.clone(), mark)?, fell))
            })?;
            Some(
                self.line(step, format!("{id}, which is in both quorums, {fell} in the meantime.")),
            )
        }));
        let origin = self.origin(slot, second);
        reasons.extend(origin.iter().skip(origin.len().saturating_sub(2)).cloned());
        reasons.push(self.votes(slot, second));
        reasons
            .extend(shared.is_empty().then(|| remark("The two quorums have no voter in common.")));
        reasons
    }
}
