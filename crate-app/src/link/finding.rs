//! Finding links in other text, such as a mail.

use super::frame::{CHECKSUM_DIGITS, MARK};

/// What mail puts into a long line: breaks, the marks of a quotation, and their encodings.
const GAPS: [&str; 10] = [" ", "\t", "\r", "\n", ">", "=", "%20", "%0A", "%0D", "\u{a0}"];
/// Each may be megabytes long.
const MOST_LINKS: usize = 8;

/// The fragments that begin as a link's does, in order. Whether they are whole is not checked.
pub fn fragments_in(text: &str) -> impl Iterator<Item = String> {
    let first_word = text.len() - text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).len();
    let starts = text.match_indices(MARK).map(|(start, _)| start).filter(move |&start| {
        let (before, after) = (&text[..start], &text[start + MARK.len()..]);
        (before.ends_with('#') || before.ends_with("%23") || start == first_word)
            && after.starts_with(|first: char| first.is_ascii_digit())
            && after.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with('.')
    });
    starts.take(MOST_LINKS).map(|start| fragment_at(&text[start..]))
}

fn fragment_at(mut rest: &str) -> String {
    let (mut fragment, mut dots, mut end) = (String::new(), 0, usize::MAX);
    while fragment.len() < end {
        if let Some(after) = GAPS.iter().find_map(|gap| rest.strip_prefix(gap)) {
            rest = after;
            continue;
        }
        let is_part = |letter: &char| letter.is_ascii_alphanumeric() || "-_.".contains(*letter);
        let Some(letter) = rest.chars().next().filter(is_part) else { break };
        fragment.push(letter);
        rest = &rest[1..];
        dots += usize::from(letter == '.');
        if letter == '.' && dots == 2 {
            end = fragment.len() + CHECKSUM_DIGITS;
        }
    }
    fragment
}
