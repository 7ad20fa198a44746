//! A request and its answer, as a link in the life of an instance.

use std::cell::Cell;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::answer::{Answer, Show};

/// Stands for all the requests of a life so far. It holds only within one process.
pub(super) type Key = u64;

pub struct Exchange {
    /// `None` for a `start`.
    pub(super) earlier: Option<Rc<Exchange>>,
    pub(super) key: Key,
    /// How many requests the instance has had, this one included.
    pub(crate) count: u32,
    /// As JSON, without the instance.
    pub request: Box<str>,
    pub answer: Answer,
    /// Of this answer, or else of the latest that had one.
    pub show: Rc<Show>,
    /// What the program wrote to its log meanwhile. Only a guest that records keeps it.
    pub log: Box<str>,
    /// The fingerprint of the line as it came, which spares reading a repeat of it.
    pub(super) line: u64,
    /// Which of the program's processes gave this answer last.
    pub(super) process: Cell<u32>,
    /// Its place in the recording, from 1; 0 if it has none.
    pub(super) place: Cell<usize>,
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn key_after(earlier: Option<&Rc<Exchange>>, request: &str) -> Key {
    hash_of((earlier.map(|earlier| earlier.key), request))
}

impl Exchange {
    /// The error says what is wrong with `line`.
    pub(super) fn read(
        earlier: Option<&Rc<Self>>,
        request: &str,
        line: &str,
        log: &str,
    ) -> Result<Self, String> {
        let shown = earlier.map(|earlier| earlier.show.clone()).unwrap_or_default();
        let answer = Answer::read(line, &shown)?;
        Ok(Self {
            earlier: earlier.cloned(),
            key: key_after(earlier, request),
            count: earlier.map_or(1, |earlier| earlier.count + 1),
            request: request.into(),
            show: answer.show.clone().unwrap_or(shown),
            answer,
            log: log.into(),
            line: hash_of(line),
            process: Cell::default(),
            place: Cell::default(),
        })
    }

    /// Whether `line` gives the same answer, however it is spelt.
    pub(super) fn is_repeated_by(&self, line: &str) -> bool {
        let same = |again: Self| {
            let [one, other] = [&self.answer, &again.answer].map(|answer| {
                (&answer.save, &answer.send, &answer.decided, &answer.refused, &answer.error)
            });
            one == other && !self.show.is_drawn_unlike(&again.show)
        };
        self.line == hash_of(line)
            || Self::read(self.earlier.as_ref(), &self.request, line, "").is_ok_and(same)
    }

    /// What the instance showed before this request.
    pub fn shown_before(&self) -> Option<&Show> {
        Some(&self.earlier.as_ref()?.show)
    }

    /// Whether it changes how the node is drawn.
    pub(crate) fn redraws(&self) -> bool {
        self.answer.show.is_some()
            && self.shown_before().is_none_or(|before| before.is_drawn_unlike(&self.show))
    }
}

/// A life can be longer than the stack is deep.
impl Drop for Exchange {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut last_holder) = earlier.and_then(Rc::into_inner) {
            earlier = last_holder.earlier.take();
        }
    }
}

impl Hash for Exchange {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} → {}", self.request, self.answer)
    }
}
