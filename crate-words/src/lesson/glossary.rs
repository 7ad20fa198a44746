//! The terms that explain themselves wherever a lesson uses them.

use std::sync::LazyLock;

pub static GLOSSARY: LazyLock<Glossary> =
    LazyLock::new(|| Glossary::parse(include_str!("glossary.txt")));

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub name: &'static str,
    pub definition: &'static str,
    /// The name and its other word forms.
    forms: Vec<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Glossary {
    terms: Vec<Term>,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_')
}

impl Glossary {
    /// Reads lines of the form `name, other form, …: definition`. Any other line, and one that starts
    /// with `#`, is a comment.
    pub fn parse(text: &'static str) -> Self {
        let term = |line: &'static str| {
            let (forms, definition) = line.split_once(':')?;
            let forms: Vec<_> =
                forms.split(',').map(str::trim).filter(|form| !form.is_empty()).collect();
            Some(Term { name: forms.first()?, definition: definition.trim(), forms })
        };
        Self {
            terms: text.lines().filter(|line| !line.starts_with('#')).filter_map(term).collect(),
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter()
    }

    /// Cuts `text` into pieces, and pairs the first mention of each term with it. Only whole words
    /// match, in any case, and the longest form wins.
    pub fn annotate<'a>(&self, text: &'a str) -> Vec<(&'a str, Option<&Term>)> {
        let mut pieces: Vec<(&str, Option<&Term>)> = Vec::new();
        let (mut plain_from, mut matched_to) = (0, 0);
        for (at, _) in text.char_indices() {
            if at < matched_to || text[..at].ends_with(is_in_word) {
                continue;
            }
            let Some((length, term)) = self.longest_at_start_of(&text[at..]) else { continue };
            matched_to = at + length;
            if pieces.iter().all(|(_, earlier)| *earlier != Some(term)) {
                pieces.extend([(&text[plain_from..at], None), (&text[at..matched_to], Some(term))]);
                plain_from = matched_to;
            }
        }
        pieces.push((&text[plain_from..], None));
        pieces.retain(|(piece, _)| !piece.is_empty());
        pieces
    }

    fn longest_at_start_of(&self, text: &str) -> Option<(usize, &Term)> {
        let starts = |form: &str| {
            text.split_at_checked(form.len()).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(form) && !rest.starts_with(is_in_word)
            })
        };
        let forms =
            self.terms.iter().flat_map(|term| term.forms.iter().map(move |form| (*form, term)));
        let found = forms.filter(|(form, _)| starts(form));
        found.map(|(form, term)| (form.len(), term)).max_by_key(|(length, _)| *length)
    }
}
