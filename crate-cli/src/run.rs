//! `stopsign run`.

use std::io;
use std::ops::RangeInclusive;

use serde_json::json;
use stopsign_sim::narrate::{describe_event, describe_violation};
use stopsign_sim::scenario::{Problem, ProblemKind, Run, Scenario};
use stopsign_sim::text::counted;
use stopsign_sim::world::World;

use crate::console::Console;
use crate::seeds::parse_seeds;
use crate::source::Source;

/// Run scenarios and check their expectations
#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<Source>,
    /// Use this seed in place of the file's
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    seed: Option<u64>,
    /// Run once for each of these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<RangeInclusive<u64>>,
    /// Narrate each event
    #[arg(long)]
    trace: bool,
    /// Print one JSON object for each run; narration goes to standard error
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> io::Result<()> {
    for file in &arguments.files {
        let Some((scenario, text)) = file.read_scenario(console)? else { continue };
        let seed = arguments.seed.unwrap_or(scenario.setup.seed);
        for seed in arguments.seeds.clone().unwrap_or(seed..=seed) {
            let name = file.to_string();
            if let Err(problem) = run_once(scenario.with_seed(seed), &name, arguments, console)? {
                console.report(&problem, &text, &name)?;
            }
        }
    }
    Ok(())
}

fn run_once(
    scenario: Scenario,
    name: &str,
    arguments: &Arguments,
    console: &mut Console,
) -> io::Result<Result<(), Problem>> {
    let mut run = match Run::new(scenario) {
        Ok(run) => run,
        Err(problem) => return Ok(Err(problem)),
    };
    let mut advanced = run.advance();
    while advanced == Ok(true) {
        if arguments.trace {
            let world = run.world();
            let (seconds, millis) = (world.now() / 1000, world.now() % 1000);
            let line = format!(
                "{:>6} {seconds:>4}.{millis:03}s  {}",
                world.steps(),
                describe_event(world)
            );
            if arguments.json { console.aside(line) } else { console.say(line) }?;
        }
        advanced = run.advance();
    }
    let outcome = advanced.map(drop);
    console.say(if arguments.json {
        as_json(run.world(), name, outcome.is_ok())
    } else {
        in_words(run.world(), name, &outcome)
    })?;
    Ok(outcome)
}

fn in_words(world: &World, name: &str, outcome: &Result<(), Problem>) -> String {
    let verdict = match outcome {
        Ok(()) => "ok",
        Err(problem) if problem.kind == ProblemKind::Failed => "FAILED",
        Err(_) => "stopped",
    };
    let setup = world.setup();
    let off: String = setup.rules.disabled().map(|rule| format!(", {rule} off")).collect();
    format!(
        "{name}: {verdict}, seed {}, {}{off}",
        setup.seed,
        counted(world.steps() as usize, "event")
    )
}

fn as_json(world: &World, name: &str, passed: bool) -> String {
    let violations = world.observer().violations().iter().map(|violation| {
        json!({
            "check": violation.check().to_string(),
            "steps": violation.steps(),
            "message": describe_violation(violation, world).to_string(),
        })
    });
    let report = json!({
        "file": name,
        "seed": world.setup().seed,
        "passed": passed,
        "events": world.steps(),
        "digest": format!("{:016x}", world.digest()),
        "violations": violations.collect::<Vec<_>>(),
        "disabled": world.setup().rules.disabled().map(|rule| rule.to_string()).collect::<Vec<_>>(),
    });
    report.to_string()
}
