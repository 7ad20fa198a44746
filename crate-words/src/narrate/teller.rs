//! The sentence for an event on one machine, and the phrases that several causes share.

use stopsign_core::{NodeId, Seal, Slot};
use stopsign_world::action::CrashPoint;
use stopsign_world::catalog::{CallId, Entry};
use stopsign_world::event::{Cause, Event, Fact, Record, Source};
use stopsign_world::host::{Machine, Standing};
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
    pub fn tell(&self) -> String {
        let who = self.who;
        if let Some(point) =
            self.find(|fact| if let Fact::Crashed(point) = fact { *point } else { None })
        {
            return match point {
                CrashPoint::BeforeSync => format!(
                    "{who} crashes {}: what it was writing is lost, and nothing leaves.",
                    strong("before sync")
                ),
                CrashPoint::BeforeSend => format!(
                    "{who} crashes {}: its write is on disk, but nobody hears of it.",
                    strong("before send")
                ),
            };
        }
        let main = match (&self.event.cause, self.event.refusal) {
            (Cause::Arrived(envelope), _) => self.arrival(envelope),
            (Cause::Handover { .. }, _) if self.event.loaded().is_some() => self.entering(),
            (cause, Some(refusal)) => self.refusal(cause, refusal),
            (cause, None) => self.own_move(cause),
        };
        let clears = self.find(|fact| {
            matches!(fact, Fact::SealChanged(Seal::Open)).then(|| "Its pending seal clears.".into())
        });
        clears
            .into_iter()
            .chain(self.call_news())
            .fold(main, |told, news: String| told + " " + &news)
    }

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

    pub fn entering(&self) -> String {
        let who = self.who;
        let Some((state, source)) = self.event.loaded() else { return String::new() };
        let (id, slot) = (state.configuration.id, state.applied);
        let role = if self.machine.standing() == Standing::Learner { " as a learner" } else { "" };
        match (source, self.machine.node()) {
            (Source::CaughtUp { from }, _) => {
                format!("{who} catches up to slot {slot} from {from}’s {}.", strong("checkpoint"))
            }
            (Source::Entered { from, .. }, None) => {
                format!(
                    "{who} learns from {from}’s checkpoint that C{id} goes on without it, and is {}.",
                    strong("removed")
                )
            }
            (Source::Entered { from, .. }, _) => format!(
                "{who} installs {from}’s {} at slot {slot} and enters configuration {id}{role}.",
                strong("checkpoint")
            ),
            (_, None) => format!(
                "{who} saves the handover to configuration {id}, which does not name it: it is {}.",
                strong("removed")
            ),
            _ => format!(
                "{who} {}: it saves a checkpoint at slot {slot} and starts configuration {id}{role} with an empty ledger.",
                strong("hands over")
            ),
        }
    }
}
