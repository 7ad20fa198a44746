//! Writing a set-up as text.

use std::fmt::{self, Display, Formatter};

use super::clauses::{ids, sizes};
use super::spelling::Value;
use crate::names::Names;
use crate::setup::Setup;
use crate::time::{Span, SpanRange};

/// The `format` line and the statements that differ from the defaults, one a line.
impl Display for Setup {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let lines = |setup: &Self| {
            [
                if setup.is_homework { "homework" } else { "" }.into(),
                format!("title {}", setup.title),
                setup
                    .hidden
                    .iter()
                    .fold("hide".to_owned(), |line, &topic| line + " " + topic.into()),
                match setup.voters[..] {
                    // A lone number could be a count.
                    [only] => format!("nodes {only}"),
                    _ => format!("nodes {}", ids(&setup.voters)),
                },
                format!("learners {}", ids(&setup.learners)),
                format!("proposers {}", ids(&setup.proposers)),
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
        write!(f, "{}", self.names)?;
        self.rules.disabled().try_for_each(|rule| writeln!(f, "disable {rule}"))
    }
}

/// A `name` line for each.
impl Display for Names {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.all().iter().try_for_each(|(id, name)| writeln!(f, "name {} {}", id.0, Value(name)))
    }
}
