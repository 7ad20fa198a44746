//! Writing actions as text.

use std::fmt::{self, Display, Formatter};

use stopsign_core::NodeId;

use super::clauses::{ids, part, sizes};
use super::spelling::{Value, kind_word};
use crate::action::{
    Action, ChaosKinds, CrashPoint, Cut, Intervention, Reconfiguration, Selector, Which,
};
use crate::catalog::Request;
use crate::condition::{Condition, Links};
use crate::envelope::Pattern;
use crate::time::{Span, SpanRange};

impl Pattern {
    /// Its words, each after a space.
    pub fn words(&self) -> String {
        [
            part("", self.name.as_deref().map(Value)),
            part("", self.kind.map(kind_word)),
            part("from", self.from.map(|id| id.0)),
            part("to", self.to.map(|id| id.0)),
            part("slot", self.slot),
            part("configuration", self.configuration),
        ]
        .concat()
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.words().trim_start())
    }
}

impl Selector {
    fn words(&self) -> String {
        match self.which {
            Which::All => format!(" all{}", self.pattern.words()),
            Which::AllHeld => format!(" all{} among held", self.pattern.words()),
            Which::NthHeld(nth) => {
                Self { which: Which::Nth(nth), ..self.clone() }.words() + " among held"
            }
            Which::Nth(nth) => self.pattern.words() + &part("number", (nth > 1).then_some(nth)),
        }
    }
}

impl Display for Selector {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.words().trim_start())
    }
}

impl Display for Cut {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(pattern) => write!(f, "block{}", pattern.words()),
            Self::Isolate(id) => write!(f, "isolate {}", id.0),
            Self::Partition(groups) => {
                write!(
                    f,
                    "partition {}",
                    groups.iter().map(|group| ids(group)).collect::<Vec<_>>().join(" | ")
                )
            }
        }
    }
}

impl Links {
    fn words(&self) -> String {
        let end = |keyword, list: &[NodeId]| part(keyword, (!list.is_empty()).then(|| ids(list)));
        end("from", &self.from) + &end("to", &self.to)
    }
}

/// `now` keeps a change from being read as a line of the set-up.
impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Latency(links, range) if links.is_all() => {
                write!(f, "latency {} now", SpanRange(*range))
            }
            Self::Latency(links, range) => {
                write!(f, "latency {}{}", SpanRange(*range), links.words())
            }
            Self::Loss(links, share) => write!(f, "loss {share}{}", links.words()),
            Self::Disk(id, time) => write!(f, "disk {} {}", id.0, Span(*time)),
            Self::Timeout(range) => write!(f, "timeout {} now", SpanRange(*range)),
            Self::Clients(at, every) => write!(f, "clients at {} every {}", ids(at), Span(*every)),
            Self::ClientsOff => f.write_str("clients off"),
        }
    }
}

impl ChaosKinds {
    /// ` keyword kind kind`, or nothing.
    fn words(self, keyword: &str) -> String {
        let names: Vec<&str> = self.iter().map(Into::into).collect();
        part(keyword, (!self.is_empty()).then(|| names.join(" ")))
    }
}

impl Display for Reconfiguration {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let parts = [
            if self.voters.is_empty() { "nobody".into() } else { ids(&self.voters) },
            part("learners", (!self.learners.is_empty()).then(|| ids(&self.learners))),
            part("configuration", self.configuration),
            part("mode", self.mode),
            part("quorums", self.quorums.map(sizes)),
            part("metadata", (!self.metadata.is_empty()).then_some(Value(&self.metadata))),
        ];
        f.write_str(&parts.concat())
    }
}

impl Display for Action {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Campaign(at) => write!(f, "campaign {}", at.0),
            Self::CampaignInRound(at, round) => write!(f, "campaign {} round {round}", at.0),
            Self::Propose { at, value } => write!(f, "propose {} {}", at.0, Value(value)),
            Self::Reconfigure { at, next } => write!(f, "reconfigure {} to {next}", at.0),
            Self::Handover { at, from } => {
                write!(f, "handover {}{}", at.0, part("from", from.map(|id| id.0)))
            }
            Self::Call { client, at, key, request } => {
                let (verb, argument) = match request {
                    Request::Put(value) => ("put", format!(" {}", Value(value))),
                    Request::Get => ("get", String::new()),
                    Request::Add(amount) => ("add", format!(" {amount}")),
                };
                write!(f, "call {} at {} {verb} {}{argument}", Value(client), at.0, Value(key))
            }
            Self::Deliver(selector) => write!(f, "deliver{}", selector.words()),
            Self::Intervene(intervention, selector) => {
                let words = selector.words();
                match intervention {
                    Intervention::Drop => write!(f, "drop{words}"),
                    Intervention::Duplicate => write!(f, "duplicate{words}"),
                    Intervention::Release => write!(f, "release{words}"),
                    Intervention::Delay(time) => write!(f, "delay{words} by {}", Span(*time)),
                    Intervention::Hold { name, until_handover } => {
                        let until = part("until", until_handover.then_some("handover"));
                        write!(f, "hold{words}{}{until}", part("as", name.as_deref().map(Value)))
                    }
                }
            }
            Self::Cut(cut) => cut.fmt(f),
            Self::Unblock(cut @ Cut::Block(_)) => write!(f, "un{cut}"),
            Self::Unblock(cut) => write!(f, "unblock {cut}"),
            Self::Set(condition) => condition.fmt(f),
            Self::Heal => f.write_str("heal"),
            Self::Crash(at) => write!(f, "crash {}", at.0),
            Self::ArmCrash(at, plan) => {
                let point = if plan.point == CrashPoint::BeforeSync { "sync" } else { "send" };
                write!(
                    f,
                    "crash {} before {point}{}",
                    at.0,
                    part("in", plan.in_handover.then_some("handover"))
                )
            }
            Self::Restart(at) => write!(f, "restart {}", at.0),
            Self::Pause(at) => write!(f, "pause {}", at.0),
            Self::Resume(at) => write!(f, "resume {}", at.0),
            Self::Wipe(at) => write!(f, "wipe {}", at.0),
            Self::Trim(at) => write!(f, "trim {}", at.0),
            Self::Tick { at, count } => {
                write!(f, "tick {}{}", at.0, part("", (*count != 1).then_some(count)))
            }
            Self::Settle => f.write_str("settle"),
            Self::Run(time) => write!(f, "run {}", Span(*time)),
            Self::Chaos(time, mix) => {
                let (with, without) = (mix.with.words("with"), mix.without.words("without"));
                write!(f, "chaos {}{with}{without}", Span(*time))
            }
            Self::Step(count) => write!(f, "step{}", part("", (*count != 1).then_some(count))),
            Self::Part { of, steps } => {
                write!(f, "{of} for {steps} step{}", if *steps == 1 { "" } else { "s" })
            }
        }
    }
}
