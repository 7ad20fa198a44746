//! All that the command prints, and its exit status.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use stopsign_scenario::{Problem, ProblemKind};
use stopsign_world::text::harmless;

use crate::progress::Progress;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Passed = 0,
    Failed = 1,
    Unusable = 2,
}

/// Prints lines that are safe for a terminal, and remembers the worst news among them.
///
/// Printing never fails, so a reader that leaves early, as `head` does, cannot end a command before
/// it has its verdict.
#[derive(Default)]
pub struct Console {
    status: Status,
    stdout_is_closed: bool,
    progress: Progress,
}

impl Console {
    /// Prints a result.
    pub fn say(&mut self, text: impl Display) {
        self.print_with(|| io::stdout().write_all(harmless_lines(text).as_bytes()));
    }

    /// Lets `print` write to standard output as it likes, unless that is closed.
    pub fn print_with(&mut self, print: impl FnOnce() -> io::Result<()>) {
        if self.progress.shares_screen {
            self.progress.clear();
        }
        if !self.stdout_is_closed
            && let Err(cause) = print()
        {
            self.stdout_is_closed = true;
            if cause.kind() != ErrorKind::BrokenPipe {
                self.refuse(format_args!("Cannot write the output: {cause}."));
            }
        }
    }

    /// Prints on standard error what would spoil the results.
    pub fn aside(&mut self, text: impl Display) {
        self.progress.clear();
        let written = io::stderr().write_all(harmless_lines(text).as_bytes());
        if written.is_err_and(|cause| cause.kind() != ErrorKind::BrokenPipe) {
            self.status = Status::Unusable;
        }
    }

    /// Tells a terminal how far a long command has got. It is cheap enough to call for each file or frame.
    pub fn progress(&mut self, news: impl FnOnce() -> String) {
        self.progress.show(news);
    }

    /// Prints a result that is a failed check.
    pub fn fail(&mut self, text: impl Display) {
        self.status = self.status.max(Status::Failed);
        self.say(text);
    }

    /// Tells of a failed check on standard error, where it would spoil the results.
    pub fn fail_aside(&mut self, text: impl Display) {
        self.status = self.status.max(Status::Failed);
        self.aside(text);
    }

    /// Says on standard error why some input cannot be used.
    pub fn refuse(&mut self, text: impl Display) {
        self.status = Status::Unusable;
        self.aside(text);
    }

    /// Says on standard error what is wrong with a scenario.
    pub fn report(&mut self, problem: &Problem, text: &str, name: &str) {
        match problem.kind {
            ProblemKind::Failed | ProblemKind::Inconclusive => {
                self.fail_aside(problem.render(text, name))
            }
            ProblemKind::Unusable => self.refuse(problem.render(text, name)),
        }
    }

    /// Whether somebody still reads the results.
    pub fn is_read(&self) -> bool {
        !self.stdout_is_closed
    }

    /// Whether something has gone wrong and nobody reads the results any more.
    pub fn has_failed_unread(&self) -> bool {
        self.stdout_is_closed && self.status != Status::Passed
    }

    pub fn exit_status(mut self) -> ExitCode {
        self.progress.clear();
        ExitCode::from(self.status as u8)
    }
}

fn harmless_lines(text: impl Display) -> String {
    text.to_string().split('\n').map(|line| harmless(line) + "\n").collect()
}
