//! The observer: it keeps its own books, from durable votes and from what machines apply and
//! answer, and shares no logic with the nodes.

mod by_slot;
mod calls;
mod choices;
mod linearizable;
mod log;
mod records;
mod reference_store;
mod reports;
mod violation;

use std::rc::Rc;

use stopsign_core::{Ballot, Slot};
use strum::VariantArray;

use crate::catalog::{Catalog, ConfigurationKey};
use crate::check::Check;
use crate::event::{CallMoment, Cause, Event, Fact, Record, Source};
use crate::time::Step;
use by_slot::BySlot;
pub use calls::{CallBook, Calls};
pub use choices::Choices;
pub use linearizable::{Decision, Observation, decide};
pub use log::{Epoch, Install, Log};
pub use records::{Applied, MachineSet, Tally, Witness};
use reference_store::ReferenceStore;
use reports::Reports;
pub use violation::{Breach, Verdict, Violation};

#[derive(Clone, Debug)]
pub struct Observer {
    pub choices: Choices,
    pub log: Log,
    pub calls: Calls,
    /// How many have been won.
    pub elections: u64,
    store: ReferenceStore,
    /// Only over a guest.
    reports: Option<Reports>,
    /// The first of each check. Later ones mostly follow from it.
    violations: Vec<Violation>,
    /// False for a recording, of which it only keeps the books.
    runs_checks: bool,
}

impl Observer {
    pub(crate) fn new(first: ConfigurationKey, has_guest: bool) -> Self {
        let (choices, calls, store, violations) = Default::default();
        let log = Log::new(first, BySlot::default());
        let reports = has_guest.then(Reports::default);
        Self { choices, log, calls, elections: 0, store, reports, violations, runs_checks: true }
    }

    /// For a recording that uses these slots.
    pub(crate) fn without_checks(first: ConfigurationKey, slots: Rc<[Slot]>) -> Self {
        let choices = Choices::new(BySlot::sparse(slots.clone()));
        let log = Log::new(first, BySlot::sparse(slots));
        Self { choices, log, runs_checks: false, ..Self::new(first, false) }
    }

    /// How many keys it has looked through in the stores that machines have loaded.
    #[inline]
    pub fn keys_scanned(&self) -> u64 {
        self.store.keys_scanned
    }

    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    /// Those that are worth listing for this run.
    pub fn checks(&self) -> impl Iterator<Item = Check> + Clone {
        let has_guest = self.reports.is_some();
        Check::VARIANTS.iter().copied().filter(move |check| has_guest || !check.is_for_guests())
    }

    /// Those of them that are checked.
    pub fn applicable_checks(&self) -> impl Iterator<Item = Check> + Clone {
        let has_guest = self.reports.is_some();
        self.checks().filter(move |check| !has_guest || !check.needs_core())
    }

    pub fn verdict(&self, check: Check) -> Verdict<'_> {
        let undecided_since = self.calls.undecided_since().filter(|_| check == Check::Linearizable);
        match self.violations.iter().find(|violation| violation.check() == check) {
            Some(violation) => Verdict::Violated(violation),
            None if self.applicable_checks().all(|own| own != check) => Verdict::NotApplicable,
            None if !self.runs_checks => Verdict::Inconclusive(0),
            None => undecided_since.map_or(Verdict::Holds, Verdict::Inconclusive),
        }
    }

    /// The checks that could not be decided, each with the step at which it gave up.
    pub fn inconclusive(&self) -> impl Iterator<Item = (Check, Step)> {
        Check::VARIANTS.iter().filter_map(|&check| match self.verdict(check) {
            Verdict::Inconclusive(step) => Some((check, step)),
            Verdict::Holds | Verdict::Violated(_) | Verdict::NotApplicable => None,
        })
    }

    /// Whether no check is violated or inconclusive.
    #[inline]
    pub fn all_hold(&self) -> bool {
        self.violations.is_empty() && self.calls.undecided_since().is_none() && self.runs_checks
    }

    /// Whether any check reads `event`. If none does, it violates nothing after any past.
    pub fn reads(event: &Event) -> bool {
        event.facts.iter().any(concerns_checks) || event.shows_lost_safety()
    }

    /// A node can find for itself that safety is lost. This comes after the digest has taken the
    /// event, which holds the refusal already.
    #[cold]
    pub(crate) fn observe_refusal(&mut self, event: &mut Event, machine_index: usize) {
        if let (Some(machine), Some(refusal)) = (event.machine, event.refusal)
            && event.shows_lost_safety()
        {
            let witness = Witness { step: event.step, machine, index: machine_index as u8 };
            let slot = event.envelope().and_then(|envelope| envelope.payload.slot());
            self.report(
                Some(Breach::Conflict { machine, refusal, slot }),
                witness,
                &mut event.facts,
            );
        }
    }

    /// Runs every check on `event`, and adds to its facts what was chosen or violated.
    #[inline]
    pub(crate) fn observe(&mut self, event: &mut Event, machine_index: usize, catalog: &Catalog) {
        let Some(machine) = event.machine else { return };
        let witness = Witness { step: event.step, machine, index: machine_index as u8 };
        if let Cause::Call(id, CallMoment::Opened) = event.cause {
            self.calls.opened(id, witness.step, catalog);
        }
        for index in 0..event.facts.len() {
            if concerns_checks(&event.facts[index]) {
                self.observe_fact(&mut event.facts, index, witness, catalog);
            } else if let Fact::Elected(_) = event.facts[index] {
                self.elections += 1;
            }
        }
    }

    #[inline(never)]
    fn observe_fact(
        &mut self,
        facts: &mut Vec<Fact>,
        index: usize,
        witness: Witness,
        catalog: &Catalog,
    ) {
        let machine = witness.machine;
        match facts[index] {
            Fact::Wrote(configuration, Record::Vote { ballot, slot, value: entry }) => {
                let quorum = catalog.configuration(configuration).membership.quorums().write;
                if self.choices.vote(configuration, slot, ballot, entry, witness, quorum) {
                    facts.push(Fact::Chosen { configuration, slot, ballot, entry });
                    self.report(self.choices.check_agreement(configuration, slot), witness, facts);
                }
            }
            Fact::Wrote(configuration, Record::Chosen { slot, value }) => {
                let breach = self.choices.check_learned(configuration, slot, value, witness);
                self.report(breach, witness, facts);
            }
            Fact::Applied { configuration, slot, entry, effect } => {
                let applied = Applied { configuration, entry, by: witness };
                self.report(self.log.check_one_log(slot, applied), witness, facts);
                self.report(self.log.check_seal(slot, applied), witness, facts);
                self.log.record(slot, applied);
                self.store.extend(&self.log, catalog, &mut self.calls);
                let breach = self.calls.check_once(entry, slot, effect, witness);
                self.report(breach, witness, facts);
                let breach = self.store.check_effect(slot, effect, witness);
                self.report(breach, witness, facts);
            }
            Fact::Loaded(ref state, source) => {
                let state = state.clone();
                self.report(
                    self.log.check_successor(&state, &self.choices, witness),
                    witness,
                    facts,
                );
                self.log.note_loaded(&state, source, witness);
                let breach = self.store.check_state(&state, witness);
                self.report(breach, witness, facts);
            }
            Fact::Decided { configuration, slot, entry } => {
                let report = Applied { configuration, entry, by: witness };
                self.observe_decision(slot, report, catalog, facts);
            }
            Fact::Answered(ref exchange) => {
                let error = exchange.answer.error.as_deref();
                let breach = error.map(|error| Breach::Failed { machine, error: error.into() });
                self.report(breach, witness, facts);
            }
            Fact::Flooded => self.report(Some(Breach::Flood { machine }), witness, facts),
            Fact::CallEnded(id, _) => {
                let breach = self.calls.check_linearizable(id, witness.step, catalog);
                self.report(breach, witness, facts);
            }
            _ => {}
        }
    }

    /// A guest's votes are not known, so its own word chooses an entry, as a vote with no ballot.
    #[cold]
    fn observe_decision(
        &mut self,
        slot: Slot,
        report: Applied,
        catalog: &Catalog,
        facts: &mut Vec<Fact>,
    ) {
        let (Applied { configuration, entry, by }, ballot) = (report, Ballot::NONE);
        if self.choices.vote(configuration, slot, ballot, entry, by, 1) {
            facts.push(Fact::Chosen { configuration, slot, ballot, entry });
            let breach = self.reports.as_mut().and_then(|book| book.check(slot, report, catalog));
            self.report(breach, by, facts);
        }
    }

    /// Enters a recorded event in the books. Its votes may never have reached a disk, so they choose
    /// nothing. A node's own word for a decision does, as a vote with no ballot.
    pub(crate) fn note_recorded(&mut self, event: &Event, witness: Witness) {
        for fact in &event.facts {
            match *fact {
                Fact::Wrote(configuration, Record::Vote { ballot, slot, value }) => {
                    self.choices.vote(configuration, slot, ballot, value, witness, u16::MAX);
                }
                Fact::Wrote(configuration, Record::Chosen { slot, value }) => {
                    self.choices.vote(configuration, slot, Ballot::NONE, value, witness, 1);
                }
                Fact::Applied { configuration, slot, entry, .. } => {
                    self.log.record(slot, Applied { configuration, entry, by: witness });
                }
                Fact::Loaded(ref state, _) => {
                    let source = Source::CaughtUp { from: witness.machine };
                    self.log.note_loaded(state, source, witness);
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn report(&mut self, breach: Option<Breach>, witness: Witness, facts: &mut Vec<Fact>) {
        if let Some(breach) = breach {
            self.report_if_first(breach, witness, facts);
        }
    }

    #[cold]
    fn report_if_first(&mut self, breach: Breach, witness: Witness, facts: &mut Vec<Fact>) {
        if self.violations.iter().all(|known| known.check() != breach.check()) {
            facts.push(Fact::Violated(breach.check()));
            self.violations.push(Violation { step: witness.step, breach });
        }
    }
}

#[inline]
fn concerns_checks(fact: &Fact) -> bool {
    matches!(
        fact,
        Fact::Wrote(_, Record::Vote { .. } | Record::Chosen { .. })
            | Fact::Applied { .. }
            | Fact::Loaded(..)
            | Fact::Decided { .. }
            | Fact::Answered(_)
            | Fact::Flooded
            | Fact::CallEnded(..)
    )
}
