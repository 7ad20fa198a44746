//! What the reader has picked out, and the line of its explanation that is being visited.

use std::rc::Rc;

use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use stopsign_world::world::World;

#[derive(Clone, Default)]
pub struct Focus {
    selection: Option<Selection>,
    has_card: bool,
    asked_at: Option<Step>,
    lit: Rc<[Step]>,
}

impl Focus {
    pub(super) fn on(selection: Option<Selection>) -> Self {
        Self { selection, ..Self::default() }
    }

    /// Picked in a picture. What can be acted on gets a card there.
    pub(super) fn picked(selection: Option<Selection>) -> Self {
        let has_card = !matches!(selection, None | Some(Selection::Slot(..) | Selection::Step(_)));
        Self { has_card, ..Self::on(selection) }
    }

    /// What the open card is about.
    pub fn card(&self) -> Option<Selection> {
        self.selection.filter(|_| self.has_card)
    }

    pub(super) fn close_card(&mut self) {
        self.has_card = false;
    }

    pub fn selection(&self) -> Option<Selection> {
        self.selection
    }

    /// The step at which the explanation on show was asked for, while one of its lines is visited.
    pub fn asked_at(&self) -> Option<Step> {
        self.asked_at
    }

    /// The steps whose envelopes that line points at.
    pub fn lit(&self) -> &Rc<[Step]> {
        &self.lit
    }

    /// `from` is the step on show before the visit.
    pub(super) fn visit(&mut self, from: Step, lit: Rc<[Step]>) {
        (self.asked_at, self.lit) = (self.asked_at.or(Some(from)), lit);
    }

    pub(super) fn end_visit(&mut self) {
        (self.asked_at, self.lit) = Default::default();
    }

    /// During a visit the selection belongs to the step where the question was asked, and stays.
    pub(super) fn drop_what_is_not_in(&mut self, world: &World) {
        if self.asked_at.is_none() {
            self.selection.take_if(|selection| !selection.exists_in(world));
        }
    }
}
