//! `stopsign run`.

use std::fmt;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::json;
use stopsign_costs::{Counts, Stats, write_event};
use stopsign_scenario::{Problem, ProblemKind, Run, with_format_advice};
use stopsign_words::narrate::{describe_event, describe_violation};
use stopsign_world::check::Check;
use stopsign_world::guest::Guest;
use stopsign_world::observer::Verdict;
use stopsign_world::rule::Rules;
use stopsign_world::text::{counted, listed};
use stopsign_world::time::{Step, clock};
use stopsign_world::world::World;

use crate::console::Console;
use crate::node::{Keeps, NodeOption, check_repeats, recorded};
use crate::output::OutputFile;
use crate::seeds::parse_seeds;
use crate::source::Source;

/// Events are printed in batches of about this size.
const BATCH_BYTES: usize = 1 << 16;
const STEPS_BETWEEN_NEWS: Step = 1024;

/// Run scenarios and check their expectations
#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario files or links; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<Source>,
    #[command(flatten)]
    node: NodeOption,
    /// Save the scenario with the node's answers, so that it plays anywhere without the program
    #[arg(long, value_name = "FILE", requires = "command", conflicts_with_all = ["seed", "seeds"])]
    record: Option<PathBuf>,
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
    /// Tell what each run cost: waits, outages, elections and envelopes; a range of seeds is pooled
    #[arg(long)]
    stats: bool,
    /// Print one JSON object for each event, before its run's; implies --json
    #[arg(long)]
    events: bool,
}

impl Arguments {
    fn wants_json(&self) -> bool {
        self.json || self.events
    }
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    let record = match (arguments.record.clone(), &arguments.files[..]) {
        (Some(path), [file]) => OutputFile::new(path, Some(file)).map(Some),
        (Some(_), _) => Err("`--record` takes one scenario at a time.".into()),
        (None, _) => Ok(None),
    };
    let Ok(record) = record.map_err(|message| console.refuse(message)) else { return };
    let shows_log = record.is_some() || arguments.trace || arguments.events;
    let keeps = if shows_log { Keeps::Recording } else { Keeps::Nothing };
    let Some(premises) = arguments.node.premises(Rules::default(), keeps, console) else { return };
    let mut is_known_to_repeat = false;
    for file in &arguments.files {
        let Some((scenario, text)) = file.read_scenario_under(premises.clone(), console) else {
            continue;
        };
        let (name, seed) = (file.to_string(), arguments.seed.unwrap_or(scenario.setup.seed));
        let mut pooled = Stats::default();
        for seed in arguments.seeds.clone().unwrap_or(seed..=seed) {
            let scenario = scenario.with_seed(seed);
            let mut run = match Run::new(scenario.clone()) {
                Ok(run) => run,
                Err(problem) => {
                    console.report(&problem, &text, &name);
                    break;
                }
            };
            let (mut problem, stats) = play(&mut run, &name, arguments, console);
            let is_finding = problem.is_some() || !run.world().observer().all_hold();
            if problem.as_ref().is_none_or(|problem| problem.kind != ProblemKind::Unusable)
                && (is_finding || !std::mem::replace(&mut is_known_to_repeat, true))
            {
                problem = check_repeats(&scenario, run.world())
                    .err()
                    .map(Problem::of_trouble)
                    .or(problem);
            }
            let problem = problem.map(|problem| with_format_advice(problem, &scenario, &text));
            console.say(match arguments.wants_json() {
                true => as_json(run.world(), &name, problem.as_ref(), &text, stats.as_ref()),
                false => in_words(run.world(), &name, problem.as_ref()),
            });
            stats.inspect(|stats| pooled.pool(stats));
            if let Some(problem) = problem {
                console.report(&problem, &text, &name);
            }
            if premises.guest.as_ref().is_some_and(|guest| guest.breakdown().is_some()) {
                return;
            }
            if console.has_failed_unread() {
                break;
            }
        }
        for kind in scenario.unseen_kinds() {
            let sent = listed(scenario.setup.guest.iter().flat_map(Guest::kinds));
            console.aside(format_args!("{name}: The node sent no `{kind}`, so no line about it had any effect. It sent: {sent}"));
        }
        if let Some((record, guest)) = record.as_ref().zip(premises.guest.as_ref()) {
            let text = recorded(&text, guest).map_err(|why| format!("{name}: {why}"));
            text.and_then(|text| record.save(&text))
                .unwrap_or_else(|message| console.refuse(message));
        }
        match (arguments.wants_json(), arguments.seeds.is_some()) {
            _ if pooled.runs == 0 => {}
            (true, true) => console.say(json!({ "type": "pool", "file": name, "stats": pooled })),
            (true, false) => {}
            (false, true) => {
                let runs = counted(pooled.runs as usize, "run");
                console.say(format_args!("{name}: {runs} pooled\n{pooled}"));
            }
            (false, false) => console.say(pooled),
        }
    }
}

/// Returns what ended or failed the run, and its figures if they are wanted.
fn play(
    run: &mut Run,
    name: &str,
    arguments: &Arguments,
    console: &mut Console,
) -> (Option<Problem>, Option<Stats>) {
    let (mut counts, mut lines) = (arguments.stats.then(Counts::default), String::new());
    let outcome = run.finish(|world| {
        if world.steps() % STEPS_BETWEEN_NEWS == 1 {
            let (seed, steps) = (world.setup().seed, world.steps());
            console.progress(|| {
                format!("{name}: seed {seed}, event {steps}, at {}s", clock(world.now()))
            });
        }
        if let Some(counts) = &mut counts {
            counts.watch(world.event());
        }
        if arguments.events && console.is_read() {
            write_event(world, &mut lines);
            if lines.len() >= BATCH_BYTES {
                print_batch(&mut lines, console);
            }
        }
        match arguments.trace {
            true if arguments.wants_json() => console.aside(Narration(world)),
            true => console.say(Narration(world)),
            false => {}
        }
    });
    print_batch(&mut lines, console);
    (outcome.err(), counts.map(|counts| Stats::of(run.world(), counts)))
}

fn print_batch(lines: &mut String, console: &mut Console) {
    console.print_with(|| io::stdout().write_all(lines.as_bytes()));
    lines.clear();
}

/// A line about the latest event. It is put into words only if it is printed.
struct Narration<'a>(&'a World);

impl fmt::Display for Narration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let world = self.0;
        write!(f, "{:>6} {:>8}s  {}", world.steps(), clock(world.now()), describe_event(world))?;
        let mut log = world.event().exchanges().flat_map(|exchange| exchange.log.lines());
        log.try_for_each(|line| write!(f, "\n{:18}| {line}", ""))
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
    let unchecked = match listed(not_applicable(world)) {
        none if none.is_empty() => none,
        checks => format!("; {checks} do not apply"),
    };
    format!("{name}: {verdict}, seed {}, {events}{off}{checks}{unchecked}", setup.seed)
}

fn not_applicable(world: &World) -> impl Iterator<Item = String> {
    let is_left_out =
        |&check: &Check| matches!(world.observer().verdict(check), Verdict::NotApplicable);
    world.observer().checks().filter(is_left_out).map(|check| check.to_string())
}

fn as_json(
    world: &World,
    name: &str,
    problem: Option<&Problem>,
    text: &str,
    stats: Option<&Stats>,
) -> String {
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
    let mut report = json!({
        "type": "run",
        "file": name,
        "seed": world.setup().seed,
        "format": world.setup().rules.format(),
        "passed": problem.is_none(),
        "problem": problem,
        "events": world.steps(),
        "digest": world.digest_text(),
        "violations": violations.collect::<Vec<_>>(),
        "inconclusive": Vec::from_iter(world.observer().inconclusive().map(|(check, _)| check.to_string())),
        "not_applicable": Vec::from_iter(not_applicable(world)),
        "disabled": world.setup().rules.disabled().map(|rule| rule.to_string()).collect::<Vec<_>>(),
    });
    if let Some(stats) = stats {
        report["stats"] = json!(stats);
    }
    report.to_string()
}
