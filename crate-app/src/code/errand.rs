//! What the page asks of the sandbox, and how that answers.

use std::rc::Rc;

use stopsign_scenario::history::History;
use stopsign_scenario::without_recording;
use stopsign_world::guest::{Guest, Program};

/// Code that the user has agreed to run, and all that it has answered so far.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveNode {
    pub code: Rc<str>,
    pub(crate) guest: Guest,
}

impl LiveNode {
    pub(crate) fn new(code: &str) -> Self {
        Self { code: code.into(), guest: Guest::recorded() }
    }
}

/// Scenarios for the sandbox to run over a node, so that the page can then play them.
#[derive(Debug)]
pub struct Errand {
    pub node: LiveNode,
    pub scenarios: Vec<String>,
}

impl Errand {
    pub(crate) fn new<'a>(node: &LiveNode, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let scenarios = texts.into_iter().map(|text| without_recording(text).into()).collect();
        Self { node: node.clone(), scenarios }
    }
}

/// The sandbox's side of the errands for one node.
pub struct Recordist {
    guest: Guest,
    bytes_sent: usize,
}

impl Recordist {
    pub fn new(program: impl Program + 'static) -> Self {
        Self { guest: Guest::recording(program), bytes_sent: 0 }
    }

    /// The lines that the scenarios add to the recording. An error says how the node broke down.
    pub fn record(&mut self, scenarios: &[String]) -> Result<String, String> {
        for scenario in scenarios {
            // The page meets the same problem in its own run, and shows it there.
            History::under(self.guest.clone(), scenario).ok();
        }
        if let Some(trouble) = self.guest.breakdown() {
            return Err(format!("{trouble}\n{}", trouble.help()));
        }
        let lines = self.guest.recording_from(self.bytes_sent).unwrap_or_default();
        self.bytes_sent += lines.len();
        Ok(lines)
    }
}
