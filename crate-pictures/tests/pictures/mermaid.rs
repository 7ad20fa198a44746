use stopsign_pictures::export::{Options, mermaid};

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
