use stopsign_core::{Entry::*, *};

use crate::cluster::Cluster;
use crate::host::{Host, METADATA, rotating};
use crate::messages::*;

fn owner(id: u16) -> Host {
    Host::voter(id, rotating())
}

#[test]
fn an_owner_suggests_in_its_own_slots_with_no_phase_one() {
    let mut host = owner(2);
    assert_eq!(host.campaign().outcome, Err(Error::CampaignDisabled));
    assert_eq!(host.propose(7).to(1), [accept(ballot(0, 2), 2, Command(7))]);
    assert_eq!(host.propose(8).outcome, Ok(5));
    let before = host.node.clone();
    assert_eq!(host.propose_batch(&[9, 10]), Err(Error::WindowFull));
    assert_eq!(host.node, before);
    assert_eq!(host.propose(9).outcome, Ok(8));
}

#[test]
fn round_zero_is_only_for_the_slots_owner() {
    let suggestion = |slot| accept(ballot(0, 2), slot, Command(7));
    assert!(owner(1).hear(2, suggestion(3)).has_no_effects());
    assert!(Host::follower().hear(2, suggestion(2)).has_no_effects());
    assert_eq!(owner(1).hear(2, suggestion(2)).to(2), [accepted(ballot(0, 2), 2)]);
}

#[test]
fn an_owner_steps_over_slots_that_are_promised_or_chosen() {
    let mut host = owner(1);
    host.hear(2, prepare(ballot(1, 2), 1, 1, Scope::Bounded));
    host.hear(2, commit(4, Noop));
    assert_eq!(host.propose(7).outcome, Ok(7));
}

#[test]
fn a_restarted_owner_does_not_use_a_slot_twice() {
    let mut host = owner(1);
    host.propose(7);
    host.restart(0);
    assert_eq!(host.propose(8).outcome, Ok(4));
}

#[test]
fn an_idle_owner_skips_up_to_the_horizon_a_chunk_at_a_time() {
    let mut host = owner(1);
    assert!(host.tick().has_no_effects());
    host.hear(2, accept(ballot(0, 2), 8, Command(7)));
    let skip = |slot| accept(ballot(0, 1), slot, Noop);
    assert_eq!(host.tick().to(2), [skip(1), skip(4)]);
    assert_eq!(host.tick().to(2), [skip(7)]);
    assert!(host.tick().has_no_effects());
}

#[test]
fn a_crashed_owners_slot_is_revoked_and_a_vote_in_it_is_kept() {
    for seed in 1..=16 {
        for (copies, first) in [(0, Noop), (1, Command(7))] {
            let mut cluster = Cluster::new(seed, 1, &[1, 2, 3], rotating());
            cluster.link = Box::new(move |envelope| if envelope.to.0 == 2 { copies } else { 0 });
            cluster.propose(1, 7).unwrap();
            cluster.hosts.remove(&1);
            cluster.link = Box::new(|_| 1);
            cluster.propose(2, 8).unwrap();
            cluster.run_until(|host| host.node.decided_through() >= 2);
            assert_eq!(cluster.host(3).log()[..2], [first, Command(8)]);
            assert_eq!(cluster.host(3).node.promised(), Ballot::NONE);
        }
    }
}

#[test]
fn a_bounded_promise_is_given_for_all_its_slots_or_in_silence_for_none() {
    let mut host = owner(1);
    host.hear(3, prepare(ballot(2, 3), 2, 2, Scope::Bounded));
    for (first, last) in [(1, 2), (3, 5), (8, 9)] {
        assert!(host.hear(2, prepare(ballot(1, 2), first, last, Scope::Bounded)).has_no_effects());
    }
    let promises = [3, 4].map(|slot| Record::PromiseAt { ballot: ballot(1, 2), slot });
    assert_eq!(host.hear(2, prepare(ballot(1, 2), 3, 4, Scope::Bounded)).writes, promises);
}

#[test]
fn a_revoked_value_is_suggested_again() {
    for revocation in [accept(ballot(1, 2), 1, Noop), commit(1, Noop)] {
        let mut host = owner(1);
        host.propose(7);
        host.hear(2, revocation);
        assert_eq!(host.tick().to(2), [accept(ballot(0, 1), 4, Command(7))]);
    }
}

#[test]
fn a_value_that_its_own_owner_revokes_is_suggested_again() {
    let mut host = owner(1);
    host.propose(7);
    host.hear(2, commit(2, Noop));
    host.tick_until(Reaction::BeganRevoking);
    host.answer_chunk(2, 0, 0);
    assert_eq!(host.answer_chunk(3, 0, 0).to(2)[0], accept(ballot(1, 1), 1, Noop));
    assert_eq!(host.tick().to(2), [accept(ballot(0, 1), 4, Command(7))]);
}

#[test]
fn a_value_that_the_revoker_adopts_is_not_suggested_again() {
    let mut host = owner(1);
    host.propose(7);
    host.hear(2, accept(ballot(1, 2), 1, Command(7)));
    assert!(host.tick().has_no_effects());
}

#[test]
fn revoked_values_wait_for_room_and_those_beyond_a_chunk_are_counted() {
    let mut host = owner(1);
    for command in [7, 8, 9] {
        let slot = host.propose(command).outcome.unwrap();
        host.hear(2, commit(slot, Noop));
    }
    assert_eq!(host.node.dropped_resubmissions(), 1);
    assert_eq!(host.tick().outcome, Ok(()));
    host.learn_slots([2, 3, 5, 6]);
    host.node.advance_memory_floor(7).unwrap();
    let again = [(10, 7), (13, 8)].map(|(slot, was)| accept(ballot(0, 1), slot, Command(was)));
    assert_eq!(host.tick().to(2), again);
}

#[test]
fn a_revoked_stop_sign_comes_back() {
    let mut host = owner(1);
    host.reconfigure(2, &[2], METADATA);
    host.hear(2, commit(1, Noop));
    assert_eq!(host.node.seal(), Seal::Open);
    host.tick();
    assert_eq!(host.node.stop_sign(), Some((4, &stop(2, &[2]))));
}

#[test]
fn the_rotation_does_not_restart_at_a_handover() {
    let mut cluster = Cluster::new(1, 1, &[1, 2, 3], rotating());
    assert_eq!(cluster.reconfigure(1, 2, &[4, 2, 3]), Ok(1));
    cluster.drain();
    let (slot, stop) = cluster.stop_sign(1);
    cluster.hand_over(slot, &stop, rotating());
    assert_eq!([2, 3, 4].map(|id| cluster.propose(id, id.into())), [Ok(4), Ok(2), Ok(3)]);
    cluster.drain();
    assert!(cluster.host(4).node.read_log(2).unwrap().eq(&[3, 4, 2].map(Command)));
}

#[cfg(feature = "breakable")]
#[test]
fn a_revoker_with_phase_one_switched_off_drives_no_ops_unasked() {
    let mut host =
        Host::new(owner(3).settings.with_rules(Rules::ALL.without(Rule::RevokeWithPhaseOne)));
    host.hear(2, commit(2, Noop));
    host.tick_until(Reaction::BeganRevoking);
    assert_eq!(host.tick().to(1), [accept(ballot(1, 3), 1, Noop), commit(2, Noop)]);
}

/// Node 3, revoking slots 1 and 2 with no answer.
fn revoker() -> Host {
    let mut host = owner(3);
    host.hear(2, commit(2, Noop));
    let revocation = host.tick_until(Reaction::BeganRevoking);
    assert_eq!(revocation.to(1).last(), Some(&prepare(ballot(1, 3), 1, 2, Scope::Bounded)));
    host
}

#[test]
fn a_stream_of_commits_does_not_keep_a_lost_prepare_from_being_repeated() {
    let mut host = revoker();
    for _ in 0..host.node.options().election_timeout_ticks {
        host.hear(2, commit(2, Noop));
        host.tick();
    }
    assert_eq!(host.node.ballot(), ballot(2, 3));
}

#[test]
fn a_revoker_that_times_out_first_asks_the_peers_that_are_ahead() {
    let mut host = revoker();
    assert!(host.hear(2, prepare(ballot(1, 2), 9, 10, Scope::Bounded)).has_no_effects());
    let retry = host.tick_until(Reaction::BeganRevoking);
    let again = prepare(ballot(2, 3), 1, 2, Scope::Bounded);
    assert_eq!(retry.to(2), [learn(1), again.clone()]);
    assert_eq!(retry.to(1), [again]);
}

#[test]
fn a_revoker_that_has_released_a_stop_sign_gives_up() {
    let mut host = revoker();
    host.hear(1, commit(1, stop(2, &[1])));
    assert_eq!(host.tick_until(Reaction::Resent).to(2)[0], commit(1, stop(2, &[1])));
    assert_eq!((host.node.role(), host.node.ballot()), (Role::Follower, ballot(1, 3)));
}
