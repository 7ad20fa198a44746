//! What `player.css` must be told of a run, and the sizes that it then gives the views.

use stopsign_pictures::export::{Fit, Layout, Picture};
use stopsign_pictures::picture::CROWD;
use stopsign_scenario::history::History;

use crate::settings::Settings;
use crate::views::Frame;

pub const STYLES: &str = include_str!("player.css");

/// Below these widths the style sheet ignores a ratio, and stacks the views.
const NARROW: u32 = 600;
const STACKED: u32 = 540;
const SEQUENCE_HEIGHT: u32 = 400;
/// Of all but the pictures, roughly.
const CHROME_HEIGHT: u32 = 150;

/// For the element of class `player`.
#[derive(Default)]
pub struct Look {
    pub classes: String,
    pub style: String,
}

/// With room for all who will join, so that the page below does not jump.
struct Heights {
    wide_cluster: u32,
    narrow_cluster: u32,
    slots: u32,
}

impl Heights {
    fn of(history: &History) -> Self {
        let machines = history.end().machines().len();
        let (wide_cluster, narrow_cluster, row) =
            if machines > CROWD { (460, 460, 23) } else { (340, 380, 31) };
        Self { wide_cluster, narrow_cluster, slots: 58 + (machines as u32 + 1) * row }
    }
}

fn shape(settings: &Settings) -> Option<(u32, u32)> {
    settings
        .options
        .fit
        .map(|(Fit::Ratio(across, down) | Fit::Pixels(across, down))| (across, down))
}

impl Look {
    pub fn of(history: &History, settings: &Settings, is_lesson: bool) -> Self {
        let Heights { wide_cluster, narrow_cluster, slots } = Heights::of(history);
        let (across, down) = shape(settings).unwrap_or((1, 1));
        let style = format!(
            "--wide-cluster-height: {wide_cluster}px; --narrow-cluster-height: {narrow_cluster}px; \
            --slots-height: {slots}px; --sequence-height: {SEQUENCE_HEIGHT}px; --shape: {across} / {down}"
        );
        let classes = [
            (is_lesson || history.narration(history.steps()).is_some(), " narrated"),
            (is_lesson, " in-lesson"),
            (history.end().guest().is_some_and(|guest| guest.has_logged()), " logged"),
            (settings.options.layout == Layout::SideBySide, " side-by-side"),
            (settings.fills, " fills"),
            (shape(settings).is_some(), " shaped"),
        ];
        let classes = classes.into_iter().filter_map(|(applies, class)| applies.then_some(class));
        Self { classes: classes.collect(), style }
    }

    /// About what each view will measure in a player of this width. A baked picture is scaled to
    /// the true size, and one that `fills` is taken to be on a slide.
    pub(crate) fn frames(history: &History, settings: &Settings, width: u32) -> Vec<Frame> {
        let (heights, is_wide, views) =
            (Heights::of(history), width >= NARROW, &settings.options.pictures);
        let (inner, cluster) = match is_wide {
            true => (width - 34, heights.wide_cluster),
            false => (width - 22, heights.narrow_cluster),
        };
        let usual = |view: &Picture| match view {
            Picture::Cluster => cluster,
            Picture::Slots => heights.slots,
            Picture::Sequence => SEQUENCE_HEIGHT,
        };
        let shape = shape(settings).or(settings.fills.then_some((16, 9))).filter(|_| is_wide);
        let room =
            shape.map(|(across, down)| (width * down / across).saturating_sub(CHROME_HEIGHT));
        let (count, whole) = (views.len() as u32, views.iter().map(usual).sum::<u32>());
        let is_side_by_side = width >= STACKED && settings.options.layout == Layout::SideBySide;
        let frame = |view: &Picture| {
            let (width, height) = if is_side_by_side {
                ((inner + 16) / count - 16, room.unwrap_or(cluster))
            } else {
                (inner, usual(view) * room.unwrap_or(whole) / whole)
            };
            let height = if *view == Picture::Slots { height.min(heights.slots) } else { height };
            Frame::new(width as f32, height.max(1) as f32)
        };
        views.iter().map(frame).collect()
    }
}
