//! Which words are keywords, and how a text that looks like one is quoted.

use std::fmt::{self, Display, Formatter};

use strum::VariantArray;

use crate::envelope::Kind;

/// Each opening quote and what may close it. Slides and word processors curl them.
pub const QUOTES: [(char, &str); 9] = [
    ('"', "\""),
    ('“', "”“\""),
    ('”', "”"),
    ('„', "“”"),
    ('\'', "'"),
    ('‘', "’'"),
    ('‚', "‘’"),
    ('«', "»"),
    ('「', "」"),
];

/// What a description of envelopes can ask for, besides a name and a kind.
pub const FIELDS: [&str; 4] = ["from", "to", "slot", "configuration"];

/// The words that can stand in or after a description of envelopes, and so cannot be a bare name.
pub fn selector_keywords() -> impl Iterator<Item = &'static str> + Clone {
    let kinds = Kind::VARIANTS.iter().map(|&kind| kind.into());
    kinds.chain(FIELDS).chain(["all", "number", "among", "as", "by", "until", "for"])
}

/// Spaces, and the invisible marks that come along when text is copied.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

/// Case makes no difference, nor does any hyphen for `_`, nor a soft hyphen.
pub fn spells(word: &str, keyword: &str) -> bool {
    let plain = |character: char| match character {
        '-' | '\u{2010}'..='\u{2013}' => '_',
        _ => character.to_ascii_lowercase(),
    };
    word.chars()
        .filter(|&character| character != '\u{ad}')
        .map(plain)
        .eq(keyword.chars().map(plain))
}

/// Text, quoted if it would otherwise read as something else.
pub struct Value<'a>(pub &'a str);

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.0;
        let mut keywords = selector_keywords().chain(["nothing", "noop", "stop"]);
        let needs_quotes = text.is_empty()
            || text.contains(|character| is_blank(character) || character == '#')
            || text.starts_with(QUOTES.map(|(opening, _)| opening))
            || keywords.any(|keyword| spells(text, keyword));
        if needs_quotes {
            write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
        } else {
            f.write_str(text)
        }
    }
}

/// A guest may call its envelopes anything, a keyword too.
pub(super) fn kind_word(kind: Kind) -> String {
    match kind {
        Kind::Guest(_) => Value(kind.name()).to_string(),
        _ => kind.name().into(),
    }
}
