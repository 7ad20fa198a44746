//! An event on one machine, and the phrases that several of its sentences share.

use stopsign_core::{NodeId, Slot};
use stopsign_world::catalog::{CallId, Entry};
use stopsign_world::envelope::{Message, Payload};
use stopsign_world::event::{Event, Fact, Record};
use stopsign_world::host::Machine;
use stopsign_world::rule::Rule;
use stopsign_world::store::Effect;
use stopsign_world::world::World;

use super::{call_label, code, entry_label, strong, with_off};

pub(crate) struct Teller<'a> {
    pub world: &'a World,
    pub event: &'a Event,
    pub machine: &'a Machine,
    pub who: NodeId,
}

/// What the step's `accept`s ask for, each once.
pub(crate) fn votes_asked(event: &Event) -> Vec<(Slot, Entry)> {
    let asked = event.outgoing().filter_map(|sent| match *sent.payload {
        Payload::Core(Message::Accept { slot, value, .. }) => Some((slot, value)),
        _ => None,
    });
    let mut proposals: Vec<_> = asked.collect();
    proposals.dedup();
    proposals
}

impl Teller<'_> {
    pub fn find<T>(&self, pick: impl FnMut(&Fact) -> Option<T>) -> Option<T> {
        self.event.facts.iter().find_map(pick)
    }

    /// `x`, `a no-op`, `the stop sign`.
    pub fn name(&self, entry: Entry) -> String {
        match entry {
            Entry::Noop => "a no-op".into(),
            Entry::Stop(_) => format!("the {}", strong("stop sign")),
            _ => code(entry_label(entry, self.world.catalog())),
        }
    }

    pub fn call(&self, id: CallId) -> String {
        code(call_label(id, self.world.catalog()))
    }

    pub fn is_off(&self, rule: Rule) -> bool {
        !self.world.setup().rules.on(rule)
    }

    /// ``With `rule` off, {deed}.`` after a space, if the scenario has disabled it.
    pub fn blaming(&self, rule: Rule, deed: &str) -> String {
        let is_disabled = self.world.setup().rules.disabled().any(|disabled| disabled == rule);
        if is_disabled { format!(" {}, {deed}.", with_off(rule)) } else { String::new() }
    }

    pub fn has(&self, test: impl FnMut(&Fact) -> bool) -> bool {
        self.event.facts.iter().any(test)
    }

    /// The votes that this step cast. With `sync-votes` off, those that it saves are older ones.
    pub fn votes(&self) -> Vec<(Slot, Entry)> {
        let saves_at_once = !self.is_off(Rule::SyncVotes);
        let vote = |fact: &Fact| match *fact {
            Fact::Wrote(_, Record::Vote { slot, value, .. }) if saves_at_once => {
                Some((slot, value))
            }
            Fact::Syncing(Record::Vote { slot, value, .. }) if saves_at_once => Some((slot, value)),
            Fact::Buffered(Record::Vote { slot, value, .. }) => Some((slot, value)),
            _ => None,
        };
        self.event.facts.iter().filter_map(vote).collect()
    }

    /// What this step proposed. A voter votes for what it proposes, and a proposer only asks.
    pub fn proposals(&self) -> Vec<(Slot, Entry)> {
        if self.machine.only_proposes() { votes_asked(self.event) } else { self.votes() }
    }

    /// ` and applies it`, or whatever else came of deciding `slot`.
    pub fn applying(&self, slot: Slot) -> String {
        let applied = self.event.facts.iter().filter_map(|fact| match *fact {
            Fact::Applied { slot, effect, .. } => Some((slot, effect)),
            _ => None,
        });
        let is_above_seal = self.machine.applied_stop().is_some_and(|(stop, _)| slot > stop);
        match *applied.collect::<Vec<_>>() {
            [] if is_above_seal && !self.is_off(Rule::AbandonAboveSeal) => {
                "; it lies above the seal, so it is never applied".into()
            }
            [] if self.event.awaits_sync_until().is_some() => String::new(),
            [] if slot > self.machine.applied() => {
                format!("; it cannot apply it before slot {}", self.machine.applied() + 1)
            }
            [] => String::new(),
            [(_, Effect::Repeated(_) | Effect::Outdated)] => ", and skips it as a duplicate".into(),
            [(only, _)] if only == slot => " and applies it".into(),
            [(only, _)] => format!(" and applies slot {only}"),
            [(first, _), .., (last, _)] => format!(" and applies slots {first} to {last}"),
        }
    }

    /// What a won phase one proposes again.
    pub fn recovery(&self) -> String {
        let votes = self.proposals();
        match *votes {
            [] => String::new(),
            [(slot, Entry::Noop)] => format!(", filling slot {slot} with a no-op"),
            [(slot, entry)] => {
                let verb =
                    if self.is_off(Rule::AdoptHighestVote) { "proposes" } else { "must propose" };
                format!(", and {verb} {} again in slot {slot}", self.name(entry))
            }
            [(first, _), .., (last, _)] if votes.iter().all(|(_, entry)| *entry == Entry::Noop) => {
                format!(", filling the open slots from {first} to {last} with no-ops")
            }
            [(first, _), .., (last, _)] => {
                format!(", and proposes what it found for slots {first} to {last}")
            }
        }
    }
}
