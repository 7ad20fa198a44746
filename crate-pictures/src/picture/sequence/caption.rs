//! The words beside a row's symbol, on one line or two.

use super::row::Label;
use crate::geometry::{Area, Point, point};
use crate::lettering::Font;
use crate::picture::mark::Mark;
use crate::shape::Canvas;

const PADDING: f32 = 4.0;
const WORD_GAP: f32 = 7.0;
const MARK_WIDTH: f32 = 14.0;
const LINE_HEIGHT: f32 = 12.0;

struct Piece {
    class: &'static str,
    text: String,
    /// It stands before the text.
    mark: Option<Mark>,
}

pub(super) struct Caption {
    font: Font,
    lines: Vec<Vec<Piece>>,
}

impl Caption {
    /// With all of it on one line.
    pub fn whole(label: &Label, note: &str, alarm: &str) -> Self {
        let mut line = pieces(&label.parts, label.mark);
        line.extend(plain("outcome", note).into_iter().chain(plain("refusal", alarm)));
        Self { font: Font::mono(12.0), lines: vec![line] }
    }

    /// On two lines if need be, and without the note if that is still too wide for `room`. The rest
    /// is cut only to fit `most`.
    pub fn within(label: &Label, note: &str, alarm: &str, room: f32, most: f32) -> Self {
        let whole = Self::whole(label, note, alarm);
        if whole.width() <= room {
            return whole;
        }
        let folded = |note| {
            let (mut top, bottom) = match &label.parts[..] {
                [head, rest @ ..] if !rest.is_empty() && alarm.is_empty() => {
                    (pieces(std::slice::from_ref(head), None), pieces(rest, label.mark))
                }
                parts if alarm.is_empty() => {
                    let lines = [pieces(parts, label.mark), Vec::from_iter(plain("outcome", note))];
                    return Self::of_lines(lines);
                }
                parts => (pieces(parts, label.mark), Vec::from_iter(plain("refusal", alarm))),
            };
            top.extend(plain("outcome", note));
            Self::of_lines([top, bottom])
        };
        let mut caption = Some(folded(note))
            .filter(|caption| caption.width() <= room)
            .unwrap_or_else(|| folded(""));
        caption.cut_to(most);
        caption
    }

    fn of_lines(lines: [Vec<Piece>; 2]) -> Self {
        Self {
            font: Font::mono(11.0),
            lines: lines.into_iter().filter(|line| !line.is_empty()).collect(),
        }
    }

    fn cut_to(&mut self, most: f32) {
        for line in &mut self.lines {
            let mut room = most - 2.0 * PADDING;
            line.retain_mut(|piece| {
                room -= piece.mark.map_or(0.0, |_| MARK_WIDTH);
                piece.text = self.font.fit(&piece.text, room.max(0.0));
                room -= self.font.width(&piece.text) + WORD_GAP;
                !piece.text.is_empty()
            });
        }
    }

    fn width_of(&self, piece: &Piece) -> f32 {
        piece.mark.map_or(0.0, |_| MARK_WIDTH) + self.font.width(&piece.text) + WORD_GAP
    }

    pub fn width(&self) -> f32 {
        let widths =
            self.lines.iter().map(|line| line.iter().map(|piece| self.width_of(piece)).sum());
        widths.fold(0.0, f32::max) - WORD_GAP + 2.0 * PADDING
    }

    /// `start` is the middle of its left edge.
    pub fn draw(&self, canvas: &mut Canvas, start: Point) {
        let (width, height) = (self.width(), LINE_HEIGHT * self.lines.len() as f32);
        let plate = Area::new(start + point(width / 2.0, 0.0), width, height.max(18.0));
        canvas.rect("plate", plate, 5.0);
        for (index, line) in self.lines.iter().enumerate() {
            let mut at = start + point(PADDING, (index as f32 + 0.5) * LINE_HEIGHT - height / 2.0);
            for piece in line {
                let indent = piece.mark.map_or(0.0, |mark| {
                    mark.draw(canvas.part("mark"), at + point(5.0, 0.0), 5.0);
                    MARK_WIDTH
                });
                canvas.write(self.font, piece.class, at + point(indent, 0.0), &piece.text);
                at.x += self.width_of(piece);
            }
        }
    }
}

fn plain(class: &'static str, text: &str) -> Option<Piece> {
    (!text.is_empty()).then(|| Piece { class, text: text.into(), mark: None })
}

/// The mark goes with the last part, and takes the place of the dot before it.
fn pieces(parts: &[String], mark: Option<Mark>) -> Vec<Piece> {
    let (before, marked) = parts.split_at(parts.len() - usize::from(mark.is_some()));
    let marked = marked.iter().map(|text| Piece { class: "tinted", text: text.clone(), mark });
    plain("tinted", &before.join(" · ")).into_iter().chain(marked).collect()
}
