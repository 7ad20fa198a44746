//! All that the command prints, and its exit status.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use stopsign_world::scenario::{Problem, ProblemKind};
use stopsign_world::text::harmless;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Passed = 0,
    Failed = 1,
    Unusable = 2,
}

/// Prints lines that are safe for a terminal, and remembers the worst news among them.
#[derive(Default)]
pub struct Console {
    status: Status,
}

impl Console {
    /// Prints a result.
    pub fn say(&mut self, text: impl Display) -> io::Result<()> {
        print_line(io::stdout(), text)
    }

    /// Prints on standard error what would spoil the results.
    pub fn aside(&mut self, text: impl Display) -> io::Result<()> {
        print_line(io::stderr(), text)
    }

    /// Prints a result that is a failed check.
    pub fn fail(&mut self, text: impl Display) -> io::Result<()> {
        self.status = self.status.max(Status::Failed);
        self.say(text)
    }

    /// Says on standard error why some input cannot be used.
    pub fn refuse(&mut self, text: impl Display) -> io::Result<()> {
        self.status = Status::Unusable;
        print_line(io::stderr(), text)
    }

    /// Says on standard error what is wrong with a scenario.
    pub fn report(&mut self, problem: &Problem, text: &str, name: &str) -> io::Result<()> {
        let failed = problem.kind == ProblemKind::Failed;
        self.status = self.status.max(if failed { Status::Failed } else { Status::Unusable });
        print_line(io::stderr(), problem.render(text, name))
    }

    /// The exit status. A reader that has gone, as `head` does, is no error.
    pub fn finish(mut self, written: io::Result<()>) -> ExitCode {
        if let Err(cause) = written
            && cause.kind() != ErrorKind::BrokenPipe
        {
            // If this fails too, only the status is left to tell.
            self.refuse(format_args!("Cannot write the output: {cause}.")).ok();
        }
        ExitCode::from(self.status as u8)
    }
}

fn print_line(mut stream: impl Write, text: impl Display) -> io::Result<()> {
    let lines: String = text.to_string().split('\n').map(|line| harmless(line) + "\n").collect();
    stream.write_all(lines.as_bytes())
}
