//! The instances that live in a program, and bringing one to where a request is to be put.

use std::collections::HashMap;
use std::rc::Rc;

use super::exchange::{Exchange, Key};
use super::program::{Breakdown, Program};

/// Beyond this many, the half that were used longest ago are stopped.
const MOST_INSTANCES: usize = 128;
const LOG_LINES_IN_A_MESSAGE: usize = 20;
const LOG_BYTES_OF_A_REQUEST: usize = 4000;

/// A request that is to follow an exchange, or to start an instance.
pub(super) struct Question<'a> {
    pub earlier: Option<&'a Rc<Exchange>>,
    pub request: String,
    /// How an earlier process answered it, which this one must repeat.
    pub first: Option<Rc<Exchange>>,
}

#[derive(Clone, Copy)]
struct Instance {
    number: u64,
    /// The count of requests when it was last asked.
    used: u64,
}

/// What a line that is sent is for.
enum Purpose<'a> {
    Stop,
    Repeat(&'a Exchange),
    Ask(&'a Question<'a>, u64),
}

pub(super) struct Instances {
    program: Box<dyn Program>,
    /// By the key of each one's latest exchange.
    living: HashMap<Key, Instance>,
    started: u64,
    pub keeps_logs: bool,
    latest_log: String,
    /// Counts from 1.
    pub process: u32,
    /// Repeats included.
    pub requests: u64,
}

impl Instances {
    pub fn new(program: Box<dyn Program>, keeps_logs: bool) -> Self {
        let (living, latest_log) = Default::default();
        Self { program, living, started: 0, keeps_logs, latest_log, process: 1, requests: 0 }
    }

    pub fn restart(&mut self) -> Result<(), Breakdown> {
        self.living.clear();
        self.process += 1;
        self.program.restart().map_err(|what| self.breakdown(what, Vec::new()))
    }

    /// Puts the questions, each to another instance, in one batch with the repeats that they need.
    pub fn ask(&mut self, questions: &[Question<'_>]) -> Result<Vec<Rc<Exchange>>, Breakdown> {
        let mut batch = Vec::from_iter(self.surplus().into_iter().map(|id| (id, Purpose::Stop)));
        for question in questions {
            let number = self.lead_up_to(question.earlier, &mut batch);
            // Only a request that is alone in its batch is known to have written the log.
            if self.keeps_logs && !batch.is_empty() {
                self.send(&std::mem::take(&mut batch))?;
            }
            batch.push((number, Purpose::Ask(question, number)));
        }
        self.send(&batch)
    }

    fn surplus(&mut self) -> Vec<u64> {
        if self.living.len() <= MOST_INSTANCES {
            return Vec::new();
        }
        let mut uses: Vec<_> = self.living.values().map(|instance| instance.used).collect();
        uses.sort_unstable();
        let stopped = self.living.extract_if(|_, instance| instance.used <= uses[uses.len() / 2]);
        let mut numbers: Vec<_> = stopped.map(|(_, instance)| instance.number).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Takes the living instance that is nearest before `latest`, or else a new one, and adds the
    /// requests that it has yet to have.
    fn lead_up_to<'a>(
        &mut self,
        mut latest: Option<&'a Rc<Exchange>>,
        batch: &mut Vec<(u64, Purpose<'a>)>,
    ) -> u64 {
        let mut missed = Vec::new();
        let number = loop {
            let Some(exchange) = latest else {
                self.started += 1;
                break self.started;
            };
            if let Some(instance) = self.living.remove(&exchange.key) {
                break instance.number;
            }
            missed.push(&**exchange);
            latest = exchange.earlier.as_ref();
        };
        batch.extend(missed.into_iter().rev().map(|exchange| (number, Purpose::Repeat(exchange))));
        number
    }

    fn send(&mut self, batch: &[(u64, Purpose<'_>)]) -> Result<Vec<Rc<Exchange>>, Breakdown> {
        let line = |(number, purpose): &(u64, Purpose<'_>)| {
            let request: &str = match purpose {
                Purpose::Stop => r#"{"type":"stop"}"#,
                Purpose::Repeat(exchange) => &exchange.request,
                Purpose::Ask(question, _) => &question.request,
            };
            format!(r#"{{"instance":{number},{}"#, &request[1..])
        };
        let (requests, mut answers) = (Vec::from_iter(batch.iter().map(line)), Vec::new());
        let outcome = self.program.ask(&requests, &mut answers);
        let log = if self.keeps_logs { self.take_log() } else { String::new() };
        let mut fresh = Vec::new();
        for (((_, purpose), request), answer) in batch.iter().zip(&requests).zip(&answers) {
            self.requests += 1;
            let evidence = || vec![("request", request.clone()), ("answer", answer.clone())];
            match *purpose {
                Purpose::Stop => {}
                Purpose::Repeat(first) if first.is_repeated_by(answer) => {
                    first.process.set(self.process)
                }
                Purpose::Repeat(first) => return Err(self.inconsistency(first, answer)),
                Purpose::Ask(Question { earlier, request, first }, number) => {
                    let repeated = first.as_ref().filter(|first| first.is_repeated_by(answer));
                    let read = || Exchange::read(*earlier, request, answer, &log).map(Rc::new);
                    let exchange = repeated.cloned().map_or_else(read, Ok).map_err(|why| {
                        self.breakdown(format!("gave a malformed answer: {why}"), evidence())
                    })?;
                    if let (Some(first), None) = (first, repeated) {
                        return Err(self.inconsistency(first, answer));
                    }
                    exchange.process.set(self.process);
                    self.living.insert(exchange.key, Instance { number, used: self.requests });
                    fresh.push(exchange);
                }
            }
        }
        let unanswered = requests.get(answers.len()).or(requests.last());
        let evidence = Vec::from_iter(unanswered.map(|request| ("request", request.clone())));
        outcome.map(|()| fresh).map_err(|what| self.breakdown(what, evidence))
    }

    /// A second answer to the request of `first`, which differs.
    fn inconsistency(&mut self, first: &Exchange, second: &str) -> Breakdown {
        let what = format!(
            "is not deterministic: after the same requests, request {} of an instance got two \
             answers. It may use no clock, no randomness but `seed`, and nothing shared between instances",
            first.count
        );
        let shown = Exchange::read(first.earlier.as_ref(), &first.request, second, "");
        let second = shown.map_or(second.into(), |second| second.answer.to_string());
        let evidence = vec![
            ("request", first.request.to_string()),
            ("first answer", first.answer.to_string()),
            ("second answer", second),
        ];
        self.breakdown(what, evidence)
    }

    pub fn breakdown(&mut self, what: String, evidence: Vec<(&'static str, String)>) -> Breakdown {
        self.take_log();
        let lines: Vec<_> = self.latest_log.lines().collect();
        let log = lines[lines.len().saturating_sub(LOG_LINES_IN_A_MESSAGE)..].join("\n");
        Breakdown { what, evidence, log }
    }

    fn take_log(&mut self) -> String {
        let end = |text: &str| {
            text[text.ceil_char_boundary(text.len().saturating_sub(LOG_BYTES_OF_A_REQUEST))..]
                .into()
        };
        let log: String = end(&self.program.take_log());
        if !log.is_empty() {
            self.latest_log = end(&(std::mem::take(&mut self.latest_log) + &log));
        }
        log
    }
}
