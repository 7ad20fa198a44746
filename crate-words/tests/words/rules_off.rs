//! With a rule off, the words say what happens, and not what the rule would have made happen.

use crate::{ELECTED, assert_says, explained, told};

/// Statements divided by `; `, with `rule` off.
fn without(rule: &str, statements: &str) -> String {
    format!("disable {rule}\n{}", statements.replace("; ", "\n"))
}

#[test]
fn with_all_rules_on_no_sentence_blames_one() {
    for mode in ["leader", "rotating"] {
        let told = told(&format!("mode {mode}\nseed 5\nlatency 1ms..40ms\nchaos 20s"));
        let of_broken_rules = [" off, ", "’s word that", "is erased", "waiting for the disk"];
        assert_says(&told, &["hands over", "no node knows yet"], &of_broken_rules);
    }
}

#[test]
fn revoke_with_phase_one() {
    let stalled = "mode rotating; crash 1; propose 2 x; settle";
    let revoked = without("revoke-with-phase-one", &format!("{stalled}; run 2s"));
    let wanted = [
        "waited too long for slot 1, and sets out to revoke slots 1 to 2 without asking for votes",
    ];
    assert_says(&told(&revoked), &wanted, &["slot 0", "phase one"]);
    assert_says(&explained(&revoked, "slot-1"), &["began to revoke"], &["phase one"]);
    let with_rule = told(&format!("{}\nrun 2s", stalled.replace("; ", "\n")));
    assert_says(&with_rule, &["waited too long for slot 1, and starts phase one to revoke"], &[]);

    let after = |ticks| without("revoke-with-phase-one", &format!("{stalled}; tick 2 {ticks}"));
    let begun = (1..=20).map(after).find(|scenario| told(scenario).contains("sets out")).unwrap();
    for selection in ["", "node-2"] {
        let why = explained(&begun, selection);
        assert_says(&why, &["asks nobody for votes"], &["phase one", "read quorum"]);
    }
}

#[test]
fn refuse_when_sealed() {
    let sealed = without("refuse-when-sealed", &format!("{ELECTED}reconfigure 1 to 2 3"));
    assert_says(&told(&sealed), &["n1 goes on taking proposals"], &["takes no more"]);
    assert_says(&explained(&sealed, "slot-2"), &["next proposal in slot 2"], &["but holds"]);
}

#[test]
fn abandon_above_seal() {
    let both =
        "disable refuse-when-sealed; campaign 1; settle; reconfigure 1 to 1 2 3; propose 1 y";
    let pending = without("abandon-above-seal", both);
    assert_says(&explained(&pending, "node-1"), &["seal is pending"], &["abandoned"]);
    let applied = format!(
        "{pending}\ndeliver all accept\ndeliver accepted slot 2\ndeliver accepted slot 1\nsettle"
    );
    assert_says(&told(&applied), &["seal is violated"], &["abandoned", "never applied"]);
    assert_says(&explained(&applied, "slot-2"), &["Why was y chosen"], &["abandoned"]);
}

#[test]
fn adopt_votes() {
    let votes = format!("{ELECTED}propose 1 x; propose 1 y; settle; propose 1 z; propose 1 w");
    let scenario = format!("{votes}; deliver all accept; crash 1; campaign 2; settle");
    let told = told(&without("adopt-votes", &scenario));
    assert_says(&told, &["filling the open slots from 3 to 4 with no-ops"], &["what it found"]);
}

#[test]
fn adopt_highest_vote() {
    let scenario = without(
        "adopt-highest-vote",
        "campaign 3; settle; campaign 1; propose 3 x; settle; propose 1 y; deliver all to 2; isolate 1; campaign 3; settle",
    );
    assert_says(&told(&scenario), &["and proposes x again"], &["must propose"]);
    assert_says(&explained(&scenario, "slot-1"), &["took that lower vote"], &["had to propose"]);
}

#[test]
fn keep_promises() {
    let scenario = format!("{ELECTED}campaign 2; propose 1 x; deliver accept to 2");
    let told = told(&without("keep-promises", &scenario));
    assert_says(&told, &["it breaks its promise of ballot 2.2."], &[]);
}

#[test]
fn fresh_promises() {
    let scenario = without(
        "fresh-promises",
        "campaign 1; deliver prepare to 2; hold promise_range as late; campaign 1; deliver late",
    );
    assert_says(&told(&scenario), &["an answer to its earlier ballot 1.1 counts"], &[]);
    let why = explained(&scenario, "node-1");
    assert_says(&why, &["although it was for ballot 1.1"], &["promised to refuse"]);
}

#[test]
fn count_voters_once() {
    let twice = "propose 1 x; deliver accept to 2; duplicate accepted; deliver all accepted";
    let scenario =
        format!("nodes 1 2 3 4 5; {ELECTED}{twice}; deliver commit to 5; deliver accept to 3");
    let wanted = ["has counted 2 of the 3", "n5 takes n1’s word", "it is chosen."];
    assert_says(&told(&without("count-voters-once", &scenario)), &wanted, &["no node knows"]);
}

#[test]
fn sync_votes() {
    let crashed = without("sync-votes", &format!("{ELECTED}crash 1 before send; propose 1 x"));
    assert_says(&told(&crashed), &["waiting for the disk is lost"], &["is on disk"]);
    let skipped = without("sync-votes", "mode rotating; propose 2 x; deliver accept to 1; tick 1");
    assert_says(&told(&skipped), &["skips its slot 1 with a no-op"], &[]);
}

#[test]
fn configuration_check() {
    let late = "propose 1 x; hold accept to 2 as old; reconfigure 1 to 1 2; settle; deliver old";
    let told = told(&without("configuration-check", &format!("{ELECTED}{late}")));
    assert_says(&told, &["an envelope of C1 passes for one of C2"], &[]);
}

#[test]
fn start_once() {
    let scenario = without(
        "start-once",
        "campaign 1; settle; reconfigure 1 to 1 2 3 mode rotating; deliver all; deliver all; duplicate checkpoint to 3; deliver checkpoint to 3; settle",
    );
    assert_says(&told(&scenario), &["starts configuration 2 afresh, forgetting its promises"], &[]);
}

#[test]
fn checkpoint_before_erase() {
    let handover = format!("{ELECTED}reconfigure 1 to 2 3; settle");
    let scenario = without("checkpoint-before-erase", &handover);
    assert_says(&told(&scenario), &["erased before the checkpoint is on disk"], &["saves"]);
    assert_says(&explained(&scenario, "node-2"), &["before its checkpoint was"], &["by saving"]);
}

#[test]
fn state_transfer() {
    let joined = format!("{ELECTED}propose 1 x; settle; reconfigure 1 to 2 3 4; settle; run 1s");
    let scenario = without("state-transfer", &joined);
    let wanted = ["n4 enters configuration 2 at slot 2 without the store", "say that they have"];
    assert_says(&told(&scenario), &wanted, &["n4 installs"]);
    assert_says(&explained(&scenario, "slot-1-4"), &["kept none of that store"], &["folded in"]);
}

#[test]
fn decided_before_handover() {
    let voted = format!("handover manual; {ELECTED}reconfigure 1 to 2 3");
    let why = explained(&without("decided-before-handover", &voted), "node-1");
    assert_says(&why, &["holds in slot 1 is enough"], &["must apply"]);
}

#[test]
fn help_stragglers() {
    let scenario = format!("{ELECTED}reconfigure 1 to 2 3 4; block status to 4; settle");
    let scenario = without("help-stragglers", &scenario);
    assert_says(&explained(&scenario, "node-4"), &["Why has n4 not joined?"], &["old members"]);
    assert_says(&explained(&scenario, "node-1"), &["no status to the old members"], &[]);
}
