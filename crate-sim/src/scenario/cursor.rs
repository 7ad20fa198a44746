//! The words, values, numbers and times of one line.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;
use std::str::FromStr;

use stopsign_core::NodeId;
use strum::VariantArray;
use winnow::ascii::digit1;
use winnow::combinator::{alt, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{none_of, one_of, take_while};

use super::Problem;
use crate::limits::{MAX_TIME, MAX_VALUE_BYTES};
use crate::text::shortened;
use crate::time::Millis;

pub(super) type Parsed<T> = Result<T, Problem>;

/// Each opening quote and what may close it. Slides and word processors curl them.
pub(super) const QUOTES: [(char, &str); 6] =
    [('"', "\""), ('“', "”“\""), ('”', "”"), ('„', "“”"), ('\'', "'"), ('‘', "’'")];

pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    /// Where `rest` ends in the whole text.
    end: usize,
    /// What was read last.
    pub last: Range<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str, start: usize) -> Self {
        let rest = line.trim_start_matches(is_blank);
        Self { rest, end: start + line.len(), last: start..start }
    }

    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.last = self.offset()..self.offset() + bytes;
        self.rest = rest.trim_start_matches(is_blank);
        taken
    }

    fn peek_until(&self, ends: &[char]) -> &'a str {
        self.rest
            .split(|it| is_blank(it) || it == '#' || ends.contains(&it))
            .next()
            .unwrap_or_default()
    }

    pub fn peek(&self) -> &'a str {
        self.peek_until(&[])
    }

    pub fn rest_of_line(&mut self) -> &'a str {
        self.take(self.rest.trim_end_matches(is_blank).len())
    }

    /// Blames what was read last.
    pub fn blame<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
        Err(Problem::unusable(self.last.clone(), message, help))
    }

    /// Blames the next word for not being `wanted`.
    pub fn expected<T>(&self, wanted: &str, help: impl Into<String>) -> Parsed<T> {
        let word = self.peek();
        if word.is_empty() {
            let end = self.last.end;
            return Err(Problem::unusable(end..end, format!("{wanted} is missing"), help));
        }
        let message = format!("expected {wanted}, found `{}`", shortened(word, 40));
        let help = match word.contains(char::is_control) {
            true => "remove the control characters, such as a terminal's colour codes".into(),
            false => help.into(),
        };
        Err(Problem::unusable(self.offset()..self.offset() + word.len(), message, help))
    }

    /// `allowed` are the keywords that could still have come.
    pub fn finish(&self, allowed: &[&str]) -> Parsed<()> {
        if self.is_done() {
            return Ok(());
        }
        let help = self.nearest(allowed.iter().copied());
        let otherwise = "write one statement a line, and put quotes round a value with spaces";
        self.expected("the end of the statement", help.unwrap_or_else(|| otherwise.into()))
    }

    fn is_next(&self, keyword: &str) -> bool {
        let plain = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_lowercase() };
        self.peek().bytes().map(plain).eq(keyword.bytes().map(plain))
    }

    /// Takes `keyword` if it is next. Case makes no difference, nor does `-` for `_`.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let found = self.is_next(keyword);
        if found {
            self.take(keyword.len());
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
        if let Some((_, choice)) = choices.clone().find(|(name, _)| self.accept(name.as_ref())) {
            return Ok(choice);
        }
        let names: Vec<_> = choices.map(|(name, _)| name.as_ref().to_owned()).collect();
        let nearest = self.nearest(names.iter().map(String::as_str));
        self.expected(what, nearest.unwrap_or_else(|| format!("write `{}`", names.join("`, `"))))
    }

    pub fn nearest<'b>(&self, keywords: impl Iterator<Item = &'b str>) -> Option<String> {
        let word = shortened(self.peek(), 40).to_lowercase();
        let distances =
            keywords.map(|it| (strsim::damerau_levenshtein(&word, &it.to_lowercase()), it));
        let (distance, nearest) = distances.min()?;
        (distance <= word.len().div_ceil(3)).then(|| format!("did you mean `{nearest}`?"))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Parsed<T> {
        let word = self.peek();
        let help = || format!("write a whole number from {} to {}", range.start(), range.end());
        match word.replace('−', "-").parse().ok().filter(|number| range.contains(number)) {
            Some(number) => {
                self.take(word.len());
                Ok(number)
            }
            None => self.expected(what, help()),
        }
    }

    fn peek_digits_of_id(&self) -> Option<(&'a str, &'a str)> {
        let word = self.peek_until(&[',', '|']);
        let digits = word.strip_prefix(['n', 'N']).unwrap_or(word);
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then_some((word, digits))
    }

    /// A node's id, which may be 0 if `lowest` is.
    fn id_from(&mut self, lowest: u16) -> Parsed<NodeId> {
        let found = self.peek_digits_of_id();
        let Some((word, id)) = found
            .and_then(|(word, digits)| Some((word, digits.parse().ok()?)))
            .filter(|(_, id)| *id >= lowest)
        else {
            return self.expected("a node", "write an id from 1 to 65535, as `3` or `n3`");
        };
        self.take(word.len());
        Ok(NodeId(id))
    }

    pub fn id(&mut self) -> Parsed<NodeId> {
        self.id_from(1)
    }

    /// One or more, parted by spaces, commas or both.
    pub fn ids_from(&mut self, lowest: u16) -> Parsed<Vec<NodeId>> {
        let mut ids = Vec::new();
        while ids.is_empty() || self.peek_digits_of_id().is_some() {
            // No list that makes sense comes near this, and long ones are slow to check.
            if ids.len() == 64 {
                return self.blame("this list is too long", "a run can have 16 machines at most");
            }
            ids.push(self.id_from(lowest)?);
            while self.accept_symbol(",") {}
        }
        Ok(ids)
    }

    pub fn ids(&mut self) -> Parsed<Vec<NodeId>> {
        self.ids_from(1)
    }

    /// A word or a quoted string, of any length.
    pub fn text(&mut self, what: &str) -> Parsed<Rc<str>> {
        let quote = QUOTES
            .iter()
            .find_map(|&(opening, closing)| Some((self.rest.strip_prefix(opening)?, closing)));
        let Some((mut inside, closing)) = quote else {
            if self.is_done() {
                return self.expected(what, "write a word, or any text in quotes");
            }
            return Ok(self.take(self.peek().len()).into());
        };
        let closes = |character| closing.contains(character);
        let character =
            alt((preceded('\\', one_of(|it| it == '\\' || closes(it))), none_of(closes)));
        let text: Result<String, EmptyError> =
            terminated(repeat(0.., character), one_of(closes)).parse_next(&mut inside);
        let Ok(text) = text else {
            self.rest_of_line();
            return self.blame(
                "this quote is never closed",
                "end the text with a matching quote on the same line",
            );
        };
        self.take(self.rest.len() - inside.len());
        Ok(text.into())
    }

    pub fn value(&mut self, what: &str) -> Parsed<Rc<str>> {
        let text = self.text(what)?;
        if text.len() > MAX_VALUE_BYTES {
            let message = format!("{what} of {} bytes is too long", text.len());
            return self.blame(message, format!("the limit is {MAX_VALUE_BYTES} bytes"));
        }
        Ok(text)
    }

    pub fn time(&mut self) -> Parsed<Millis> {
        let mut rest = self.rest;
        let unit = take_while(1.., char::is_alphabetic).verify_map(|unit: &str| {
            [("ms", 0), ("s", 3)].into_iter().find(|(name, _)| unit.eq_ignore_ascii_case(name))
        });
        let parts: Result<_, EmptyError> =
            (digit1, opt(preceded('.', digit1)), take_while(0.., is_blank), unit)
                .parse_next(&mut rest);
        let Ok((whole, fraction, _, (_, places))) = parts else {
            return self
                .expected("a time", "write it with its unit, `ms` or `s`: `200ms`, `3s`, `1.5s`");
        };
        self.take(self.rest.len() - rest.len());
        let fraction = fraction.unwrap_or_default().trim_end_matches('0');
        if fraction.len() > places {
            return self.blame(
                "this time is not a whole number of milliseconds",
                "round it to a millisecond",
            );
        }
        match format!("{whole}{fraction:0<places$}").parse() {
            Ok(time @ ..=MAX_TIME) => Ok(time),
            _ => self.blame("this time is too long", "a run can last 6 hours (21600s) at most"),
        }
    }
}
