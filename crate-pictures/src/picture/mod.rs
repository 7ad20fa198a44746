//! The pictures. Each has two halves: a *scene* says what is there, as plain data, and
//! a drawing lays it out as shapes for a given size. Colours and strokes are in the style sheets
//! beside this file.
//!
//! Whatever can be picked carries its [`Selection`](stopsign_world::selection::Selection) in `data-pick`.

mod cluster;
mod hue;
mod mark;
mod sequence;
mod sequence_filter;
mod sequence_marks;
mod sequence_row;
mod sequence_scene;
mod slots;
mod slots_scene;

pub use crate::geometry::Size;
pub use cluster::{
    CROWD, CardSpot, ClusterScene, Fate, Motion, NodeLook, Positions, cluster_height, draw_cluster,
};
pub use hue::Hue;
pub use mark::Mark;
pub use sequence::{SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, draw_sequence};
pub use sequence_filter::{SequenceFilter, sequence_steps, update_sequence_steps};
pub use sequence_row::{LaneLook, LaneState, RowSymbol, SequenceRow};
pub use sequence_scene::{Arrow, Lane, SequenceScene, Underway};
pub use slots::{SlotsLayout, draw_slots};
pub use slots_scene::{Band, Cell, CellLook, Install, Row, RowOf, SlotsScene};
