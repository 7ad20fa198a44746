//! The branches, the step on show, and the way back.

use std::rc::Rc;

use stopsign_scenario::history::History;
use stopsign_scenario::{Playhead, Statement};
use stopsign_world::action::Action;
use stopsign_world::text::shortened;
use stopsign_world::time::{Millis, Step};
use stopsign_world::world::{ActionError, World};

use super::branch::{Branch, Draft, DraftState, MAIN};
use super::expectations;
use super::goal::Goal;
use super::saved::SavedSession;
use super::stops::{next_stop, previous_stop};
use super::undo::UndoStack;

#[derive(Clone, Debug)]
struct Tree {
    branches: Vec<Branch>,
    current: usize,
}

/// Counts of what the user has done to a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Changes {
    pub edits: u32,
    /// Times that a run was made longer by letting time pass.
    pub extensions: u32,
}

/// Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Session {
    tree: Tree,
    playhead: Rc<Playhead>,
    undo: UndoStack<(Tree, Step)>,
    changes: Changes,
}

impl Session {
    /// At step 0.
    pub fn new(history: History) -> Self {
        Self::with_branches(vec![Branch::new(MAIN, history)], 0, 0)
    }

    /// `histories` are those of the saved branches' texts, of which there must be at least one.
    pub fn restore(saved: &SavedSession, histories: Vec<History>) -> Self {
        let branches = saved.branches.iter().zip(histories);
        let branches = branches.map(|(branch, history)| branch.restore(history)).collect();
        Self::with_branches(branches, saved.current, saved.step)
    }

    fn with_branches(branches: Vec<Branch>, current: usize, step: Step) -> Self {
        let current = current.min(branches.len() - 1);
        let playhead = branches[current].history.at(step).into();
        let tree = Tree { branches, current };
        Self { tree, playhead, undo: UndoStack::default(), changes: Changes::default() }
    }

    pub fn saved(&self) -> SavedSession {
        SavedSession {
            branches: self.branches().iter().map(Into::into).collect(),
            current: self.current_branch(),
            step: self.step(),
        }
    }

    pub(crate) fn changes(&self) -> Changes {
        self.changes
    }

    /// For work of the user's that is kept beside the session, and saved with it.
    pub(crate) fn note_edit(&mut self) {
        self.changes.edits += 1;
    }

    pub fn branch(&self) -> &Branch {
        &self.tree.branches[self.tree.current]
    }

    fn branch_mut(&mut self) -> &mut Branch {
        &mut self.tree.branches[self.tree.current]
    }

    /// Just after the step on show.
    pub fn world(&self) -> &World {
        &self.playhead.world
    }

    pub fn step(&self) -> Step {
        self.world().steps()
    }

    pub fn history(&self) -> &Rc<History> {
        &self.branch().history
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
        self.seek(previous_stop(self.history(), self.step(), stop_at_quiet));
    }

    /// Goes to the next step, passing over quiet ones for at most `patience`. At the end of the
    /// history, time goes on.
    pub fn step_forward(&mut self, patience: Millis) -> Result<(), ActionError> {
        match next_stop(self.history(), self.step(), patience) {
            Some(step) => self.seek(step),
            None => {
                let until = self.world().now().saturating_add(patience);
                let stops = |world: &World| !world.event().is_quiet() || world.now() >= until;
                self.let_time_pass(Step::MAX, stops)?;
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
            self.branch_mut().history = Rc::new(history);
            self.seek(scout.steps());
            self.changes.extensions += 1;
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

    /// Adds expectations that pin the state on show, and returns how many. They go into the text
    /// where the step is. If its statement cannot be split there, they end a new branch.
    pub fn expect_this_state(&mut self) -> Result<usize, ActionError> {
        let mut history = self.history().cut_at(self.step());
        let (step, loses_future) = (history.steps(), self.would_lose_future(&history));
        let expectations = expectations::describing(history.end());
        let whole =
            loses_future.then(|| expectations::inserted(self.history(), step, &expectations));
        for expectation in &expectations {
            history.push(Statement::Expect(expectation.clone()))?;
        }
        self.remember();
        match whole.flatten() {
            Some(whole) => self.continue_with(whole, None, step),
            None => self.continue_with(history, loses_future.then_some("expectations"), step),
        }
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
            None => self.branch_mut().history = Rc::new(history),
        }
        self.show(step);
    }

    /// For when the playhead may be of another history.
    fn show(&mut self, step: Step) {
        self.playhead = self.history().at(step).into();
    }

    /// The new branch grows out of the current one.
    fn push_branch(&mut self, history: History, name: &str) {
        let is_generated = self.branch().is_generated;
        self.tree.current = self.tree.branches.len();
        self.tree
            .branches
            .push(Branch { is_generated, ..Branch::new(&shortened(name, 40), history) });
    }

    /// Opens another run beside the others.
    pub(crate) fn add_branch(&mut self, history: History, name: &str, step: Step) {
        self.remember();
        self.continue_with(history, Some(name), step);
    }

    /// Opens a run that the page has worked out, such as a search's finding.
    pub(crate) fn add_generated_branch(&mut self, history: History, name: &str, step: Step) {
        self.add_branch(history, name, step);
        self.branch_mut().is_generated = true;
    }

    /// Opens a branch for the user to act on. Until they do, it is no change of theirs.
    pub(crate) fn offer_branch(&mut self, history: History, name: &str, step: Step) {
        self.continue_with(history, Some(name), step);
        self.branch_mut().is_generated = false;
    }

    /// Takes text from the editor, to be run later.
    pub(crate) fn set_draft(&mut self, text: &str) {
        let branch = self.branch_mut();
        let base = branch.draft.take().map_or_else(|| branch.history.clone(), |draft| draft.base);
        branch.draft = Some(Draft::new(text, base));
        self.changes.edits += 1;
    }

    pub(crate) fn set_draft_state(&mut self, state: DraftState) {
        if let Some(draft) = &mut self.branch_mut().draft {
            draft.state = state;
        }
    }

    pub(crate) fn discard_draft(&mut self) {
        if self.branch().draft.is_some() {
            self.remember();
            self.branch_mut().draft = None;
        }
    }

    /// Makes the run of the edited text the current branch's. The step on show stays, unless it was
    /// the last. If the branch has changed since the typing began, the edit becomes a new one.
    pub fn rewrite(&mut self, history: History) {
        let step = if self.step() == self.history().steps() { Step::MAX } else { self.step() };
        let is_stale = self.branch().draft.is_some() && !self.branch().is_draft_latest();
        self.branch_mut().draft = None;
        self.remember();
        self.continue_with(history, is_stale.then_some("edited"), step);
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

    fn present(&self) -> (Tree, Step) {
        (self.tree.clone(), self.step())
    }

    fn remember(&mut self) {
        self.undo.push(self.present());
        self.changes.edits += 1;
    }

    /// Lets one Undo take back all that has changed since this session was `earlier`.
    pub(crate) fn join_changes_since(&mut self, earlier: &Self) {
        if self.changes != earlier.changes {
            self.undo = earlier.undo.clone();
            self.undo.push(earlier.present());
            self.changes.edits += 1;
        }
    }

    pub fn can_undo(&self) -> bool {
        self.undo.can_undo() || self.branch().is_draft_latest()
    }

    pub fn can_redo(&self) -> bool {
        self.undo.can_redo()
    }

    /// Typing that has not run is the first thing to be undone.
    pub fn undo(&mut self) {
        if self.branch().is_draft_latest() {
            self.undo.push_redo(self.present());
            self.branch_mut().draft = None;
            self.changes.edits += 1;
        } else if let Some(earlier) = self.undo.undo(self.present()) {
            self.return_to(earlier);
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.undo.redo(self.present()) {
            self.return_to(later);
        }
    }

    fn return_to(&mut self, (tree, step): (Tree, Step)) {
        self.tree = tree;
        self.show(step);
        self.changes.edits += 1;
    }
}
