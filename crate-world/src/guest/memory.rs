//! The exchanges that are known, and getting those that are not.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use super::exchange::{Exchange, Key, key_after};
use super::instances::{Instances, Question};
use super::program::{Breakdown, Program, Trouble};
use super::recording::Recording;
use super::request::Request;
use crate::kind::Kind;
use crate::limits::MAX_GUEST_REQUESTS;

/// Beyond this many it starts afresh, unless it records. Worlds keep the exchanges that they need.
const MOST_EXCHANGES: usize = 100_000;

/// One kind of node, for any number of runs. Copies share all that it knows.
#[derive(Clone)]
pub struct Guest(Rc<RefCell<Memory>>);

#[derive(Default)]
struct Memory {
    known: HashMap<Key, Rc<Exchange>>,
    instances: Option<Instances>,
    recording: Option<Recording>,
    /// Where it looks for what it lacks, in place of a program.
    source: Option<Guest>,
    kinds: Vec<Kind>,
    has_logged: bool,
    breakdown: Option<Rc<Breakdown>>,
    latest_trouble: Option<Trouble>,
}

impl Guest {
    /// For speed: it keeps no recording and no log.
    pub fn new(program: impl Program + 'static) -> Self {
        Self::of(Some(Instances::new(Box::new(program), false)), None)
    }

    /// It keeps every exchange, with what the program logged during it.
    pub fn recording(program: impl Program + 'static) -> Self {
        Self::of(Some(Instances::new(Box::new(program), true)), Some(Recording::default()))
    }

    /// It has no program, and knows only what it is given through [`Self::learn`].
    pub fn recorded() -> Self {
        Self::of(None, Some(Recording::default()))
    }

    /// It answers as this one is known to, and records only what it is asked.
    #[must_use]
    pub fn excerpt(&self) -> Self {
        let excerpt = Self::recorded();
        excerpt.0.borrow_mut().source = Some(self.clone());
        excerpt
    }

    fn of(instances: Option<Instances>, recording: Option<Recording>) -> Self {
        Self(Rc::new(RefCell::new(Memory { instances, recording, ..Memory::default() })))
    }

    pub fn has_program(&self) -> bool {
        self.0.borrow().instances.is_some()
    }

    /// The recording so far from byte `start` on, if it keeps one. It only ever grows.
    pub fn recording_from(&self, start: usize) -> Option<String> {
        Some(self.0.borrow().recording.as_ref()?.text().get(start..)?.into())
    }

    /// Takes the next line of a recording. The error says what is wrong with it.
    pub fn learn(&self, line: &str) -> Result<(), String> {
        let memory = &mut *self.0.borrow_mut();
        let exchange = memory.recording.as_ref().ok_or("it keeps no recording")?.read(line)?;
        memory.keep(Rc::new(exchange));
        Ok(())
    }

    /// How many requests its program has answered, repeats included.
    pub fn requests(&self) -> u64 {
        self.0.borrow().instances.as_ref().map_or(0, |instances| instances.requests)
    }

    /// The kinds of envelope that it has been seen to send.
    pub fn kinds(&self) -> Vec<Kind> {
        self.0.borrow().kinds.clone()
    }

    pub fn has_logged(&self) -> bool {
        self.0.borrow().has_logged
    }

    /// Starts the program afresh, and from then on trusts no answer until that has repeated it.
    pub fn distrust(&self) {
        let memory = &mut *self.0.borrow_mut();
        let outcome = memory.instances.as_mut().map(Instances::restart);
        if let Some(Err(breakdown)) = outcome {
            memory.break_down(breakdown);
        }
    }

    /// Once there is one, it stays.
    pub fn breakdown(&self) -> Option<Trouble> {
        self.0.borrow().breakdown.clone().map(Trouble::Broken)
    }

    /// What last stopped any world over it, since this was last called.
    pub fn take_trouble(&self) -> Option<Trouble> {
        self.0.borrow_mut().latest_trouble.take()
    }

    pub(crate) fn note_trouble(&self, trouble: &Trouble) {
        self.0.borrow_mut().latest_trouble = Some(trouble.clone());
    }

    /// For an answer that is well formed and makes no sense. `why` is a clause.
    pub(crate) fn reject(&self, exchange: &Exchange, why: &str) -> Trouble {
        let evidence = vec![
            ("request", exchange.request.to_string()),
            ("answer", exchange.answer.to_string()),
        ];
        self.blame(format!("gave a malformed answer: {why}"), evidence)
    }

    /// For a run that went otherwise after [`Self::distrust`]. Mostly the two answers are known already.
    pub fn report_unrepeatable(&self, instead: &str) -> Trouble {
        let what = "is not deterministic: a new process did not repeat the run";
        self.blame(what.into(), vec![("the second time", instead.into())])
    }

    fn blame(&self, what: String, evidence: Vec<(&'static str, String)>) -> Trouble {
        let memory = &mut *self.0.borrow_mut();
        let breakdown = match &mut memory.instances {
            Some(instances) => instances.breakdown(what, evidence),
            None => Breakdown { what, evidence, log: String::new() },
        };
        memory.break_down(breakdown)
    }

    /// The answer to `request` after `earlier`.
    pub(crate) fn ask(
        &self,
        earlier: Option<&Rc<Exchange>>,
        request: &Request<'_>,
    ) -> Result<Rc<Exchange>, Trouble> {
        let (memory, request) = (&mut *self.0.borrow_mut(), request.text());
        let key = key_after(earlier, &request);
        if let Some(known) = memory.trusted(key) {
            return Ok(known.clone());
        }
        let original =
            memory.source.as_ref().and_then(|source| source.0.borrow().known.get(&key).cloned());
        let copy = |original: Rc<Exchange>| {
            Exchange::read(earlier, &request, &original.answer.to_string(), &original.log).ok()
        };
        if let Some(copy) = original.and_then(copy) {
            return Ok(memory.keep(Rc::new(copy)));
        }
        if earlier.is_some_and(|earlier| earlier.count >= MAX_GUEST_REQUESTS) {
            return Err(Trouble::TooLong);
        }
        let first = memory.known.get(&key).cloned();
        memory.find_out(&[Question { earlier, request, first }])?.pop().ok_or(Trouble::Unanswered)
    }

    /// Sends requests that are likely to come soon, each to another instance, without waiting in between.
    pub(crate) fn foresee<'a>(
        &self,
        requests: impl Iterator<Item = (&'a Rc<Exchange>, Request<'a>)>,
    ) {
        let memory = &mut *self.0.borrow_mut();
        if memory.recording.is_none() {
            let question = |(earlier, request): (_, Request<'_>)| {
                let (earlier, request) = (Some(earlier), request.text());
                let key = key_after(earlier, &request);
                let first = memory.known.get(&key).cloned();
                memory.trusted(key).is_none().then_some(Question { earlier, request, first })
            };
            let questions: Vec<_> = requests.filter_map(question).collect();
            if questions.len() > 1 {
                // A breakdown stays, so the request that does come meets it.
                memory.find_out(&questions).ok();
            }
        }
    }
}

impl Memory {
    fn trusted(&self, key: Key) -> Option<&Rc<Exchange>> {
        let process = self.instances.as_ref().map_or(0, |instances| instances.process);
        self.known.get(&key).filter(|known| known.process.get() == process)
    }

    fn find_out(&mut self, questions: &[Question<'_>]) -> Result<Vec<Rc<Exchange>>, Trouble> {
        if let Some(breakdown) = &self.breakdown {
            return Err(Trouble::Broken(breakdown.clone()));
        }
        let instances = self.instances.as_mut().ok_or(Trouble::Unanswered)?;
        let answered = instances.ask(questions).map_err(|breakdown| self.break_down(breakdown))?;
        for (question, exchange) in questions.iter().zip(&answered) {
            if question.first.is_none() {
                self.keep(exchange.clone());
            }
        }
        Ok(answered)
    }

    fn keep(&mut self, exchange: Rc<Exchange>) -> Rc<Exchange> {
        self.has_logged |= !exchange.log.is_empty();
        for (_, body) in &exchange.answer.send {
            if !self.kinds.contains(&body.kind) {
                self.kinds.push(body.kind);
            }
        }
        match &mut self.recording {
            Some(recording) => recording.add(&exchange),
            None if self.known.len() >= MOST_EXCHANGES => self.known.clear(),
            None => {}
        }
        self.known.insert(exchange.key, exchange.clone());
        exchange
    }

    fn break_down(&mut self, breakdown: Breakdown) -> Trouble {
        Trouble::Broken(self.breakdown.get_or_insert(Rc::new(breakdown)).clone())
    }
}

impl PartialEq for Guest {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Guest {}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Guest")
    }
}
