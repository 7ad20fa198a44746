//! The states that Undo and Redo lead to.

use std::rc::Rc;

const DEPTH: usize = 100;

/// Cloning one is cheap.
#[derive(Clone, Debug)]
pub(super) struct UndoStack<State> {
    earlier: Rc<Vec<State>>,
    later: Rc<Vec<State>>,
}

impl<State> Default for UndoStack<State> {
    fn default() -> Self {
        Self { earlier: Rc::default(), later: Rc::default() }
    }
}

impl<State: Clone> UndoStack<State> {
    /// Takes the state before a change, which leaves nothing to redo.
    pub fn push(&mut self, state: State) {
        let earlier = Rc::make_mut(&mut self.earlier);
        if earlier.len() >= DEPTH {
            earlier.remove(0);
        }
        earlier.push(state);
        self.later = Rc::default();
    }

    pub fn push_redo(&mut self, state: State) {
        Rc::make_mut(&mut self.later).push(state);
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    pub fn undo(&mut self, present: State) -> Option<State> {
        let state = Rc::make_mut(&mut self.earlier).pop()?;
        self.push_redo(present);
        Some(state)
    }

    pub fn redo(&mut self, present: State) -> Option<State> {
        let state = Rc::make_mut(&mut self.later).pop()?;
        Rc::make_mut(&mut self.earlier).push(present);
        Some(state)
    }
}
