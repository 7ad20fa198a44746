//! A place in one line: taking its keywords, and blaming its words.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use stopsign_world::guest::RECORDING_MARK;
use stopsign_world::notation::{is_blank, spells};
use stopsign_world::text::{LINE_BREAKS, harmless, shortened};
use strum::VariantArray;

use crate::problem::Problem;
use crate::spelling::{pasting_advice, suggestion};

pub(crate) type Parsed<T> = Result<T, Problem>;

/// The lines that hold a statement.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Cursor<'_>> {
    filled_lines(text).take_while(|cursor| !cursor.begins_recording())
}

/// Those of the recording too.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = Cursor<'_>> {
    let mut start = 0;
    let cursors = text.split_inclusive(LINE_BREAKS).map(move |line| {
        start += line.len();
        Cursor::new(line, start - line.len())
    });
    cursors.filter(|cursor| !cursor.is_done())
}

/// The keyword that an example begins with.
pub(crate) fn keyword_of(example: &str) -> &str {
    example.split(' ').next().unwrap_or(example)
}

#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    pub rest: &'a str,
    /// Where `rest` ends in the whole text.
    end: usize,
    /// What was read last.
    pub last: Range<usize>,
    /// A correct statement of the kind being read.
    example: &'static str,
    /// Where the latest value without quotes ends.
    bare_value_end: usize,
    /// Where the first `#` inside a value without quotes stands.
    pub hash_in_value: Option<usize>,
    /// Where the latest lone node id ends.
    pub id_end: usize,
    /// Over a guest, the names that envelopes have been given. Any other word is a kind.
    pub guest_names: Option<Rc<BTreeSet<Rc<str>>>>,
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str, start: usize) -> Self {
        let rest = line.trim_start_matches(is_blank);
        Self {
            rest,
            end: start + line.len(),
            last: start..start,
            example: "",
            bare_value_end: 0,
            hash_in_value: None,
            id_end: 0,
            guest_names: None,
        }
    }

    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    pub fn begins_recording(&self) -> bool {
        let mut after = self.clone();
        self.rest.starts_with(['r', 'R']) && after.accept(RECORDING_MARK) && after.is_done()
    }

    /// The same line, cut off at `offset`.
    pub fn up_to(&self, offset: usize) -> Self {
        Self { rest: &self.rest[..offset - self.offset()], end: offset, ..self.clone() }
    }

    /// Takes a value without quotes. Unlike a keyword or a number, it can hold a `#`.
    pub fn take_bare_value(&mut self) -> &'a str {
        let word = self.take(self.rest.find(is_blank).unwrap_or(self.rest.len()));
        self.hash_in_value = self.hash_in_value.or(word.find('#').map(|at| self.last.start + at));
        self.bare_value_end = self.last.end;
        word
    }

    /// Takes `keyword` where a value could stand too, so that `stop#2` is left as a value.
    pub fn accept_instead_of_value(&mut self, keyword: &str) -> bool {
        !self.rest[self.peek().len()..].starts_with('#') && self.accept(keyword)
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.last = self.offset()..self.offset() + bytes;
        self.rest = rest.trim_start_matches(is_blank);
        taken
    }

    pub fn peek_until(&self, ends: impl Fn(char) -> bool) -> &'a str {
        self.rest
            .split(|next| is_blank(next) || next == '#' || ends(next))
            .next()
            .unwrap_or_default()
    }

    pub fn peek(&self) -> &'a str {
        self.peek_until(|_| false)
    }

    /// Prose is only ever shown, so it is made harmless here, for all who show it.
    pub fn rest_of_line(&mut self) -> String {
        harmless(self.take(self.rest.trim_end_matches(is_blank).len()))
    }

    /// Blames what was read last.
    pub fn blame<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
        Err(Problem::unusable(self.last.clone(), message, help))
    }

    /// Blames the next word for not being `wanted`, and adds the example to `help`.
    pub fn expected<T>(&self, wanted: &str, help: &str) -> Parsed<T> {
        match self.example.contains(' ') {
            true => self.blame_next(wanted, &format!("{help} (example: `{}`)", self.example)),
            false => self.blame_next(wanted, help),
        }
    }

    fn blame_next<T>(&self, wanted: &str, help: &str) -> Parsed<T> {
        let word = self.peek();
        if word.is_empty() {
            let help = match self.rest.starts_with('#') {
                true => format!("`#` starts a comment; {help}"),
                false => help.into(),
            };
            let end = self.last.end;
            return Err(Problem::unusable(end..end, format!("{wanted} is missing"), help));
        }
        let help = if harmless(word) != word {
            "remove the control characters, such as a terminal's colour codes"
        } else if let Some(advice) = pasting_advice(word).filter(|_| self.last.is_empty()) {
            advice
        } else if word.starts_with("//") || word.starts_with(';') {
            "start a comment with `#`, and write one statement a line"
        } else {
            help
        };
        let message = format!("expected {wanted}, found `{}`", shortened(word, 40));
        Err(Problem::unusable(self.offset()..self.offset() + word.len(), message, help))
    }

    /// `allowed` are the keywords that could still have come.
    pub fn finish(&self, allowed: &[&str]) -> Parsed<()> {
        const END: &str = "the end of the statement";
        if self.is_done() {
            Ok(())
        } else if let Some(help) = suggestion(self.peek(), allowed.iter().copied()) {
            self.blame_next(END, &help)
        } else if self.bare_value_end == self.last.end {
            self.blame_next(END, "put quotes round a value with spaces")
        } else if self.id_end == self.last.end
            && self
                .peek()
                .trim_start_matches(['n', 'N'])
                .starts_with(|first: char| first.is_ascii_digit() || first == ',')
        {
            self.expected(END, "it takes one node, so write a line for each")
        } else {
            self.expected(END, "write one statement a line")
        }
    }

    /// Takes `keyword` if it is next, in any spelling.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let word = self.peek();
        let found = spells(word, keyword);
        if found {
            self.take(word.len());
        }
        found
    }

    pub fn accept_symbol(&mut self, symbol: &str) -> bool {
        let found = self.rest.starts_with(symbol);
        if found {
            self.take(symbol.len());
        }
        found
    }

    pub fn require(&mut self, keyword: &'static str) -> Parsed<()> {
        self.keyword(&format!("`{keyword}`"), &[keyword]).map(drop)
    }

    pub fn keyword(&mut self, what: &str, keywords: &[&'static str]) -> Parsed<&'static str> {
        self.choose(what, keywords.iter().map(|&keyword| (keyword, keyword)))
    }

    /// Takes the keyword of one of `examples`. Later errors show that example.
    pub fn statement(
        &mut self,
        what: &str,
        examples: impl Iterator<Item = &'static str> + Clone,
    ) -> Parsed<&'static str> {
        self.example = self.choose(what, examples.map(|example| (keyword_of(example), example)))?;
        Ok(keyword_of(self.example))
    }

    pub fn variant<T: VariantArray + Copy + Into<&'static str>>(
        &mut self,
        what: &str,
    ) -> Parsed<T> {
        self.choose(what, T::VARIANTS.iter().map(|&variant| (variant.into(), variant)))
    }

    pub fn choose<Name: AsRef<str>, T>(
        &mut self,
        what: &str,
        choices: impl Iterator<Item = (Name, T)> + Clone,
    ) -> Parsed<T> {
        let word = self.peek();
        if let Some((_, choice)) = choices.clone().find(|(name, _)| spells(word, name.as_ref())) {
            self.take(word.len());
            return Ok(choice);
        }
        let mut names = Vec::new();
        for name in choices.map(|(name, _)| name.as_ref().to_owned()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        match (suggestion(word, names.iter().map(String::as_str)), &names[..]) {
            (Some(help), _) => self.blame_next(what, &help),
            (None, [only]) => self.expected(what, &format!("write `{only}`")),
            (None, _) => self.blame_next(what, &format!("write one of `{}`", names.join("`, `"))),
        }
    }
}
