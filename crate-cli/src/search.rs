//! `stopsign search`.

use std::io;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use stopsign_world::rule::{Guards, Rule, Rules};

use crate::choice::variant;
use crate::console::Console;
use crate::hunt::{Found, Hunt};
use crate::output::{cannot_save, draft_for, save};
use crate::seeds::parse_seeds;
use crate::source::Source;

/// Look for a schedule that violates a check or stalls, and shrink it
#[derive(clap::Args)]
pub struct Arguments {
    /// Start from the end of this scenario; `-` is standard input
    file: Option<Source>,
    /// Switch a rule off; may be repeated. `stopsign rules` lists them
    #[arg(long, value_name = "RULE", value_parser = variant::<Rule>(), ignore_case = true, hide_possible_values = true)]
    disable: Vec<Rule>,
    /// Seed the search
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "seeds")]
    seed: u64,
    /// Share the time among these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<RangeInclusive<u64>>,
    /// Give up after this long, such as 500ms, 10s or 10m. Shrinking is never cut short
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also save the counterexample here
    #[arg(long, short, value_name = "FILE", alias = "output")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> io::Result<()> {
    let mut rules = Rules::default().without(arguments.disable.iter().copied());
    let mut text = None;
    if let Some(file) = &arguments.file {
        let Some((scenario, read)) = file.read_scenario_under(rules, console)? else {
            return Ok(());
        };
        rules = scenario.setup.rules;
        text = Some(read);
    }
    // The counterexample goes to standard output in any case.
    let out = arguments.out.as_ref().filter(|out| *out != "-");
    // A folder that takes no file is better known before the search than after it.
    if let Some(out) = out
        && let Err(cause) = draft_for(out)
    {
        return console.refuse(cannot_save(out, &cause));
    }
    let seeds = arguments.seeds.clone().unwrap_or(arguments.seed..=arguments.seed);
    let threads = arguments.threads.and_then(|count| NonZeroUsize::new(count.into()));
    let threads = threads.map_or_else(thread::available_parallelism, Ok)?;
    let hunt = Hunt::new(text.as_deref(), rules, seeds, arguments.time, threads);
    let outcome = hunt.run();
    let (coverage, seconds) = (hunt.coverage(), hunt.began.elapsed().as_secs_f64());
    match outcome {
        Err(problem) => {
            let name = arguments.file.as_ref().map(Source::to_string).unwrap_or_default();
            console.report(&problem, &text.unwrap_or_default(), &name)
        }
        Ok(None) => {
            console.say(format_args!("Nothing found in {seconds:.1} s.\n{coverage}"))?;
            console.say("Schedules beyond these were not tried.")?;
            explain_harmless_rules(rules, console)
        }
        Ok(Some(Found { scenario, symptom, seed, .. })) => {
            let saved = out.map(|out| (out, save(out, &scenario)));
            console.fail(scenario.trim_end())?;
            console.aside(format_args!("Found with seed {seed} in {seconds:.1} s: {symptom}."))?;
            match saved {
                Some((out, Err(cause))) => console.refuse(cannot_save(out, &cause)),
                _ => Ok(()),
            }
        }
    }
}

fn explain_harmless_rules(rules: Rules, console: &mut Console) -> io::Result<()> {
    for rule in rules.disabled().filter(|rule| rule.guards() == Guards::SafeAlone) {
        let why = rule.why_safe().unwrap_or_default();
        console.say(format_args!("No counterexample is expected from {rule} alone. {why}"))?;
    }
    Ok(())
}
