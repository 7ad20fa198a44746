//! A state as a few keys, and what a move changes in them.

use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::envelope::{Envelope, Kind};
use stopsign_world::fingerprint::fingerprint;
use stopsign_world::host::Machine;
use stopsign_world::world::World;

use super::moves::{Move, MoveKind};
use super::quotas::Quotas;
use crate::sameness::{Keys, envelope_keys, machine_keys};

#[derive(Clone, Copy)]
pub(super) struct MachineOutline {
    pub id: NodeId,
    pub keys: Keys,
    is_up: bool,
    can_campaign: bool,
    is_proposer: bool,
}

impl MachineOutline {
    pub fn of(machine: &Machine) -> Self {
        Self {
            id: machine.id,
            keys: machine_keys(machine),
            is_up: machine.is_up,
            can_campaign: machine.can_campaign(),
            is_proposer: machine.is_proposer(),
        }
    }

    fn allows(&self, kind: MoveKind) -> bool {
        match kind {
            MoveKind::Campaign => self.can_campaign,
            MoveKind::Propose | MoveKind::Reconfigure => self.is_proposer,
            MoveKind::Add | MoveKind::Get => self.is_up,
            _ => true,
        }
    }
}

/// An envelope that is not held.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub keys: Keys,
    pub to: NodeId,
    pub kind: Kind,
}

impl Flight {
    pub fn of(envelope: &Envelope) -> Self {
        Self { keys: envelope_keys(envelope), to: envelope.to, kind: envelope.kind() }
    }
}

/// What one move changes.
#[derive(Clone)]
pub(super) struct Change {
    /// `None` for an envelope to a machine that the run does not have.
    pub machine: Option<MachineOutline>,
    /// The envelopes that it sent, copied or released.
    pub launched: Rc<[Flight]>,
    /// What it adds to each sum.
    pub sums: Sums,
}

/// Each is a sum of keys, so a move adds its share whatever came before.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub machines: u64,
    /// Held or not. Their order is no part of a state, since any may be delivered next.
    pub envelopes: u64,
    /// What the checks remember, and the machines may have forgotten.
    pub past: u64,
    /// The configurations that machines have entered, which the checks also remember.
    pub entries: u64,
    /// The calls and stop signs in the catalog, to which envelopes only refer.
    pub catalog: u64,
}

impl Sums {
    pub fn plus(self, other: Self) -> Self {
        Self {
            machines: self.machines.wrapping_add(other.machines),
            envelopes: self.envelopes.wrapping_add(other.envelopes),
            past: self.past.wrapping_add(other.past),
            entries: self.entries.wrapping_add(other.entries),
            catalog: self.catalog.wrapping_add(other.catalog),
        }
    }
}

/// All that the search needs of a state, as long as it knows what the moves do.
#[derive(Clone)]
pub(super) struct Outline {
    /// In order of id.
    machines: Vec<MachineOutline>,
    /// In order of key.
    flights: Vec<Flight>,
    pub sums: Sums,
    pub left: Quotas,
}

impl Outline {
    pub fn of(world: &World, left: Quotas) -> Self {
        let mut machines = Vec::from_iter(world.machines().map(MachineOutline::of));
        machines.sort_unstable_by_key(|machine| machine.id);
        let keys = world.network().envelopes().map(|envelope| envelope_keys(envelope).state);
        let sums = Sums {
            machines: machines.iter().map(|machine| machine.keys.state).fold(0, u64::wrapping_add),
            envelopes: keys.fold(0, u64::wrapping_add),
            ..Sums::default()
        };
        let mut outline = Self { machines, flights: Vec::new(), sums, left };
        world.network().moving().iter().for_each(|envelope| outline.launch(Flight::of(envelope)));
        outline
    }

    /// Equal for states from which the same can happen, if no time passes.
    pub fn key(&self) -> u64 {
        key_of(self.sums, self.left)
    }

    /// That of [`Self::after`], for less.
    pub fn key_after(&self, made: Move, change: &Change) -> u64 {
        key_of(self.sums.plus(change.sums), self.left_after(made))
    }

    pub fn after(&self, made: Move, change: &Change) -> Self {
        let mut flights = Vec::with_capacity(self.flights.len() + change.launched.len());
        flights.extend_from_slice(&self.flights);
        if let MoveKind::Deliver(key) = made.kind {
            flights.remove(self.place_of(key));
        }
        let machines = self
            .machines
            .iter()
            .map(|&old| change.machine.filter(|new| new.id == old.id).unwrap_or(old));
        let (sums, left) = (self.sums.plus(change.sums), self.left_after(made));
        let mut next = Self { machines: machines.collect(), flights, sums, left };
        change.launched.iter().for_each(|&flight| next.launch(flight));
        next
    }

    pub fn machine(&self, id: NodeId) -> Option<&MachineOutline> {
        self.machines.iter().find(|machine| machine.id == id)
    }

    /// The envelope that a move is about, if any.
    pub fn flight_of(&self, made: Move) -> Option<&Flight> {
        match made.kind {
            MoveKind::Deliver(key) | MoveKind::Duplicate(key) => {
                self.flights.get(self.place_of(key))
            }
            _ => None,
        }
    }

    /// In order, and so the same for states of one key.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(2 * self.flights.len() + 6 * self.machines.len());
        let on_flights = |kind: fn(u64) -> MoveKind| {
            self.flights
                .iter()
                .map(move |flight| Move { kind: kind(flight.keys.state), at: flight.to })
        };
        moves.extend(on_flights(MoveKind::Deliver));
        let mut left = self.left;
        for kind in MoveKind::OF_MACHINES {
            if kind.quota(&mut left).is_some_and(|left| *left > 0) {
                let able = self.machines.iter().filter(|machine| machine.allows(kind));
                moves.extend(able.map(|machine| Move { kind, at: machine.id }));
            }
        }
        if left.duplicates > 0 {
            moves.extend(on_flights(MoveKind::Duplicate));
        }
        moves.dedup();
        moves
    }

    fn left_after(&self, made: Move) -> Quotas {
        let mut left = self.left;
        made.kind.quota(&mut left).into_iter().for_each(|left| *left -= 1);
        left
    }

    fn place_of(&self, key: u64) -> usize {
        self.flights.partition_point(|flight| flight.keys.state < key)
    }

    fn launch(&mut self, flight: Flight) {
        self.flights.insert(self.place_of(flight.keys.state), flight);
    }
}

fn key_of(sums: Sums, left: Quotas) -> u64 {
    fingerprint((sums.machines, sums.envelopes, sums.past, left))
}
