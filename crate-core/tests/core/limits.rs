use stopsign_core::*;

use crate::host::{Host, rotating};
use crate::messages::*;

const LAST_SLOT: Slot = Slot::MAX - 1;

#[test]
fn a_leader_stops_at_the_last_slot() {
    let mut host = Host::follower();
    host.restart(LAST_SLOT - 1);
    host.campaign();
    host.answer_chunk(1, 0, 0);
    host.answer_chunk(2, 0, 0);
    assert_eq!(host.propose_batch(&[1, 2]), Err(Error::GlobalSlotExhausted));
    assert_eq!(host.propose(1).outcome, Ok(LAST_SLOT));
    assert_eq!(host.propose(2).outcome, Err(Error::GlobalSlotExhausted));
    assert_eq!(host.hear(2, accepted(ballot(1, 1), LAST_SLOT)).released.len(), 1);
    assert_eq!(host.campaign().outcome, Err(Error::GlobalSlotExhausted));
}

#[test]
fn an_owner_stops_at_its_last_slot() {
    let mut host = Host::voter(2, rotating());
    host.restart(LAST_SLOT - 3);
    assert_eq!(host.propose(1).outcome, Ok(LAST_SLOT));
    assert_eq!(host.propose(2).outcome, Err(Error::GlobalSlotExhausted));
}

#[test]
fn no_node_resumes_beyond_the_last_slot() {
    assert_eq!(Host::follower().restored(Slot::MAX), Err(Error::GlobalSlotExhausted));
}

#[test]
fn rounds_run_out_rather_than_wrap() {
    let mut host = Host::follower();
    host.hear(2, heartbeat(ballot(Ballot::LAST_ROUND - 1, 2)));
    assert_eq!(host.campaign().outcome, Ok(()));
    assert_eq!(host.node.ballot().round(), Ballot::LAST_ROUND);
    let refusal = host.campaign();
    assert!(refusal.has_no_effects());
    assert_eq!(refusal.outcome, Err(Error::BallotExhausted));
}
