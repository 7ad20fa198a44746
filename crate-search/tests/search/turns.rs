use std::num::NonZeroUsize;

use stopsign_search::{Coverage, Search};
use stopsign_world::rule::{Rule, Rules};

use crate::{finish, without};

fn workers(rules: Rules, count: usize) -> impl Iterator<Item = Search> {
    let share = NonZeroUsize::new(count).unwrap();
    (0..count).map(move |index| Search::with_rules(rules, 5..=6).share(index, share))
}

#[test]
fn workers_together_cover_what_one_does() {
    let cover = |count| {
        let until_turn_four = |mut search: Search| {
            for _ in 0..200 {
                if search.turn() < 4 {
                    search.work();
                }
            }
            assert!(search.turn() >= 4);
            search.coverage()
        };
        workers(Rules::default(), count).map(until_turn_four).reduce(Coverage::merge)
    };
    assert_eq!(cover(3), cover(1));
}

#[test]
fn the_lowest_turn_has_the_finding_of_its_seed_alone() {
    let rules = without(Rule::FreshPromises);
    let findings = workers(rules, 2).map(|mut search| (finish(&mut search), search.turn()));
    let (first, _) = findings.min_by_key(|(_, turn)| *turn).unwrap();
    let alone = finish(&mut Search::with_rules(rules, first.seed..=first.seed));
    assert_eq!(first.scenario.to_string(), alone.scenario.to_string());
}

#[test]
fn the_widest_range_of_seeds_and_the_highest_seed_are_usable() {
    for seeds in [0..=u64::MAX, u64::MAX..=u64::MAX] {
        let finding = finish(&mut Search::with_rules(without(Rule::AdoptVotes), seeds.clone()));
        assert_eq!(finding.seed, *seeds.start());
    }
}
