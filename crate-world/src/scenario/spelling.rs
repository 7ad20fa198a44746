//! The ways in which people write the same thing, and what they may have meant.

use crate::text::shortened;

/// Each opening quote and what may close it. Slides and word processors curl them.
pub(super) const QUOTES: [(char, &str); 9] = [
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

pub(super) const COMMAS: [char; 3] = [',', '，', '、'];

/// Words that people try first, and ours. By spelling alone, `set` would be taken for `get`.
const SYNONYMS: [(&str, &str); 9] = [
    ("assert", "expect"),
    ("elect", "campaign"),
    ("kill", "crash"),
    ("recover", "restart"),
    ("set", "put"),
    ("sleep", "run"),
    ("stop", "crash"),
    ("voters", "nodes"),
    ("wait", "run"),
];

/// Spaces, and the invisible marks that come along when text is copied.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

/// Case makes no difference, nor does any hyphen for `_`, nor a soft hyphen.
pub(super) fn spells(word: &str, keyword: &str) -> bool {
    let plain = |it: char| match it {
        '-' | '\u{2010}'..='\u{2013}' => '_',
        _ => it.to_ascii_lowercase(),
    };
    word.chars().filter(|&it| it != '\u{ad}').map(plain).eq(keyword.chars().map(plain))
}

/// "Did you mean …?", if one of `keywords` is near enough.
pub(super) fn suggestion<'a>(
    word: &str,
    keywords: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let word = shortened(word, 40).to_ascii_lowercase();
    let length = word.chars().count();
    let distance = |keyword: &str| match shortened(keyword, 40).to_ascii_lowercase() {
        keyword if SYNONYMS.contains(&(&word, &keyword)) => 0,
        keyword if length > 3 && keyword.starts_with(&word) => 1,
        keyword => strsim::damerau_levenshtein(&word, &keyword),
    };
    let (distance, nearest) = keywords.map(|it| (distance(it), it)).min_by_key(|it| it.0)?;
    (distance <= length.div_ceil(3)).then(|| format!("did you mean `{nearest}`?"))
}
