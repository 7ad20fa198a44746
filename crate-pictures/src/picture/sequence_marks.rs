//! The symbol and the caption of a row in the sequence view.

use super::RowSymbol;
use crate::geometry::{Point, point};
use crate::lettering::{fitted, text_width};
use crate::shape::Canvas;

pub(super) const PADDING: f32 = 4.0;
pub(super) const WORD_GAP: f32 = 7.0;

/// A label, a note and an alarm.
pub(super) struct Caption(pub [String; 3]);

impl Caption {
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &str, f32)> {
        let fonts = [("mono", 12.0), ("outcome", 11.0), ("refusal", 11.0)];
        let parts = fonts.into_iter().zip(&self.0).filter(|(_, text)| !text.is_empty());
        parts.map(|((class, size), text)| (class, &**text, text_width(text, size)))
    }

    pub fn width(&self) -> f32 {
        self.parts().map(|(.., width)| width + WORD_GAP).sum::<f32>() - WORD_GAP + 2.0 * PADDING
    }

    /// The note goes first, then the label. An alarm stays whole.
    pub fn shrink_to(&mut self, room: f32) {
        if self.width() > room {
            self.0[1].clear();
        }
        if self.width() > room {
            let left = room - self.width() + text_width(&self.0[0], 12.0);
            self.0[0] = if left < 40.0 { String::new() } else { fitted(&self.0[0], 12.0, left) };
        }
    }
}

pub(super) fn draw_symbol(canvas: &mut Canvas, symbol: RowSymbol, at: Point) {
    match symbol {
        RowSymbol::Dot => canvas.circle("point", at, 4.0),
        RowSymbol::DiskWrite => {
            canvas.path("point", format_args!("M{at}m-6 -4a6 3 0 0 1 12 0v8a6 3 0 0 1 -12 0Z"));
            canvas.path("engraved", format_args!("M{at}m-6 -4a6 3 0 0 0 12 0"));
        }
        RowSymbol::Start => canvas.path("point", format_args!("M{at}m0 -9l9 9l-9 9l-9 -9Z")),
        RowSymbol::PendingSeal => canvas.octagon("stop pending", at, 8.0),
        RowSymbol::Seal => canvas.octagon("stop decided", at, 8.0),
        RowSymbol::Crash => {
            canvas.circle("crash", at, 8.0);
            canvas.cross("engraved bold", at, 3.0);
        }
        RowSymbol::Refusal => {
            canvas.circle("stop", at, 6.0);
            canvas.line("stop", at - point(4.0, -4.0), at + point(4.0, -4.0));
        }
        RowSymbol::Violation => {
            canvas.path("stop decided", format_args!("M{at}m0 -9l9 16h-18Z"));
            canvas.path("engraved bold", format_args!("M{at}m0 -3v4m0 4v0.1"));
        }
        RowSymbol::Intervened => canvas.circle("ring", at, 4.0),
        // Its arrow ends in a cross.
        RowSymbol::Lost => {}
    }
}
