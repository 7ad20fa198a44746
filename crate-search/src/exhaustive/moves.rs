//! The moves of the exhaustive search.

use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::action::{Action, Intervention, Reconfiguration};
use stopsign_world::catalog::Request;
use stopsign_world::world::World;

use super::quotas::Quotas;
use crate::names::{KEY, NameKind, Names};
use crate::sameness::{StateKey, envelope_key};
use crate::schedule::deliver;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MoveKind {
    /// Envelopes go by their contents, which are the same whichever way led here.
    Deliver(u64),
    Campaign,
    Propose,
    Add,
    Get,
    Reconfigure,
    Reboot,
    Duplicate(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    kind: MoveKind,
    at: NodeId,
}

impl Move {
    /// Whether either order leads to the same state. Moves on different machines do, unless they
    /// draw on one quota or supply of names. Calls are ordered against all that might end another.
    pub fn commutes_with(self, other: Self) -> bool {
        match (self.kind, other.kind) {
            _ if self.at == other.at => false,
            (MoveKind::Add | MoveKind::Get, _) | (_, MoveKind::Add | MoveKind::Get) => false,
            (MoveKind::Duplicate(_), MoveKind::Duplicate(_)) => false,
            (MoveKind::Deliver(_), _) => true,
            (one, other) => one != other,
        }
    }
}

/// A world, with what the search must know besides.
#[derive(Clone)]
pub(super) struct Position {
    pub world: World,
    pub names: Names,
    left: Quotas,
    key: StateKey,
}

impl Position {
    pub fn new(world: World, quotas: Quotas) -> Self {
        Self { key: StateKey::of(&world), world, names: Names::default(), left: quotas }
    }

    /// Equal for positions from which the same can happen.
    pub fn key(&self) -> u64 {
        self.key.finish(&self.world, self.left)
    }

    /// In an order that depends on the key alone.
    pub fn moves(&self) -> Vec<Move> {
        let (left, mut moves) = (self.left, Vec::new());
        for envelope in self.world.network().moving() {
            let (key, at) = (envelope_key(envelope), envelope.to);
            moves.push(Move { kind: MoveKind::Deliver(key), at });
            moves.extend(
                (left.duplicates > 0).then_some(Move { kind: MoveKind::Duplicate(key), at }),
            );
        }
        for machine in self.world.machines() {
            let kinds = [
                (MoveKind::Campaign, left.campaigns, machine.can_campaign()),
                (MoveKind::Propose, left.proposals, machine.is_proposer()),
                (MoveKind::Add, left.calls, machine.is_up),
                (MoveKind::Get, left.calls, machine.is_up),
                (MoveKind::Reconfigure, left.stop_signs, machine.is_proposer()),
                (MoveKind::Reboot, left.reboots, true),
            ];
            let open = kinds.into_iter().filter(|&(_, left, possible)| left > 0 && possible);
            moves.extend(open.map(|(kind, ..)| Move { kind, at: machine.id }));
        }
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// Makes a move, and adds its actions to `actions`.
    pub fn make(&mut self, Move { kind, at }: Move, actions: &mut Vec<Action>) -> Option<()> {
        let first = actions.len();
        let find = |key| {
            let moving = self.world.network().moving().iter();
            moving
                .filter(|envelope| envelope.to == at)
                .find(|envelope| envelope_key(envelope) == key)
        };
        let machine = self.world.machine(at);
        let (action, quota) = match kind {
            MoveKind::Deliver(key) => (deliver(&self.world, find(key)?), None),
            MoveKind::Duplicate(key) => {
                let selector = self.world.network().selector_for(find(key)?);
                (
                    Action::Intervene(Intervention::Duplicate, selector),
                    Some(&mut self.left.duplicates),
                )
            }
            MoveKind::Campaign => (Action::Campaign(at), Some(&mut self.left.campaigns)),
            MoveKind::Propose => {
                let value = self.names.fresh(NameKind::Value);
                (Action::Propose { at, value }, Some(&mut self.left.proposals))
            }
            MoveKind::Add | MoveKind::Get => {
                let request = if kind == MoveKind::Add { Request::Add(1) } else { Request::Get };
                self.key.note_call(&self.world, (at, &request));
                let client = self.names.fresh(NameKind::Client);
                (Action::Call { client, at, key: KEY.into(), request }, Some(&mut self.left.calls))
            }
            MoveKind::Reconfigure => {
                let voters = machine?.node()?.membership().ids().to_vec();
                let next = Rc::new(Reconfiguration { voters, ..Reconfiguration::default() });
                (Action::Reconfigure { at, next }, Some(&mut self.left.stop_signs))
            }
            MoveKind::Reboot => {
                actions.extend(machine?.is_up.then_some(Action::Crash(at)));
                (Action::Restart(at), Some(&mut self.left.reboots))
            }
        };
        quota.into_iter().for_each(|left| *left -= 1);
        actions.push(action);
        for action in &actions[first..] {
            self.world.apply_watching(action, |world| self.key.note_event(world)).ok()?;
        }
        self.key.note_changed_machine(&self.world, at);
        Some(())
    }
}
