//! The line that a long command keeps up to date on standard error, if that is a terminal.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use stopsign_world::text::harmless;

/// A command that prints or ends sooner than this shows no line.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Progress {
    began: Instant,
    quiet_since: Instant,
    line: Option<ProgressBar>,
    /// Whether the results go to the terminal too, and so need the line out of their way.
    pub shares_screen: bool,
}

impl Default for Progress {
    fn default() -> Self {
        let (now, shares_screen) = (Instant::now(), io::stdout().is_terminal());
        Self { began: now, quiet_since: now, line: None, shares_screen }
    }
}

impl Progress {
    pub fn show(&mut self, news: impl FnOnce() -> String) {
        if self.quiet_since.elapsed() < PATIENCE {
            return;
        }
        let start =
            || styled(ProgressBar::no_length(), "{wide_msg}").with_elapsed(self.began.elapsed());
        let line = self.line.get_or_insert_with(start);
        if !line.is_hidden() {
            line.set_message(harmless(&news()));
        }
    }

    pub fn clear(&mut self) {
        self.quiet_since = Instant::now();
        self.line.take().inspect(|line| line.finish_and_clear());
    }
}

/// For work that several threads share.
pub fn bar(length: u64, template: &str) -> ProgressBar {
    styled(ProgressBar::new(length), &format!("{{bar:24}} {template}"))
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{elapsed:>4}} {template}"));
    bar.with_style(style.expect("the template is valid"))
}
