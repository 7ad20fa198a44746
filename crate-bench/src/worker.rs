//! Running one case in a process of its own.

use std::process::{Command, Stdio};
use std::{env, fs, io};

use crate::case::{Case, Inputs};
use crate::meter::Reading;

pub struct Worker<'a> {
    pub title: &'a str,
    pub case: &'a Case,
    pub inputs: &'a Inputs,
}

impl Worker<'_> {
    pub fn name(&self) -> String {
        format!("{}: {}", self.title, self.case.name)
    }

    pub fn time(&self) -> io::Result<Reading> {
        self.run(Command::new(env::current_exe()?))
    }

    /// The instructions inside the meter, or else those of the command that the case starts.
    pub fn count(&self, is_external: bool) -> io::Result<u64> {
        let folder = tempfile::tempdir()?;
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--tool=callgrind", "--trace-children=yes"]);
        valgrind.arg(format!("--callgrind-out-file={}/%p", folder.path().display()));
        let function = if is_external { "stopsign::main" } else { "*meter::counted" };
        valgrind.arg(format!("--toggle-collect={function}")).arg(env::current_exe()?);
        self.run(valgrind)?;
        let mut total = 0;
        for file in fs::read_dir(&folder)? {
            let text = fs::read_to_string(file?.path())?;
            let count = text.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok());
            total += count.unwrap_or(0u64);
        }
        match total {
            0 => Err(io::Error::other(format!("callgrind counted nothing in {}", self.name()))),
            _ => Ok(total),
        }
    }

    fn run(&self, mut command: Command) -> io::Result<Reading> {
        command.args(["--only", &self.name(), "--seed", &self.inputs.seed.to_string()]);
        command.arg("--stopsign").arg(&self.inputs.stopsign);
        let output = command.stderr(Stdio::inherit()).output()?;
        if !output.status.success() {
            return Err(io::Error::other(format!("{} ended with {}", self.name(), output.status)));
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }
}
