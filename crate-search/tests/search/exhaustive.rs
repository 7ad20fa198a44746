use std::collections::BTreeSet;

use stopsign_search::{Exhaustive, Quotas, Reductions};
use stopsign_world::check::Check;

use crate::run;

const MOST_MOVES: usize = 2_000_000;

struct Outcome {
    /// Each check violated, with the fewest actions that it took.
    shortest: Vec<(Check, usize)>,
    states: u64,
    moves: u64,
}

fn explore(start: &str, quotas: Quotas, depth: u32, reductions: Reductions) -> Outcome {
    let mut search = Exhaustive::new(vec![run(start).unwrap()], quotas, reductions);
    let mut found = BTreeSet::new();
    for _ in 0..MOST_MOVES {
        if search.depth_covered() == depth || search.is_complete() {
            let mut shortest: Vec<_> = found.into_iter().collect();
            shortest.dedup_by_key(|(check, _)| *check);
            return Outcome { shortest, states: search.states(), moves: search.moves_made() };
        }
        if let Some((world, actions)) = search.advance() {
            found.extend(
                world
                    .observer()
                    .violations()
                    .iter()
                    .map(|violation| (violation.check(), actions.len())),
            );
        }
    }
    panic!("depth {depth} is out of reach from\n{start}");
}

#[test]
fn it_finds_two_chosen_values_by_itself() {
    let start = "disable adopt-votes\ncampaign 1\nsettle\n";
    let quotas = Quotas { campaigns: 1, proposals: 2, ..Quotas::NONE };
    let mut search = Exhaustive::new(vec![run(start).unwrap()], quotas, Reductions::ALL);
    let (_, actions) = (0..MOST_MOVES).find_map(|_| search.advance()).unwrap();
    let schedule: String = actions.iter().map(|action| format!("{action}\n")).collect();
    run(&format!("{start}{schedule}expect violation agreement")).unwrap();
    assert_eq!(search.depth_covered() as usize + 1, actions.len(), "it is the shortest");
}

#[test]
fn with_all_rules_on_a_small_case_is_covered_to_its_end() {
    let quotas = Quotas { campaigns: 1, proposals: 1, ..Quotas::NONE };
    let outcome = explore("nodes 1 2\ncampaign 1\nsettle", quotas, u32::MAX, Reductions::ALL);
    assert_eq!(outcome.shortest, []);
    assert!(outcome.states > 50);
}

const ONE_AT_A_TIME: [Reductions; 3] = [
    Reductions { skip_seen_states: true, ..Reductions::NONE },
    Reductions { skip_commuting_orders: true, ..Reductions::NONE },
    Reductions::ALL,
];

#[test]
fn the_reductions_lose_no_violation() {
    let none = Quotas::NONE;
    let cases = [
        (
            "disable keep-promises\ncampaign 1\nsettle\nisolate 1\ncampaign 3\nsettle\nheal",
            Quotas { proposals: 2, ..none },
            6,
        ),
        (
            "disable abandon-above-seal\nmode rotating\nnodes 1 2",
            Quotas { proposals: 1, stop_signs: 1, ..none },
            7,
        ),
        ("disable sync-votes\ncampaign 1\nsettle", Quotas { proposals: 1, reboots: 1, ..none }, 5),
        (
            "disable reads-through-log\nnodes 1 2\ncampaign 1\nsettle",
            Quotas { calls: 2, ..none },
            5,
        ),
        (
            "disable deduplicate\nquorums read 3 write 1\ncampaign 1\nsettle",
            Quotas { calls: 1, duplicates: 1, ..none },
            4,
        ),
    ];
    for (start, quotas, depth) in cases {
        let plain = explore(start, quotas, depth, Reductions::NONE);
        assert_ne!(plain.shortest, [], "{start}");
        for reductions in ONE_AT_A_TIME {
            let reduced = explore(start, quotas, depth, reductions);
            assert_eq!(reduced.shortest, plain.shortest, "{reductions:?}\n{start}");
        }
    }
}

#[test]
fn the_reductions_save_moves_and_lose_no_state() {
    let cases = [
        (
            "campaign 1\nsettle",
            Quotas { campaigns: 1, proposals: 1, reboots: 1, ..Quotas::NONE },
            5,
        ),
        ("mode rotating", Quotas { proposals: 1, stop_signs: 1, ..Quotas::NONE }, 5),
        ("nodes 1 2\ncampaign 1\nsettle", Quotas { calls: 2, duplicates: 1, ..Quotas::NONE }, 6),
    ];
    for (start, quotas, depth) in cases {
        let plain = explore(start, quotas, depth, Reductions::NONE);
        for reductions in ONE_AT_A_TIME {
            let reduced = explore(start, quotas, depth, reductions);
            assert_eq!(reduced.states, plain.states, "{reductions:?}\n{start}");
            assert!(reduced.moves < plain.moves, "{reductions:?}\n{start}");
        }
    }
}
