use stopsign_core::{Entry::*, *};

use crate::cluster::Cluster;
use crate::host::{Host, HostOf, ids};
use crate::messages::*;

#[test]
fn a_batch_is_checked_for_size_before_the_role() {
    let mut host = Host::follower();
    assert_eq!(host.propose_batch(&[]), Err(Error::EmptyBatch));
    assert_eq!(host.propose_batch(&[1, 2, 3]), Err(Error::BatchTooLarge));
    assert_eq!(host.propose_batch(&[1, 2]), Err(Error::NotLeader));
}

#[test]
fn a_batch_that_does_not_fit_changes_nothing() {
    let mut host = Host::leader();
    (1..=7).for_each(|command| assert_eq!(host.propose(command).outcome, Ok(command)));
    let before = host.node.clone();
    assert_eq!(host.propose_batch(&[8, 9]), Err(Error::WindowFull));
    assert_eq!(host.node, before);
    assert_eq!(host.propose_batch(&[8]), Ok(vec![8]));
}

#[test]
fn a_returned_slot_may_hold_another_value() {
    let mut deposed = Host::leader();
    deposed.hear(2, commit(1, Command(7)));
    assert_eq!((deposed.node.role(), deposed.node.leader_hint()), (Role::Leader, Some(NodeId(2))));
    let answer = deposed.propose(8);
    assert!(answer.has_no_effects());
    assert_eq!((answer.outcome, deposed.node.read(1)), (Ok(1), Some(&Command(7))));
}

#[test]
fn a_second_value_for_a_ballot_or_a_decision_raises_an_alarm() {
    let mut host = Host::follower();
    host.hear(2, accept(ballot(1, 2), 1, Command(1)));
    let second = host.hear(2, accept(ballot(1, 2), 1, Command(2)));
    assert_eq!(second.outcome, Err(Error::ConflictingValue));
    host.hear(2, commit(1, Command(1)));
    assert_eq!(host.hear(2, commit(1, Command(2))).outcome, Err(Error::ConflictingCommit));
}

fn four_with_quorums(read: u16, write: u16) -> Cluster {
    let membership = Membership::with_quorums(&ids(&[1, 2, 3, 4]), Quorums { read, write });
    Cluster::of(1, 1, membership.unwrap(), Options::default())
}

#[test]
fn a_small_write_quorum_decides_where_no_election_could_be_won() {
    let mut cluster = four_with_quorums(3, 2);
    cluster.elect(1);
    cluster.hosts.retain(|&id, _| id <= 2);
    cluster.propose(1, 7).unwrap();
    cluster.drain();
    assert_eq!(cluster.host(2).log(), [Command(7)]);
    cluster.on(2, HostOf::campaign).unwrap();
    cluster.drain();
    assert_eq!(cluster.host(2).node.role(), Role::Preparing);
}

#[test]
fn a_small_read_quorum_elects_where_nothing_could_be_decided() {
    let mut cluster = four_with_quorums(2, 3);
    cluster.hosts.retain(|&id, _| id <= 2);
    cluster.elect(1);
    cluster.propose(1, 7).unwrap();
    for _ in 0..2 {
        cluster.host(1).hear(2, accepted(ballot(1, 1), 1));
    }
    cluster.drain();
    assert_eq!(cluster.host(1).log(), []);
    cluster.host(1).hear(3, accepted(ballot(1, 1), 1));
    assert_eq!(cluster.host(1).log(), [Command(7)]);
}

#[test]
fn what_a_write_quorum_of_one_decided_alone_survives_an_election() {
    let mut cluster = four_with_quorums(4, 1);
    cluster.elect(1);
    assert_eq!(cluster.host(1).propose(7).released, [(1, Command(7))]);
    cluster.elect(2);
    assert_eq!(cluster.host(2).log(), [Command(7)]);
    assert_eq!(cluster.propose(2, 8), Ok(2));
}

#[test]
fn an_accept_is_repeated_to_a_peer_that_only_seems_to_be_past_its_slot() {
    let mut host = Host::leader();
    host.propose(7);
    host.hear(2, learn(5));
    let resent = host.call(|node, effects| node.reconnected(NodeId(2), effects));
    assert_eq!(resent.to(2), [learn(1), accept(ballot(1, 1), 1, Command(7))]);
}

#[test]
fn a_deposed_leader_whose_next_slot_is_consumed_has_a_full_window() {
    let mut host = Host::leader();
    host.learn_slots([1]);
    host.node.advance_memory_floor(1).unwrap();
    assert_eq!(host.propose(7).outcome, Err(Error::WindowFull));
}
