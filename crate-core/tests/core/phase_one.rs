use stopsign_core::{Entry::*, *};

use crate::cluster::Cluster;
use crate::host::{Host, WINDOW};
use crate::messages::*;

/// Node 1, preparing at round 6 so that lower rounds can be reported.
fn candidate() -> (Host, Ballot) {
    let mut host = Host::follower();
    host.hear(2, heartbeat(ballot(5, 2)));
    host.campaign();
    (host, ballot(6, 1))
}

#[test]
fn the_highest_vote_is_adopted_and_a_hole_is_filled_with_a_no_op() {
    for order in [[2, 3], [3, 2]] {
        let (mut host, own) = candidate();
        for from in order {
            host.hear(from, voted(own, 2, ballot(from.into(), from), Command(from.into())));
        }
        host.answer_chunk(2, 1, 0);
        let elected = host.answer_chunk(3, 1, 0);
        assert_eq!(elected.to(2), [accept(own, 1, Noop), accept(own, 2, Command(3))]);
    }
}

#[test]
fn an_answer_counts_only_when_all_its_reports_are_in() {
    let (mut host, own) = candidate();
    host.answer_chunk(1, 0, 0);
    host.answer_chunk(2, 2, 0);
    for _ in 0..2 {
        host.hear(2, voted(own, 1, ballot(1, 2), Command(1)));
    }
    assert_eq!(host.node.role(), Role::Preparing);
    host.hear(2, voted(own, 2, ballot(1, 2), Command(2)));
    assert_eq!(host.node.role(), Role::Leader);
}

#[test]
fn a_frozen_chunk_ignores_a_late_promise() {
    // Slot 9 is beyond the window, which keeps the node preparing after it has driven slot 8.
    let (mut host, last) = (Host::follower(), WINDOW as Slot);
    host.learn_slots(1..last);
    host.hear(2, heartbeat(ballot(5, 2)));
    host.campaign();
    let own = host.node.ballot();
    host.hear(2, voted(own, last, ballot(1, 2), Command(1)));
    host.hear(2, voted(own, last + 1, ballot(1, 2), Command(2)));
    host.answer_chunk(1, 0, 0);
    assert_eq!(host.answer_chunk(2, 2, 0).reaction, Reaction::AwaitsWindow);

    for late in [ballot(4, 3), ballot(1, 2)] {
        let answer = host.hear(3, voted(own, last, late, Command(3)));
        assert_eq!((answer.outcome, answer.to(2)), (Ok(()), vec![accept(own, last, Command(1))]));
    }
}

#[test]
fn two_values_reported_for_one_ballot_raise_an_alarm() {
    let (mut host, own) = candidate();
    host.hear(2, voted(own, 1, ballot(1, 2), Command(1))).outcome.unwrap();
    let second = host.hear(3, voted(own, 1, ballot(1, 2), Command(2)));
    assert_eq!(second.outcome, Err(Error::ConflictingValue));
}

#[test]
fn two_decisions_reported_for_one_slot_raise_an_alarm() {
    let (mut host, own) = candidate();
    host.hear(2, chosen(own, 1, Command(1))).outcome.unwrap();
    assert_eq!(host.hear(3, chosen(own, 1, Command(2))).outcome, Err(Error::ConflictingCommit));
}

#[test]
fn recovery_goes_on_chunk_by_chunk() {
    let mut cluster = Cluster::new(1, 1, &[1, 2, 3], Options::default());
    cluster.elect(1);
    cluster.link = Box::new(|envelope| usize::from(envelope.to.0 == 2));
    (1..=5).for_each(|command| assert_eq!(cluster.propose(1, command), Ok(command)));
    cluster.drain();
    cluster.hosts.remove(&1);
    cluster.link = Box::new(|_| 1);
    cluster.elect(3);
    assert_eq!(cluster.host(3).log(), [1, 2, 3, 4, 5].map(Command));
}

#[test]
fn a_request_about_slot_zero_does_not_end_resending() {
    for malformed in [learn(0), prepare(ballot(1, 1), 0, 1, Scope::Global)] {
        let mut host = Host::leader();
        host.propose(7);
        assert_eq!(host.hear(2, malformed).outcome, Err(Error::InvalidSlot));
        let resent = host.call(|node, effects| node.reconnected(NodeId(2), effects));
        assert_eq!(resent.to(2), [accept(ballot(1, 1), 1, Command(7))]);
    }
}
