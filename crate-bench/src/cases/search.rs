//! Searching, on one thread.

use std::num::NonZeroUsize;
use std::rc::Rc;

use stopsign_scenario::{Run, parse};
use stopsign_search::{Exhaustive, Quotas, Reductions, Search, shrink};
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::world::World;

use crate::case::Case;

const STEPS: u64 = 400_000;
const STATES: u64 = 30_000;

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
    vec![
        random.with_memory(),
        exhaustive("exhaustive, consensus, shallow", STATES),
        exhaustive("exhaustive, consensus, deep", 10 * STATES).uncounted(),
        counterexamples(Rule::AdoptVotes),
        counterexamples(Rule::ConfigurationCheck).uncounted(),
        shrinking(Rule::AdoptVotes).uncounted(),
    ]
}

fn exhaustive(name: &str, states: u64) -> Case {
    let case = Case::new(name, "states", move |_, meter| {
        let root = World::new(Rc::default()).unwrap();
        let mut search = Exhaustive::new(vec![root], Quotas::SEARCHED[0], Reductions::ALL);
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
