//! How much room text takes. The reader's font is unknown, so these are estimates.

use stopsign_world::text::shortened;
use unicode_width::UnicodeWidthChar;

/// The advances of the ASCII characters from the space on, in hundredths of the size, in DejaVu Sans
/// and its bold. No usual font is wider.
#[rustfmt::skip]
const ADVANCES: [[u8; 95]; 2] = [
    [
        32, 41, 46, 84, 64, 96, 78, 28, 40, 40, 50, 84, 32, 37, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
        64, 64, 34, 34, 84, 84, 84, 54, 100, 69, 69, 70, 78, 64, 58, 78, 76, 30, 30, 66, 56, 87, 75, 79,
        61, 79, 70, 64, 62, 74, 69, 99, 69, 62, 69, 40, 34, 40, 84, 50, 50, 62, 64, 55, 64, 62, 36, 64,
        64, 28, 28, 58, 28, 98, 64, 62, 64, 64, 42, 53, 40, 64, 60, 82, 60, 60, 53, 64, 34, 64, 84,
    ],
    [
        35, 46, 53, 84, 70, 101, 88, 31, 46, 46, 53, 84, 38, 42, 38, 37, 70, 70, 70, 70, 70, 70, 70, 70,
        70, 70, 40, 40, 84, 84, 84, 59, 100, 78, 77, 74, 84, 69, 69, 83, 84, 38, 38, 78, 64, 100, 84, 86,
        74, 86, 78, 73, 69, 82, 78, 111, 78, 73, 73, 46, 37, 46, 84, 50, 50, 68, 72, 60, 72, 68, 44, 72,
        72, 35, 35, 67, 35, 105, 72, 69, 72, 72, 50, 60, 48, 72, 66, 93, 65, 66, 59, 72, 37, 72, 84,
    ],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Face {
    Plain,
    Strong,
    Mono,
}

/// Type that can be measured. `Canvas::write` sets it, so no style sheet has to repeat its size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    pub face: Face,
    /// In whole pixels.
    pub size: f32,
}

impl Font {
    pub const fn plain(size: f32) -> Self {
        Self { face: Face::Plain, size }
    }

    pub const fn strong(size: f32) -> Self {
        Self { face: Face::Strong, size }
    }

    pub const fn mono(size: f32) -> Self {
        Self { face: Face::Mono, size }
    }

    /// The most that `text` takes.
    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|character| self.advance(character)).sum::<u32>() as f32 * self.size
            / 100.0
    }

    fn advance(self, character: char) -> u32 {
        match (character, self.face) {
            (' '..='ÿ' | '→' | '–' | '…', Face::Mono) => 61,
            (' '..='~', face) => {
                ADVANCES[usize::from(face == Face::Strong)][character as usize - 32].into()
            }
            ('·', _) => 38,
            ('–' | '‖', _) => 50,
            ('→' | '×' | '≠', _) => 84,
            ('…', _) => 100,
            _ => [0, 115, 130][character.width().unwrap_or(1).min(2)],
        }
    }

    /// `text`, cut to fit `width` if need be.
    pub fn fit(self, text: &str, width: f32) -> String {
        let most = text.chars().count().min((width / self.size * 4.0) as usize);
        let mut cuts = (1..=most).rev().map(|count| shortened(text, count));
        cuts.find(|cut| self.width(cut) <= width + 0.01).unwrap_or_default()
    }

    /// The first of `wordings` that fits `width` and is not empty, or else the first cut to fit.
    pub fn first_to_fit(self, wordings: &[String], width: f32) -> String {
        let whole = wordings.iter().find(|words| !words.is_empty() && self.width(words) <= width);
        self.fit(whole.unwrap_or(&wordings[0]), width)
    }
}
