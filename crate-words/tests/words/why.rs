//! What the explanations say of runs whose story is known.

use stopsign_words::explain::{Explanation, explain};
use stopsign_words::narrate::Style;

use crate::{ELECTED, record};

/// The first explanation of `selection` at the end of a scenario; of its last step for `""`.
fn first(scenario: &str, selection: &str) -> Explanation {
    let history = record(scenario);
    explain(&history, history.end(), selection.parse().ok()).remove(0)
}

/// The question, then reasons that come in this order.
#[track_caller]
fn says(scenario: &str, selection: &str, expected: &[&str]) {
    let Explanation { question, reasons } = first(scenario, selection);
    let lines: Vec<_> = reasons.iter().map(|reason| reason.sentence.to_string()).collect();
    assert_eq!(question, expected[0], "{lines:#?}");
    let mut rest = lines.iter();
    for wanted in &expected[1..] {
        assert!(rest.any(|line| line.contains(wanted)), "no `{wanted}` in {lines:#?}");
    }
}

/// x has the votes of n1 and n2, which nobody has counted.
const UNCOUNTED: &str =
    "campaign 1\nsettle\npropose 1 x\ndeliver accept to 2\ncrash 1\ndrop accept\n";

#[test]
fn a_choice_names_its_quorum_and_lights_the_accept() {
    let scenario = format!("{ELECTED}propose 1 x\ndeliver accept to 3");
    let reasons = first(&scenario, "slot-1").reasons;
    let votes =
        "n1 and n3 voted for x in slot 1, in ballot 1.1: a write quorum (2 of 3), so it is chosen.";
    assert_eq!(reasons[1].sentence.to_string(), votes);
    assert_eq!((reasons[0].step, reasons[1].step, &*reasons[1].lit), (Some(6), Some(7), &[7][..]));
}

#[test]
fn a_reported_vote_forces_the_new_leader() {
    let scenario = "propose 1 x\ndeliver accept to 2\ncrash 1\nblock from 1\ncampaign 3\nsettle";
    let expected = [
        "Why was x chosen in slot 1?",
        "n2 reported a vote for x in ballot 1.1",
        "n3 had to propose it again",
        "n2, n3 and n4",
    ];
    says(&format!("nodes 1 2 3 4\n{ELECTED}{scenario}"), "slot-1", &expected);
}

#[test]
fn a_gap_is_filled_with_a_no_op() {
    let gap = "propose 1 x\npropose 1 y\ndeliver accept to 2 slot 2\ncrash 1\nblock from 1\ncampaign 2\nsettle";
    says(
        &format!("{ELECTED}{gap}"),
        "slot-1",
        &["Why was a no-op chosen in slot 1?", "No promise that n2 had heard"],
    );
}

#[test]
fn a_missing_vote_is_traced_to_the_fate_of_its_accept() {
    for (intervention, fate) in [
        ("drop accept to 2", "n1 to n2 was dropped"),
        ("hold accept to 2", "n1 to n2 is being held"),
        ("crash 2\ndeliver accept to 2", "the receiver was down"),
        ("isolate 2\ndeliver accept to 2", "lost on a cut link"),
        ("campaign 2\ndeliver accept to 2", "nacked: ballot 2.2"),
    ] {
        let expected =
            ["Why is slot 1 not chosen?", "1 of the 2 votes", fate, "n3 is still in flight"];
        says(&format!("{ELECTED}propose 1 x\n{intervention}"), "slot-1", &expected);
    }
}

#[test]
fn a_proposal_cut_short_by_a_crash_is_no_recovery() {
    let expected =
        ["Why is slot 1 not chosen?", "as leader of ballot 1.1", "crashed before it could ask"];
    says(&format!("{ELECTED}crash 1 before send\npropose 1 x"), "slot-1", &expected);
}

#[test]
fn a_decided_slot_waits_for_the_one_below() {
    let scenario = format!("{ELECTED}block commit to 3 slot 1\npropose 1 x\npropose 1 y\nsettle");
    let expected = [
        "Why has n3 not applied slot 2?",
        "y is chosen in slot 2",
        "still lacks slot 1",
        "commit from n1 to n3 was lost",
    ];
    says(&scenario, "slot-2-3", &expected);
}

#[test]
fn an_old_envelope_is_traced_to_the_stop_sign() {
    let scenario = format!(
        "{ELECTED}propose 1 x\nhold accept to 2 as old\nreconfigure 1 to 2 3\nsettle\ndeliver old"
    );
    let expected = [
        "Why was this envelope refused?",
        "in C1, for slot 1, and it was held",
        "stop sign in slot 2, so C1 ends",
        "n2 applied it",
    ];
    says(&scenario, "", &expected);
}

#[test]
fn a_slot_above_the_stop_sign_is_abandoned() {
    let scenario = "mode rotating\nreconfigure 1 to 1 2 3\npropose 2 y\nsettle";
    says(
        scenario,
        "slot-2",
        &["Why is y abandoned in slot 2?", "stop sign in slot 1", "belongs to C2 now"],
    );
}

#[test]
fn a_removed_machine_stays_until_the_new_voters_have_the_state() {
    let scenario = format!("{ELECTED}block checkpoint\nreconfigure 1 to 3 4 5\nsettle\n");
    says(
        &scenario,
        "node-1",
        &["Why is n1 not safe to switch off?", "from n3", "not reached n4 and n5"],
    );
    says(&scenario, "node-4", &["Why has n4 not joined?", "C2 names n4", "lost on a cut link"]);
    says(
        &format!("{scenario}heal\nrun 1s"),
        "node-1",
        &["Why is n1 safe to switch off?", "n3, n4 and n5"],
    );
}

#[test]
fn a_call_waits_and_then_ends_in_doubt() {
    let scenario = format!("disable relay-calls\n{ELECTED}call ann at 2 add k 1\ndrop forward\n");
    says(
        &scenario,
        "call-0",
        &["Why does ann: add k 1 still wait?", "was dropped", "gives up in 3s"],
    );
    let expected =
        ["Why did ann: add k 1 end with OutcomeUnknown?", "was dropped", "deadline of 3s"];
    says(&format!("{scenario}run 3s"), "call-0", &expected);
}

#[test]
fn a_read_names_the_write_that_it_saw() {
    let scenario = format!("{ELECTED}call ann at 1 put k 7\nsettle\ncall bob at 1 get k\nsettle");
    says(
        &scenario,
        "call-1",
        &["Why did bob: get k return 7?", "ann: put k 7, in slot 1", "k held 7"],
    );
}

#[test]
fn a_violation_names_the_vote_that_was_passed_over() {
    let scenario = format!(
        "disable adopt-votes\n{UNCOUNTED}campaign 3\nsettle\npropose 3 y\ndeliver accept to 2"
    );
    let expected = [
        "Why does the agreement check fail?",
        "n1 and n2 voted for x",
        "n3 passed it over",
        "n2 and n3 voted for y",
    ];
    says(&scenario, "", &expected);
}

#[test]
fn markup_in_a_value_stays_one_piece_of_code() {
    let reasons = first(&format!("{ELECTED}propose 1 \"<b>\u{202e}\""), "slot-1").reasons;
    assert!(reasons[0].sentence.pieces().any(|piece| piece == (Style::Code, "<b>\u{fffd}")));
}
