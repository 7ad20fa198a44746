//! The pictures, as SVG text. Each has two halves: a *scene* says what is there, as plain data, and
//! a drawing lays it out for a given size. Colours and strokes are in the style sheets beside this file.
//!
//! Whatever can be picked carries its [`Selection`](stopsign_world::selection::Selection) in `data-pick`.

mod cluster;
mod cluster_scene;
mod drawable;
mod flights;
pub(crate) mod geometry;
mod sequence;
mod sequence_filter;
mod sequence_row;
mod sequence_scene;
mod slots;
mod slots_scene;
pub(crate) mod svg;

pub use cluster::{CROWD, Motion, draw_cluster};
pub use cluster_scene::{ClusterScene, Fate, Flight, Link, NodeFigure, NodeLook};
pub use drawable::Drawable;
pub use flights::Positions;
pub use geometry::Size;
pub use sequence::{SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, draw_sequence};
pub use sequence_filter::{SequenceFilter, sequence_steps, update_sequence_steps};
pub(crate) use sequence_scene::ROWS_BELOW;
pub use sequence_scene::{
    Arrow, Lane, LaneLook, LaneState, RowSymbol, SequenceRow, SequenceScene, Underway,
};
pub use slots::{SlotsLayout, draw_slots};
pub use slots_scene::{Band, Cell, CellLook, Row, SlotsScene, Stretch};

use stopsign_world::catalog::ConfigurationKey;
use stopsign_world::world::World;

/// Colour means configuration: the first to start has the first hue, and so on round the palette.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hue(pub Option<usize>);

impl Hue {
    const CLASSES: [&str; 6] = ["hue0", "hue1", "hue2", "hue3", "hue4", "hue5"];

    pub fn of(configuration: ConfigurationKey, world: &World) -> Self {
        Self(world.observer().log.epoch_index(configuration))
    }

    pub fn of_id(id: u32, world: &World) -> Self {
        let epochs = world.observer().log.epochs();
        Self(
            (0..epochs.len())
                .rev()
                .take_while(|_| id != 0)
                .find(|&index| epochs[index].configuration.id == id),
        )
    }

    /// The CSS class that sets `color`.
    pub fn class(self) -> &'static str {
        self.0.map_or("no-hue", |index| Self::CLASSES[index % Self::CLASSES.len()])
    }
}
