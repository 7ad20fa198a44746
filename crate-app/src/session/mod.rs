//! Somebody's exploration: branches of a run, the step on show, and the way back. It is all that
//! the page knows, with no browser in it.

mod expectations;
mod goal;
mod saved;

use std::rc::Rc;

pub use goal::Goal;
pub use saved::{SavedBranch, SavedSession};
use stopsign_world::action::Action;
use stopsign_world::history::History;
use stopsign_world::scenario::{Playhead, Statement};
use stopsign_world::text::shortened;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::{ActionError, World};

const UNDO_DEPTH: usize = 100;

#[derive(Clone, Debug)]
pub struct Branch {
    pub name: Rc<str>,
    pub history: Rc<History>,
}

#[derive(Clone, Debug)]
struct Tree {
    branches: Vec<Branch>,
    current: usize,
}

/// Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Session {
    tree: Tree,
    playhead: Rc<Playhead>,
    undo: Rc<Vec<(Tree, Step)>>,
    redo: Rc<Vec<(Tree, Step)>>,
}

impl Session {
    /// At step 0.
    pub fn new(history: History) -> Self {
        Self::with_branches(vec![Branch { name: "main".into(), history: Rc::new(history) }], 0, 0)
    }

    /// `branches` must not be empty.
    fn with_branches(branches: Vec<Branch>, current: usize, step: Step) -> Self {
        let current = current.min(branches.len() - 1);
        let playhead = branches[current].history.at(step).into();
        Self {
            tree: Tree { branches, current },
            playhead,
            undo: Rc::default(),
            redo: Rc::default(),
        }
    }

    /// Just after the step on show.
    pub fn world(&self) -> &World {
        &self.playhead.world
    }

    pub fn step(&self) -> Step {
        self.world().steps()
    }

    pub fn history(&self) -> &Rc<History> {
        &self.tree.branches[self.tree.current].history
    }

    pub fn branches(&self) -> &[Branch] {
        &self.tree.branches
    }

    pub fn current_branch(&self) -> usize {
        self.tree.current
    }

    pub fn seek(&mut self, step: Step) {
        let playhead = Rc::make_mut(&mut self.playhead);
        self.tree.branches[self.tree.current].history.seek(playhead, step);
    }

    /// Goes to the step before, passing over quiet ones unless they are wanted.
    pub fn step_back(&mut self, stop_at_quiet: bool) {
        let earlier = self.history().summaries(0..self.step());
        let stop = earlier.rev().find(|(_, summary)| stop_at_quiet || !summary.is_quiet());
        self.seek(stop.map_or(0, |(step, _)| step));
    }

    /// Goes to the next step, passing over quiet ones for at most `patience`. At the end of the
    /// history, time goes on.
    pub fn step_forward(&mut self, patience: Millis) -> Result<(), ActionError> {
        let until = self.world().now().saturating_add(patience);
        let history = self.history();
        let stops = |is_quiet: bool, time: Millis| !is_quiet || time >= until;
        let mut later =
            (self.step() + 1..=history.steps()).map(|step| (step, history.summary(step)));
        match later.find(|(_, summary)| stops(summary.is_quiet(), summary.time())) {
            Some((step, _)) => self.seek(step),
            None if self.step() < history.steps() => self.seek(history.steps()),
            None => {
                self.let_time_pass(Step::MAX, |world| {
                    stops(world.event().is_quiet(), world.now())
                })?;
            }
        }
        Ok(())
    }

    /// Goes on towards `goal` for at most `steps`, through the recorded future and then past its
    /// end. Returns whether it got there.
    pub fn run_towards(&mut self, goal: &Goal, steps: Step) -> Result<bool, ActionError> {
        let last = self.step().saturating_add(steps);
        while self.step() < self.history().steps().min(last) {
            self.seek(self.step() + 1);
            if goal.is_met(self.world()) {
                return Ok(true);
            }
        }
        if self.step() == last {
            return Ok(false);
        }
        self.let_time_pass(last - self.step(), |world| goal.is_met(world))
    }

    /// Lengthens the history up to the first event that `stops`, or by `most`; returns which it was.
    fn let_time_pass(
        &mut self,
        most: Step,
        stops: impl Fn(&World) -> bool,
    ) -> Result<bool, ActionError> {
        let mut history = self.history().cut_at(self.step());
        let branches = self.would_lose_future(&history);
        let mut scout = history.end().clone();
        let mut happened = scout.begin(&Action::Step(most))?;
        while happened && !stops(&scout) {
            happened = scout.resume()?;
        }
        history.push(Statement::Act(Action::Step(scout.steps() - history.steps())))?;
        if branches || self.history().failure().is_some() {
            self.remember();
            self.continue_with(history, branches.then_some("time passes"), scout.steps());
        } else {
            // The playhead is still good, and playing must not replay from a snapshot at each step.
            self.tree.branches[self.tree.current].history = Rc::new(history);
            self.seek(scout.steps());
        }
        Ok(happened)
    }

    /// Acts at the step on show. `choose` sees the world that the action will meet, in which what
    /// must follow straight on that step has happened. Acting in the past starts a branch.
    pub fn act(
        &mut self,
        choose: impl FnOnce(&World) -> Option<Action>,
    ) -> Result<(), ActionError> {
        let mut history = self.history().cut_at(self.step());
        let Some(action) = choose(history.end()) else { return Ok(()) };
        let name = self.would_lose_future(&history).then(|| action.to_string());
        let first_step = history.steps() + 1;
        history.push(Statement::Act(action))?;
        self.remember();
        self.continue_with(history, name.as_deref(), first_step);
        Ok(())
    }

    /// Adds expectations that pin the state on show, and returns how many.
    pub fn expect_this_state(&mut self) -> Result<usize, ActionError> {
        let mut history = self.history().cut_at(self.step());
        let branches = self.would_lose_future(&history);
        let expectations = expectations::describing(history.end());
        for expectation in &expectations {
            history.push(Statement::Expect(expectation.clone()))?;
        }
        self.remember();
        self.continue_with(history, branches.then_some("expectations"), Step::MAX);
        Ok(expectations.len())
    }

    /// Whether the current branch has steps or statements beyond `cut`.
    fn would_lose_future(&self, cut: &History) -> bool {
        let current = self.history();
        cut.steps() < current.steps() || cut.scenario().lines.len() < current.scenario().lines.len()
    }

    fn continue_with(&mut self, history: History, new_branch: Option<&str>, step: Step) {
        match new_branch {
            Some(name) => self.push_branch(history, name),
            None => self.tree.branches[self.tree.current].history = Rc::new(history),
        }
        self.show(step);
    }

    /// For when the playhead may be of another history.
    fn show(&mut self, step: Step) {
        self.playhead = self.history().at(step).into();
    }

    fn push_branch(&mut self, history: History, name: &str) {
        self.tree.current = self.tree.branches.len();
        self.tree
            .branches
            .push(Branch { name: shortened(name, 40).into(), history: Rc::new(history) });
    }

    /// Opens another run beside the others.
    pub fn add_branch(&mut self, history: History, name: &str, step: Step) {
        self.remember();
        self.continue_with(history, Some(name), step);
    }

    /// Replaces the current branch's run, as after an edit of its text. The step on show stays,
    /// unless it was the last.
    pub fn rewrite(&mut self, history: History) {
        let step = if self.step() == self.history().steps() { Step::MAX } else { self.step() };
        self.remember();
        self.continue_with(history, None, step);
    }

    pub fn switch_to(&mut self, branch: usize, step: Step) {
        self.tree.current = branch.min(self.tree.branches.len() - 1);
        self.show(step);
    }

    pub fn rename(&mut self, branch: usize, name: &str) {
        if branch < self.tree.branches.len() && !name.trim().is_empty() {
            self.remember();
            self.tree.branches[branch].name = shortened(name.trim(), 80).into();
        }
    }

    /// The last branch stays.
    pub fn delete(&mut self, branch: usize) {
        if self.tree.branches.len() > 1 && branch < self.tree.branches.len() {
            self.remember();
            let shown = self.history().clone();
            self.tree.branches.remove(branch);
            self.tree.current =
                self.tree.current.saturating_sub(usize::from(branch <= self.tree.current));
            self.show(self.step().min(shown.parts_from(self.history())));
        }
    }

    fn remember(&mut self) {
        let (present, undo) = ((self.tree.clone(), self.step()), Rc::make_mut(&mut self.undo));
        if undo.len() == UNDO_DEPTH {
            undo.remove(0);
        }
        undo.push(present);
        self.redo = Rc::default();
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = Rc::make_mut(&mut self.undo).pop() {
            let later = self.swap_in(earlier);
            Rc::make_mut(&mut self.redo).push(later);
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = Rc::make_mut(&mut self.redo).pop() {
            let earlier = self.swap_in(later);
            Rc::make_mut(&mut self.undo).push(earlier);
        }
    }

    fn swap_in(&mut self, (tree, step): (Tree, Step)) -> (Tree, Step) {
        let out = (std::mem::replace(&mut self.tree, tree), self.step());
        self.show(step);
        out
    }
}
