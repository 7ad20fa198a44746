//! Drawing one view after another, each for the frame that it has.

use stopsign_core::Slot;
use stopsign_pictures::export::{Options, Picture, sequence_rows};
use stopsign_pictures::picture::{
    ClusterScene, Motion, Positions, SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, SequenceScene,
    Size, SlotsFocus, SlotsLayout, SlotsScene, draw_cluster, draw_sequence, draw_slots,
};
use stopsign_scenario::history::History;
use stopsign_world::envelope::Kind;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;
use stopsign_world::world::World;

use crate::markup::Markup;

/// The player sets the true length, which follows from its speed.
const MOTION_MILLIS: u32 = 800;
/// A cluster with less room than this is drawn at this size, and scaled down.
const LEAST_CLUSTER: Size = Size { width: 276.0, height: 220.0 };
/// Browsers cannot scroll much further than this.
const MOST_PIXELS: f32 = 8_000_000.0;

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub size: Size,
    /// Where the reader has scrolled to. Otherwise the view follows the action.
    pub scrolled: Option<f32>,
}

impl Frame {
    pub fn new(width: f32, height: f32) -> Self {
        Self { size: Size { width, height }, scrolled: None }
    }
}

/// With how many pixels are out of sight, and how many of those come before it.
pub type Drawn = (Markup, u32, u32);

pub(crate) struct Sight<'a> {
    pub history: &'a History,
    pub world: &'a World,
    pub selection: Option<Selection>,
    /// The step follows on the one that was drawn last.
    pub moves: bool,
}

/// What outlasts a step.
pub(crate) struct Views {
    hidden: Vec<Kind>,
    shows_quiet: bool,
    /// The steps that have a row in the sequence.
    rows: Vec<Step>,
    /// A lesson's few slots can be drawn larger, since it is known how many will come.
    most_slots: Slot,
    positions: Positions,
    slots_before: usize,
    /// What is selected, and the step where it was. There it comes before the action.
    selected: (Option<Selection>, Step),
}

impl Views {
    pub fn new(history: &History, options: &Options, is_lesson: bool) -> Self {
        let has_sequence = options.pictures.contains(&Picture::Sequence);
        Self {
            hidden: options.hidden_kinds(history),
            shows_quiet: options.filter.quiet,
            rows: if has_sequence { sequence_rows(history, options) } else { Vec::new() },
            most_slots: if is_lesson {
                SlotsScene::last_slot(history.end()) + 1
            } else {
                Slot::MAX
            },
            positions: Positions::default(),
            slots_before: 0,
            selected: (None, 0),
        }
    }

    pub fn draw(&mut self, view: Picture, sight: &Sight<'_>, frame: Frame) -> Drawn {
        match view {
            Picture::Cluster => (self.cluster(sight, frame.size), 0, 0),
            Picture::Slots => self.slots(sight, frame),
            Picture::Sequence => self.sequence(sight, frame),
        }
    }

    fn cluster(&mut self, sight: &Sight<'_>, size: Size) -> Markup {
        let scale = (LEAST_CLUSTER.width / size.width).max(LEAST_CLUSTER.height / size.height);
        let size =
            Size { width: size.width * scale.max(1.0), height: size.height * scale.max(1.0) };
        let scene =
            ClusterScene::hiding(&self.hidden, sight.world, sight.selection, self.shows_quiet);
        let motion = sight.moves.then_some(Motion { from: &self.positions, millis: MOTION_MILLIS });
        let shape;
        (shape, self.positions) = draw_cluster(&scene, size, motion);
        Markup::of_shape(&shape)
    }

    fn slots(&mut self, &Sight { world, selection, moves, .. }: &Sight<'_>, frame: Frame) -> Drawn {
        let layout = SlotsLayout::for_at_most(self.most_slots, frame.size.width, world.names());
        let hidden = (SlotsScene::last_slot(world) as usize + 1).saturating_sub(layout.columns);
        if self.selected.0 != selection {
            self.selected = (selection, world.steps());
        }
        let focus = SlotsFocus::of(world, selection.filter(|_| self.selected.1 == world.steps()));
        let before = match frame.scrolled {
            Some(pixels) => (pixels / layout.column_width).round() as usize,
            None => focus.slots_before(self.slots_before, layout.columns, !moves, world),
        };
        self.slots_before = before.min(hidden);
        let first = self.slots_before as Slot + 1;
        let mut scene =
            SlotsScene::of(world, first..=first + layout.columns as Slot - 1, selection);
        let (machines, beyond) = (world.machines().len(), scene.rows_beyond(frame.size.height));
        scene.hide_rows(beyond, focus.rows_above(0, machines - beyond));
        let pixels = |columns: usize| (columns as f32 * layout.column_width) as u32;
        let shape = draw_slots(&scene, layout, frame.size.height);
        (Markup::of_shape(&shape), pixels(hidden), pixels(self.slots_before))
    }

    fn sequence(
        &self,
        &Sight { history, world, selection, .. }: &Sight<'_>,
        frame: Frame,
    ) -> Drawn {
        let steps = &self.rows[..self.rows.partition_point(|&step| step <= world.steps())];
        // The last rows are left for the envelopes still in flight.
        let rows = (((frame.size.height - SEQUENCE_HEAD_HEIGHT) / SEQUENCE_ROW_HEIGHT) as usize)
            .max(4)
            - 2;
        let hidden = steps.len().saturating_sub(rows);
        let unit = SEQUENCE_ROW_HEIGHT.min(MOST_PIXELS / hidden.max(1) as f32);
        let first =
            frame.scrolled.map_or(hidden, |pixels| hidden.min((pixels / unit).round() as usize));
        let window = first..steps.len().min(first + rows);
        let mut scene = SequenceScene::of(history, world, steps, window, &[]);
        scene.hide(&self.hidden, world);
        if let Some(selection) = selection {
            scene.light(selection, history, world);
        }
        let pixels = |rows: usize| (rows as f32 * unit) as u32;
        (Markup::of_shape(&draw_sequence(&scene, frame.size)), pixels(hidden), pixels(first))
    }
}
