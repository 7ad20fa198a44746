//! `stopsign search`.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use stopsign_scenario::with_format_advice;
use stopsign_search::Search;
use stopsign_world::rule::{Guards, Rules};
use stopsign_world::world::ActionError;

use crate::console::Console;
use crate::node::{Keeps, NodeOption};
use crate::output::OutputFile;
use crate::parallel_search::{Found, ParallelSearch};
use crate::rules::RulesOption;
use crate::seeds::parse_seeds;
use crate::source::Source;

/// Look for a schedule that violates a check or stalls, and shrink it
#[derive(clap::Args)]
pub struct Arguments {
    /// Start from the end of this scenario; `-` is standard input
    file: Option<Source>,
    #[command(flatten)]
    node: NodeOption,
    #[command(flatten)]
    disable: RulesOption,
    /// Seed the search
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "seeds")]
    seed: u64,
    /// Share the time among these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<RangeInclusive<u64>>,
    /// Give up after this long, such as 500ms, 10s or 10m. Shrinking is never cut short
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// How many threads to use, each with a process of its own for --node [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also save the counterexample here
    #[arg(long, short, value_name = "FILE", alias = "output")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    // The counterexample goes to standard output in any case.
    let out = arguments.out.clone().filter(|out| out != "-");
    let out = match out.map(|out| OutputFile::new(out, arguments.file.as_ref())).transpose() {
        Ok(out) => out,
        Err(message) => return console.refuse(message),
    };
    let seeds = arguments.seeds.clone().unwrap_or(arguments.seed..=arguments.seed);
    let mut rules = arguments.disable.rules();
    let mut text = None;
    let node = arguments.node.command.as_ref();
    if let Some(rule) = rules.disabled().find(|rule| node.is_some() && !rule.is_for_any_node()) {
        let error = ActionError::NotForGuests(rule.into());
        return console.refuse(format_args!("error: {error}: {}", error.help()));
    }
    if let Some(file) = &arguments.file {
        let Some(premises) = arguments.node.premises(rules, Keeps::Nothing, console) else {
            return;
        };
        let Some((scenario, read)) = file.read_scenario_under(premises, console) else { return };
        let name = file.to_string();
        let advised = |problem| with_format_advice(problem, &scenario, &read);
        let search = match Search::from_scenario(&scenario, seeds.clone()) {
            Ok(search) => search,
            Err(problem) => return console.report(&advised(problem), &read, &name),
        };
        for (index, problem) in search.failed_expectations().iter().enumerate() {
            let problem = if index == 0 { advised(problem.clone()) } else { problem.clone() };
            console.report(&problem, &read, &name);
            console.aside("The search goes on without that line.");
        }
        (rules, text) = (scenario.setup.rules, Some(read));
    }
    let threads = arguments.threads.and_then(|count| NonZeroUsize::new(count.into()));
    let threads = threads.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let search = ParallelSearch::new(text.as_deref(), node, rules, seeds, arguments.time, threads);
    let Ok(found) = search.run().map_err(|message| console.refuse(message)) else { return };
    let (coverage, seconds) = (search.coverage(), search.began.elapsed().as_secs_f64());
    let Some(Found { scenario, symptom, seed, .. }) = found else {
        console.say(format_args!("Nothing found in {seconds:.1} s.\n{coverage}"));
        console.say("Schedules beyond these were not tried.");
        return explain_harmless_rules(rules, console);
    };
    console.fail(scenario.trim_end());
    console.aside(format_args!("Found with seed {seed} in {seconds:.1} s: {symptom}."));
    if let Some(node) = node {
        let file = arguments.out.as_ref().filter(|_| out.is_some());
        let file = file
            .map_or("FILE".into(), |file| shell_words::quote(&file.to_string_lossy()).into_owned());
        console.aside(format_args!(
            "That took {} requests. To step through it: stopsign link {file} --node {node}",
            coverage.requests
        ));
    }
    if let Some(Err(message)) = out.map(|out| out.save(&scenario)) {
        console.refuse(message);
    }
}

fn explain_harmless_rules(rules: Rules, console: &mut Console) {
    for rule in rules.disabled().filter(|rule| rule.guards() == Guards::SafeAlone) {
        let why = rule.why_safe().unwrap_or_default();
        console.say(format_args!("No counterexample is expected from {rule} alone. {why}"));
    }
}
