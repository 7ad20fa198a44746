//! Prints the tables of `docs/performance.md`. Each case runs in processes of its own, so that it
//! meets a fresh heap and can be put under callgrind.

mod cases;
mod meter;
mod table;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use clap::Parser;

use cases::{Case, Inputs};
use meter::{Meter, Reading};
use table::Figures;

/// Measure the library and the command line
#[derive(Parser)]
struct Arguments {
    /// Only the cases that have this in their name or their table's title
    filter: Option<String>,
    /// Where the inputs come from. Default: a fresh one
    #[arg(long)]
    seed: Option<u32>,
    /// Each time is the best of this many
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
    let full_name = |title: &str, case: &Case| format!("{title}: {}", case.name);

    if let Some(wanted) = &arguments.only {
        let mut named = tables
            .iter()
            .flat_map(|it| it.cases.iter().filter(|case| full_name(it.title, case) == *wanted));
        let case = named.next().ok_or(io::Error::other(format!("no case is named {wanted:?}")))?;
        let mut meter = Meter::default();
        (case.run)(&inputs, &mut meter);
        return Ok(serde_json::to_writer(io::stdout(), &meter.reading)?);
    }

    let counts = !arguments.quick && Command::new("valgrind").arg("--version").output().is_ok();
    let filter = arguments.filter.unwrap_or_default().to_lowercase();
    let mut measured = 0;
    println!("Seed {seed}. Times are CPU time, the best of {}.", arguments.repeats);
    for table in &tables {
        let mut rows = Vec::new();
        for case in &table.cases {
            let name = full_name(table.title, case);
            if name.to_lowercase().contains(&filter) {
                let worker = Worker { name, inputs: &inputs };
                rows.push((case, worker.figures(arguments.repeats, counts && case.is_counted)?));
            }
        }
        if !rows.is_empty() {
            println!("\n### {}\n\n{}", table.title, table::render(&rows));
        }
        measured += rows.len();
    }
    if measured == 0 {
        println!("No case of the library or the command line has {filter:?} in its name.");
    }
    Ok(())
}

struct Worker<'a> {
    name: String,
    inputs: &'a Inputs,
}

impl Worker<'_> {
    fn figures(&self, repeats: u32, counts: bool) -> io::Result<Figures> {
        let program = env::current_exe()?;
        let mut reading = self.run(Command::new(&program))?;
        for _ in 1..repeats {
            reading = reading.best(self.run(Command::new(&program))?);
        }
        let instructions = counts.then(|| self.instructions(reading.is_external)).transpose()?;
        Ok(Figures { reading, instructions })
    }

    /// Those inside the meter, or else all those of the commands that the case starts.
    fn instructions(&self, is_external: bool) -> io::Result<u64> {
        let folder = tempfile::tempdir()?;
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--tool=callgrind"]);
        valgrind.arg(format!("--callgrind-out-file={}/%p", folder.path().display()));
        valgrind.args(match is_external {
            true => ["--trace-children=yes", "--toggle-collect=stopsign::main"],
            false => ["--trace-children=no", "--toggle-collect=*meter::counted"],
        });
        valgrind.arg(env::current_exe()?);
        self.run(valgrind)?;
        let mut total = 0;
        for file in fs::read_dir(&folder)? {
            let text = fs::read_to_string(file?.path())?;
            let count = text.lines().find_map(|it| it.strip_prefix("totals: ")?.parse().ok());
            total += count.unwrap_or(0u64);
        }
        match total {
            0 => Err(io::Error::other(format!("callgrind counted nothing in {:?}", self.name))),
            _ => Ok(total),
        }
    }

    fn run(&self, mut command: Command) -> io::Result<Reading> {
        command.args(["--only", &self.name, "--seed", &self.inputs.seed.to_string()]);
        command.arg("--stopsign").arg(&self.inputs.stopsign);
        let output = command.stderr(Stdio::inherit()).output()?;
        if !output.status.success() {
            return Err(io::Error::other(format!("{:?} ended with {}", self.name, output.status)));
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}
