//! Switching a rule off, and blaming the right one.

use stopsign_app::what_if::{rerun_under, rules_to_blame, tidy_scenario};
use stopsign_scenario::history::History;
use stopsign_scenario::parse;
use stopsign_world::rule::Rule;
use strum::VariantArray;

use crate::user::course;

const FORK: &str = "campaign 1\nsettle\npropose 1 x\ndeliver accept to 2\ndrop all\ncampaign 3\nisolate 1\n\
    settle\npropose 3 y\nsettle\nexpect violation agreement\n";

#[test]
fn any_rule_can_be_switched_off_in_any_lesson() {
    let mut left_out = 0;
    for text in course() {
        let scenario = tidy_scenario(&History::of(&text).unwrap());
        // A recording answers for one run only, so the page offers no rules to switch in it.
        if scenario.setup.guest.is_some() {
            continue;
        }
        for &rule in Rule::VARIANTS {
            let rerun = rerun_under(scenario.setup.rules.without([rule]), &scenario).unwrap();
            let text = rerun.history.text();
            let again = History::of(&text).and_then(History::passed);
            let again = again.unwrap_or_else(|problem| panic!("{}\n{text}", problem.message));
            assert_eq!(again.end().digest(), rerun.history.end().digest(), "{text}");
            left_out += rerun.left_out;
        }
    }
    assert!(left_out > 0, "no lesson has an action that another rule makes impossible");
}

#[test]
fn the_rule_that_was_off_already_gets_the_blame_for_what_it_causes() {
    let both = parse(&format!("disable adopt-votes\ndisable refuse-when-sealed\n{FORK}")).unwrap();
    for suspect in [Some(Rule::RefuseWhenSealed), Some(Rule::AdoptVotes), None] {
        assert_eq!(rules_to_blame(&both, suspect), [Rule::AdoptVotes]);
    }
}

#[test]
fn a_branch_whose_text_does_not_read_back_is_not_taken_for_an_empty_one() {
    let whole = History::of(
        "nodes 1 2 3 4 5\nblock to 6\ncampaign 1\nsettle\nreconfigure 1 to 1 2 6\nsettle",
    )
    .unwrap();
    let cut = whole.cut_at(4);
    assert!(parse(&cut.text()).is_err());
    let scenario = tidy_scenario(&cut);
    let rerun = rerun_under(scenario.setup.rules, &scenario).unwrap();
    assert_eq!(rerun.history.end().machines().len(), 5);
    assert!(rerun.history.text().contains("campaign 1"));
}
