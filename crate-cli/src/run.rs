//! `stopsign run`.

use std::fmt;
use std::ops::RangeInclusive;

use serde_json::json;
use stopsign_words::narrate::{describe_event, describe_violation};
use stopsign_world::scenario::{Problem, ProblemKind, Run};
use stopsign_world::text::counted;
use stopsign_world::time::clock;
use stopsign_world::world::World;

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

pub fn run(arguments: &Arguments, console: &mut Console) {
    for file in &arguments.files {
        let Some((scenario, text)) = file.read_scenario(console) else { continue };
        let (name, seed) = (file.to_string(), arguments.seed.unwrap_or(scenario.setup.seed));
        for seed in arguments.seeds.clone().unwrap_or(seed..=seed) {
            let mut run = match Run::new(scenario.with_seed(seed)) {
                Ok(run) => run,
                Err(problem) => {
                    console.report(&problem, &text, &name);
                    break;
                }
            };
            let problem = play(&mut run, arguments, console);
            console.say(match arguments.json {
                true => as_json(run.world(), &name, problem.as_ref(), &text),
                false => in_words(run.world(), &name, problem.as_ref()),
            });
            if let Some(problem) = problem {
                console.report(&problem, &text, &name);
            }
            if console.has_failed_unread() {
                break;
            }
        }
    }
}

fn play(run: &mut Run, arguments: &Arguments, console: &mut Console) -> Option<Problem> {
    loop {
        match run.advance() {
            Ok(true) if !arguments.trace => {}
            Ok(true) if arguments.json => console.aside(Narration(run.world())),
            Ok(true) => console.say(Narration(run.world())),
            end => return end.err(),
        }
    }
}

/// A line about the latest event. It is put into words only if it is printed.
struct Narration<'a>(&'a World);

impl fmt::Display for Narration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let world = self.0;
        write!(f, "{:>6} {:>8}s  {}", world.steps(), clock(world.now()), describe_event(world))
    }
}

fn in_words(world: &World, name: &str, problem: Option<&Problem>) -> String {
    let verdict = match problem.map(|problem| problem.kind) {
        None => "ok",
        Some(ProblemKind::Failed) => "FAILED",
        Some(ProblemKind::Inconclusive) => "INCONCLUSIVE",
        Some(ProblemKind::Unusable) => "stopped",
    };
    let setup = world.setup();
    let off: String = setup.rules.disabled().map(|rule| format!(", {rule} off")).collect();
    let observer = world.observer();
    let violated =
        observer.violations().iter().map(|violation| format!(", {} violated", violation.check()));
    let undecided = observer.inconclusive().map(|(check, _)| format!(", {check} inconclusive"));
    let (checks, events) =
        (String::from_iter(violated.chain(undecided)), counted(world.steps() as usize, "event"));
    format!("{name}: {verdict}, seed {}, {events}{off}{checks}", setup.seed)
}

fn as_json(world: &World, name: &str, problem: Option<&Problem>, text: &str) -> String {
    let violations = world.observer().violations().iter().map(|violation| {
        json!({
            "check": violation.check().to_string(),
            "steps": violation.steps(),
            "message": describe_violation(violation, world).to_string(),
        })
    });
    let problem = problem.map(|problem| {
        let (line, column) = problem.line_and_column(text);
        json!({ "line": line, "column": column, "message": problem.message, "help": problem.help })
    });
    let report = json!({
        "file": name,
        "seed": world.setup().seed,
        "passed": problem.is_none(),
        "problem": problem,
        "events": world.steps(),
        "digest": world.digest_text(),
        "violations": violations.collect::<Vec<_>>(),
        "inconclusive": Vec::from_iter(world.observer().inconclusive().map(|(check, _)| check.to_string())),
        "disabled": world.setup().rules.disabled().map(|rule| rule.to_string()).collect::<Vec<_>>(),
    });
    report.to_string()
}
