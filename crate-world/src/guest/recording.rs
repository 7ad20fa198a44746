//! Exchanges as text, one a line, from which a run can be played without its program.
//!
//! A line is `[BACK, REQUEST, ANSWER, LOG]`. The instance's previous exchange stands `BACK` lines
//! earlier, and a `start` has 0. So lines can be added for ever, and two recordings can be joined.

use std::rc::Rc;

use serde_json::value::RawValue;

use super::exchange::Exchange;
use super::json::quoted;

/// The line of a scenario after which its recording stands.
pub const RECORDING_MARK: &str = "recording";

#[derive(Default)]
pub(super) struct Recording {
    exchanges: Vec<Rc<Exchange>>,
    text: String,
}

impl Recording {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn add(&mut self, exchange: &Rc<Exchange>) {
        self.exchanges.push(exchange.clone());
        let place = self.exchanges.len();
        exchange.place.set(place);
        let back = exchange.earlier.as_ref().map_or(0, |earlier| place - earlier.place.get());
        let Exchange { request, answer, log, .. } = &**exchange;
        self.text += &format!("[{back},{request},{answer},{}]\n", quoted(log));
    }

    /// Reads a line that is to be the next. The error says what is wrong with it.
    pub fn read(&self, line: &str) -> Result<Exchange, String> {
        let (back, request, answer, log): (usize, &RawValue, &RawValue, String) =
            serde_json::from_str(line).map_err(|error| error.to_string())?;
        let earlier = match self.exchanges.len().checked_sub(back) {
            Some(index) => self.exchanges.get(index),
            None => return Err("it follows a line that is missing".into()),
        };
        Exchange::read(earlier, request.get(), answer.get(), &log)
    }
}
