//! Sheets that share one size and layout: a still, a set of frames or the pictures of a film.

use stopsign_scenario::history::History;

use super::options::{Options, Theme};
use super::panel::{Medium, Viewer};
use super::sheet::{Columns, GAP, Sheet, Tracks};
use super::shot::Shot;
use super::style;
use crate::geometry::{Area, Size, point};
use crate::shape::Canvas;

const MARGIN: f32 = 24.0;
/// A wider box is one of these magnified, so that a slide can be read from the back.
const WIDEST_FIT: f32 = 960.0;
const WIDEST_FIT_OF_COLUMNS: f32 = 1120.0;

pub(super) struct Storyboard {
    pub sheets: Vec<Sheet>,
    /// One for each band of the sheets.
    heights: Vec<f32>,
    pub pixels: Size,
    /// The same in the units of the shapes.
    drawn: Size,
    /// The left and top of the first band.
    margins: [f32; 2],
}

impl Storyboard {
    pub fn new(history: &History, shots: &[Shot], options: &Options, medium: Medium) -> Self {
        let ((width, height), columns) = (options.pixels(), Columns::of(options));
        let lay_out = |across: f32| {
            let mut viewers = Viewer::all(history, options, medium);
            let sheet = |shot| Sheet::new(shot, &mut viewers, &columns, across - 2.0 * MARGIN);
            let sheets = Vec::from_iter(shots.iter().map(sheet));
            let heights = tallest(&sheets, height.is_some());
            let bands = heights.iter().filter(|&&height| height > 0.0);
            let down = bands.map(|height| height + GAP).sum::<f32>().max(GAP) - GAP + 2.0 * MARGIN;
            (sheets, heights, down)
        };
        let widest = if columns.count() > 1 { WIDEST_FIT_OF_COLUMNS } else { WIDEST_FIT };
        let mut across = if height.is_some() { width.min(widest) } else { width };
        across = across.max(columns.least_width() + 2.0 * MARGIN);
        let (mut sheets, mut heights, mut down) = lay_out(across);
        let mut margins = [MARGIN; 2];
        if let Some(ratio) = height.map(|height| width / height) {
            // What is too tall for the box is laid out wider, and shrinks with it.
            if down * ratio > across {
                across = (down * ratio).ceil();
                (sheets, heights, down) = lay_out(across);
            }
            let box_across = across.max((down * ratio).ceil());
            let spare = (box_across / ratio).round() - down;
            match sheets[0].elastic_band() {
                Some(band) => heights[band] += spare,
                None => margins[1] += (spare / 2.0).floor(),
            }
            margins[0] += ((box_across - across) / 2.0).floor();
            (across, down) = (box_across, down + spare);
        }
        let pixels = Size { width, height: height.unwrap_or(down * width / across) };
        let drawn = Size { width: across, height: down };
        Self { sheets, heights, pixels, drawn, margins }
    }

    /// The shapes of one sheet. `tracks` says how the envelopes move, and is left ready for the next.
    pub fn draw(&self, index: usize, tracks: &mut Tracks) -> Canvas {
        let (mut canvas, top_left) = (Canvas::default(), point(self.margins[0], self.margins[1]));
        self.sheets[index].draw(&mut canvas, top_left, &self.heights, tracks);
        canvas
    }

    /// A whole document, with `contents` on paper whose corners have this `radius`.
    pub fn painted(
        &self,
        contents: Canvas,
        radius: f32,
        description: &str,
        theme: Theme,
    ) -> String {
        let (Size { width, height }, mut canvas) = (self.drawn, Canvas::default());
        canvas.rect("paper", Area::new(point(width, height) * 0.5, width, height), radius);
        canvas.cover_with(contents);
        let class = style::class(theme);
        style::painted(
            canvas.finish_magnified(self.pixels, self.drawn, &class, description.into()),
            theme,
        )
    }
}

fn tallest(sheets: &[Sheet], is_tight: bool) -> Vec<f32> {
    let mut heights = sheets[0].heights(is_tight);
    for sheet in &sheets[1..] {
        for (height, own) in heights.iter_mut().zip(sheet.heights(is_tight)) {
            *height = height.max(own);
        }
    }
    heights
}
