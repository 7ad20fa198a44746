//! Users' text, made fit to show.

pub const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// Whether a terminal or a bidirectional layout would act on it, or XML forbids it.
pub fn acts_on_display(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces such characters.
pub fn harmless(text: &str) -> String {
    text.replace('\t', " ").replace(acts_on_display, "\u{fffd}")
}

/// At most `most` characters, the last an ellipsis if any were cut.
pub fn shortened(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.into(),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `1 vote`, `2 votes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
