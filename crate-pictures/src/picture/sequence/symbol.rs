//! The symbol of a row in the sequence view.

use super::row::RowSymbol;
use crate::geometry::{Point, point};
use crate::shape::Canvas;

pub(super) fn draw_symbol(canvas: &mut Canvas, symbol: RowSymbol, at: Point) {
    match symbol {
        RowSymbol::Dot => canvas.circle("point", at, 4.5),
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
