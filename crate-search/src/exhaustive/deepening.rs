//! Every schedule of one move, then of two, and so on, depth first.
//!
//! Two reductions keep it small. A state that was searched as deep before is skipped. And once a
//! move has been tried, it *sleeps* in the sibling branches for as long as only moves that commute
//! with it are made, since those orders lead to states already met (Godefroid's sleep sets).
//!
//! It goes by [outlines](Outline), and makes a world only for a move that the [`Memo`] does not know.

use stopsign_world::action::Action;
use stopsign_world::world::World;

use super::key_map::KeyMap;
use super::memo::{Memo, Question, Trust};
use super::moves::Move;
use super::outline::{Change, Outline};
use super::position::{Account, Position};
use super::quotas::Quotas;
use crate::names::Names;

/// Bounds the table of states, at about 50 MB.
const MOST_STATES: usize = 1_800_000;

/// Switching one off changes how long a search takes, and not what it can find.
#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    pub skip_seen_states: bool,
    pub skip_commuting_orders: bool,
    pub recall_moves: bool,
}

impl Reductions {
    pub const ALL: Self =
        Self { skip_seen_states: true, skip_commuting_orders: true, recall_moves: true };
    pub const NONE: Self =
        Self { skip_seen_states: false, skip_commuting_orders: false, recall_moves: false };
}

pub struct Exhaustive {
    roots: Vec<Position>,
    quotas: Quotas,
    reductions: Reductions,
    /// The depth being searched.
    depth: u32,
    next_root: usize,
    stack: Vec<Frame>,
    seen: KeyMap<Visit>,
    memo: Memo,
    moves_made: u64,
    /// Whether the depth has cut a schedule short in this pass.
    was_cut_short: bool,
    is_complete: bool,
}

struct Frame {
    outline: Outline,
    /// Made when a move from here or beyond needs it.
    position: Option<Box<Position>>,
    trust: Trust,
    /// The next to try is last.
    untried: Vec<Move>,
    asleep: Vec<Move>,
    /// The one being tried.
    trying: Option<Move>,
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
            roots: roots.into_iter().map(Position::new).collect(),
            quotas,
            reductions,
            depth: 1,
            next_root: 0,
            stack: Vec::new(),
            seen: KeyMap::default(),
            memo: Memo::default(),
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
        frame.trying = Some(next);
        let asleep_before = frame.asleep.len();
        if self.reductions.skip_commuting_orders {
            frame.asleep.push(next);
        }
        let question = Question::about(next, &frame.outline, self.next_root, frame.trust);
        let (change, position, found) = match question.and_then(|asked| self.memo.recall(asked)) {
            Some(change) => (change.clone(), None, None),
            None => {
                let (change, position, violates) = self.make(next, question)?;
                let found = violates.then(|| (position.world.clone(), self.actions_to(&position)));
                (change, Some(position), found)
            }
        };
        self.moves_made += 1;

        let key = self.stack.last()?.outline.key_after(next, &change);
        if self.needs_searching(key) {
            let frame = self.stack.last()?;
            let sleepers = frame.asleep[..asleep_before].iter().copied();
            let asleep = sleepers.filter(|sleeper| sleeper.commutes_with(next)).collect();
            let all_rules_on = self.roots[self.next_root - 1].world.setup().rules.all_on();
            let trust = frame.trust.after(&frame.outline, next, all_rules_on);
            self.enter(frame.outline.after(next, &change), position, trust, asleep);
        }
        found
    }

    /// Makes a move from the top of the stack on a real world, and says whether it violates a check.
    fn make(
        &mut self,
        next: Move,
        question: Option<Question>,
    ) -> Option<(Change, Box<Position>, bool)> {
        let made = self.stack.iter().rposition(|frame| frame.position.is_some())?;
        for index in made + 1..self.stack.len() {
            let Frame { position, trying, .. } = &self.stack[index - 1];
            let position = position.as_ref()?.after((*trying)?, |_| {});
            self.stack[index].position = Some(Box::new(position.expect("it was made before")));
        }
        let Frame { outline, position, .. } = self.stack.last()?;
        let (before, mut account) = (position.as_ref()?, Account::default());
        let after = Box::new(before.after(next, |world| account.note_event(world))?);
        let violations = |position: &Position| position.world.observer().violations().len();
        let (violates, was_checked) =
            (violations(&after) > violations(before), account.was_checked);
        let change = account.close(next, outline, &before.world, &after.world);
        if let Some(question) = question.filter(|_| !violates) {
            self.memo.keep(question, &change, was_checked);
        }
        Some((change, after, violates))
    }

    fn actions_to(&self, last: &Position) -> Vec<Action> {
        let positions = self.stack.iter().filter_map(|frame| frame.position.as_deref());
        positions.chain([last]).flat_map(|position| position.actions.clone()).collect()
    }

    fn begin_next_root(&mut self) {
        let Some(root) = self.roots.get(self.next_root) else {
            self.is_complete = !std::mem::take(&mut self.was_cut_short);
            (self.next_root, self.depth) = (0, self.depth + 1);
            return;
        };
        self.next_root += 1;
        let trust =
            if self.reductions.recall_moves { Trust::in_root(&root.world) } else { Trust::None };
        let (outline, position) = (Outline::of(&root.world, self.quotas), Box::new(root.clone()));
        if self.needs_searching(outline.key()) {
            self.enter(outline, Some(position), trust, Vec::new());
        }
    }

    /// For a state that comes next on the stack.
    fn moves_ahead(&self) -> u32 {
        self.depth - self.stack.len() as u32
    }

    fn was_searched(&self, visit: Visit) -> bool {
        self.reductions.skip_seen_states
            && visit.pass == self.depth
            && visit.moves_ahead >= self.moves_ahead()
    }

    /// Meets a state, and returns whether any move from it may be owed.
    fn needs_searching(&mut self, key: u64) -> bool {
        let visit = *self.seen.entry(key).or_default();
        self.was_cut_short |= self.moves_ahead() == 0;
        self.moves_ahead() > 0 && !(self.was_searched(visit) && visit.skipped == 0)
    }

    fn enter(
        &mut self,
        outline: Outline,
        position: Option<Box<Position>>,
        trust: Trust,
        asleep: Vec<Move>,
    ) {
        let (key, pass, moves_ahead) = (outline.key(), self.depth, self.moves_ahead());
        let searched = self.was_searched(self.seen[&key]);
        let visit = self.seen.entry(key).or_default();
        let mut untried = outline.moves();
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
        self.stack.push(Frame { outline, position, trust, untried, asleep, trying: None });
    }
}
