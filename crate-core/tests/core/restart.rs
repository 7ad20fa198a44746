use stopsign_core::{Entry::*, *};

use crate::host::{Host, TestNode, Value};
use crate::messages::*;

fn vote(round: u64, slot: Slot, command: u64) -> Record<Value> {
    Record::Vote { ballot: ballot(round, 2), slot, value: Command(command) }
}

fn decision(slot: Slot, command: u64) -> Record<Value> {
    Record::Chosen { slot, value: Command(command) }
}

fn trim(trim_id: u64, trim_slot: Slot) -> Record<Value> {
    Record::Trim { trim_id, trim_slot }
}

fn replay(journal: &[Record<Value>]) -> Result<TestNode, Error> {
    Node::restore(Host::follower().settings, 0, journal)
}

#[test]
fn a_journal_that_contradicts_itself_is_refused() {
    let promise_at = Record::PromiseAt { ballot: ballot(1, 2), slot: 9 };
    for (journal, error) in [
        ([vote(1, 1, 1), vote(1, 0, 1)], Error::InvalidSlot),
        ([vote(1, 1, 1), vote(1, 1, 2)], Error::ConflictingValue),
        ([decision(1, 1), decision(1, 2)], Error::ConflictingCommit),
        ([vote(1, 1, 1), vote(1, 9, 1)], Error::WindowOverrun),
        ([vote(1, 1, 1), promise_at], Error::WindowOverrun),
        ([trim(2, 2), trim(1, 3)], Error::TrimRegression),
        ([trim(2, 2), trim(3, 1)], Error::TrimRegression),
        ([trim(2, 2), trim(2, 3)], Error::TrimRegression),
    ] {
        assert_eq!(replay(&journal), Err(error), "{journal:?}");
    }
}

#[test]
fn replay_skips_what_lost_its_position() {
    let at = |floor, journal: &[_]| {
        TestNode::restore(Host::follower().settings, floor, journal).unwrap()
    };
    assert_eq!(at(1, &[vote(1, 9, 9), vote(1, 1, 1)]), at(1, &[vote(1, 9, 9)]));
    assert_eq!(at(0, &[vote(1, 1, 1), decision(9, 9)]), at(0, &[vote(1, 1, 1)]));
}

#[test]
fn a_restored_node_keeps_its_promises() {
    let mut host = Host::follower();
    host.hear(2, heartbeat(ballot(2, 2)));
    host.hear(3, prepare(ballot(4, 3), 1, 1, Scope::Bounded));
    host.hear(3, accept(ballot(4, 3), 2, Command(2)));
    host.restart(0);
    for (round, slot) in [(3, 1), (3, 2), (1, 3)] {
        let answer = host.hear(2, accept(ballot(round, 2), slot, Noop));
        assert_eq!(answer.reaction, Reaction::KeptPromise);
    }
    host.campaign();
    assert_eq!(host.node.ballot(), ballot(5, 1));
}

#[test]
fn chosen_slots_above_the_floor_are_released_again_on_request() {
    let mut host = Host::follower();
    host.learn_slots([1, 2, 3, 5]);
    host.restart(1);
    assert_eq!(host.node.decided_through(), 1);
    assert_eq!(host.call(Node::release_chosen).released, [(2, Command(2)), (3, Command(3))]);
}

/// What the node tells a candidate about slot 1: its reports, and the prefix that it claims.
fn testimony(host: &mut Host) -> (u64, Slot) {
    match host.hear(3, prepare(ballot(9, 3), 1, 1, Scope::Global)).to(3).pop() {
        Some(Message::PromiseRange { reported, decided_through, .. }) => {
            (reported, decided_through)
        }
        other => panic!("answered {other:?}"),
    }
}

#[test]
fn restoring_below_a_floor_that_the_journal_shows_is_refused() {
    for beyond in [accept(ballot(1, 2), 9, Command(9)), prepare(ballot(1, 2), 9, 9, Scope::Bounded)]
    {
        let mut host = Host::follower();
        host.hear(2, accept(ballot(1, 2), 1, Command(1)));
        host.learn_slots([1]);
        host.node.advance_memory_floor(1).unwrap();
        host.hear(2, beyond);
        assert_eq!(host.restored(0), Err(Error::WindowOverrun));
        host.restart(1);
        assert_eq!(testimony(&mut host), (0, 1));
    }
}

/// It has voted in slot 1, and slot 9 has passed through.
fn behind_a_passed_through_slot() -> Host {
    let mut host = Host::follower();
    host.hear(2, accept(ballot(1, 2), 1, Command(1)));
    host.learn_slots(1..=9);
    host
}

#[test]
fn a_slot_that_passed_through_costs_a_restored_node_no_vote() {
    let mut host = behind_a_passed_through_slot();
    host.restart(0);
    assert_eq!(testimony(&mut host), (1, 0));
    assert_eq!(host.call(Node::release_chosen).released.len(), 8);
}

#[cfg(feature = "breakable")]
#[test]
fn with_its_rule_off_a_restored_node_denies_a_vote() {
    let mut host = behind_a_passed_through_slot();
    host.settings = host.settings.with_rules(Rules::ALL.without(Rule::RestoreKeepsVotes));
    host.restart(0);
    assert_eq!(testimony(&mut host), (0, 0));
}

#[test]
fn recovery_onto_an_image_below_the_floor_is_refused() {
    let mut host = Host::follower();
    host.learn_slots(1..=3);
    host.node.advance_memory_floor(3).unwrap();
    let before = host.node.clone();
    assert_eq!(host.node.begin_recovery(Anchor::at(2)), Err(Error::TrimRegression));
    assert_eq!(host.node, before);
}

#[test]
fn recovery_keeps_promises_and_the_votes_above_the_image() {
    let mut host = Host::leader();
    host.propose_batch(&[1, 2]).unwrap();
    host.node.begin_recovery(Anchor::at(1)).unwrap();
    let node = &host.node;
    assert_eq!((node.role(), node.promised(), node.prefix()), (Role::Follower, ballot(1, 1), 1));
    assert!(node.tenants().map(|tenant| tenant.slot).eq([2]));
}

#[test]
fn a_node_on_an_image_is_restored_by_its_floor_or_by_a_journalled_trim() {
    let mut host = Host::follower();
    host.hear(2, accept(ballot(1, 2), 1, Command(1)));
    host.node.begin_recovery(Anchor::at(1)).unwrap();
    host.hear(2, accept(ballot(1, 2), 9, Command(9)));
    assert_eq!(host.restored(1).map(|node| node.prefix()), Ok(1));
    assert_eq!(host.restored(0), Err(Error::WindowOverrun));
    host.journal.push(trim(1, 1));
    assert_eq!(host.restored(0).map(|node| node.prefix()), Ok(1));
}
