//! The observer: it keeps its own books, from durable votes and from what machines apply and
//! answer, and shares no logic with the nodes.

mod calls;
mod choices;
mod linearizable;
mod log;
mod replay;
mod violation;

use stopsign_core::NodeId;

use crate::catalog::{Catalog, ConfigurationKey};
use crate::event::{CallMoment, Cause, Event, Fact, Record};
use crate::time::Step;
pub use calls::{CallBook, Calls};
pub use choices::{Choices, MachineSet, Tally};
pub use linearizable::{Observation, is_linearizable};
pub use log::{Applied, Epoch, Install, Log};
pub use violation::{Breach, Violation};

#[derive(Clone, Debug)]
pub struct Observer {
    pub choices: Choices,
    pub log: Log,
    pub calls: Calls,
    replay: replay::Replay,
    /// The first of each check. Later ones mostly follow from it.
    violations: Vec<Violation>,
}

/// Who did something, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Witness {
    pub step: Step,
    pub machine: NodeId,
    /// The machine's place in order of appearance.
    pub place: u8,
}

impl Observer {
    pub(crate) fn new(first: ConfigurationKey) -> Self {
        let (choices, calls, replay, violations) = Default::default();
        Self { choices, log: Log::new(first), calls, replay, violations }
    }

    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    /// Runs every check on `event`, and adds to its facts what was chosen or violated.
    #[inline]
    pub(crate) fn observe(&mut self, event: &mut Event, place: usize, catalog: &Catalog) {
        let Some(machine) = event.machine else { return };
        let witness = Witness { step: event.step, machine, place: place as u8 };
        if let Cause::Call(id, CallMoment::Opened) = event.cause {
            self.calls.opened(id, witness.step, catalog);
        }
        let facts = &mut event.facts;
        for index in 0..facts.len() {
            match facts[index] {
                Fact::Wrote(configuration, Record::Vote { ballot, slot, value: entry }) => {
                    let quorum = catalog.configuration(configuration).membership.quorums().write;
                    if self.choices.vote(configuration, slot, ballot, entry, witness, quorum) {
                        facts.push(Fact::Chosen { configuration, slot, ballot, entry });
                        self.report(
                            self.choices.check_agreement(configuration, slot),
                            witness,
                            facts,
                        );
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
                    self.replay.extend(&self.log, catalog, &mut self.calls);
                    let breach = self.calls.check_once(entry, slot, effect, witness);
                    self.report(breach, witness, facts);
                    let breach = self.replay.check_effect(slot, effect, witness);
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
                    let breach = self.replay.check_state(&state, witness);
                    self.report(breach, witness, facts);
                }
                Fact::CallEnded(id, _) => {
                    let breach = self.calls.check_linearizable(id, witness.step, catalog);
                    self.report(breach, witness, facts);
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn report(&mut self, breach: Option<Breach>, witness: Witness, facts: &mut Vec<Fact>) {
        if let Some(breach) = breach
            && self.violations.iter().all(|known| known.check() != breach.check())
        {
            facts.push(Fact::Violated(breach.check()));
            self.violations.push(Violation { step: witness.step, breach });
        }
    }
}
