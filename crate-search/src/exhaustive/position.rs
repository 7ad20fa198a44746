//! Making a move on a real world.

use std::rc::Rc;

use stopsign_world::action::{Action, Intervention, Reconfiguration};
use stopsign_world::catalog::Request;
use stopsign_world::event::{Fact, Source};
use stopsign_world::fingerprint::fingerprint;
use stopsign_world::observer::Observer;
use stopsign_world::world::World;

use super::moves::{Move, MoveKind};
use super::outline::{Change, Flight, MachineOutline, Outline, Sums};
use crate::names::{KEY, NameKind, Names};
use crate::sameness::{call_key, checked_facts_key, envelope_key};
use crate::schedule::deliver;

/// A world, and the move that made it.
#[derive(Clone)]
pub(super) struct Position {
    pub world: World,
    pub names: Names,
    pub actions: Vec<Action>,
}

/// What the events of a move have shown.
#[derive(Default)]
pub(super) struct Account {
    launched: Vec<Flight>,
    sums: Sums,
    /// Whether the checks read any of it, so that another past might make it a violation.
    pub was_checked: bool,
}

impl Position {
    pub fn new(world: World) -> Self {
        Self { world, names: Names::default(), actions: Vec::new() }
    }

    /// `None` if the world cannot take the move. `watch` sees it after each event.
    pub fn after(&self, Move { kind, at }: Move, mut watch: impl FnMut(&World)) -> Option<Self> {
        let (world, mut names, mut actions) = (&self.world, self.names.clone(), Vec::new());
        let find = |key| {
            let mut moving = world.network().moving().iter().filter(|envelope| envelope.to == at);
            moving.find(|envelope| envelope_key(envelope) == key)
        };
        let action = match kind {
            MoveKind::Deliver(key) => deliver(world, find(key)?),
            MoveKind::Duplicate(key) => {
                Action::Intervene(Intervention::Duplicate, world.network().selector_for(find(key)?))
            }
            MoveKind::Campaign => Action::Campaign(at),
            MoveKind::Propose => Action::Propose { at, value: names.fresh(NameKind::Value) },
            MoveKind::Add | MoveKind::Get => {
                let request = if kind == MoveKind::Add { Request::Add(1) } else { Request::Get };
                Action::Call { client: names.fresh(NameKind::Client), at, key: KEY.into(), request }
            }
            MoveKind::Reconfigure => {
                let voters = world.machine(at)?.node()?.membership().ids().to_vec();
                let next = Rc::new(Reconfiguration { voters, ..Reconfiguration::default() });
                Action::Reconfigure { at, next }
            }
            MoveKind::Reboot => {
                actions.extend(world.machine(at)?.is_up.then_some(Action::Crash(at)));
                Action::Restart(at)
            }
        };
        actions.push(action);
        let mut world = world.clone();
        for action in &actions {
            world.apply_watching(action, &mut watch).ok()?;
        }
        Some(Self { world, names, actions })
    }
}

impl Account {
    pub fn note_event(&mut self, world: &World) {
        let (event, sums) = (world.event(), &mut self.sums);
        sums.past = sums.past.wrapping_add(checked_facts_key(event));
        self.was_checked |= Observer::reads(event);
        for fact in &event.facts {
            match fact {
                Fact::Sent(envelope) | Fact::Touched(envelope) => {
                    let flight = Flight::of(envelope);
                    sums.envelopes = sums.envelopes.wrapping_add(flight.keys.state);
                    self.launched.push(flight);
                }
                Fact::Unparked(envelope) => self.launched.push(Flight::of(envelope)),
                Fact::Loaded(state, source) if *source != Source::Disk => {
                    let entry = fingerprint((state.configuration, state.start()));
                    sums.entries = sums.entries.wrapping_add(entry);
                }
                _ => {}
            }
        }
    }

    /// Ends the account of a move from `before`, whose outline is `outline`, to `after`.
    pub fn close(mut self, made: Move, outline: &Outline, before: &World, after: &World) -> Change {
        let sums = &mut self.sums;
        if let MoveKind::Deliver(key) = made.kind {
            sums.envelopes = sums.envelopes.wrapping_sub(key);
        }
        let machine = after.machine(made.at).map(MachineOutline::of);
        if let Some((old, new)) = outline.machine(made.at).zip(machine) {
            sums.machines = new.keys.state.wrapping_sub(old.keys.state);
        }
        if matches!(made.kind, MoveKind::Add | MoveKind::Get) {
            sums.past = sums.past.wrapping_add(call_key(before, made));
            sums.catalog = fingerprint((outline.sums.catalog, made));
        } else if made.kind == MoveKind::Reconfigure {
            let named = Vec::from_iter(after.catalog().configurations());
            sums.catalog = fingerprint((outline.sums.catalog, named));
        }
        Change { machine, launched: self.launched.into(), sums: self.sums }
    }
}
