//! One view on a sheet: which part of it shows, how tall it is, and what it leaves out.

use stopsign_core::Slot;
use stopsign_world::selection::Selection;
use stopsign_world::text::listed;
use stopsign_world::time::Step;

use super::subject::{Subject, rows_left_out};
use super::{Options, Picture};
use crate::picture::geometry::{Area, Point, point};
use crate::picture::svg::{Svg, text_width};
use crate::picture::{
    CROWD, CellLook, ClusterScene, SEQUENCE_HEAD_HEIGHT, SEQUENCE_ROW_HEIGHT, SequenceScene, Size,
    SlotsLayout, SlotsScene, draw_cluster, draw_sequence, draw_slots,
};

const SLOT_ROW_HEIGHT: f32 = 34.0;
const LEGEND_LINE_HEIGHT: f32 = 22.0;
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
                (Self::Cluster(subject.shown().cluster_scene(selection, filter.quiet)), vec![])
            }
            Picture::Slots => {
                let wanted = match selection {
                    Some(Selection::Slot(slot, _)) => slot,
                    _ => filter.slot.unwrap_or_else(|| subject.slot_of_interest()),
                };
                let (columns, last) =
                    (SlotsLayout::new(width).columns as Slot, subject.shown().last_slot());
                let before =
                    wanted.saturating_sub(columns / 2 + 1).min(last.saturating_sub(columns));
                let scene = subject.shown().slots_scene(before + 1..=before + columns, selection);
                let hidden = [(1, before), (before + columns + 1, last)];
                (Self::Slots(scene), Vec::from_iter(slots_left_out(hidden)))
            }
            Picture::Sequence => {
                let (mut scene, earlier) = subject.sequence(rows, most_rows, selection);
                let mut notes = rows_left_out(earlier, filter);
                if scene.in_flight.len() > MOST_IN_FLIGHT {
                    scene.in_flight.truncate(MOST_IN_FLIGHT);
                    notes.push("More envelopes are in flight.".into());
                }
                (Self::Sequence(scene), notes)
            }
        }
    }

    pub fn height(&self, width: f32) -> f32 {
        match self {
            Self::Cluster(scene) if scene.nodes.len() > CROWD => (width * 0.68).max(440.0).round(),
            Self::Cluster(scene) if scene.nodes.len() <= 2 && width >= 560.0 => 220.0,
            Self::Cluster(_) => (width * 0.36).max(320.0).round(),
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
    pub fn draw(&self, svg: &mut Svg, top_left: Point, size: Size) {
        let picture = match self {
            Self::Cluster(scene) => draw_cluster(scene, size, None).0,
            Self::Slots(scene) => {
                draw_slots(scene, SlotsLayout::new(size.width), scene.height(SLOT_ROW_HEIGHT))
            }
            Self::Sequence(scene) => draw_sequence(scene, size),
        };
        svg.raw(format_args!(r#"<g transform="translate({top_left})">{picture}</g>"#));
        if let Self::Slots(scene) = self {
            for (name, at) in legend(scene, size.width) {
                draw_key(svg, name, top_left + point(0.0, scene.height(SLOT_ROW_HEIGHT)) + at);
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

const CHECKPOINT: &str = "checkpoint";
const QUORUMS: &str = "the two quorums";

/// The keys, and where each stands below the grid. The rarer ones show only when they are used.
fn legend(scene: &SlotsScene, width: f32) -> Vec<(&'static str, Point)> {
    let mut cells = scene.rows.iter().flat_map(|row| &row.cells).flatten();
    let rarer = [
        ("abandoned", cells.clone().any(|cell| cell.look == CellLook::Abandoned)),
        (CHECKPOINT, scene.rows.iter().any(|row| scene.slots.contains(&row.checkpoint))),
        (QUORUMS, cells.any(|cell| !cell.quorums.is_empty())),
    ];
    let used = rarer.into_iter().filter_map(|(name, is_used)| is_used.then_some(name));
    let mut next = point(2.0, 18.0);
    let place = |name: &'static str| {
        let room = text_width(name, 11.0) + 44.0;
        if next.x + room > width {
            next = point(2.0, next.y + LEGEND_LINE_HEIGHT);
        }
        let at = next;
        next.x += room;
        (name, at)
    };
    ["voted", "chosen", "applied"].into_iter().chain(used).map(place).collect()
}

fn draw_key(svg: &mut Svg, name: &str, at: Point) {
    let swatch = Area::new(at + point(10.0, 0.0), 20.0, 12.0);
    match name {
        CHECKPOINT => svg.group(name, None, |svg| svg.diamond("", swatch.centre + point(4.0, 0.0))),
        QUORUMS => svg.group("cell", None, |svg| {
            svg.rect("alarm-fill", Area::new(swatch.centre, 22.0, 14.0), 7.0);
            svg.text("badge middle", swatch.centre, "AB");
        }),
        _ => svg.group(&format!("cell {name} no-hue"), None, |svg| svg.rect("box", swatch, 3.0)),
    }
    svg.text("note", at + point(27.0, 0.0), name);
}
