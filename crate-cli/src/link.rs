//! `stopsign link`.

use std::io;

use stopsign_sim::link::{Link, View};
use stopsign_sim::scenario::{ProblemKind, Run};

use crate::choice::StepChoice;
use crate::console::Console;
use crate::source::Source;

/// Print a link that opens a scenario in the page
#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file; `-` is standard input
    file: Source,
    /// The step to open at
    #[arg(long, value_name = "N|last", default_value = "last")]
    step: StepChoice,
    /// The view to open in: cluster, sequence or scenario
    #[arg(long, default_value_t, value_parser = parse_view)]
    view: View,
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
}

fn parse_view(name: &str) -> Result<View, &'static str> {
    name.parse().or(Err("the views are cluster, sequence and scenario"))
}

pub fn run(arguments: &Arguments, console: &mut Console) -> io::Result<()> {
    let Arguments { file, step, view, base } = arguments;
    let Some((scenario, text)) = file.read_scenario(console)? else { return Ok(()) };
    let mut last = 0;
    match Run::new(scenario).and_then(|mut run| run.finish(|world| last = world.steps())) {
        Ok(()) => {}
        // A run that fails is the kind most worth sending.
        Err(problem) if problem.kind == ProblemKind::Failed => {
            console.aside(format_args!("{file}: The linked run fails: {}", problem.message))?;
        }
        Err(problem) => return console.report(&problem, &text, &file.to_string()),
    }
    let step = match step.up_to(last) {
        Ok(step) => step,
        Err(why) => return console.refuse(format_args!("{file}: {why}")),
    };
    let link = Link { scenario: text, step, view: *view, selection: None };
    let page = base.split_once('#').map_or(base.as_str(), |(page, _)| page);
    console.say(format_args!("{page}#{}", link.to_fragment()))
}
