//! Whatever answers a guest's requests, and what can go wrong with it.

use std::fmt;
use std::rc::Rc;

use crate::limits::MAX_GUEST_REQUESTS;
use crate::text::shortened;

/// How many characters of a request or an answer a message shows.
const SHOWN: usize = 600;

/// A process, or a class in a worker.
pub trait Program {
    /// Sends `requests`, which are lines of JSON, and adds one line to `answers` for each.
    /// The error is a clause such as `exited with status 1`, about the first that got no answer.
    fn ask(&mut self, requests: &[String], answers: &mut Vec<String>) -> Result<(), String>;

    /// What it has written to its log since this was last called.
    fn take_log(&mut self) -> String;

    /// Begins again, with no instances and nothing else left in its memory.
    fn restart(&mut self) -> Result<(), String>;
}

/// Why a run over a guest cannot go on. None of these is a finding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    #[error("the recording of the node’s answers does not go this way")]
    Unanswered,
    #[error("the node cannot run with {members} members: {reason}")]
    Unfit { members: usize, reason: Rc<str> },
    #[error("an instance of a node can have {MAX_GUEST_REQUESTS} requests at most")]
    TooLong,
    #[error("the node {}", .0.what)]
    Broken(Rc<Breakdown>),
}

impl Trouble {
    pub fn help(&self) -> String {
        match self {
            Self::Unanswered => {
                "only the node itself can say what it would do; run it with `--node`"
            }
            Self::Unfit { .. } => "give `nodes` and stop signs a number of voters that it takes",
            Self::TooLong => "shorten the run",
            Self::Broken(breakdown) => return breakdown.to_string(),
        }
        .into()
    }
}

/// The program has broken the protocol, and is asked nothing more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breakdown {
    /// A clause.
    pub what: String,
    /// The request and the answers that show it, each after its name.
    pub evidence: Vec<(&'static str, String)>,
    /// The end of its log.
    pub log: String,
}

/// The evidence, a line each.
impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, text) in &self.evidence {
            writeln!(f, "{name}: {}", shortened(text, SHOWN))?;
        }
        match self.log.trim_end() {
            "" => f.write_str("its standard error is empty"),
            log => write!(f, "its standard error ends with:\n{log}"),
        }
    }
}
