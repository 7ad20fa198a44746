//! CPU time and memory of one case.

use std::hint::black_box;
use std::process::{Command, Output};

use nix::sys::resource::{Usage, UsageWho, getrusage};
use nix::sys::time::TimeValLike;

const BYTES_IN_A_MAX_RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Reading {
    /// How many units of work were done.
    pub count: u64,
    pub micros: u64,
    /// Of one unit, where each is timed.
    pub longest_micros: Option<u64>,
    pub bytes: Option<u64>,
    /// The work was that of another program.
    pub is_external: bool,
}

impl Reading {
    /// Noise only ever adds.
    pub fn best(self, other: Self) -> Self {
        Self {
            micros: self.micros.min(other.micros),
            longest_micros: self.longest_micros.min(other.longest_micros),
            ..self
        }
    }
}

#[derive(Default)]
pub struct Meter {
    pub reading: Reading,
}

impl Meter {
    /// Measures `work`, and the resident memory that it has added while its result is still held.
    /// `count` then checks the result, and says how many units it was.
    pub fn whole<T>(&mut self, work: impl FnOnce() -> T, count: impl FnOnce(T) -> u64) {
        let before = resident_bytes();
        let (result, micros) = timed(work);
        let bytes = Some(resident_bytes().saturating_sub(before));
        self.reading = Reading { count: count(result), micros, bytes, ..Reading::default() };
    }

    /// Measures one more unit of work.
    pub fn one<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (result, micros) = timed(work);
        self.reading.count += 1;
        self.reading.micros += micros;
        self.reading.longest_micros = self.reading.longest_micros.max(Some(micros));
        result
    }

    /// Measures a program from start to end, and its peak of resident memory.
    pub fn command(&mut self, command: &mut Command, count: impl FnOnce(&Output) -> u64) {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let used = usage(UsageWho::RUSAGE_CHILDREN);
        self.reading = Reading {
            count: count(&output),
            micros: cpu_micros(used),
            longest_micros: None,
            bytes: Some(used.max_rss() as u64 * BYTES_IN_A_MAX_RSS_UNIT),
            is_external: true,
        };
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let now = || cpu_micros(usage(UsageWho::RUSAGE_SELF));
    let start = now();
    let result = counted(work);
    (result, now() - start)
}

/// Callgrind counts what happens inside the function of this name.
#[inline(never)]
fn counted<T>(work: impl FnOnce() -> T) -> T {
    black_box(work())
}

fn usage(who: UsageWho) -> Usage {
    getrusage(who).expect("a process can ask for its own usage")
}

fn cpu_micros(usage: Usage) -> u64 {
    (usage.user_time() + usage.system_time()).num_microseconds() as u64
}

fn resident_bytes() -> u64 {
    memory_stats::memory_stats().expect("a process can ask for its own size").physical_mem as u64
}
