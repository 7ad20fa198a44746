//! Proposers that do not vote, given rounds, and claims about promises and votes.

use stopsign_core::NodeId;
use stopsign_sim::scenario::{Run, parse};
use stopsign_world::event::Record;
use stopsign_world::host::Standing;

use crate::{act, play};

const LEADS: &str = "proposers 4 5\ncampaign 4 round 3\nsettle\n";

#[track_caller]
fn problem(text: &str) -> String {
    parse(text).and_then(Run::new).and_then(|mut run| run.finish(|_| {})).unwrap_err().message
}

#[test]
fn a_proposer_counts_in_neither_quorum() {
    let world = play(
        "proposers 4\ncampaign 4\ndeliver prepare to 1\ndeliver promise_range
        expect node 4 proposer\npropose 4 x\nexpect refused Not_Leader
        deliver prepare to 2\ndeliver promise_range\nexpect node 4 leader\nexpect node 4 proposer
        propose 4 x\ndeliver accept to 1\ndeliver accepted
        expect chosen 1 nothing\nexpect log 1 nothing\nexpect node 4 voted 1 nothing
        deliver accept to 3\ndeliver accepted\nexpect log 1 x
        expect node 4 voted 1 nothing\nexpect node 4 promised nothing",
    );
    let journal = &world.machine(NodeId(4)).unwrap().disk.journal;
    assert!(!journal.iter().any(|(_, record)| matches!(record, Record::Vote { .. })));
    assert!(problem(&format!("{LEADS}expect node 4 voter")).ends_with("n4 has `proposer`"));
    play("nodes n1\nproposers 2\ncampaign 2\nsettle\npropose 2 x\nexpect log 1 nothing");
}

#[test]
fn a_proposal_that_nobody_heard_leaves_its_slot_free() {
    play(&format!(
        "{LEADS}propose 4 x\ndrop all\ncampaign 4 round 7\nsettle\nexpect sent 3 accept
        propose 4 y\nsettle\nexpect log 1 y"
    ));
}

#[test]
fn a_round_may_be_low_but_is_never_used_twice() {
    play(&format!(
        "{LEADS}campaign 5 round 2\nexpect ok\nsettle\nexpect sent 3 nack
        campaign 5 round 3\nsettle\nexpect node 1 2 3 promised 3.5\nexpect node 1 promised 3
        crash 5\nrestart 5\ncampaign 5 round 3\nexpect refused Ballot_Too_Low
        campaign 1 round 3\nexpect refused Ballot_Too_Low
        campaign 5\nsettle\nexpect node 1 promised 4.5"
    ));
}

#[test]
fn a_claim_is_about_the_latest_vote_even_after_the_decision() {
    let text = format!(
        "{LEADS}propose 4 x\ndeliver accept to 1\ndrop all
        block prepare to 1\nblock accept to 1\ncampaign 5 round 4\nsettle\npropose 5 y\nsettle
        expect node 1 applied 1\nexpect node 1 voted 1 x in 3.4\nexpect node 2 3 voted 1 y in 4
        trim 1\ncrash 1\nrestart 1\nexpect node 1 voted 1 x\nexpect node 1 voted 2 nothing\n"
    );
    play(&text);
    for (claim, actual) in [
        ("voted 1 y", "voted 1 x"),
        ("voted 1 x in 3.5", "voted 1 x in 3.4"),
        ("voted 2 x in 3", "voted 2 nothing"),
        ("promised 4", "promised 3.4"),
        ("promised nothing", "promised 3.4"),
    ] {
        let expected = format!("expected `node 1 {claim}`, but n1 has `{actual}`");
        assert_eq!(problem(&format!("{text}expect node 1 {claim}")), expected);
    }
}

#[test]
fn ballots_tie_only_with_the_rule_off() {
    let duel = "proposers 4 5\ncampaign 4 round 1\nsettle\ncampaign 5 round 1\nsettle
        propose 4 x\npropose 5 y\ndeliver all accept\n";
    play(&format!("{duel}expect chosen 1 y\nexpect safe"));
    play(&format!("disable unique-ballots\n{duel}expect violation agreement"));
    play(&format!(
        "disable unique-ballots\n{LEADS}propose 4 x\ndeliver accept to 1\ndrop all
        block prepare to 1\ncampaign 4 round 3\nsettle\npropose 4 y\nsettle
        expect violation no-conflict"
    ));
}

#[test]
fn what_makes_no_sense_is_refused_with_its_reason() {
    for (text, reason) in [
        ("proposers 3", "n3 is a voter"),
        ("proposers 4 4", "n4 is listed twice"),
        ("learners 4\nproposers 4", "n4 is both"),
        ("proposers 4\nmode rotating", "n4 has no slots"),
        ("proposers 4 5 6 7 8 9 10 11 12 13", "10 proposers are too many"),
        ("campaign 1 round 0", "expected a round"),
        ("expect node 1 promised 1.0", "expected a ballot"),
        ("expect sent at least 0", "`at least 0` cannot fail"),
        ("challenge Wait.\ngoal node 1 applied at least 0", "`at least 0` cannot fail"),
    ] {
        assert!(problem(text).starts_with(reason), "{text}: {}", problem(text));
    }
}

#[test]
fn a_proposer_serves_calls_and_learners_and_outlasts_a_stop_sign() {
    play(&format!(
        "learners 6\n{LEADS}call ann at 4 add a 1\ncall bob at 2 add a 1\ncall cy at 5 add a 1
        run 3s\nexpect answered\nexpect elections 1\nexpect node 6 key a 3
        reconfigure 4 to 2 3 5\nrun 2s\nexpect node 4 proposer\nexpect node 5 voter
        campaign 4 round 9\nsettle\npropose 4 x\nsettle\nexpect node 4 leader\nexpect safe
        block to 4\nrun 5s\nexpect leader\nexpect progress"
    ));
}

#[test]
fn proposers_are_safe_and_hold_up_nobody_under_chaos() {
    let mut led = 0;
    for seed in 1..=400 {
        let voters = ["n1", "1 2", "1 2 3", "1 2 3 4 5"][seed % 4];
        let mut world = play(&format!("seed {seed}\nnodes {voters}\nproposers 6 7\nlearners 8"));
        for round in 0..6 {
            let id = NodeId(6 + round % 2);
            act(&mut world, &format!("campaign {}\nrun 100ms", id.0));
            let machine = world.machine(id).unwrap();
            led += u32::from(machine.only_proposes() && machine.standing() == Standing::Leader);
            act(&mut world, if round < 3 { "chaos 1s without reconfigure" } else { "chaos 1s" });
        }
        assert!(world.observer().all_hold(), "seed {seed}: {:?}", world.observer().violations());
        assert!(world.makes_progress(), "seed {seed}");
    }
    assert!(led > 800, "proposers led only {led} times");
}
