//! One exported picture, as bands from top to bottom. Blocks stand side by side in a band.

use stopsign_words::narrate::{Sentence, describe_step};
use stopsign_world::text::shortened;

use super::options::{Layout, Options, Picture};
use super::panel::{Panel, Viewer};
use super::paragraph::Paragraph;
use super::shot::Shot;
use crate::geometry::{Area, Point, Size, point};
use crate::lettering::Font;
use crate::picture::{Motion, Positions};
use crate::shape::{Canvas, Key};

pub(super) const GAP: f32 = 12.0;
const GUTTER: f32 = 24.0;
/// The least at which a view can be read.
const LEAST_COLUMN: f32 = 288.0;
const WARNING_PADDING: Point = point(14.0, 9.0);
/// With more sentences, the heading shows the step.
const MOST_PIPS: usize = 16;

/// How the width is shared: among compared runs, or else among the views of one band.
pub(super) struct Columns {
    runs: usize,
    bands_of_views: Vec<Vec<Picture>>,
}

impl Columns {
    pub fn of(options: &Options) -> Self {
        let (runs, pictures) = (1 + usize::from(options.comparison.is_some()), &options.pictures);
        let across =
            if options.layout == Layout::SideBySide && runs == 1 { pictures.len() } else { 1 };
        Self { runs, bands_of_views: pictures.chunks(across.max(1)).map(Vec::from).collect() }
    }

    pub fn count(&self) -> usize {
        self.runs * self.bands_of_views.first().map_or(1, Vec::len)
    }

    pub fn least_width(&self) -> f32 {
        let count = self.count();
        // Beside another view, the grid gets less than an even share.
        let column = if count > self.runs { LEAST_COLUMN * 1.2 } else { LEAST_COLUMN };
        count as f32 * (column + GUTTER) - GUTTER
    }
}

/// Where the last sheet left the envelopes of each cluster, and how long they take to move on.
#[derive(Default)]
pub(super) struct Tracks {
    positions: [Positions; 2],
    /// With 0 they do not move.
    pub millis: u32,
}

pub(super) struct Sheet {
    pub description: String,
    /// The same options give the same bands, though some blocks may be empty.
    bands: Vec<Vec<Placed>>,
}

struct Placed {
    block: Block,
    /// Which of the compared runs it is of.
    run: usize,
    left: f32,
    width: f32,
}

enum Block {
    Heading { title: String, step: String, progress: Option<(usize, usize)> },
    Caption(Paragraph),
    Panel(Panel),
    Footnote(Paragraph),
    Warnings(Vec<Paragraph>),
}

impl Sheet {
    /// `width` is that between the margins.
    pub fn new(shot: &Shot, viewers: &mut [Viewer<'_>], columns: &Columns, width: f32) -> Self {
        let width = ((width + GUTTER) / columns.runs as f32 - GUTTER).floor();
        let mut sheet = Self { description: String::new(), bands: Vec::new() };
        for (run, viewer) in viewers.iter_mut().enumerate() {
            viewer.seek(shot.step);
            let bands = sheet.describe_and_lay_out(shot, viewer, columns, width);
            sheet.bands.resize_with(bands.len(), Vec::new);
            for (band, blocks) in sheet.bands.iter_mut().zip(bands) {
                let mut left = run as f32 * (width + GUTTER);
                for (block, width) in blocks {
                    band.push(Placed { block, run, left, width });
                    left += width + GUTTER;
                }
            }
        }
        sheet
    }

    /// The bands of one run, as blocks with their widths.
    fn describe_and_lay_out(
        &mut self,
        shot: &Shot,
        viewer: &mut Viewer<'_>,
        columns: &Columns,
        width: f32,
    ) -> Vec<Vec<(Block, f32)>> {
        let (options, subject) = (viewer.options, viewer.subject());
        let warnings = subject.warnings(options.caption && shot.narration.is_none());
        let own_sentence = || describe_step(subject.world, options.filter.quiet);
        let caption = &shot.narration.clone().unwrap_or_else(own_sentence);
        let has_ended = viewer.name.is_some() && subject.world.steps() < shot.step;
        let step =
            format!("Step {}{}", subject.world.steps(), if has_ended { ", its last" } else { "" });
        let (title, format_note) =
            (viewer.name.clone().unwrap_or_else(|| subject.title()), subject.format_note());

        let space = if self.description.is_empty() { "" } else { " " };
        let name = viewer.name.as_ref().map(|name| format!("{name}. ")).unwrap_or_default();
        self.description +=
            &format!("{space}{name}{step}: {}", shortened(&caption.to_string(), 1000));
        warnings.iter().for_each(|warning| self.description += &format!(" {warning}"));

        let mut bands = Vec::new();
        if options.caption || viewer.name.is_some() {
            let progress = shot.progress.filter(|&(_, count)| (2..=MOST_PIPS).contains(&count));
            bands.push(vec![(Block::Heading { title, step, progress }, width)]);
        }
        if options.caption {
            let font_size = if width < 560.0 { 15.0 } else { 18.0 };
            bands.push(vec![(Block::Caption(Paragraph::new(caption, font_size, width)), width)]);
        }
        let note = |text: &str, width| {
            (Block::Footnote(Paragraph::new(&Sentence::new(text), 12.0, width)), width)
        };
        for views in &columns.bands_of_views {
            let weight = |&view: &Picture| if view == Picture::Slots { 2.0 } else { 3.0 };
            let unit =
                (width - GUTTER * (views.len() - 1) as f32) / views.iter().map(weight).sum::<f32>();
            let (mut panels, mut footnotes) = (Vec::new(), Vec::new());
            for view in views {
                let width = (unit * weight(view)).round();
                let (panel, notes) = viewer.panel(*view, width, shot.selection);
                panels.push((Block::Panel(panel), width));
                footnotes.push(note(&notes.join(" "), width));
            }
            bands.extend([panels, footnotes]);
        }
        bands.push(vec![note(&viewer.hidden_note().unwrap_or_default(), width)]);
        bands.push(vec![note(format_note.unwrap_or_default(), width)]);
        let warning = |warning| Paragraph::new(warning, 13.0, width - 2.0 * WARNING_PADDING.x);
        bands.push(vec![(Block::Warnings(warnings.iter().map(warning).collect()), width)]);
        bands
    }

    /// What each band needs. In a tight box the cluster makes do with less.
    pub fn heights(&self, is_tight: bool) -> Vec<f32> {
        let height = |placed: &Placed| placed.block.height(placed.width, is_tight);
        self.bands.iter().map(|band| band.iter().map(height).fold(0.0, f32::max)).collect()
    }

    /// The band that can make use of spare height.
    pub fn elastic_band(&self) -> Option<usize> {
        let is_elastic =
            |placed: &Placed| matches!(&placed.block, Block::Panel(panel) if panel.is_elastic());
        self.bands.iter().position(|band| band.iter().any(is_elastic))
    }

    /// Each of `heights` is at least what its band needs.
    pub fn draw(&self, canvas: &mut Canvas, mut at: Point, heights: &[f32], tracks: &mut Tracks) {
        let mut number = 0;
        for (band, &height) in self.bands.iter().zip(heights).filter(|(_, height)| **height > 0.0) {
            for Placed { block, run, left, width } in band {
                let (top_left, size) = (at + point(*left, 0.0), Size { width: *width, height });
                let motion = Motion { from: &tracks.positions[*run], millis: tracks.millis };
                let mut inner = Canvas::default();
                let positions = block.draw(&mut inner, size, (tracks.millis > 0).then_some(motion));
                positions.into_iter().for_each(|positions| tracks.positions[*run] = positions);
                number += 1;
                canvas.keyed(Key::part("block").numbered(number)).shifted(top_left, inner);
            }
            at.y += height + GAP;
        }
    }
}

impl Block {
    fn height(&self, width: f32, is_tight: bool) -> f32 {
        match self {
            Self::Heading { .. } => 10.0,
            Self::Caption(text) | Self::Footnote(text) => text.height(),
            Self::Panel(panel) => panel.height(width, is_tight),
            Self::Warnings(warnings) if warnings.is_empty() => 0.0,
            Self::Warnings(warnings) => {
                warnings.iter().map(Paragraph::height).sum::<f32>() + 2.0 * WARNING_PADDING.y
            }
        }
    }

    /// Of a cluster, it returns where things are.
    fn draw(
        &self,
        canvas: &mut Canvas,
        size: Size,
        motion: Option<Motion<'_>>,
    ) -> Option<Positions> {
        match self {
            Self::Heading { title, step, progress } => {
                let (strong, plain, right) =
                    (Font::strong(12.0), Font::plain(12.0), point(size.width, 5.0));
                let taken = match *progress {
                    Some((current, count)) => draw_pips(canvas, right, current, count),
                    None => {
                        canvas.part("step").write(plain, "dim end", right, step);
                        plain.width(step)
                    }
                };
                let title = strong.fit(title, size.width - taken - 16.0);
                canvas.part("title").write(strong, "dim", point(0.0, 5.0), &title);
            }
            Self::Caption(text) => text.draw(canvas, "caption", Point::default()),
            Self::Panel(panel) => return panel.draw(canvas, size, motion),
            Self::Footnote(text) => text.draw(canvas, "note", Point::default()),
            Self::Warnings(warnings) if warnings.is_empty() => {}
            Self::Warnings(warnings) => {
                let height = self.height(size.width, false);
                let centre = point(size.width, height) * 0.5;
                canvas.rect("warning-plate", Area::new(centre, size.width, height), 8.0);
                let mut at = WARNING_PADDING;
                for warning in warnings {
                    warning.draw(canvas, "", at);
                    at.y += warning.height();
                }
            }
        }
        None
    }
}

/// A dash for each sentence, ending at `right`. Returns their width.
fn draw_pips(canvas: &mut Canvas, right: Point, current: usize, count: usize) -> f32 {
    let pitch = (right.x / 2.0 / count as f32).min(22.0).floor();
    for index in 0..count {
        let centre = right - point((count - index) as f32 * pitch - pitch / 2.0 - 2.0, 0.0);
        let class = if index <= current { "pip reached" } else { "pip" };
        canvas.rect(class, Area::new(centre, pitch - 4.0, 4.0), 2.0);
    }
    count as f32 * pitch
}
