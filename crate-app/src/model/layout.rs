//! Which view, panel and form are open, and what they leave out.

use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::envelope::Kind;
use stopsign_world::selection::Selection;

use crate::viewpoint::{Panel, View, Viewpoint};

/// What can take the panels' place for a moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Propose,
    Call,
    StopSign,
    Network,
    NewCluster,
    Code,
    Lessons,
    Open,
    Rules,
    Share,
    HandIn,
    Export,
    RunUntil,
    Branches,
    Help,
}

#[derive(Clone, Default)]
pub struct Layout {
    view: View,
    panel: Panel,
    form: Option<Form>,
    spent_form: Option<Form>,
    filter: SequenceFilter,
    is_exploring: bool,
    is_presenting: bool,
}

/// The panel that answers for `selection`.
pub(super) fn panel_for(selection: Option<Selection>) -> Panel {
    match selection {
        Some(Selection::Node(_)) => Panel::Node,
        Some(Selection::Slot(..) | Selection::Call(_) | Selection::Step(_)) => Panel::Why,
        Some(Selection::Envelope(_) | Selection::Link(..)) | None => Panel::Closed,
    }
}

impl Layout {
    pub fn view(&self) -> View {
        self.view
    }

    pub fn panel(&self) -> Panel {
        self.panel
    }

    pub fn form(&self) -> Option<Form> {
        self.form
    }

    /// The form that was open last, if it closed because it succeeded.
    pub fn spent_form(&self) -> Option<Form> {
        self.spent_form
    }

    /// Whether a form or a panel is open.
    pub fn has_dock(&self) -> bool {
        self.form.is_some() || self.panel != Panel::Closed
    }

    pub fn is_exploring(&self) -> bool {
        self.is_exploring
    }

    /// Whether heartbeats and the like are shown.
    pub fn shows_quiet(&self) -> bool {
        self.filter.quiet
    }

    /// The kinds of envelope that an author has left out.
    pub fn hidden(&self) -> &[Kind] {
        &self.filter.hidden
    }

    pub fn is_presenting(&self) -> bool {
        self.is_presenting
    }

    pub(super) fn filter(&self) -> &SequenceFilter {
        &self.filter
    }

    /// For other work. Presenting goes on.
    pub(super) fn reset(&mut self, viewpoint: &Viewpoint, selection: Option<Selection>) {
        *self = Self {
            view: viewpoint.view,
            panel: viewpoint.panel.unwrap_or(panel_for(selection)),
            form: None,
            spent_form: None,
            is_exploring: viewpoint.is_exploring,
            filter: viewpoint.filter.clone(),
            is_presenting: self.is_presenting,
        };
    }

    pub(super) fn show_view(&mut self, view: View) {
        self.view = view;
    }

    pub(super) fn show_panel(&mut self, panel: Panel) {
        (self.panel, self.form) = (panel, None);
    }

    /// Why stays open, since it answers for a node too. A form stays in front.
    pub(super) fn show_panel_for(&mut self, selection: Option<Selection>) {
        if panel_for(selection) != Panel::Closed && self.panel != Panel::Why {
            self.panel = panel_for(selection);
        }
    }

    pub(super) fn toggle_form(&mut self, form: Option<Form>) {
        (self.form, self.spent_form) = (form.filter(|_| form != self.form), None);
    }

    /// After an action that succeeded. The network's form stays, since its actions come in a row.
    pub(super) fn close_spent_form(&mut self) {
        self.spent_form = self.form.take_if(|form| *form != Form::Network);
    }

    pub(super) fn toggle_exploring(&mut self) {
        self.is_exploring ^= true;
        self.clear_for_beat();
    }

    /// A sentence of a lesson starts with nothing but the picture.
    pub(super) fn clear_for_beat(&mut self) {
        if !self.is_exploring {
            (self.view, self.panel, self.form) = (View::Cluster, Panel::Closed, None);
        }
    }

    pub(super) fn set_filter(&mut self, filter: SequenceFilter) {
        let SequenceFilter { quiet, hidden, .. } = std::mem::take(&mut self.filter);
        self.filter = SequenceFilter { quiet, hidden, ..filter };
    }

    pub(super) fn hide(&mut self, kinds: Vec<Kind>) {
        self.filter.hidden = kinds;
    }

    pub(super) fn toggle_quiet(&mut self) {
        self.filter.quiet ^= true;
    }

    pub(super) fn toggle_presenting(&mut self) {
        self.is_presenting ^= true;
        self.show_panel(Panel::Closed);
    }

    pub(super) fn escape(&mut self) {
        match (self.form, self.panel) {
            (Some(_), _) => self.form = None,
            (None, Panel::Closed) => self.is_presenting = false,
            (None, _) => self.panel = Panel::Closed,
        }
    }
}
