//! Writing scenarios as text.

use std::fmt::{self, Display, Formatter};

use stopsign_core::Seal;
use stopsign_world::notation::{Value, ids, part};
use stopsign_world::text::counted;
use stopsign_world::time::Span;

use crate::claims::{BallotClaim, CallClaim, Content, Count, NodeClaim};
use crate::expectation::Expectation;
use crate::statement::{Answer, Cue, Scenario, Statement, Target};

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
            Self::Promised(None) => f.write_str("promised nothing"),
            Self::Promised(Some(ballot)) => write!(f, "promised {ballot}"),
            Self::Voted(slot, content, ballot) => {
                write!(f, "voted {slot} {content}{}", part("in", *ballot))
            }
        }
    }
}

impl Display for BallotClaim {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.round.fmt(f)?;
        self.node.map_or(Ok(()), |node| write!(f, ".{}", node.0))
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
            Self::Then(goal) => write!(f, "then {goal}"),
            Self::MostActions(most) => {
                write!(f, "goal at most {}", counted(*most as usize, "action"))
            }
            Self::Allow(keywords) => write!(f, "allow {}", keywords.join(" ")),
            Self::Attempt => f.write_str("attempt"),
            Self::Option(text) => write!(f, "option {text}"),
            Self::Picked { question, option } => {
                write!(f, "answer {} {}", question + 1, option + 1)
            }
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
