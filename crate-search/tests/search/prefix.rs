use stopsign_scenario::{ProblemKind, parse};
use stopsign_search::Search;

use crate::{finish, run};

fn search_after(text: &str) -> Search {
    Search::from_scenario(&parse(text).unwrap(), 1..=1).unwrap()
}

fn found_after(text: &str) -> String {
    let found = finish(&mut search_after(text)).scenario.to_string();
    run(&found).unwrap_or_else(|problem| panic!("{}\n{found}", problem.message));
    found
}

#[test]
fn a_finding_begins_with_the_scenario_however_needless_its_statements() {
    let start = "format 2\ntitle Mine\nnodes 10 20 30\nseed 7\ndisable adopt-votes\n\n\
                 say Hello\ncampaign 20\nsettle\npropose 20 x\nsettle\nexpect log 1 x\n";
    let found = found_after(start);
    assert!(found.starts_with(start), "{found}");
    assert_eq!(found.matches("propose 20 x\n").count(), 1, "a value is not used twice");
}

#[test]
fn it_undoes_the_faults_that_the_scenario_left() {
    found_after("disable keep-promises\ncampaign 1\nhold all\nisolate 2\ncrash 3");
}

#[test]
fn it_hands_over_by_hand_where_the_hosts_do_not() {
    let found = found_after("handover manual\ndisable state-transfer");
    assert!(found.contains(" from "), "{found}");
}

#[test]
fn an_expectation_that_does_not_hold_is_told_of_and_left_out() {
    let text = "disable adopt-votes\ncampaign 1\nexpect log 1 absent\nexpect ok";
    let search = search_after(text);
    let [failed] = search.failed_expectations() else { panic!("one expectation fails") };
    assert_eq!((failed.kind, failed.line_and_column(text).0), (ProblemKind::Failed, 3));
    let found = found_after(text);
    assert!(found.contains("campaign 1\nexpect ok\n"), "{found}");
}

#[test]
fn nothing_is_added_to_a_scenario_that_has_done_the_harm() {
    let start = "format 2\ntitle Twice\ndisable deduplicate\n\ncampaign 1\nsettle\ncall ann at 2 add k 1\n\
                 duplicate forward\nsettle\nexpect violation once\n";
    assert_eq!(found_after(start), start);
}

#[test]
fn an_action_that_makes_no_sense_is_a_problem_at_its_line() {
    let text = "campaign 1\ndeliver commit\n";
    let problem = Search::from_scenario(&parse(text).unwrap(), 1..=1).err().unwrap();
    assert_eq!((problem.kind, problem.line_and_column(text).0), (ProblemKind::Unusable, 2));
}

#[test]
fn a_stall_that_no_rule_would_prevent_is_not_reported() {
    for start in
        ["wipe 1\nwipe 2", "handover manual\ncampaign 1\nsettle\nreconfigure 1 to 4\nsettle"]
    {
        let mut search = search_after(&format!("disable route-retirement\n{start}\nexpect stall"));
        for _ in 0..30 {
            assert!(search.work().is_none() && search.shrinking().is_none(), "{start}");
        }
    }
}
