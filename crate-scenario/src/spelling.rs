//! The ways in which people write the same thing, and what they may have meant.

use stopsign_world::notation::is_blank;
use stopsign_world::text::{harmless, shortened};
use unicode_width::UnicodeWidthChar;

pub(crate) const COMMAS: [char; 3] = [',', '，', '、'];

/// Words that people try first, and ours. By spelling alone, `set` would be taken for `get`.
const SYNONYMS: [(&str, &str); 14] = [
    ("assert", "expect"),
    ("elect", "campaign"),
    ("freeze", "pause"),
    ("kill", "crash"),
    ("load", "clients"),
    ("recover", "restart"),
    ("set", "put"),
    ("sleep", "run"),
    ("stop", "crash"),
    ("suspend", "pause"),
    ("thaw", "resume"),
    ("unpause", "resume"),
    ("voters", "nodes"),
    ("wait", "run"),
];

/// "Did you mean …?", if one of `keywords` is near enough.
pub(crate) fn suggestion<'a>(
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
    let (distance, nearest) = keywords
        .map(|keyword| (distance(keyword), keyword))
        .min_by_key(|&(distance, _)| distance)?;
    (distance <= length.div_ceil(3)).then(|| format!("did you mean `{nearest}`?"))
}

/// What a line that was pasted from a document begins with, and how to mend that.
pub(crate) fn pasting_advice(word: &str) -> Option<&'static str> {
    let after_digits = word.trim_start_matches(|character: char| character.is_ascii_digit());
    if word.starts_with("```") || word.starts_with("~~~") {
        Some("this is a Markdown code fence; remove it and the one that closes it")
    } else if word.starts_with(['-', '*', '+', '•', '◦', '▪', '‣', '·', '–', '—']) {
        Some("this is a bullet; remove the bullets, and start each line with its keyword")
    } else if after_digits.len() < word.len()
        && (after_digits.is_empty() || after_digits.starts_with(['.', ')', ':', '|']))
    {
        Some("this is a line number; remove the numbers, and start each line with its keyword")
    } else if word.starts_with('>') {
        Some("this marks a quotation; remove the marks, and start each line with its keyword")
    } else {
        None
    }
}

/// If a word of `line` looks like one of `others`, with an accent that only one of the two has as a
/// character of its own: advice that says so.
pub(crate) fn accent_advice(
    line: &str,
    mut others: impl Iterator<Item = impl AsRef<str>>,
) -> Option<String> {
    fn foreign_words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|character| is_blank(character) || matches!(character, '"' | ':'))
            .filter(|word| !word.is_ascii())
    }
    foreign_words(line).next()?;
    others.find_map(|other| {
        let mut pairs = foreign_words(line).flat_map(|word| foreign_words(other.as_ref()).map(move |twin| (word, twin)));
        let (word, twin) = pairs.find(|(word, twin)| differ_in_composition(word, twin))?;
        Some(harmless(&format!(
            "the scenario has both `{}` and `{}`, with an accent composed in one and decomposed in the other; texts are compared byte for byte, so copy one over the other",
            word.escape_default(),
            twin.escape_default()
        )))
    })
}

/// It goes by which characters take no room, since Unicode's tables would weigh on every player.
fn differ_in_composition(one: &str, other: &str) -> bool {
    let (one, other): (Vec<_>, Vec<_>) = (one.chars().collect(), other.chars().collect());
    let joins = |_: &char, next: &char| next.width() == Some(0);
    let is_composed_from = |short: &[char], long: &[char]| {
        short.len() < long.len() && !short[0].is_ascii() && short[0] != long[0]
    };
    let (letters, twins) = (one.chunk_by(joins), other.chunk_by(joins));
    one != other
        && letters.clone().count() == twins.clone().count()
        && letters.zip(twins).all(|(letter, twin)| {
            letter == twin || is_composed_from(letter, twin) || is_composed_from(twin, letter)
        })
}
