//! The words for the rules that keep a cluster going, with each on and off.

use stopsign_core::NodeId;
use stopsign_words::explain::explain;
use stopsign_words::inspect::memory_and_disk;
use stopsign_words::narrate::{describe_event, describe_step};

use crate::{assert_says, each_step, explained, record, told};

const DEAF_FOLLOWER: &str = "campaign 1; settle; run 200ms; block to 3; run 2s";
const DEAF_LEADER: &str = "campaign 1; settle; run 300ms; block to 1; run 3s";
const CUT_GATEWAY: &str = "campaign 1; settle; partition 1 | 3; run 1s; call a at 3 put k 1";
const HANDOVER: &str = "campaign 1; settle; reconfigure 1 to 2 3 4; run 20ms; call a at 2 put k 1";
const SAME_LEADER: &str =
    "campaign 1; settle; call a at 2 put k 1; crash 1; settle; restart 1; campaign 1; run 100ms";

fn lines(statements: &str) -> String {
    statements.replace("; ", "\n")
}

/// The first sentence that has `phrase`, and what Why says of its step.
#[track_caller]
fn why_at(statements: &str, phrase: &str) -> String {
    let (history, mut text) = (record(&lines(statements)), String::new());
    each_step(&history, |world| {
        let sentence = describe_event(world).to_string();
        if text.is_empty() && sentence.contains(phrase) {
            text = sentence + "\n";
            for explanation in explain(&history, world, None) {
                text += &format!("{}\n", explanation.question);
                explanation.reasons.iter().for_each(|line| text += &format!("{}\n", line.sentence));
            }
        }
    });
    assert!(!text.is_empty(), "no `{phrase}` in\n{}", told(&lines(statements)));
    text
}

#[track_caller]
fn why(statements: &str, selection: &str) -> String {
    explained(&lines(statements), selection)
}

#[test]
fn a_voter_asks_because_it_hears_no_leader() {
    let wanted = ["last had a heartbeat from n1", "nothing from n1 reaches n3", "timeout is now"];
    assert_says(&why_at(DEAF_FOLLOWER, "whether it may campaign"), &wanted, &[" off, "]);
    let wanted = ["Why does n2 decline?", "n2 last had a heartbeat from n1"];
    assert_says(&why_at(DEAF_FOLLOWER, "n2 still hears n1"), &wanted, &[]);
}

#[test]
fn a_voter_does_not_campaign_without_consent() {
    let unanswered = ["Why does n3 not campaign?", "n1 and n2 to n3 was lost", "it has none"];
    assert_says(&why(DEAF_FOLLOWER, "node-3"), &unanswered, &["and campaigns"]);
    let declined = ["n2 declined, standing by n1", "pre_vote from n3 to n1 was lost"];
    assert_says(&why(CUT_GATEWAY, "node-3"), &declined, &[]);
    let minority = "nodes 1 2 3 4 5; crash 3; crash 4; crash 5; run 2s";
    let wanted = ["waits for those of a quorum", "consent of 2 of the others, and it has that of"];
    assert_says(&why_at(minority, "gets a yes"), &wanted, &[]);
}

#[test]
fn a_campaign_names_what_allowed_it() {
    let failover = "campaign 1; settle; run 200ms; crash 1; run 2s";
    let wanted = ["n1 crashed", "had run out, and a quorum consented", "multiplies by 2"];
    assert_says(&why_at(failover, "quorum’s consent"), &wanted, &[]);
    let succession = why_at(&format!("{HANDOVER}; run 1s"), "no leader yet");
    assert_says(&succession, &["n2 was next in line", "lowest id"], &["timer"]);
    let unasked = why_at(&format!("disable ask-before-campaign; {DEAF_FOLLOWER}"), "ballot 2.3");
    assert_says(&unasked, &["With ask-before-campaign off, it sought nobody’s"], &["consented"]);
    let old = why_at(&format!("format 1; {DEAF_FOLLOWER}"), "ballot 2.3");
    assert_says(&old, &["In format 1, which has no ask-before-campaign"], &[" off, "]);
    let owners = "mode rotating; crash 1; propose 2 x; run 2s";
    assert_says(&why_at(owners, "may revoke"), &["ask before it may revoke"], &["campaign"]);
    assert_says(&why_at(owners, "A quorum consents"), &["slot 1, and a quorum consented"], &[]);
}

#[test]
fn a_leader_says_why_it_steps_down_or_stays() {
    let wanted = ["Why did n1 step down?", "last had a heartbeat_ack", "Nothing from n2 and n3"];
    assert_says(&why_at(DEAF_LEADER, "steps down"), &wanted, &[]);
    assert_says(&why(DEAF_LEADER, "node-1"), &["no longer hears a quorum"], &["a higher one"]);
    assert_says(&why_at(DEAF_LEADER, "may campaign"), &["n1 no longer hears a quorum"], &[]);
    let mute = "campaign 1; settle; block accept from 1; propose 1 x; run 3s";
    assert_says(&why_at(mute, "gets nothing chosen"), &["for slot 1", "lost on a cut link"], &[]);
    let stays = format!("disable step-down; {DEAF_LEADER}; call a at 2 put k 1; run 1s");
    for selection in ["node-1", "call-0"] {
        assert_says(&why(&stays, selection), &["With step-down off, n1 cannot hear"], &[]);
    }
}

#[test]
fn the_timeout_is_given_with_what_makes_it() {
    let slow = "latency 400ms; run 3s";
    assert_says(&why_at(slow, "quorum’s consent"), &["adds two round trips of 800ms"], &[]);
    let paused = "campaign 1; settle; run 200ms; timeout 1s..2s; pause 1; run 3s";
    assert_says(&why_at(paused, "may campaign"), &["n1 was paused", "draws from 1s to 2s"], &[]);
    let fixed = why_at(&format!("disable back-off; {slow}"), "quorum’s consent");
    assert_says(&fixed, &["With back-off off, its timeout stays 550ms"], &["is now"]);

    let history = record(&lines(&format!("disable back-off; {DEAF_FOLLOWER}")));
    let rows = memory_and_disk(history.end(), NodeId(3));
    let row = |what| &rows.iter().find(|row| row.what == what).unwrap().memory;
    assert_eq!([row("timeout"), row("request")], ["750ms", "asks to campaign"]);
}

#[test]
fn a_call_says_how_it_went_round_a_cut() {
    let served = format!("{CUT_GATEWAY}; run 100ms");
    let wanted = ["hears no leader, so it asks n2 to pass it on", "n2’s reply brought the result"];
    assert_says(&why(&served, "call-0"), &wanted, &[]);
    let under_way = why(&format!("{CUT_GATEWAY}; run 10ms"), "call-0");
    assert_says(&under_way, &["n2 passes a: put k 1 from n3 on to n1"], &[]);
    for time in ["1s", "4s"] {
        let stuck = why(&format!("disable relay-calls; {CUT_GATEWAY}; run {time}"), "call-0");
        assert_says(
            &stuck,
            &["With relay-calls off, n3 tries no way round"],
            &["pass it on", "pass the call"],
        );
    }
}

#[test]
fn a_result_from_a_checkpoint_is_not_told_as_a_relay() {
    let jumped = "campaign 1; settle; call a at 2 add k 1; deliver forward; block to 2; settle; \
        reconfigure 1 to 1 2 3; settle; heal; block forward; run 1s";
    let wanted = ["n2 found the result in a checkpoint"];
    assert_says(&why(jumped, "call-0"), &wanted, &["as it applied"]);
}

#[test]
fn a_grace_says_why_it_is_skipped_or_leads_to_the_same_node() {
    let handover = told(&lines(&format!("{HANDOVER}; run 1s")));
    let wanted = ["without a grace, since configuration 1 is over", "Configuration 1 is over: n2"];
    assert_says(&handover, &wanted, &["The grace is over"]);
    assert_says(&told(&lines(SAME_LEADER)), &["goes to n1 again, for its new ballot 2.1"], &[]);
    let lost = why(&format!("disable follow-highest-ballot; {SAME_LEADER}"), "call-0");
    assert_says(&lost, &["With follow-highest-ballot off, n2 does not send it again"], &[]);
}

#[test]
fn a_late_commit_turns_the_leader_in_view_only_with_the_rule_off() {
    let late = "campaign 1; settle; propose 1 x; deliver all accept; deliver accepted from 3; \
        hold commit to 2 as late; settle; crash 1; call a at 2 put k v; settle; campaign 3; settle; \
        deliver late";
    assert_says(&why(late, "node-2"), &["takes n3 for the leader"], &[]);
    let off = format!("disable follow-highest-ballot; {late}");
    assert_says(&why(&off, "node-2"), &["takes n1 for the leader"], &[]);
    assert_says(&why(&off, "call-0"), &["although it has seen n3’s ballot 2.3"], &[]);
    assert_says(&told(&lines(&off)), &["a route follows the latest sender"], &[]);
}

#[test]
fn a_succession_is_the_hosts_own_doing() {
    let quick = format!("{HANDOVER}; run 1s");
    assert_says(&why_at(&quick, "without waiting"), &["waits for no timer"], &["from outside"]);
    assert_says(
        &why(&format!("{HANDOVER}; run 10ms"), "node-2"),
        &["once a quorum has"],
        &["timer"],
    );
    let slow = format!("disable quick-succession; {HANDOVER}; run 200ms");
    for selection in ["node-2", "call-0"] {
        assert_says(&why(&slow, selection), &["With quick-succession off, nobody campaigns"], &[]);
    }
}

#[test]
fn repeats_and_acknowledgements_say_what_they_are_for() {
    let idle = "campaign 1; settle; propose 1 x; settle; run 1s";
    assert_says(&why_at(idle, "acknowledges"), &["knows who follows it"], &[]);
    let noisy = why_at(&format!("disable go-quiet; {idle}"), "resends");
    assert_says(&noisy, &["With go-quiet off, an idle peer never says"], &[]);
}

#[test]
fn passing_time_is_called_quiet_only_while_nothing_else_travels() {
    let last = |text| describe_step(record(&lines(text)).end(), false).to_string();
    assert_says(&last("campaign 1; settle; run 100ms"), &["only heartbeats"], &[]);
    assert_says(&last("latency 400ms; campaign 1; run 100ms"), &["on their way"], &["only"]);
}
