//! One view on a sheet: which part of it shows, how tall it is, and what it leaves out.

use stopsign_core::Slot;
use stopsign_scenario::Playhead;
use stopsign_scenario::history::History;
use stopsign_world::envelope::Kind;
use stopsign_world::selection::Selection;
use stopsign_world::text::{harmless, listed};
use stopsign_world::time::Step;

use super::legend::{LEGEND_LINE_HEIGHT, draw_sign, legend};
use super::options::{Options, Picture};
use super::subject::{Subject, hidden_note, rows_left_out, sequence_rows};
use crate::geometry::point;
use crate::picture::{
    ClusterScene, Motion, Positions, SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, SequenceScene,
    Size, SlotsLayout, SlotsScene, cluster_height, draw_cluster, draw_sequence, draw_slots,
};
use crate::shape::Canvas;

const SLOT_ROW_HEIGHT: f32 = 34.0;
const TIGHT_SLOT_ROW_HEIGHT: f32 = 28.0;
/// Room for the head of the grid, its legend and the rows that only trouble adds.
const ROUND_THE_GRID: f32 = 160.0;
/// In a tight box, the cluster's height is a share of what suits this width.
const USUAL_WIDTH: f32 = 832.0;

/// What the pictures are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Medium {
    Still,
    Frames,
    Animation,
}

/// Looks at one run, from step to step.
pub(super) struct Viewer<'a> {
    pub options: &'a Options,
    /// Of a branch that is compared.
    pub name: Option<String>,
    history: &'a History,
    medium: Medium,
    /// What is picked is picked in one run only.
    has_selection: bool,
    playhead: Playhead,
    hidden: Vec<Kind>,
    /// The steps that the sequence has rows for.
    rows: Vec<Step>,
    /// How many slots and rows were out of sight before those on show.
    slots_before: Slot,
    rows_before: usize,
}

impl<'a> Viewer<'a> {
    /// From left to right.
    pub fn all(history: &'a History, options: &'a Options, medium: Medium) -> Vec<Self> {
        // Finding the rows takes a pass over the whole run.
        let has_sequence = options.pictures.contains(&Picture::Sequence);
        let viewer = |history: &'a History, name: Option<&String>, has_selection| Self {
            options,
            name: name.map(|name| harmless(name)),
            history,
            medium,
            has_selection,
            playhead: history.at(0),
            hidden: options.hidden_kinds(history),
            rows: if has_sequence { sequence_rows(history, options) } else { Vec::new() },
            slots_before: 0,
            rows_before: 0,
        };
        let compared = options.comparison.as_ref();
        let mut viewers = vec![viewer(history, compared.map(|both| &both.own_name), true)];
        if let Some(both) = compared {
            let other = viewer(&both.other, Some(&both.other_name), false);
            viewers.insert(usize::from(!both.is_other_on_left), other);
        }
        viewers
    }

    pub fn seek(&mut self, step: Step) {
        self.history.seek(&mut self.playhead, step);
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject { history: self.history, world: &self.playhead.world }
    }

    pub fn hidden_note(&self) -> Option<String> {
        hidden_note(&self.hidden)
    }

    /// In a film the views stay put for as long as they can, and then turn a page.
    fn moves(&self) -> bool {
        self.medium == Medium::Animation
    }

    /// The panel, and sentences on what it leaves out.
    pub fn panel(
        &mut self,
        picture: Picture,
        width: f32,
        selection: Option<Selection>,
    ) -> (Panel, Vec<String>) {
        let selection = selection.filter(|_| self.has_selection);
        let (world, quiet) = (&self.playhead.world, self.options.filter.quiet);
        match picture {
            Picture::Cluster => {
                let scene = ClusterScene::hiding(&self.hidden, world, selection, quiet);
                (Panel::Cluster(scene), Vec::new())
            }
            Picture::Slots => {
                let (scene, notes) = self.slots(width, selection);
                let is_tight = self.options.fit.is_some() || self.moves();
                let row_height = if is_tight { TIGHT_SLOT_ROW_HEIGHT } else { SLOT_ROW_HEIGHT };
                let last_rows = self.history.end().machines().len() + 1;
                (Panel::Slots { scene, row_height, last_rows }, notes)
            }
            Picture::Sequence => {
                let (scene, notes) = self.sequence(selection);
                (Panel::Sequence(scene), notes)
            }
        }
    }

    fn slots(&mut self, width: f32, selection: Option<Selection>) -> (SlotsScene, Vec<String>) {
        let world = &self.playhead.world;
        let wanted = match selection {
            Some(Selection::Slot(slot, _)) => slot,
            _ => self.options.filter.slot.unwrap_or_else(|| self.subject().slot_of_interest()),
        };
        let (columns, last) =
            (SlotsLayout::new(width, world.names()).columns as Slot, SlotsScene::last_slot(world));
        if !self.moves() {
            self.slots_before =
                wanted.saturating_sub(columns / 2 + 1).min(last.saturating_sub(columns));
        } else if !(self.slots_before + 1..=self.slots_before + columns).contains(&wanted) {
            self.slots_before = wanted.saturating_sub(columns / 3 + 1);
        }
        let before = self.slots_before;
        let scene = SlotsScene::of(world, before + 1..=before + columns, selection);
        (scene, Vec::from_iter(slots_left_out([(1, before), (before + columns + 1, last)])))
    }

    fn sequence(&mut self, selection: Option<Selection>) -> (SequenceScene, Vec<String>) {
        // Enough to fill a page, or a slide.
        let (most_rows, most_in_flight) = match self.medium {
            Medium::Still if self.options.fit.is_none() => (40, 8),
            Medium::Still | Medium::Frames => (14, 8),
            Medium::Animation => (12, 4),
        };
        let end = self.rows.partition_point(|&row| row <= self.playhead.world.steps());
        if !self.moves() {
            self.rows_before = end.saturating_sub(most_rows);
        } else if end > self.rows_before + most_rows {
            self.rows_before = end - most_rows / 2;
        }
        let (subject, rows) = (self.subject(), &self.rows);
        let mut scene = subject.sequence(rows, self.rows_before, &self.hidden, selection);
        let mut notes =
            rows_left_out(self.rows_before, &self.options.filter, subject.world.names());
        scene.in_flight.truncate(most_in_flight);
        notes.extend(subject.envelopes_left_out(&scene, rows, &self.hidden));
        (scene, notes)
    }
}

pub(super) enum Panel {
    Cluster(ClusterScene),
    /// `last_rows` is how many it has at the end of the run, if all goes well.
    Slots {
        scene: SlotsScene,
        row_height: f32,
        last_rows: usize,
    },
    Sequence(SequenceScene),
}

impl Panel {
    pub fn height(&self, width: f32, is_tight: bool) -> f32 {
        match *self {
            Self::Cluster(ref scene) if is_tight => {
                (cluster_height(USUAL_WIDTH, scene.nodes.len()) * 0.8).round()
            }
            Self::Cluster(ref scene) => cluster_height(width, scene.nodes.len()),
            Self::Slots { ref scene, row_height, .. } => {
                let legend = legend(scene, width).last().map_or(0.0, |(_, at)| at.y);
                scene.height(row_height) + legend + LEGEND_LINE_HEIGHT / 2.0
            }
            Self::Sequence(ref scene) => {
                let rows = scene.rows.len() + scene.in_flight.len();
                SEQUENCE_HEAD_HEIGHT + rows as f32 * SEQUENCE_ROW_HEIGHT
            }
        }
    }

    pub fn is_elastic(&self) -> bool {
        !matches!(self, Self::Slots { .. })
    }

    /// `size` has at least the panel's own height. Of a cluster, it returns where things are.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        size: Size,
        motion: Option<Motion<'_>>,
    ) -> Option<Positions> {
        match self {
            Self::Cluster(scene) => {
                // Beside a long sequence it would be drawn out of all shape.
                let height = size.height.min(self.height(size.width, false).max(size.width * 1.2));
                let (picture, positions) = draw_cluster(scene, Size { height, ..size }, motion);
                canvas.place(picture);
                return Some(positions);
            }
            Self::Slots { scene, row_height, last_rows } => {
                let (height, mut grid) = (scene.height(*row_height), Canvas::default());
                grid.place(draw_slots(scene, SlotsLayout::new(size.width, &scene.names), height));
                for (sign, at) in legend(scene, size.width) {
                    draw_sign(&mut grid, sign, point(0.0, height) + at);
                }
                // Beside a taller view it stands near the middle, and does not move as it grows.
                let spare = size.height - *last_rows as f32 * row_height - ROUND_THE_GRID;
                let top = (spare / 2.0).min(size.height - self.height(size.width, false));
                canvas.shifted(point(0.0, top.max(0.0)), grid);
            }
            Self::Sequence(scene) => canvas.place(draw_sequence(scene, size)),
        }
        None
    }
}

fn slots_left_out(stretches: [(Slot, Slot); 2]) -> Option<String> {
    let stretches = stretches.into_iter().filter(|(first, last)| first <= last);
    let names = listed(stretches.map(|(first, last)| match first == last {
        true => format!("slot {first}"),
        false => format!("slots {first} to {last}"),
    }));
    (!names.is_empty()).then(|| format!("Not shown: {names}."))
}
