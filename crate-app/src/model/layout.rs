//! Which view, panel and form are open, and what they leave out.

use stopsign_pictures::picture::SequenceFilter;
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
    Lessons,
    Open,
    Rules,
    Share,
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
    filter: SequenceFilter,
    is_presenting: bool,
}

/// The panel that answers for `selection`, if it has one.
pub(super) fn panel_for(selection: Option<Selection>) -> Option<Panel> {
    match selection? {
        Selection::Node(_) => Some(Panel::Node),
        Selection::Slot(..) | Selection::Call(_) | Selection::Step(_) => Some(Panel::Why),
        Selection::Envelope(_) | Selection::Link(..) => None,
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

    /// Whether heartbeats and the like are shown.
    pub fn shows_quiet(&self) -> bool {
        self.filter.quiet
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
            panel: viewpoint.panel.or(panel_for(selection)).unwrap_or_default(),
            form: None,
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

    /// Why stays open, since it answers for a node too.
    pub(super) fn show_panel_for(&mut self, selection: Option<Selection>) {
        if let Some(panel) = panel_for(selection) {
            self.show_panel(if self.panel == Panel::Why { Panel::Why } else { panel });
        }
    }

    pub(super) fn toggle_form(&mut self, form: Option<Form>) {
        self.form = form.filter(|_| form != self.form);
    }

    /// After an action. The network's form stays, since its actions come in a row.
    pub(super) fn close_spent_form(&mut self) {
        self.form.take_if(|form| *form != Form::Network);
    }

    pub(super) fn set_filter(&mut self, filter: SequenceFilter) {
        self.filter = SequenceFilter { quiet: self.filter.quiet, ..filter };
    }

    pub(super) fn toggle_quiet(&mut self) {
        self.filter.quiet ^= true;
    }

    pub(super) fn toggle_presenting(&mut self) {
        (self.is_presenting, self.form) = (!self.is_presenting, None);
    }

    pub(super) fn escape(&mut self) {
        self.is_presenting &= self.form.take().is_some();
    }
}
