use stopsign_core::{Entry::*, *};

use crate::host::{Host, METADATA, rotating};
use crate::messages::*;

#[test]
fn a_sealed_node_refuses_before_any_other_check_and_with_no_effects() {
    let mut host = Host::leader();
    assert!(!host.reconfigure(2, &[1], METADATA).has_no_effects());
    let refusal = host.propose(1);
    assert!(refusal.has_no_effects());
    assert_eq!(refusal.outcome, Err(Error::LogSealed));
    assert_eq!(host.propose_batch(&[]), Err(Error::LogSealed));
    assert_eq!(host.reconfigure(0, &[], b"").outcome, Err(Error::LogSealed));
}

#[cfg(feature = "breakable")]
#[test]
fn a_stop_sign_released_by_a_failing_call_still_seals() {
    // A restart with no floor leaves slot 10 where recovery needs to drive slot 2.
    let mut host = Host::follower();
    host.settings = host.settings.with_rules(Rules::ALL.without(Rule::RestoreKeepsVotes));
    host.journal.push(Record::Vote { ballot: ballot(1, 2), slot: 10, value: Noop });
    host.restart(0);
    host.campaign();
    host.hear(2, chosen(host.node.ballot(), 1, stop(2, &[1])));
    host.answer_chunk(3, 0, 0);
    let failed = host.answer_chunk(2, 1, 0);
    assert_eq!(failed.outcome, Err(Error::WindowOverrun));
    assert_eq!(failed.released, [(1, stop(2, &[1]))]);
    assert_eq!(host.node.released_stop_sign(), Some((1, &stop(2, &[1]))));
}

#[test]
fn a_stop_sign_that_names_no_later_configuration_ends_nothing() {
    let mut host = Host::follower();
    host.hear(2, commit(1, stop(1, &[1])));
    host.learn_slots([2]);
    assert_eq!((host.node.seal(), host.node.decided_through()), (Seal::Open, 2));
}

#[test]
fn what_recovery_chooses_above_a_stop_sign_is_abandoned() {
    for above in [Command(7), stop(3, &[3])] {
        let mut host = Host::follower();
        host.campaign();
        let own = host.node.ballot();
        host.hear(2, voted(own, 1, ballot(0, 1), stop(2, &[2])));
        host.hear(2, voted(own, 2, ballot(0, 2), above.clone()));
        host.answer_chunk(1, 0, 0);
        host.answer_chunk(2, 2, 0);
        assert_eq!(host.hear(2, accepted(own, 2)).to(3), [commit(2, above)]);
        assert_eq!(host.hear(2, accepted(own, 1)).released, [(1, stop(2, &[2]))]);
        assert_eq!((host.node.prefix(), host.node.decided_through()), (2, 1));
        assert_eq!((host.node.read(2), host.log()), (None, vec![stop(2, &[2])]));
    }
}

#[test]
fn a_leader_that_missed_the_stop_sign_never_releases_its_proposal() {
    let mut host = Host::follower();
    host.campaign();
    host.answer_chunk(1, 0, 0);
    host.answer_chunk(2, 0, 1);
    assert_eq!(host.propose(7).outcome, Ok(2));
    assert_eq!(host.hear(2, accepted(ballot(1, 1), 2)).reaction, Reaction::ReachedQuorum);
    assert_eq!(host.hear(2, commit(1, stop(2, &[2]))).released, [(1, stop(2, &[2]))]);
}

#[test]
fn a_stop_sign_beyond_a_gap_is_never_offered_for_a_handover() {
    let mut host = Host::follower();
    host.hear(2, commit(2, stop(2, &[2])));
    assert_eq!((host.node.seal(), host.node.released_stop_sign()), (Seal::Pending, None));
    host.restart(0);
    assert_eq!((host.node.seal(), host.node.released_stop_sign()), (Seal::Pending, None));
    assert_eq!(host.hear(2, commit(1, stop(2, &[3]))).released, [(1, stop(2, &[3]))]);
    assert_eq!(host.node.released_stop_sign(), Some((1, &stop(2, &[3]))));
}

#[test]
fn neither_floor_nor_trim_passes_the_stop_slot() {
    let mut host = Host::follower();
    host.hear(2, commit(1, stop(2, &[2])));
    host.learn_slots([2]);
    assert_eq!(host.node.advance_memory_floor(2), Err(Error::InvalidSlot));
    assert_eq!(host.trim(1, 2).outcome, Err(Error::InvalidSlot));
    assert_eq!(host.trim(1, 1).outcome, Ok(()));
}

#[test]
fn a_seal_outlives_the_eviction_of_its_stop_sign() {
    let mut host = Host::follower();
    host.hear(2, commit(1, stop(2, &[2])));
    host.node.advance_memory_floor(1).unwrap();
    assert_eq!(host.restored(1).unwrap().seal(), Seal::Decided);
    host.hear(2, accept(ballot(1, 2), 9, Noop));
    assert_eq!(host.node.seal(), Seal::Decided);
    assert_eq!(host.restored(1).unwrap().released_stop_sign(), Some((1, &stop(2, &[2]))));
    host.node.begin_recovery(Anchor::at(1)).unwrap();
    assert_eq!(host.node.released_stop_sign(), Some((1, &stop(2, &[2]))));
}

#[test]
fn a_pending_seal_lingers_until_its_slot_is_filled_again() {
    let mut host = Host::follower();
    host.hear(2, accept(ballot(1, 2), 1, stop(2, &[2])));
    host.hear(3, prepare(ballot(2, 3), 1, 2, Scope::Global));
    host.restart(0);
    assert_eq!((host.node.seal(), host.node.released_stop_sign()), (Seal::Pending, None));
    host.hear(3, accept(ballot(2, 3), 1, Command(7)));
    assert_eq!((host.node.seal(), host.node.stop_sign()), (Seal::Open, None));
}

#[test]
fn a_pending_seal_blocks_an_owner_until_the_slot_is_revoked() {
    let mut host = Host::voter(1, rotating());
    host.hear(2, accept(ballot(0, 2), 2, stop(2, &[2])));
    assert_eq!(host.propose(7).outcome, Err(Error::LogSealed));
    host.hear(3, commit(2, Noop));
    assert_eq!(host.propose(7).outcome, Ok(1));
}
