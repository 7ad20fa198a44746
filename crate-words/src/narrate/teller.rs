//! The sentence for an event on one machine, and the phrases that several causes share.

use stopsign_core::{NodeId, Slot};
use stopsign_world::catalog::{CallId, Entry};
use stopsign_world::event::{Event, Fact, Record};
use stopsign_world::host::Machine;
use stopsign_world::store::Effect;
use stopsign_world::world::World;

use super::{call_label, code, entry_label, strong};

pub(super) struct Teller<'a> {
    pub world: &'a World,
    pub event: &'a Event,
    pub machine: &'a Machine,
    pub who: NodeId,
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

    /// The votes that this step cast, saved or not.
    pub fn votes(&self) -> Vec<(Slot, Entry)> {
        let vote = |fact: &Fact| match *fact {
            Fact::Wrote(_, Record::Vote { slot, value, .. })
            | Fact::Buffered(Record::Vote { slot, value, .. }) => Some((slot, value)),
            _ => None,
        };
        self.event.facts.iter().filter_map(vote).collect()
    }

    /// ` and applies it`, or whatever else came of deciding `slot`.
    pub fn applying(&self, slot: Slot) -> String {
        let applied = self.event.facts.iter().filter_map(|fact| match *fact {
            Fact::Applied { slot, effect, .. } => Some((slot, effect)),
            _ => None,
        });
        match *applied.collect::<Vec<_>>() {
            [] if self.machine.memory.applied_stop.is_some_and(|(stop, _)| slot > stop) => {
                format!("; it lies above the seal, so it is {}", strong("abandoned"))
            }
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
        match *self.votes() {
            [] => String::new(),
            [(slot, Entry::Noop)] => format!(", filling slot {slot} with a no-op"),
            [(slot, entry)] => {
                format!(", and must propose {} again in slot {slot}", self.name(entry))
            }
            [(first, _), .., (last, _)] => {
                format!(", and proposes what it found for slots {first} to {last}")
            }
        }
    }
}
