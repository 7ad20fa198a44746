//! `--node COMMAND`: a node of the user's own, in place of the core.

use stopsign_scenario::history::History;
use stopsign_scenario::{
    Premises, Problem, Run, Scenario, is_too_large, with_format_line, with_recording,
};
use stopsign_world::guest::{Guest, Trouble};
use stopsign_world::limits::MAX_SCENARIO_BYTES;
use stopsign_world::rule::Rules;
use stopsign_world::world::World;

use crate::console::Console;
use crate::process::Process;
use crate::source::Source;

/// A program and its arguments.
#[derive(Clone, Debug)]
pub struct NodeCommand(Vec<String>);

#[derive(clap::Args)]
pub struct NodeOption {
    /// Run this program in place of the built-in core, such as "python3 paxos.py". No shell runs it
    #[arg(long = "node", value_name = "COMMAND", value_parser = NodeCommand::parse)]
    pub command: Option<NodeCommand>,
}

impl NodeCommand {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match shell_words::split(text) {
            Ok(words) if words.is_empty() => Err("name a program, such as \"python3 paxos.py\""),
            Ok(words) => Ok(Self(words)),
            Err(_) => Err("a quote in it is never closed"),
        }
    }

    /// For speed. The error is a whole message.
    pub fn guest(&self) -> Result<Guest, String> {
        self.start().map(Guest::new)
    }

    fn start(&self) -> Result<Process, String> {
        Process::start(&self.0).map_err(|why| format!("error: the node {why}"))
    }
}

impl NodeOption {
    /// With the program started, if one is named. `None` once the console has been told why not.
    pub fn premises(&self, rules: Rules, keeps: Keeps, console: &mut Console) -> Option<Premises> {
        let guest = self.command.as_ref().map(|command| match keeps {
            Keeps::Nothing => command.guest(),
            Keeps::Recording => command.start().map(Guest::recording),
        });
        let guest = guest.transpose().map_err(|message| console.refuse(message)).ok()?;
        Some(Premises { rules, guest })
    }

    /// The text of the scenario in `file`, with the program's answers recorded in it if one is named.
    pub fn read_for_showing(&self, file: &Source, console: &mut Console) -> Option<String> {
        let premises = self.premises(Rules::default(), Keeps::Recording, console)?;
        let (scenario, text) = file.read_scenario_under(premises.clone(), console)?;
        let Some(guest) = premises.guest.clone() else { return Some(text) };
        let played = History::under(premises, &text).and_then(|history| {
            check_repeats(&scenario, history.end()).map_err(Problem::of_trouble)
        });
        played.map_err(|problem| console.report(&problem, &text, &file.to_string())).ok()?;
        recorded(&text, &guest).map_err(|why| console.refuse(format_args!("{file}: {why}"))).ok()
    }
}

#[derive(Clone, Copy)]
pub enum Keeps {
    Nothing,
    /// With the log.
    Recording,
}

/// The text with the recording. The error is a sentence.
pub fn recorded(text: &str, guest: &Guest) -> Result<String, String> {
    let text = with_recording(&with_format_line(text), guest);
    match is_too_large(text.as_bytes()) {
        true => Err(format!(
            "With its recording it is larger than {} MB. Shorten the run, or shrink it first.",
            MAX_SCENARIO_BYTES >> 20
        )),
        false => Ok(text),
    }
}

/// Plays a scenario again in a new process, to see that it comes to the same `end`.
pub fn check_repeats(scenario: &Scenario, end: &World) -> Result<(), Trouble> {
    let Some(guest) = scenario.setup.guest.as_ref().filter(|guest| guest.has_program()) else {
        return Ok(());
    };
    guest.distrust();
    let again = Run::new(scenario.clone()).map(|mut run| {
        run.finish(|_| {}).ok();
        run.world().digest()
    });
    match guest.breakdown() {
        Some(trouble) => Err(trouble),
        None if again == Ok(end.digest()) => Ok(()),
        None => Err(guest.report_unrepeatable("the run went otherwise")),
    }
}

/// As it would be typed after `--node`.
impl std::fmt::Display for NodeCommand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&shell_words::quote(&shell_words::join(&self.0)))
    }
}

/// A whole message, for trouble that belongs to no line of a scenario.
pub fn describe_trouble(trouble: &Trouble) -> String {
    format!("error: {trouble}\n{}", trouble.help())
}
