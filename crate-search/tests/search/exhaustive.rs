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

/// Every world that violates a check, with the counts of states and moves at that moment.
fn course_of(start: &str, quotas: Quotas, recall_moves: bool) -> Vec<(u64, u64, u64)> {
    let reductions = Reductions { recall_moves, ..Reductions::ALL };
    let mut search = Exhaustive::new(vec![run(start).unwrap()], quotas, reductions);
    let mut course = Vec::new();
    for _ in 0..12_000 {
        if let Some((world, _)) = search.advance() {
            course.push((world.digest(), search.states(), search.moves_made()));
        }
    }
    course.push((0, search.states(), search.moves_made()));
    course
}

#[test]
fn recalling_moves_changes_nothing_that_the_search_meets() {
    let (none, [consensus, handover, clients]) = (Quotas::NONE, Quotas::SEARCHED);
    let cases = [
        ("", consensus),
        ("mode rotating\nnodes 1 2", Quotas { stop_signs: 2, proposals: 1, reboots: 1, ..none }),
        ("nodes 1 2\ndisable abandon-above-seal\nmode rotating", handover),
        ("nodes 1 2\ndisable reads-through-log\ncampaign 1\nsettle", clients),
        ("nodes 1 2\ndisable sync-votes\ncampaign 1\nsettle", Quotas { campaigns: 1, ..consensus }),
        // A second answer to one `prepare`, in three ways.
        (
            "nodes 1 2\ncampaign 1\nsettle\npropose 1 a",
            Quotas { campaigns: 1, duplicates: 2, ..none },
        ),
        ("nodes 1 2\ncampaign 1\nsettle\npropose 1 a\ncampaign 2\nduplicate prepare", handover),
        ("nodes 1 2\ndisable sync-promises", Quotas { campaigns: 2, reboots: 1, ..none }),
        // Ids and steps tell.
        ("loss 50%", consensus),
        ("disk 2 10ms\npause 3", consensus),
        (
            "nodes 1 2\ncampaign 1\nsettle\npropose 1 a\ndeliver accept\nduplicate accepted\nhold accepted until handover",
            handover,
        ),
    ];
    let mut violations = 0;
    for (start, quotas) in cases {
        let course = course_of(start, quotas, true);
        assert_eq!(course, course_of(start, quotas, false), "{start}");
        violations += course.len() - 1;
    }
    assert!(violations > 100, "only {violations} violations were compared");
}
