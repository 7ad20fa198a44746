use stopsign_core::{Entry::*, *};

use crate::host::Host;
use crate::messages::*;

/// Slots 9 to `last` pass through a full window, and late votes then seat `late` below the floor.
fn with_late_votes(last: Slot, late: &[Slot]) -> Host {
    let mut host = Host::follower();
    host.learn_slots(1..=last);
    assert_eq!((host.node.decided_through(), host.node.tenant(9)), (last, None));
    host.node.advance_memory_floor(8).unwrap();
    for &slot in late {
        let vote = host.hear(2, accept(ballot(1, 2), slot, Command(slot)));
        assert_eq!(vote.reaction, Reaction::Voted);
    }
    host.node.advance_memory_floor(last).unwrap();
    host
}

#[test]
fn a_vote_left_below_the_floor_does_not_jam_its_position() {
    let mut host = with_late_votes(9, &[9]);
    host.campaign();
    host.answer_chunk(1, 0, 9);
    host.answer_chunk(2, 0, 9);
    (10..=17).for_each(|slot| assert_eq!(host.propose(slot).outcome, Ok(slot)));
    assert_eq!(host.restored(9).unwrap().tenant(17), host.node.tenant(17));
}

#[test]
fn each_slot_of_one_recovery_keeps_its_own_value() {
    let mut host = with_late_votes(11, &[9, 10]);
    host.learn_slots(12..=16);
    host.campaign();
    let own = host.node.ballot();
    let expected = [(17, Command(17)), (18, Command(18))];
    for (slot, value) in expected.clone() {
        host.hear(2, chosen(own, slot, value));
    }
    host.answer_chunk(1, 0, 0);
    let recovery = host.answer_chunk(2, 2, 0);
    assert_eq!(recovery.released, expected);
    assert_eq!(recovery.writes, expected.map(|(slot, value)| Record::Chosen { slot, value }));
}

#[test]
fn only_the_next_slot_passes_through_a_full_window() {
    let mut host = Host::follower();
    host.learn_slots(1..=8);
    assert!(host.hear(2, commit(10, Command(10))).has_no_effects());
    assert_eq!(host.hear(2, commit(9, Command(9))).released, [(9, Command(9))]);
    assert_eq!(host.node.read_log(1).err(), Some(Error::Trimmed));
}

#[cfg(feature = "breakable")]
#[test]
fn two_slots_in_a_row_do_not_pass_through_in_one_call() {
    let mut host = Host::follower();
    host.settings = host.settings.with_rules(Rules::ALL.without(Rule::RestoreKeepsVotes));
    let votes = [9, 10].map(|slot| Record::Vote { ballot: ballot(1, 2), slot, value: Noop });
    host.journal.extend(votes);
    host.restart(0);
    host.campaign();
    for slot in [1, 2] {
        host.hear(2, chosen(host.node.ballot(), slot, Command(slot)));
    }
    host.answer_chunk(3, 0, 0);
    assert_eq!(host.answer_chunk(2, 2, 0).released, [(1, Command(1))]);
}

#[test]
fn history_below_the_floor_is_asked_of_the_host() {
    let mut host = Host::follower();
    host.learn_slots(1..=3);
    assert_eq!(host.node.advance_memory_floor(4), Err(Error::InvalidSlot));
    host.node.advance_memory_floor(2).unwrap();
    assert_eq!(
        host.hear(3, learn(2)).request,
        Some(ServeRange { peer: NodeId(3), first: 2, count: 1 })
    );
    let read = |first| host.node.read_log(first).map(Iterator::count);
    assert_eq!(
        [0, 2, 3, 4].map(read),
        [Err(Error::InvalidSlot), Err(Error::Trimmed), Ok(1), Ok(0)]
    );
}
