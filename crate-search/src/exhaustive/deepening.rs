//! Every schedule of one move, then of two, and so on, depth first.
//!
//! Two reductions keep it small. A state that was searched as deep before is skipped. And once a
//! move has been tried, it *sleeps* in the sibling branches for as long as only moves that commute
//! with it are made, since those orders lead to states already met (Godefroid's sleep sets).

use std::collections::HashMap;

use stopsign_world::action::Action;
use stopsign_world::world::World;

use super::moves::{Move, Position};
use super::quotas::Quotas;
use crate::names::Names;

/// Bounds the table of states, at about 50 MB.
const MOST_STATES: usize = 1_800_000;

/// Switching one off changes how long a search takes, and not what it can find.
#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    pub skip_seen_states: bool,
    pub skip_commuting_orders: bool,
}

impl Reductions {
    pub const ALL: Self = Self { skip_seen_states: true, skip_commuting_orders: true };
    pub const NONE: Self = Self { skip_seen_states: false, skip_commuting_orders: false };
}

pub struct Exhaustive {
    roots: Vec<Position>,
    reductions: Reductions,
    /// The depth being searched.
    depth: u32,
    next_root: usize,
    stack: Vec<Frame>,
    actions: Vec<Action>,
    seen: HashMap<u64, Visit>,
    moves_made: u64,
    /// Whether the depth has cut a schedule short in this pass.
    was_cut_short: bool,
    is_complete: bool,
}

struct Frame {
    position: Position,
    /// The next to try is last.
    untried: Vec<Move>,
    asleep: Vec<Move>,
    /// How many actions lead here.
    actions: usize,
}

/// How a state was searched.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// The depth of the pass that searched it. Each pass begins afresh.
    pass: u32,
    moves_ahead: u32,
    /// The moves that were asleep, by their index in the state's list.
    skipped: u64,
}

impl Exhaustive {
    pub fn new(roots: Vec<World>, quotas: Quotas, reductions: Reductions) -> Self {
        Self {
            roots: roots.into_iter().map(|world| Position::new(world, quotas)).collect(),
            reductions,
            depth: 1,
            next_root: 0,
            stack: Vec::new(),
            actions: Vec::new(),
            seen: HashMap::new(),
            moves_made: 0,
            was_cut_short: false,
            is_complete: false,
        }
    }

    pub(crate) fn named(mut self, names: Names) -> Self {
        self.roots.iter_mut().for_each(|root| root.names = names.clone());
        self
    }

    /// How many different states it has met.
    pub fn states(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn moves_made(&self) -> u64 {
        self.moves_made
    }

    /// Every schedule of this many moves has been tried.
    pub fn depth_covered(&self) -> u32 {
        self.depth - 1
    }

    /// Whether every schedule within the quotas has been tried, however long.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Tries one move. If it violates a check, returns the world and the actions that led there.
    pub fn advance(&mut self) -> Option<(World, Vec<Action>)> {
        if self.is_complete || self.seen.len() >= MOST_STATES {
            return None;
        }
        let Some(frame) = self.stack.last_mut() else {
            self.begin_next_root();
            return None;
        };
        let Some(next) = frame.untried.pop() else {
            self.stack.pop();
            return None;
        };
        let asleep =
            frame.asleep.iter().copied().filter(|sleeper| sleeper.commutes_with(next)).collect();
        if self.reductions.skip_commuting_orders {
            frame.asleep.push(next);
        }
        let mut position = frame.position.clone();
        let violations = |position: &Position| position.world.observer().violations().len();
        let before = violations(&position);
        self.actions.truncate(frame.actions);
        position.make(next, &mut self.actions)?;
        self.moves_made += 1;
        let found = (violations(&position) > before)
            .then(|| (position.world.clone(), self.actions.clone()));
        self.enter(position, asleep);
        found
    }

    fn begin_next_root(&mut self) {
        let Some(root) = self.roots.get(self.next_root) else {
            self.is_complete = !std::mem::take(&mut self.was_cut_short);
            (self.next_root, self.depth) = (0, self.depth + 1);
            return;
        };
        self.next_root += 1;
        self.actions.clear();
        self.enter(root.clone(), Vec::new());
    }

    fn enter(&mut self, position: Position, asleep: Vec<Move>) {
        let (pass, moves_ahead) = (self.depth, self.depth - self.stack.len() as u32);
        let visit = self.seen.entry(position.key()).or_default();
        let searched = self.reductions.skip_seen_states
            && visit.pass == pass
            && visit.moves_ahead >= moves_ahead;
        self.was_cut_short |= moves_ahead == 0;
        if moves_ahead == 0 || (searched && visit.skipped == 0) {
            return;
        }
        let mut untried = position.moves();
        // A move beyond the bits of a mask is never skipped.
        let bit = |index: usize| 1u64.checked_shl(index as u32).unwrap_or(0);
        let indexes = asleep.iter().filter_map(|sleeper| untried.binary_search(sleeper).ok());
        let skipped = indexes.map(bit).sum::<u64>();
        // What slept on the earlier visit and is awake on this one is still owed.
        let owed = searched.then_some(visit.skipped);
        if !searched {
            *visit = Visit { pass, moves_ahead, skipped };
        } else if visit.moves_ahead == moves_ahead {
            visit.skipped &= skipped;
        }
        let mut bits = (0..).map(bit);
        untried.retain(|_| {
            let bit = bits.next().unwrap_or(0);
            skipped & bit == 0 && owed.is_none_or(|owed| owed & bit != 0)
        });
        untried.reverse();
        self.stack.push(Frame { position, untried, asleep, actions: self.actions.len() });
    }
}
