use stopsign_pictures::export::{Comparison, Options, mermaid};

use crate::{TOUR, VIOLATION, crowd, long_run, record};

fn at_end(text: &str) -> String {
    let history = record(text);
    mermaid(&history, history.steps(), &Options::default())
}

#[test]
fn arrivals_losses_and_envelopes_in_flight_are_different_arrows() {
    let expected = "\
sequenceDiagram
    participant n1
    participant n2
    participant n3
    Note over n1,n3:wrap: 0. n1, n2 and n3 start in configuration 1 with an empty log and no leader
    Note over n1: 1. campaign
    n1--xn3: 2. prepare 1.1 → dropped
    n1->>n2: 3. prepare 1.1 → promises
    n2--)n1: (in flight) promise 1.1
";
    assert_eq!(at_end("campaign 1\ndrop prepare from 1 to 3\ndeliver prepare"), expected);
}

#[test]
fn refusals_violations_and_rules_that_are_off_are_named() {
    assert!(
        at_end(TOUR).contains("n1-xn2: 74. accept 1.1 · slot 2 · y → Configuration_Mismatch\n")
    );
    let text = at_end(VIOLATION);
    assert!(
        text.contains("Rule off: intersecting-quorums.") && text.contains("Violated: agreement")
    );
}

#[test]
fn format_1_is_named() {
    assert!(at_end("format 1\ncampaign 1").contains("Format 1"));
    assert!(!at_end("campaign 1").contains("Format"));
}

#[test]
fn whatever_mermaid_acts_on_becomes_an_entity() {
    let text = at_end("title %%{x}%% <b>\ncampaign 1\nsettle\npropose 1 \"a;#:$$`\"");
    assert!(text.contains("title #37;#37;#123;x#125;#37;#37; #60;b#62;\n"), "{text}");
    assert!(text.contains("propose a#59;#35;#58;#36;#36;#96; "), "{text}");
}

#[test]
fn a_long_run_keeps_its_latest_rows_and_says_so() {
    let text = at_end(&long_run(80));
    assert!(text.contains(" earlier rows.") && text.contains("v80") && !text.contains("v1 "));
}

#[test]
fn envelopes_with_no_arrow_are_counted() {
    let in_flight = at_end(&crowd(30));
    assert_eq!(in_flight.matches("--)").count(), 40);
    assert!(in_flight.contains("Not shown: 20 more envelopes in flight."), "{in_flight}");
    let dropped = at_end(&(crowd(30) + "drop all accept"));
    assert_eq!(dropped.matches("--x").count(), 40);
    assert!(dropped.contains("Not shown: 20 more envelopes dropped."), "{dropped}");
    assert!(!at_end(&crowd(20)).contains("Not shown"));
}

fn compared(own: &str, other: &str, step: u32) -> String {
    let (own_name, other_name) = ("wrap: own".into(), "other".into());
    let both = Comparison { other: record(other), other_name, own_name, is_other_on_left: true };
    mermaid(&record(own), step, &Options { comparison: Some(both), ..Options::default() })
}

#[test]
fn a_comparison_has_what_is_shared_once_and_then_an_arm_for_each_branch() {
    let expected = "\
    Note over n1: 1. campaign
    alt other
    n1->>n2: 2. prepare 1.1 → promises
    n1--)n3: (in flight) prepare 1.1
    n2--)n1: (in flight) promise 1.1
    else wrap#58; own
    n1--xn3: 2. prepare 1.1 → dropped
    n1--)n2: (in flight) prepare 1.1
    end
";
    let (own, other) = ("campaign 1\ndrop prepare to 3", "campaign 1\ndeliver prepare to 2");
    let text = compared(own, other, 9);
    assert!(text.ends_with(expected) && text.matches("campaign").count() == 1, "{text}");
    assert!(!compared(own, other, 1).contains(" 2. "));
}

#[test]
fn branches_of_different_set_ups_share_nothing_but_their_lanes() {
    let text = compared("nodes 1 2 4\ncampaign 1", "campaign 1", 1);
    assert!(text.contains("participant n3\n    participant n4\n    alt other\n"), "{text}");
    assert_eq!(text.matches(" start in configuration 1").count(), 2);
}
