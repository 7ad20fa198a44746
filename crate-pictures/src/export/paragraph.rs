//! Wrapped text. SVG does not wrap, and the reader's font is unknown, so widths are estimates that
//! suit a wide one.

use stopsign_words::narrate::{Sentence, Style};
use unicode_width::UnicodeWidthChar;

use crate::geometry::{Point, px};
use crate::shape::{Canvas, Form};

const MOST_LINES: usize = 24;

type Letter = (Style, char);

pub(super) struct Paragraph {
    lines: Vec<Vec<Letter>>,
    font_size: f32,
}

/// In ems.
fn advance(&(style, letter): &Letter) -> f32 {
    let regular = match letter {
        _ if style == Style::Code && letter.is_ascii() => 0.58,
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' => 0.3,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.39,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' | '—' => 0.96,
        'a'..='z' | '0'..='9' => 0.61,
        _ => [0.0, 0.78, 1.2][letter.width().unwrap_or(0).min(2)],
    };
    regular * if matches!(style, Style::Strong | Style::Alarm) { 1.13 } else { 1.0 }
}

/// How many of `letters` go on the next line: whole words, unless the first is too long.
fn line_length(letters: &[Letter], ems: f32) -> usize {
    let mut used = 0.0;
    let overflow = letters.iter().position(|letter| {
        used += advance(letter);
        used > ems
    });
    overflow.map_or(letters.len(), |overflow| {
        let space = letters[..=overflow].iter().rposition(|&(_, letter)| letter == ' ');
        space.map_or(overflow.max(1), |space| space + 1)
    })
}

impl Paragraph {
    pub fn new(sentence: &Sentence, font_size: f32, width: f32) -> Self {
        let mut letters = Vec::new();
        for (style, text) in sentence.pieces() {
            letters.extend(text.chars().map(|letter| (style, letter)));
        }
        let (mut lines, mut rest) = (Vec::new(), &letters[..]);
        while !rest.is_empty() {
            if lines.len() == MOST_LINES {
                lines.push(vec![(Style::Plain, '…')]);
                break;
            }
            let line;
            (line, rest) = rest.split_at(line_length(rest, width / font_size));
            lines.push(line.to_vec());
        }
        Self { lines, font_size }
    }

    fn line_height(&self) -> f32 {
        (self.font_size * 1.42).round()
    }

    pub fn height(&self) -> f32 {
        self.lines.len() as f32 * self.line_height()
    }

    pub fn draw(&self, canvas: &mut Canvas, class: &str, top_left: Point) {
        for (index, line) in self.lines.iter().enumerate() {
            let (x, font_size) = (px(top_left.x), px(self.font_size));
            let y = px(top_left.y + (index as f32 + 0.75) * self.line_height());
            canvas.nest(class, Form::Line { x, y, font_size }, |canvas| draw_line(canvas, line));
        }
    }
}

fn draw_line(canvas: &mut Canvas, line: &[Letter]) {
    for run in line.chunk_by(|one, next| one.0 == next.0) {
        let text: String = run.iter().map(|&(_, letter)| letter).collect();
        match run[0].0 {
            Style::Plain => canvas.add("", Form::Words(text), Vec::new()),
            Style::Strong => canvas.holding("stressed", Form::Span, &text),
            Style::Code => canvas.holding("quoted", Form::Span, &text),
            Style::Alarm => canvas.holding("alarming", Form::Span, &text),
        }
    }
}
