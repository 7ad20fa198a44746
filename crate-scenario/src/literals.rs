//! Reading numbers, node ids, values and times.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::str::FromStr;

use stopsign_core::NodeId;
use stopsign_world::limits::{MAX_MACHINES, MAX_TIME, MAX_VALUE_BYTES};
use stopsign_world::notation::{QUOTES, is_blank, spells};
use stopsign_world::text::{LINE_BREAKS, shortened};
use stopsign_world::time::Millis;
use stopsign_world::world::ActionError;
use winnow::ascii::digit1;
use winnow::combinator::{alt, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{none_of, one_of, take_while};

use crate::cursor::{Cursor, Parsed};
use crate::spelling::COMMAS;

/// Each name of a unit of time, and its milliseconds. A name may take an `s`.
const UNITS: [(&str, u64); 11] = [
    ("ms", 1),
    ("msec", 1),
    ("millisecond", 1),
    ("s", 1000),
    ("sec", 1000),
    ("second", 1000),
    ("m", 60_000),
    ("min", 60_000),
    ("minute", 60_000),
    ("h", 3_600_000),
    ("hour", 3_600_000),
];

impl<'a> Cursor<'a> {
    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Parsed<T> {
        let word = self.peek();
        let help = || format!("write a whole number from {} to {}", range.start(), range.end());
        match word.replace(['−', '–'], "-").parse().ok().filter(|number| range.contains(number))
        {
            Some(number) => {
                self.take(word.len());
                Ok(number)
            }
            None => self.expected(what, &help()),
        }
    }

    fn peek_digits_of_id(&self) -> Option<(&'a str, &'a str)> {
        let word = self.peek_until(|next| next == '|' || COMMAS.contains(&next));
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
            return self.expected("a node", "write an id from 1 to 65535");
        };
        self.take(word.len());
        Ok(NodeId(id))
    }

    pub fn id(&mut self) -> Parsed<NodeId> {
        self.id_from(1).inspect(|_| self.id_end = self.last.end)
    }

    /// One or more, parted by spaces, commas or both.
    pub fn ids_from(&mut self, lowest: u16) -> Parsed<Vec<NodeId>> {
        let mut ids = Vec::new();
        while ids.is_empty() || self.peek_digits_of_id().is_some() {
            // No list that makes sense comes near this, and long ones are slow to check.
            if ids.len() == 64 {
                let help = format!("a run can have {MAX_MACHINES} machines at most");
                return self.blame("the list of nodes is too long", help);
            }
            ids.push(self.id_from(lowest)?);
            self.skip_commas();
        }
        Ok(ids)
    }

    pub fn skip_commas(&mut self) {
        self.rest = self.rest.trim_start_matches(|next| is_blank(next) || COMMAS.contains(&next));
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
            return Ok(self.take_bare_value().into());
        };
        let closes = |character| closing.contains(character);
        let character = alt((
            preceded('\\', one_of(|next| next == '\\' || closes(next))),
            none_of((closes, LINE_BREAKS)),
        ));
        let text: Result<String, EmptyError> =
            terminated(repeat(0.., character), one_of(closes)).parse_next(&mut inside);
        let Ok(text) = text else {
            let message =
                format!("the quote in `{}` is never closed", shortened(&self.rest_of_line(), 40));
            return self.blame(message, "end the text with a matching quote on the same line");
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

    /// One amount, or several as in `1m30s`.
    pub fn time(&mut self) -> Parsed<Millis> {
        let start = self.offset();
        let (mut total, mut unit) = self.amount_of_time()?;
        // Units must fall, or `latency 1ms 40ms` would read as 41 ms.
        while self.rest.starts_with(|first: char| first.is_ascii_digit())
            && self.clone().amount_of_time().is_ok_and(|(_, next)| next < unit)
        {
            let more;
            (more, unit) = self.amount_of_time()?;
            total += more;
        }
        self.last.start = start;
        match total {
            ..=MAX_TIME => Ok(total),
            _ => self.blame("this time is too long", ActionError::TooLong.to_string()),
        }
    }

    /// The least and the most, as in `1ms..40ms`. One time is both.
    pub fn time_range(&mut self) -> Parsed<(Millis, Millis)> {
        let least = self.time()?;
        let ranged = ["...", "..", "…", "–", "-"].iter().any(|dash| self.accept_symbol(dash));
        let most = if ranged { self.time()? } else { least };
        if most < least {
            return self.blame("the range ends before it starts", "put the shorter time first");
        }
        Ok((least, most))
    }

    /// A number with a unit: their product, and the unit.
    fn amount_of_time(&mut self) -> Parsed<(Millis, u64)> {
        let mut rest = self.rest;
        let unit = take_while(1.., char::is_alphabetic).verify_map(|word: &str| {
            let named = |word| UNITS.into_iter().find(|(name, _)| spells(word, name));
            named(word).or_else(|| named(word.strip_suffix(['s', 'S'])?))
        });
        let parts: Result<_, EmptyError> =
            (digit1, opt(preceded('.', digit1)), take_while(0.., is_blank), unit)
                .parse_next(&mut rest);
        let Ok((whole, fraction, _, (_, unit))) = parts else {
            return self.expected("a time", "write it like `200ms`, `1.5s`, `2min` or `1h`");
        };
        let written = shortened(self.take(self.rest.len() - rest.len()), 40);
        let fraction = fraction.unwrap_or_default().trim_end_matches('0');
        let in_millis = |digits: &str| digits.parse::<u64>().ok()?.checked_mul(unit);
        let scale = 10u64.checked_pow(fraction.len() as u32);
        let part = in_millis(&format!("0{fraction}")).zip(scale);
        let Some((part, scale)) = part.filter(|(part, scale)| part % scale == 0) else {
            let message = format!("`{written}` is not a whole number of milliseconds");
            return self.blame(message, "round it to a millisecond");
        };
        match in_millis(whole).and_then(|whole| whole.checked_add(part / scale)) {
            Some(time) if time <= MAX_TIME.into() => Ok((time as Millis, unit)),
            _ => self.blame(format!("`{written}` is too long"), ActionError::TooLong.to_string()),
        }
    }
}
