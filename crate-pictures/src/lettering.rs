//! How much room text takes. The reader's font is unknown, so these are estimates.

use stopsign_world::text::shortened;
use unicode_width::UnicodeWidthStr;

/// The width of `text` in a monospaced font of `size` pixels; an upper bound in a proportional one.
pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    text.width() as f32 * size * 0.61
}

/// `text` cut to fit `width`.
pub(crate) fn fitted(text: &str, size: f32, width: f32) -> String {
    let most = text.chars().count().min((width / (size * 0.61)) as usize);
    let mut cuts = (1..=most).rev().map(|count| shortened(text, count));
    cuts.find(|cut| text_width(cut, size) <= width).unwrap_or_default()
}
