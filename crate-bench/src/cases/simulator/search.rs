//! Searching, on one thread.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::Command;
use std::rc::Rc;

use stopsign_scenario::{Run, parse};
use stopsign_search::{Exhaustive, Quotas, Reductions, Search, shrink};
use stopsign_world::configuration::Mode;
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::setup::Setup;
use stopsign_world::world::World;

use crate::case::Case;

const STEPS: u64 = 400_000;
const STATES: u64 = 30_000;
/// As many as the peer meets.
const DEEP_STATES: u64 = 1_200_000;

pub(super) fn cases() -> Vec<Case> {
    let random = Case::new("random runs, all rules on", "steps", |inputs, meter| {
        // The second of two workers has no exhaustive turns.
        let two = NonZeroUsize::new(2).unwrap();
        let mut search =
            Search::with_rules(Rules::default(), inputs.seed..=inputs.seed).share(1, two);
        let work = || {
            while search.coverage().steps < STEPS {
                assert!(search.work().is_none());
            }
            search
        };
        meter.whole(work, |search| search.coverage().steps);
    });
    let [consensus, handover, clients] = Quotas::SEARCHED;
    let mut searches = vec![
        exhaustive("exhaustive, consensus, shallow", consensus, STATES),
        exhaustive("exhaustive, consensus, deep", consensus, DEEP_STATES).uncounted(),
        exhaustive("exhaustive, handover, deep", handover, DEEP_STATES).uncounted(),
        exhaustive("exhaustive, clients, deep", clients, DEEP_STATES).uncounted(),
    ];
    if let Some(peer) = std::env::var_os("STATERIGHT_PAXOS").map(stateright) {
        searches = searches.into_iter().map(|case| case.against(&peer, "stateright")).collect();
        searches.push(peer);
    }
    let findings = [
        counterexamples(Rule::AdoptVotes),
        counterexamples(Rule::ConfigurationCheck).uncounted(),
        shrinking(Rule::AdoptVotes).uncounted(),
    ];
    [random.with_memory()].into_iter().chain(searches).chain(findings).collect()
}

/// `program` is stateright's `paxos` example, which its library does not include. It starts a thread
/// for each core, and their contention would count against it, so it is given one.
fn stateright(program: OsString) -> Case {
    let case = Case::new("exhaustive, stateright's paxos", "states", move |_, meter| {
        let mut pinned = Command::new("taskset");
        pinned.args(["--cpu-list", "0"]).arg(&program).args(["check-dfs", "3"]);
        meter.command(&mut pinned, |output| {
            let text = String::from_utf8_lossy(&output.stdout);
            let done = text.lines().find(|line| line.starts_with("Done."));
            let unique = done
                .and_then(|line| line.split(", ").find_map(|part| part.strip_prefix("unique=")));
            unique.and_then(|count| count.parse().ok()).expect("it says how many states it met")
        });
    });
    case.uncounted().with_memory()
}

fn exhaustive(name: &str, quotas: Quotas, states: u64) -> Case {
    let case = Case::new(name, "states", move |_, meter| {
        let root = |mode| World::new(Rc::new(Setup { mode, ..Setup::default() })).unwrap();
        let mut search = Exhaustive::new(
            [Mode::Leader, Mode::Rotating].map(root).into(),
            quotas,
            Reductions::ALL,
        );
        let work = || {
            while search.states() < states {
                assert!(search.advance().is_none() && !search.is_complete());
            }
            search
        };
        meter.whole(work, |search| search.states());
    });
    case.with_memory()
}

fn counterexamples(rule: Rule) -> Case {
    Case::new(format!("find and shrink, {rule} off"), "searches", move |inputs, meter| {
        for seed in inputs.seed..inputs.seed + 3 {
            let mut search = Search::with_rules(Rules::default().without([rule]), seed..=seed);
            meter.one(|| (0..100_000).find_map(|_| search.work())).expect("a counterexample");
        }
    })
}

/// The first three seeds on which the chaos does harm.
fn shrinking(rule: Rule) -> Case {
    Case::new(format!("shrink a minute of chaos, {rule} off"), "runs", move |inputs, meter| {
        let chaos = parse(&format!("latency 1ms..40ms\ndisable {rule}\nchaos 60s")).unwrap();
        let runs = (inputs.seed..).map(|seed| chaos.with_seed(seed));
        for run in runs.filter(|run| Run::new(run.clone()).unwrap().finish(|_| {}).is_err()).take(3)
        {
            meter.one(|| shrink(&run, |_| {})).expect("a run that fails is shrunk");
        }
    })
}
