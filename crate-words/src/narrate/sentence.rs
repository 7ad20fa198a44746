//! Text with a little emphasis.

use std::fmt::{self, Display};

use stopsign_world::rule::Rule;
use stopsign_world::text::{harmless, shortened};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    /// A value or other text of the user's.
    Code,
    /// The name of a refusal or of a violated check.
    Alarm,
}

/// Styles are switched by control characters, which users' text has lost on its way through [`code`].
const MARKS: [(char, Style); 4] = [
    ('\u{1}', Style::Plain),
    ('\u{2}', Style::Strong),
    ('\u{3}', Style::Code),
    ('\u{4}', Style::Alarm),
];

/// Its `Display` is the plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence(pub String);

fn styled(style: Style, text: &str) -> String {
    format!("{}{}{}", MARKS[style as usize].0, harmless(text), MARKS[0].0)
}

pub fn strong(text: impl Display) -> String {
    styled(Style::Strong, &text.to_string())
}

pub fn code(text: impl Display) -> String {
    styled(Style::Code, &shortened(&text.to_string(), 32))
}

pub fn alarm(text: impl Display) -> String {
    styled(Style::Alarm, &text.to_string())
}

/// ``With `sync-votes` off``, to begin a sentence.
pub(crate) fn with_off(rule: Rule) -> String {
    format!("With {} off", code(rule))
}

impl Sentence {
    /// From text made with [`strong`], [`code`] and [`alarm`]. Users' text must go through one of them.
    pub fn new(marked: impl Into<String>) -> Self {
        Self(marked.into())
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Style, &str)> {
        let marks = MARKS.map(|(mark, _)| mark);
        let styles =
            self.0.chars().filter_map(|letter| MARKS.iter().find(|(mark, _)| *mark == letter));
        let styles = [Style::Plain].into_iter().chain(styles.map(|(_, style)| *style));
        styles.zip(self.0.split(marks)).filter(|(_, text)| !text.is_empty())
    }
}

impl Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().try_for_each(|(_, text)| f.write_str(text))
    }
}
