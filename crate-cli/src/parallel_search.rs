//! A search on several threads, with a progress bar.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use stopsign_scenario::{Premises, parse_under};
use stopsign_search::{Coverage, Search};
use stopsign_world::rule::Rules;

use crate::node::{NodeCommand, describe_trouble};

/// A finding in a form that can leave its thread.
pub struct Found {
    turn: u64,
    pub seed: u64,
    pub symptom: &'static str,
    pub scenario: String,
}

/// One search, shared among threads. A world cannot leave its thread, so each starts from the text.
pub struct ParallelSearch<'a> {
    /// A scenario that [`Search::from_scenario`] has accepted.
    text: Option<&'a str>,
    node: Option<&'a NodeCommand>,
    rules: Rules,
    seeds: RangeInclusive<u64>,
    threads: NonZeroUsize,
    pub began: Instant,
    time: Duration,
    /// The lowest turn that has had a hit.
    first_hit: AtomicU64,
    has_broken_down: AtomicBool,
    coverages: Mutex<Vec<Coverage>>,
    bar: ProgressBar,
}

impl<'a> ParallelSearch<'a> {
    pub fn new(
        text: Option<&'a str>,
        node: Option<&'a NodeCommand>,
        rules: Rules,
        seeds: RangeInclusive<u64>,
        time: Duration,
        threads: NonZeroUsize,
    ) -> Self {
        let bar = crate::progress::bar(time.as_millis() as u64, "{wide_msg}");
        let coverages = Mutex::new(vec![Coverage::default(); threads.get()]);
        let (began, first_hit) = (Instant::now(), AtomicU64::new(u64::MAX));
        Self {
            text,
            node,
            rules,
            seeds,
            threads,
            began,
            time,
            first_hit,
            has_broken_down: AtomicBool::new(false),
            coverages,
            bar,
        }
    }

    /// The error is a whole message, about a node that cannot be searched.
    pub fn run(&self) -> Result<Option<Found>, String> {
        let findings: Result<Vec<_>, _> = thread::scope(|scope| {
            let spawn = |index| {
                scope.spawn(move || {
                    self.work(index).inspect_err(|_| self.has_broken_down.store(true, Relaxed))
                })
            };
            let workers: Vec<_> = (0..self.threads.get()).map(spawn).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().expect("a search does not panic"))
                .collect()
        });
        self.bar.finish_and_clear();
        Ok(findings?.into_iter().flatten().min_by_key(|found| found.turn))
    }

    fn begin(&self) -> Result<Search, String> {
        let (rules, seeds) = (self.rules, self.seeds.clone());
        match (self.text, self.node.map(NodeCommand::guest).transpose()?) {
            (None, None) => Ok(Search::with_rules(rules, seeds)),
            (None, Some(guest)) => Ok(Search::over_guest(guest, rules, seeds)),
            // It was accepted before, so only a node's program can be at fault.
            (Some(text), guest) => parse_under(Premises { rules, guest }, text)
                .and_then(|scenario| Search::from_scenario(&scenario, seeds))
                .map_err(|problem| format!("error: {}\n{}", problem.message, problem.help)),
        }
    }

    /// After a hit the turns before it are still taken, however late it is, so that the finding does
    /// not depend on which thread was quickest.
    fn work(&self, index: usize) -> Result<Option<Found>, String> {
        let mut search = self.begin()?.share(index, self.threads);
        loop {
            let finding = search.work();
            if let Some(trouble) = search.trouble() {
                return Err(describe_trouble(&trouble));
            }
            let turn = search.turn();
            if search.shrinking().is_some() {
                self.first_hit.fetch_min(turn, Relaxed);
            }
            self.show_progress(index, &search);
            if let Some(finding) = finding {
                let (symptom, scenario) =
                    (finding.symptom.in_words(), finding.scenario.to_string());
                return Ok(Some(Found { turn, seed: finding.seed, symptom, scenario }));
            }
            let first_hit = self.first_hit.load(Relaxed);
            let is_late = first_hit == u64::MAX && self.began.elapsed() >= self.time;
            if turn > first_hit || is_late || self.has_broken_down.load(Relaxed) {
                return Ok(None);
            }
        }
    }

    fn show_progress(&self, index: usize, search: &Search) {
        self.coverages.lock().expect("a search does not panic")[index] = search.coverage();
        let Coverage { runs, states, requests, .. } = self.coverage();
        self.bar.set_position(self.began.elapsed().as_millis() as u64);
        self.bar.set_message(match search.shrinking() {
            Some(actions) => format!("shrinking: {actions} actions"),
            None if self.node.is_some() => format!("{runs} runs, {requests} requests"),
            None => format!("{runs} runs, {states} states"),
        });
    }

    pub fn coverage(&self) -> Coverage {
        let coverages = self.coverages.lock().expect("a search does not panic");
        coverages.iter().copied().fold(Coverage::default(), Coverage::merge)
    }
}
