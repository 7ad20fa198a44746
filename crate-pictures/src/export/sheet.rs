//! A whole exported picture, as blocks from top to bottom.

use stopsign_scenario::history::History;
use stopsign_words::narrate::{Sentence, describe_step};
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;

use super::panel::Panel;
use super::paragraph::Paragraph;
use super::subject::Subject;
use super::{Options, Picture, Theme, WIDTHS, style};
use crate::geometry::{Area, Point, Size, point};
use crate::lettering::Font;
use crate::picture::sequence_steps;
use crate::shape::Canvas;

/// Of the sequence, which then about fills a page.
const MOST_ROWS: usize = 40;
const MARGIN: f32 = 24.0;
const GAP: f32 = 12.0;
const WARNING_PADDING: Point = point(14.0, 9.0);

pub(super) struct Sheet {
    /// Between the margins.
    width: f32,
    pub description: String,
    /// The same options give the same kinds of block, though some may be empty.
    blocks: Vec<Block>,
}

enum Block {
    Heading { title: String, step: String },
    Caption(Paragraph),
    Panel(Panel),
    Footnote(Paragraph),
    Warnings(Vec<Paragraph>),
}

impl Sheet {
    /// Of `step`, or of the last step if the run is shorter.
    pub fn at_step(history: &History, step: Step, options: &Options) -> Self {
        // Finding the rows takes a pass over the whole run.
        let has_sequence = options.pictures.contains(&Picture::Sequence);
        let rows = if has_sequence { sequence_steps(history, &options.filter) } else { Vec::new() };
        let world = &history.at(step).world;
        let subject = Subject { history, world };
        Self::new(subject.lesson_sentence(), subject, &rows, MOST_ROWS, options)
    }

    /// With no `narration`, the caption is the step's own sentence.
    pub fn new(
        narration: Option<Sentence>,
        subject: Subject<'_>,
        rows: &[Step],
        most_rows: usize,
        options: &Options,
    ) -> Self {
        let warnings = subject.warnings(options.caption && narration.is_none());
        let caption =
            &narration.unwrap_or_else(|| describe_step(subject.world, options.filter.quiet));
        let width = options.width.clamp(*WIDTHS.start(), *WIDTHS.end()) as f32 - 2.0 * MARGIN;
        let step = format!("Step {}", subject.world.steps());

        let mut description = format!("{step}: {}", shortened(&caption.to_string(), 1000));
        warnings.iter().for_each(|warning| description += &format!(" {warning}"));

        let mut blocks = Vec::new();
        if options.caption {
            blocks.push(Block::Heading { title: subject.title(), step });
            let font_size = if width < 560.0 { 15.0 } else { 18.0 };
            blocks.push(Block::Caption(Paragraph::new(caption, font_size, width)));
        }
        for &picture in &options.pictures {
            let (panel, notes) = Panel::of(picture, subject, (rows, most_rows), width, options);
            let footnote = Paragraph::new(&Sentence::new(notes.join(" ")), 12.0, width);
            blocks.extend([Block::Panel(panel), Block::Footnote(footnote)]);
        }
        let note = |note: &str| Paragraph::new(&Sentence::new(note.to_owned()), 12.0, width);
        blocks.extend(subject.format_note().map(note).map(Block::Footnote));
        let warning = |warning| Paragraph::new(warning, 13.0, width - 2.0 * WARNING_PADDING.x);
        blocks.push(Block::Warnings(warnings.iter().map(warning).collect()));
        Self { width, description, blocks }
    }

    /// What each block needs.
    pub fn heights(&self) -> Vec<f32> {
        self.blocks.iter().map(|block| block.height(self.width)).collect()
    }

    pub fn draw(&self, theme: Theme) -> String {
        self.draw_stretched(&self.heights(), theme)
    }

    /// Each of `heights` is at least what its block needs.
    pub fn draw_stretched(&self, heights: &[f32], theme: Theme) -> String {
        let shown = || self.blocks.iter().zip(heights).filter(|(_, height)| **height > 0.0);
        let height = shown().map(|(_, height)| height + GAP).sum::<f32>() - GAP + 2.0 * MARGIN;
        let size = Size { width: self.width + 2.0 * MARGIN, height };
        let mut canvas = Canvas::default();
        let paper = Area::new(point(size.width, height) * 0.5, size.width, height);
        canvas.rect("paper", paper, 0.0);
        let mut top_left = point(MARGIN, MARGIN);
        for (block, &height) in shown() {
            block.draw(&mut canvas, top_left, Size { width: self.width, height });
            top_left.y += height + GAP;
        }
        let picture = canvas.finish(size, &style::class(theme), self.description.clone());
        // No escape lets XML hold a control character.
        harmless(&picture.to_painted_svg(&style::rules(theme), &style::id_prefix(theme))) + "\n"
    }
}

impl Block {
    fn height(&self, width: f32) -> f32 {
        match self {
            Self::Heading { .. } => 10.0,
            Self::Caption(text) | Self::Footnote(text) => text.height(),
            Self::Panel(panel) => panel.height(width),
            Self::Warnings(warnings) if warnings.is_empty() => 0.0,
            Self::Warnings(warnings) => {
                warnings.iter().map(Paragraph::height).sum::<f32>() + 2.0 * WARNING_PADDING.y
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, top_left: Point, size: Size) {
        match self {
            Self::Heading { title, step } => {
                let (strong, plain) = (Font::strong(12.0), Font::plain(12.0));
                let (left, room) =
                    (top_left + point(0.0, 5.0), size.width - plain.width(step) - 16.0);
                canvas.write(strong, "dim", left, &strong.fit(title, room));
                canvas.write(plain, "dim end", left + point(size.width, 0.0), step);
            }
            Self::Caption(text) => text.draw(canvas, "caption", top_left),
            Self::Panel(panel) => panel.draw(canvas, top_left, size),
            Self::Footnote(text) => text.draw(canvas, "note", top_left),
            Self::Warnings(warnings) if warnings.is_empty() => {}
            Self::Warnings(warnings) => {
                let height = self.height(size.width);
                let centre = top_left + point(size.width, height) * 0.5;
                canvas.rect("warning-plate", Area::new(centre, size.width, height), 8.0);
                let mut at = top_left + WARNING_PADDING;
                for warning in warnings {
                    warning.draw(canvas, "", at);
                    at.y += warning.height();
                }
            }
        }
    }
}
