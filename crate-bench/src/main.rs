//! Measures what is in `docs/performance.md`. Each case runs in processes of its own, so that it
//! meets a fresh heap and can be put under callgrind.

// Only the cases of the simulator use all of the meter.
#![cfg_attr(not(feature = "bench"), allow(dead_code))]

mod case;
mod cases;
mod meter;
mod table;
mod worker;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use clap::Parser;

use case::{Inputs, Table};
use meter::Meter;
use table::Row;
use worker::Worker;

/// Short cases are the noisiest, and get more runs by this.
const LEAST_TIME_FOR_A_TABLE: Duration = Duration::from_secs(4);

/// Measure the library and the command line
#[derive(Parser)]
struct Arguments {
    /// Only the cases that have this in their name or their table's title
    filter: Option<String>,
    /// Where the inputs come from. Default: a fresh one
    #[arg(long)]
    seed: Option<u32>,
    /// Each time is the best of at least this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Count no instructions
    #[arg(long)]
    quick: bool,
    /// The command to measure
    #[arg(long, default_value = "target/release/stopsign")]
    stopsign: PathBuf,
    /// Run this one case here, as a profiler needs, and print its reading
    #[arg(long, value_name = "TITLE: NAME")]
    only: Option<String>,
}

fn main() -> io::Result<()> {
    let arguments = Arguments::parse();
    let seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(()) as u32);
    let inputs = Inputs { seed: seed.into(), stopsign: arguments.stopsign.clone() };
    let tables = cases::tables();
    let workers = |table| workers_for(table, &inputs);

    if let Some(wanted) = &arguments.only {
        let worker = tables.iter().flat_map(workers).find(|worker| worker.name() == *wanted);
        let case = worker.ok_or(io::Error::other(format!("no case is named {wanted}")))?.case;
        let mut meter = Meter::default();
        (case.run)(&inputs, &mut meter);
        return Ok(serde_json::to_writer(io::stdout(), &meter.reading)?);
    }

    let counts = !arguments.quick && Command::new("valgrind").arg("--version").output().is_ok();
    let filter = arguments.filter.unwrap_or_default().to_lowercase();
    let mut measured = 0;
    println!("Seed {seed}. Times are CPU time, the best of {} runs or more.", arguments.repeats);
    for table in &tables {
        let workers: Vec<_> = workers(table)
            .filter(|worker| worker.name().to_lowercase().contains(&filter))
            .collect();
        if !workers.is_empty() {
            let rows = measure(&workers, arguments.repeats, counts)?;
            println!("\n### {}\n\n{}", table.title, table::render(&rows));
        }
        measured += workers.len();
    }
    if measured == 0 {
        let part = if cfg!(feature = "bench") { "simulator or the command line" } else { "core" };
        println!("No case of the {part} has {filter:?} in its name.");
    }
    Ok(())
}

fn workers_for<'a>(table: &'a Table, inputs: &'a Inputs) -> impl Iterator<Item = Worker<'a>> {
    table.cases.iter().map(|case| Worker { title: table.title, case, inputs })
}

/// The cases take turns, so that a busy moment of the machine does not fall on one alone.
fn measure<'a>(workers: &[Worker<'a>], repeats: u32, counts: bool) -> io::Result<Vec<Row<'a>>> {
    let (started, mut rounds) = (Instant::now(), 1);
    let mut rows = Vec::new();
    for worker in workers {
        rows.push(Row { case: worker.case, reading: worker.time()?, instructions: None });
    }
    while rounds < repeats || started.elapsed() < LEAST_TIME_FOR_A_TABLE {
        for (worker, row) in workers.iter().zip(&mut rows) {
            row.reading = row.reading.best(worker.time()?);
        }
        rounds += 1;
    }
    for (worker, row) in
        workers.iter().zip(&mut rows).filter(|(worker, _)| counts && worker.case.is_counted)
    {
        row.instructions = Some(worker.count(row.reading.is_external)?);
    }
    Ok(rows)
}
