use stopsign_core::{Entry::*, *};

use crate::host::{Answer, Host, Value, three};
use crate::messages::*;

const FIRST: ConfigurationId = ConfigurationId(1);

fn learner() -> Host {
    Host::new(Settings::learner(NodeId(4), FIRST, three()).unwrap())
}

fn feed(host: &mut Host, from: u16, slot: Slot, value: Value) -> Answer<()> {
    host.call(|node, effects| node.learn_chosen(NodeId(from), slot, &value, effects))
}

#[test]
fn a_learner_releases_what_the_leader_announces() {
    let (mut leader, mut learner) = (Host::leader(), learner());
    leader.propose_batch(&[7, 8]).unwrap();
    for slot in [2, 1] {
        for decision in leader.hear(2, accepted(ballot(1, 1), slot)).announced {
            feed(&mut learner, 1, decision.slot, decision.value).outcome.unwrap();
        }
    }
    assert_eq!(learner.log(), [Command(7), Command(8)]);
}

#[test]
fn a_learner_is_sealed_by_a_stop_sign_and_again_after_a_restart() {
    let mut learner = learner();
    learner.learn_slots([2]);
    assert_eq!(feed(&mut learner, 1, 1, stop(2, &[4])).released, [(1, stop(2, &[4]))]);
    learner.restart(0);
    assert_eq!((learner.node.seal(), learner.node.read(2)), (Seal::Decided, None));
}

#[test]
fn a_learner_takes_no_part_in_voting() {
    let mut learner = learner();
    for message in [accept(ballot(1, 1), 1, Noop), heartbeat(ballot(1, 1)), learn(1)] {
        assert_eq!(learner.hear(1, message).outcome, Err(Error::LearnerMessageForbidden));
    }
    learner.node.set_campaign_enabled(true);
    assert!(!learner.node.campaign_enabled());
    assert_eq!(learner.campaign().outcome, Err(Error::NotVoter));
    assert_eq!(learner.propose(1).outcome, Err(Error::NotVoter));
    assert_eq!(learner.propose_batch(&[1]), Err(Error::NotVoter));
    assert!((0..30).all(|_| learner.tick().has_no_effects()));
}

#[test]
fn only_a_learner_is_fed_and_only_by_a_member() {
    assert_eq!(feed(&mut Host::follower(), 9, 1, Noop).outcome, Err(Error::NotLearner));
    assert_eq!(feed(&mut learner(), 9, 1, Noop).outcome, Err(Error::NotMember));
}

#[test]
fn a_voter_refuses_a_learners_request() {
    let request = learner().call(|node, effects| node.request_catch_up(NodeId(1), 1, effects));
    assert_eq!(Host::follower().step(&request.envelopes[0]).outcome, Err(Error::NotMember));
}

#[test]
fn the_stand_alone_learner_orders_decisions_in_its_ring() {
    let mut ring = Learner::<char, 3>::new(FIRST).unwrap();
    for (slot, value, outcome, prefix) in [
        (0, 'x', Err(Error::InvalidSlot), 0),
        (4, 'd', Err(Error::WindowFull), 0),
        (2, 'b', Ok(Learned::Buffered), 0),
        (2, 'b', Ok(Learned::Duplicate), 0),
        (2, 'x', Err(Error::ConflictingChosenValue), 0),
        (1, 'a', Ok(Learned::Advanced), 2),
        (4, 'd', Ok(Learned::Buffered), 2),
        (1, 'x', Ok(Learned::Duplicate), 2),
    ] {
        assert_eq!((ring.learn(FIRST, slot, value), ring.decided_through()), (outcome, prefix));
    }
    assert_eq!([1, 2, 4].map(|slot| ring.read(slot)), [None, Some(&'b'), None]);
}

#[test]
fn the_stand_alone_learner_belongs_to_one_configuration() {
    assert_eq!(Learner::<char>::new(ConfigurationId(0)), Err(Error::InvalidConfigurationId));
    let outcome = Learner::<char>::new(FIRST).unwrap().learn(ConfigurationId(2), 0, 'a');
    assert_eq!(outcome, Err(Error::ConfigurationMismatch));
}
