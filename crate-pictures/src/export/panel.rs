//! One view on a sheet: which part of it shows, how tall it is, and what it leaves out.

use stopsign_core::Slot;
use stopsign_world::selection::Selection;
use stopsign_world::text::listed;
use stopsign_world::time::Step;

use super::legend::{LEGEND_LINE_HEIGHT, draw_sign, legend};
use super::subject::{Subject, rows_left_out};
use super::{Options, Picture};
use crate::geometry::{Point, point, px};
use crate::picture::{
    ClusterScene, SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, SequenceScene, Size, SlotsLayout,
    SlotsScene, cluster_height, draw_cluster, draw_sequence, draw_slots,
};
use crate::shape::{Canvas, Form};

const SLOT_ROW_HEIGHT: f32 = 34.0;

const MOST_IN_FLIGHT: usize = 8;

pub(super) enum Panel {
    Cluster(ClusterScene),
    Slots(SlotsScene),
    Sequence(SequenceScene),
}

impl Panel {
    /// The panel, and sentences on what it leaves out.
    pub fn of(
        picture: Picture,
        subject: Subject<'_>,
        (rows, most_rows): (&[Step], usize),
        width: f32,
        options: &Options,
    ) -> (Self, Vec<String>) {
        let Options { selection, ref filter, .. } = *options;
        match picture {
            Picture::Cluster => {
                (Self::Cluster(ClusterScene::of(subject.world, selection, filter.quiet)), vec![])
            }
            Picture::Slots => {
                let wanted = match selection {
                    Some(Selection::Slot(slot, _)) => slot,
                    _ => filter.slot.unwrap_or_else(|| subject.slot_of_interest()),
                };
                let (columns, last) = (
                    SlotsLayout::new(width, subject.world.names()).columns as Slot,
                    SlotsScene::last_slot(subject.world),
                );
                let before =
                    wanted.saturating_sub(columns / 2 + 1).min(last.saturating_sub(columns));
                let scene = SlotsScene::of(subject.world, before + 1..=before + columns, selection);
                let hidden = [(1, before), (before + columns + 1, last)];
                (Self::Slots(scene), Vec::from_iter(slots_left_out(hidden)))
            }
            Picture::Sequence => {
                let (mut scene, earlier) = subject.sequence(rows, most_rows, selection);
                let mut notes = rows_left_out(earlier, filter, subject.world.names());
                scene.in_flight.truncate(MOST_IN_FLIGHT);
                notes.extend(subject.envelopes_left_out(&scene, rows));
                (Self::Sequence(scene), notes)
            }
        }
    }

    pub fn height(&self, width: f32) -> f32 {
        match self {
            Self::Cluster(scene) => cluster_height(width, scene.nodes.len()),
            Self::Slots(scene) => {
                let legend = legend(scene, width).last().map_or(0.0, |(_, at)| at.y);
                scene.height(SLOT_ROW_HEIGHT) + legend + LEGEND_LINE_HEIGHT / 2.0
            }
            Self::Sequence(scene) => {
                let rows = scene.rows.len() + scene.in_flight.len();
                SEQUENCE_HEAD_HEIGHT + rows as f32 * SEQUENCE_ROW_HEIGHT
            }
        }
    }

    /// `size` has at least the panel's own height.
    pub fn draw(&self, canvas: &mut Canvas, top_left: Point, size: Size) {
        let picture = match self {
            Self::Cluster(scene) => draw_cluster(scene, size, None).0,
            Self::Slots(scene) => draw_slots(
                scene,
                SlotsLayout::new(size.width, &scene.names),
                scene.height(SLOT_ROW_HEIGHT),
            ),
            Self::Sequence(scene) => draw_sequence(scene, size),
        };
        let shifted = Form::Shifted { x: px(top_left.x), y: px(top_left.y) };
        canvas.add("", shifted, vec![picture]);
        if let Self::Slots(scene) = self {
            for (sign, at) in legend(scene, size.width) {
                draw_sign(canvas, sign, top_left + point(0.0, scene.height(SLOT_ROW_HEIGHT)) + at);
            }
        }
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
