//! The pictures. Each has two halves: a *scene* says what is there, as plain data, and
//! a drawing lays it out as shapes for a given size. Colours and strokes are in the style sheets
//! beside this file.
//!
//! Whatever can be picked carries its [`Selection`](stopsign_world::selection::Selection) in `data-pick`.

mod cluster;
mod hue;
#[cfg(test)]
mod legibility;
mod mark;
#[cfg(test)]
mod measuring;
mod sequence;
mod slots;

pub use crate::geometry::Size;
pub use cluster::{
    CROWD, CardSpot, ClusterScene, Fate, Floor, Motion, NodeLook, Positions, cluster_height,
    draw_cluster, draw_cluster_on,
};
pub use hue::Hue;
pub use mark::Mark;
pub(crate) use sequence::sent_by_rows;
pub use sequence::{
    Arrow, Label, Lane, LaneLook, LaneState, RowSymbol, SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT,
    SequenceFilter, SequenceRow, SequenceScene, Underway, draw_sequence, sequence_steps,
    update_sequence_steps,
};
pub use slots::{
    Band, Cell, CellLook, Install, LEAST_SLOT_ROW_HEIGHT, Row, RowOf, SlotsFocus, SlotsLayout,
    SlotsScene, draw_slots,
};

/// The palette, and then the rules that paint the pictures.
pub const STYLE_SHEETS: [&str; 4] = [
    include_str!("palette.css"),
    include_str!("picture.css"),
    include_str!("slots.css"),
    include_str!("sequence.css"),
];
