//! What readers call the nodes. A run knows only ids.
//!
//! Words about a run are written with ids, and pass through [`Names::put_in`] on their way to a reader.
//! That may happen twice, since no name holds an id. Users' text stays as it is, since it comes into
//! those words through [`Names::quoting_ids`].

use std::ops::Range;
use std::rc::Rc;

use stopsign_core::NodeId;

use crate::text::harmless;

/// In the order of the ids. Worlds are copied often, and that costs nothing while there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names(Option<Rc<Vec<(NodeId, String)>>>);

impl Names {
    pub fn all(&self) -> &[(NodeId, String)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn given_to(&self, id: NodeId) -> Option<&str> {
        self.all().iter().find(|(own, _)| *own == id).map(|(_, name)| &**name)
    }

    /// Its name, or else its id.
    pub fn of(&self, id: NodeId) -> String {
        self.put_in(id.to_string())
    }

    /// `id` must have no name yet, and `name` must hold no id.
    pub fn give(&mut self, id: NodeId, name: String) {
        let place = self.all().iter().take_while(|(other, _)| *other < id).count();
        Rc::make_mut(self.0.get_or_insert_default()).insert(place, (id, name));
    }

    /// The first word of `text` that is spelt like an id.
    pub fn id_in(text: &str) -> Option<NodeId> {
        next_id(text, 0).map(|(_, id)| id)
    }

    /// Turns `n1 leads` into `Frankfurt leads`.
    pub fn put_in(&self, words: String) -> String {
        if self.0.is_none() {
            return words;
        }
        let (mut named, mut done, mut follows_name) = (String::new(), 0, false);
        while let Some((span, id)) = next_id(&words, done) {
            let (gap, name) = (&words[done..span.start], self.given_to(id));
            // Spaces are enough to part ids, but a name may have some of its own.
            let is_listed = done > 0 && gap == " " && (follows_name || name.is_some());
            named += if is_listed { ", " } else { gap };
            named += name.unwrap_or(&words[span.clone()]);
            if name.is_some_and(|name| name.contains(runs_right_to_left)) {
                // Or `A → B` would show as `B → A`.
                named.push('\u{200e}');
            }
            (done, follows_name) = (span.end, name.is_some());
        }
        named + &words[done..]
    }

    pub fn put_in_each<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|words| *words = self.put_in(std::mem::take(words)));
    }

    /// Users' text, harmless, and with quotes round any word that would pass for a named node.
    pub(crate) fn quoting_ids(&self, text: &str) -> String {
        let (mut text, mut done) = (harmless(text), 0);
        while let Some((span, id)) = self.0.as_ref().and_then(|_| next_id(&text, done)) {
            done = span.end;
            if self.given_to(id).is_some() {
                text.insert(span.end, '”');
                text.insert(span.start, '“');
                done += "“”".len();
            }
        }
        text
    }
}

/// From byte `from` on. A word that is in quotes or cut short is none.
fn next_id(text: &str, mut from: usize) -> Option<(Range<usize>, NodeId)> {
    let joins = |letter: char| letter.is_ascii_alphanumeric() || "_-“…".contains(letter);
    loop {
        let start = from + text[from..].find('n')?;
        from = start + 1 + text[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let digits = &text[start + 1..from];
        let stands_alone = !text[..start].ends_with(joins) && !text[from..].starts_with(joins);
        if let Ok(number) = digits.parse()
            && stands_alone
            && !digits.starts_with('0')
        {
            return Some((start..from, NodeId(number)));
        }
    }
}

fn runs_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names() -> Names {
        let mut names = Names::default();
        for (id, name) in [(12, "São Paulo"), (1, "Frankfurt"), (3, "חיפה")] {
            names.give(NodeId(id), name.into());
        }
        names
    }

    #[test]
    fn only_whole_ids_give_way_to_names() {
        for (words, named) in [
            ("n1’s vote reaches n12, not n2.", "Frankfurt’s vote reaches São Paulo, not n2."),
            ("C2 · n1 n2 n4 n12", "C2 · Frankfurt, n2 n4, São Paulo"),
            ("n3 → n1", "חיפה\u{200e} → Frankfurt"),
            ("ann1 n1x n01 n1… n1-a n123 n99999 n", "ann1 n1x n01 n1… n1-a n123 n99999 n"),
        ] {
            assert_eq!(names().put_in(words.into()), named);
            assert_eq!(names().put_in(named.into()), named);
        }
    }

    #[test]
    fn a_value_that_is_spelt_like_a_named_node_stays_a_value() {
        let value = names().quoting_ids("n1 n2 n12");
        assert_eq!(names().put_in(format!("n1 puts {value}")), "Frankfurt puts “n1” n2 “n12”");
        assert_eq!(Names::default().quoting_ids("n1\u{7}"), "n1\u{fffd}");
    }
}
