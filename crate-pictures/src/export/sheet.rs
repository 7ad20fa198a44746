//! A whole exported picture, as blocks from top to bottom.

use html_escape::encode_text;
use stopsign_words::narrate::Sentence;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;

use super::panel::Panel;
use super::paragraph::Paragraph;
use super::subject::Subject;
use super::{Options, Theme, WIDTHS, style};
use crate::picture::geometry::{Area, Point, Size, point};
use crate::picture::svg::{Svg, fitted, text_width};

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
    Heading { title: String, place: String },
    Caption(Paragraph),
    Panel(Panel),
    Footnote(Paragraph),
    Warnings(Vec<Paragraph>),
}

impl Sheet {
    /// Captioned by the step's own sentence.
    pub fn of(subject: Subject<'_>, rows: &[Step], most_rows: usize, options: &Options) -> Self {
        Self::saying(
            &subject.shown().sentence(options.filter.quiet),
            subject,
            rows,
            most_rows,
            options,
        )
    }

    pub fn saying(
        caption: &Sentence,
        subject: Subject<'_>,
        rows: &[Step],
        most_rows: usize,
        options: &Options,
    ) -> Self {
        let width = options.width.clamp(*WIDTHS.start(), *WIDTHS.end()) as f32 - 2.0 * MARGIN;
        let place = format!("Step {}", subject.shown().step());
        let warnings = subject.warnings(options.caption.then_some(caption));
        let mut description = format!("{place}: {}", shortened(&caption.to_string(), 1000));
        warnings.iter().for_each(|warning| description += &format!(" {warning}"));

        let mut blocks = Vec::new();
        if options.caption {
            blocks.push(Block::Heading { title: subject.title(), place });
            let font_size = if width < 560.0 { 15.0 } else { 18.0 };
            blocks.push(Block::Caption(Paragraph::new(caption, font_size, width)));
        }
        for &picture in &options.pictures {
            let (panel, notes) = Panel::of(picture, subject, (rows, most_rows), width, options);
            let footnote = Paragraph::new(&Sentence::new(notes.join(" ")), 12.0, width);
            blocks.extend([Block::Panel(panel), Block::Footnote(footnote)]);
        }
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
        let mut svg = Svg::new(size, &style::scope(theme), &self.description);
        svg.raw(format_args!("<style>{}</style>", encode_text(&style::rules(theme))));
        svg.raw(format_args!(r#"<g class="picture" xml:space="preserve">"#));
        svg.rect("paper", Area::new(point(size.width, height) * 0.5, size.width, height), 0.0);
        let mut top_left = point(MARGIN, MARGIN);
        for (block, &height) in shown() {
            block.draw(&mut svg, top_left, Size { width: self.width, height });
            top_left.y += height + GAP;
        }
        svg.raw(format_args!("</g>"));
        // No escape lets XML hold a control character.
        harmless(&style::with_own_ids(&svg.finish(), theme)) + "\n"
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

    fn draw(&self, svg: &mut Svg, top_left: Point, size: Size) {
        match self {
            Self::Heading { title, place } => {
                let (left, room) =
                    (top_left + point(0.0, 5.0), size.width - text_width(place, 16.0));
                svg.text("heading note", left, &fitted(title, 12.0, room));
                svg.text("note end", left + point(size.width, 0.0), place);
            }
            Self::Caption(text) => text.draw(svg, "caption", top_left),
            Self::Panel(panel) => panel.draw(svg, top_left, size),
            Self::Footnote(text) => text.draw(svg, "note", top_left),
            Self::Warnings(warnings) if warnings.is_empty() => {}
            Self::Warnings(warnings) => {
                let height = self.height(size.width);
                let centre = top_left + point(size.width, height) * 0.5;
                svg.rect("warning-plate", Area::new(centre, size.width, height), 8.0);
                let mut at = top_left + WARNING_PADDING;
                for warning in warnings {
                    warning.draw(svg, "", at);
                    at.y += warning.height();
                }
            }
        }
    }
}
