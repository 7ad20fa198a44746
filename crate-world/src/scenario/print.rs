//! Writing scenarios as text.

use std::fmt::{self, Display, Formatter};

use stopsign_core::{NodeId, Quorums, Seal};

use super::expectation::{CallClaim, Content, Count, Expectation, NodeClaim};
use super::parse_action::selector_keywords;
use super::spelling::{QUOTES, is_blank, spells};
use super::statement::{Answer, Cue, Scenario, Statement, Target};
use crate::action::{
    Action, ChaosKinds, CrashPoint, Cut, Intervention, Reconfiguration, Selector, Which,
};
use crate::catalog::Request;
use crate::condition::{Condition, Links};
use crate::envelope::Pattern;
use crate::setup::Setup;
use crate::time::{Span, SpanRange};

/// Text, quoted if it would otherwise read as something else.
struct Value<'a>(&'a str);

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.0;
        let mut keywords = selector_keywords().chain(["nothing", "noop", "stop"]);
        let needs_quotes = text.is_empty()
            || text.contains(|character| is_blank(character) || character == '#')
            || text.starts_with(QUOTES.map(|(opening, _)| opening))
            || keywords.any(|keyword| spells(text, keyword));
        if needs_quotes {
            write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
        } else {
            f.write_str(text)
        }
    }
}

fn ids(ids: &[NodeId]) -> String {
    ids.iter().map(|id| id.0.to_string()).collect::<Vec<_>>().join(" ")
}

fn sizes(Quorums { read, write }: Quorums) -> String {
    format!("read {read} write {write}")
}

/// ` keyword value`, or nothing.
fn part(keyword: &str, value: Option<impl Display>) -> String {
    let space = if keyword.is_empty() { "" } else { " " };
    value.map(|value| format!("{space}{keyword} {value}")).unwrap_or_default()
}

/// The `format` line and the statements that differ from the defaults, one a line.
impl Display for Setup {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lines = |setup: &Self| {
            [
                format!("title {}", setup.title),
                match setup.voters[..] {
                    // A lone number could be a count.
                    [only] => format!("nodes {only}"),
                    _ => format!("nodes {}", ids(&setup.voters)),
                },
                format!("learners {}", ids(&setup.learners)),
                format!("configuration {}", setup.configuration),
                format!("mode {}", setup.mode),
                format!("quorums {}", setup.quorums.map(sizes).unwrap_or_default()),
                format!("seed {}", setup.seed),
                format!("latency {}", SpanRange(setup.latency)),
                format!("timeout {}", SpanRange(setup.timeout)),
                format!("grace {}", Span(setup.grace)),
                format!("deadline {}", Span(setup.deadline)),
                format!("handover {}", if setup.manual_handover { "manual" } else { "automatic" }),
            ]
        };
        writeln!(f, "format {}", self.rules.format())?;
        for (line, default) in lines(self).into_iter().zip(lines(&Self::default())) {
            if line != default {
                writeln!(f, "{line}")?;
            }
        }
        self.rules.disabled().try_for_each(|rule| writeln!(f, "disable {rule}"))
    }
}

impl Display for Scenario {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.setup, if self.lines.is_empty() { "" } else { "\n" })?;
        self.statements().try_for_each(|statement| writeln!(f, "{statement}"))
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Act(action) => action.fmt(f),
            Self::Expect(expectation) => write!(f, "expect {expectation}"),
            Self::Say(text) => write!(f, "say {text}"),
            Self::Cue(cue) => cue.fmt(f),
        }
    }
}

impl Pattern {
    /// Its words, each after a space.
    fn words(&self) -> String {
        [
            part("", self.name.as_deref().map(Value)),
            part("", self.kind),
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

impl Display for Content {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Noop => f.write_str("noop"),
            Self::Stop => f.write_str("stop"),
            Self::Value(text) => Value(text).fmt(f),
        }
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => count.fmt(f),
            Self::AtLeast(1) => f.write_str("some"),
            Self::AtLeast(count) => write!(f, "at least {count}"),
            Self::AtMost(count) => write!(f, "at most {count}"),
        }
    }
}

impl Display for NodeClaim {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Standing(standing) => standing.fmt(f),
            Self::Paused => f.write_str("paused"),
            Self::Seal(Seal::Open) => f.write_str("unsealed"),
            Self::Seal(Seal::Pending) => f.write_str("sealed pending"),
            Self::Seal(Seal::Decided) => f.write_str("sealed decided"),
            Self::Configuration(id) => write!(f, "configuration {id}"),
            Self::Applied(slot) => write!(f, "applied {slot}"),
            Self::Key(key, content) => write!(f, "key {} {content}", Value(key)),
        }
    }
}

impl Display for CallClaim {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ok(result) => write!(f, "ok{}", part("", result.as_ref())),
            Self::OkWithin(result, time) => {
                write!(f, "ok{} within {}", part("", result.as_ref()), Span(*time))
            }
            Self::Pending => f.write_str("pending"),
            Self::Unknown => f.write_str("unknown"),
            Self::Unavailable => f.write_str("unavailable"),
        }
    }
}

impl Display for Expectation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outcome(None) => f.write_str("ok"),
            Self::Outcome(Some(refusal)) => write!(f, "refused {}", refusal.name()),
            Self::Node(nodes, claim) => write!(f, "node {} {claim}", ids(nodes)),
            Self::Voters(voters) => write!(f, "voters {}", ids(voters)),
            Self::Log(slot, content) => write!(f, "log {slot} {content}"),
            Self::Chosen { slot, content, configuration } => {
                write!(f, "chosen {slot} {content}{}", part("in configuration", *configuration))
            }
            Self::Abandoned(slot) => write!(f, "abandoned {slot}"),
            Self::Traffic { rejected, count, pattern } => {
                write!(
                    f,
                    "{} {count}{}",
                    if *rejected { "rejected" } else { "sent" },
                    pattern.words()
                )
            }
            Self::Call(client, claim) => write!(f, "call {} {claim}", Value(client)),
            Self::Leader => f.write_str("leader"),
            Self::Elections(count) => write!(f, "elections {count}"),
            Self::Answered => f.write_str("answered"),
            Self::Safe => f.write_str("safe"),
            Self::Progress(progress) => f.write_str(if *progress { "progress" } else { "stall" }),
            Self::Violation(check) => write!(f, "violation{}", part("", *check)),
        }
    }
}

impl Display for Cue {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Point(target) => write!(f, "point {target}"),
            Self::Ask(text) => write!(f, "ask {text}"),
            Self::Answer(Answer { text, explanation, is_right }) => {
                write!(f, "{} {text} | {explanation}", if *is_right { "right" } else { "wrong" })
            }
            Self::Challenge(text) => write!(f, "challenge {text}"),
            Self::Hint(text) => write!(f, "hint {text}"),
            Self::Goal(goal) => write!(f, "goal {goal}"),
        }
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(id) => write!(f, "node {}", id.0),
            Self::Slot(slot, None) => write!(f, "slot {slot}"),
            Self::Slot(slot, Some(id)) => write!(f, "slot {slot} at {}", id.0),
            Self::Envelope(selector) => write!(f, "envelope {selector}"),
            Self::Call(client) => write!(f, "call {}", Value(client)),
        }
    }
}
