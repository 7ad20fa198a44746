//! `stopsign lab`.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use clap::builder::PossibleValuesParser;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::json;
use stopsign_search::lab::{Failure, STAGES, Stage};

use crate::console::Console;
use crate::node::{NodeCommand, describe_trouble};
use crate::output::{OutputFile, cannot_write};

/// Put a node of your own through the stages of the programming lab
#[derive(clap::Args)]
pub struct Arguments {
    /// The node's program, such as "python3 paxos.py". No shell runs it
    #[arg(long, value_name = "COMMAND", value_parser = NodeCommand::parse)]
    node: NodeCommand,
    /// Run only this stage, and the first; may be repeated
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(STAGES.map(|stage| stage.name)))]
    stage: Vec<String>,
    /// Print one JSON object for each stage
    #[arg(long, conflicts_with = "junit")]
    json: bool,
    /// Print a JUnit report
    #[arg(long)]
    junit: bool,
    /// Also save each failure's scenario in this folder, as STAGE.scenario
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
}

enum Verdict {
    Passed,
    Failed(Failure),
    /// The node broke the protocol. This is the whole message.
    Stopped(String),
    /// A node that chooses nothing would pass every search.
    NotRun,
}

struct Outcome {
    stage: &'static Stage,
    verdict: Verdict,
    seconds: f64,
}

impl Verdict {
    fn word(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed(_) => "FAILED",
            Self::Stopped(_) => "stopped",
            Self::NotRun => "not run",
        }
    }

    fn reason(&self) -> Option<&str> {
        match self {
            Self::Passed => None,
            Self::Failed(failure) => Some(&failure.reason),
            Self::Stopped(message) => Some(message),
            Self::NotRun => Some("the first stage must pass before this one can tell anything"),
        }
    }

    fn scenario(&self) -> Option<&str> {
        if let Self::Failed(failure) = self { Some(&failure.scenario) } else { None }
    }
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    // Before minutes are spent on what could not be saved.
    if let Some(folder) = &arguments.out
        && let Err(cause) = std::fs::create_dir_all(folder)
    {
        return console.refuse(cannot_write(folder, &cause));
    }
    let outcomes = run_stages(arguments);
    let report = match arguments {
        Arguments { json: true, .. } => as_json(&outcomes),
        Arguments { junit: true, .. } => as_junit(&outcomes),
        _ => as_table(&outcomes, &arguments.node),
    };
    match outcomes.iter().all(|outcome| matches!(outcome.verdict, Verdict::Passed)) {
        true => console.say(report.trim_end()),
        false => console.fail(report.trim_end()),
    }
    let mut verdicts = outcomes.iter().map(|outcome| &outcome.verdict);
    if let Some(Verdict::Stopped(message)) = verdicts.find(|own| matches!(own, Verdict::Stopped(_)))
    {
        console.refuse(message);
    }
    if let Some(Err(message)) = arguments.out.as_ref().map(|folder| save(&outcomes, folder)) {
        console.refuse(message);
    }
}

/// The first stage, and then the others on a process for each core.
fn run_stages(arguments: &Arguments) -> Vec<Outcome> {
    let is_wanted = |stage: &&Stage| {
        arguments.stage.is_empty() || arguments.stage.iter().any(|name| name == stage.name)
    };
    let (first, later) = (&STAGES[0], Vec::from_iter(STAGES[1..].iter().filter(is_wanted)));
    let bar = crate::progress::bar(1 + later.len() as u64, "{pos} of {len} stages");
    bar.enable_steady_tick(std::time::Duration::from_millis(250));
    let attempt = |stage| {
        let outcome = run_stage(stage, &arguments.node);
        bar.inc(1);
        outcome
    };
    let first = attempt(first);
    let not_run = |&stage| Outcome { stage, verdict: Verdict::NotRun, seconds: 0.0 };
    let (outcomes, next) =
        (Mutex::new(Vec::from_iter(later.iter().map(not_run))), AtomicUsize::new(0));
    let work = || {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(&stage) = later.get(index)
        {
            let outcome = attempt(stage);
            outcomes.lock().expect("a stage does not panic")[index] = outcome;
        }
    };
    if matches!(first.verdict, Verdict::Passed) {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    }
    bar.finish_and_clear();
    [first].into_iter().chain(outcomes.into_inner().expect("a stage does not panic")).collect()
}

fn run_stage(stage: &'static Stage, node: &NodeCommand) -> Outcome {
    let began = Instant::now();
    let run = |guest| stage.run(&guest).map_err(|trouble| describe_trouble(&trouble));
    let verdict = match node.guest().and_then(run) {
        Ok(failure) => failure.map_or(Verdict::Passed, Verdict::Failed),
        Err(message) => Verdict::Stopped(message),
    };
    Outcome { stage, verdict, seconds: began.elapsed().as_secs_f64() }
}

fn as_table(outcomes: &[Outcome], node: &NodeCommand) -> String {
    let mut text = String::new();
    for Outcome { stage, verdict, seconds } in outcomes {
        _ = writeln!(
            text,
            "{:<10} {:<8} {seconds:>5.1} s  {}",
            stage.name,
            verdict.word(),
            stage.title
        );
    }
    for Outcome { stage, verdict, .. } in outcomes {
        if let Verdict::Failed(Failure { reason, scenario }) = verdict {
            _ = write!(text, "\n# {}: {reason}\n{scenario}", stage.name);
        }
    }
    let passed =
        outcomes.iter().filter(|outcome| matches!(outcome.verdict, Verdict::Passed)).count();
    _ = write!(text, "\n{passed} of {} stages passed.", outcomes.len());
    if outcomes.iter().any(|outcome| outcome.verdict.scenario().is_some()) {
        _ = write!(text, " To step through a scenario: stopsign link FILE --node {node}");
    }
    text
}

fn as_json(outcomes: &[Outcome]) -> String {
    let line = |Outcome { stage, verdict, seconds }: &Outcome| {
        let object = json!({
            "stage": stage.name,
            "title": stage.title,
            "passed": matches!(verdict, Verdict::Passed),
            "verdict": verdict.word().to_lowercase(),
            "reason": verdict.reason(),
            "scenario": verdict.scenario(),
            "seconds": seconds,
        });
        format!("{object}\n")
    };
    outcomes.iter().map(line).collect()
}

fn as_junit(outcomes: &[Outcome]) -> String {
    let mut suite = TestSuite::new("stopsign lab");
    for Outcome { stage, verdict, seconds } in outcomes {
        let mut status = match verdict {
            Verdict::Passed => TestCaseStatus::success(),
            Verdict::Failed(_) => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Verdict::Stopped(_) => TestCaseStatus::non_success(NonSuccessKind::Error),
            Verdict::NotRun => TestCaseStatus::skipped(),
        };
        verdict.reason().map(|reason| status.set_message(reason));
        verdict.scenario().map(|scenario| status.set_description(scenario));
        let mut case = TestCase::new(stage.name, status);
        case.set_classname("lab").set_time(std::time::Duration::from_secs_f64(*seconds));
        suite.add_test_case(case);
    }
    Report::new("stopsign").add_test_suite(suite).to_string().expect("it is written to memory")
}

fn save(outcomes: &[Outcome], folder: &std::path::Path) -> Result<(), String> {
    for Outcome { stage, verdict, .. } in outcomes {
        if let Some(scenario) = verdict.scenario() {
            OutputFile::new(folder.join(format!("{}.scenario", stage.name)), None)?
                .save(scenario)?;
        }
    }
    Ok(())
}
