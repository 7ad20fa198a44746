use stopsign_core::*;

use crate::host::{Host, TestNode, ids, three};
use crate::messages::stop;

#[test]
fn a_membership_reports_its_first_fault() {
    for (members, read, write, error) in [
        (&[][..], 0, 0, Error::EmptyMembership),
        (&[0, 1, 1, 2, 3], 0, 0, Error::TooManyMembers),
        (&[1, 1, 0], 0, 0, Error::InvalidNodeId),
        (&[1, 2, 1], 0, 0, Error::DuplicateNodeId),
        (&[1, 2, 3], 0, 0, Error::InvalidReadQuorum),
        (&[1, 2, 3], 4, 2, Error::InvalidReadQuorum),
        (&[1, 2, 3], 1, 0, Error::InvalidWriteQuorum),
        (&[1, 2, 3], 1, 4, Error::InvalidWriteQuorum),
        (&[1, 2, 3, 4], 2, 2, Error::NonIntersectingQuorums),
    ] {
        let membership = Membership::<4>::with_quorums(&ids(members), Quorums { read, write });
        assert_eq!(membership, Err(error));
    }
}

#[test]
fn members_are_sorted_and_default_to_majorities() {
    let membership = Membership::<4>::new(&ids(&[9, 2, 65535, 4])).unwrap();
    assert_eq!(membership.ids(), ids(&[2, 4, 9, 65535]));
    assert_eq!(membership.quorums(), Quorums { read: 3, write: 3 });
}

#[test]
fn a_voter_is_a_member_and_a_learner_is_not() {
    let (none, first) = (ConfigurationId(0), ConfigurationId(1));
    assert_eq!(Settings::voter(NodeId(4), first, three()), Err(Error::NotMember));
    assert_eq!(Settings::voter(NodeId(1), none, three()), Err(Error::InvalidConfigurationId));
    assert_eq!(Settings::learner(NodeId(0), first, three()), Err(Error::InvalidNodeId));
    assert_eq!(Settings::learner(NodeId(1), first, three()), Err(Error::LearnerIsVoter));
}

#[test]
fn a_time_of_zero_selects_the_default() {
    let zeros = Options {
        election_timeout_ticks: 0,
        heartbeat_interval_ticks: 0,
        resend_interval_ticks: 0,
        ..Options::default()
    };
    assert_eq!(*Host::voter(1, zeros).node.options(), Options::default());
}

#[test]
fn a_stop_sign_reports_its_first_fault() {
    let mut host = Host::follower();
    for (next, members, metadata, error) in [
        (1, &[][..], 33, Error::ConfigurationIdRegression),
        (2, &[], 33, Error::MetadataTooLarge),
        (2, &[], 32, Error::EmptyMembership),
        (2, &[0, 1, 2, 3, 4], 0, Error::TooManyMembers),
        (2, &[1, 0, 1], 0, Error::InvalidNodeId),
        (2, &[1, 1, 0], 0, Error::DuplicateNodeId),
        (2, &[1], 0, Error::NotLeader),
    ] {
        assert_eq!(host.reconfigure(next, members, &vec![0; metadata]).outcome, Err(error));
    }
}

#[test]
fn a_handover_checks_its_anchor_before_its_member() {
    let Entry::Stop(stop) = stop(2, &[2, 3]) else { unreachable!() };
    let node = TestNode::from_stop_sign(NodeId(1), &stop, 5, Anchor::at(6), Options::default());
    assert_eq!(node, Err(Error::TrimRegression));
    let node = TestNode::continue_at(Host::follower().settings, 5, Anchor::at(6));
    assert_eq!(node, Err(Error::TrimRegression));
}

#[test]
fn a_proposer_is_no_voter_and_is_named_once() {
    let voters = Membership::<3>::new(&[1, 2, 3].map(NodeId)).unwrap();
    let settings = Settings::learner(NodeId(4), ConfigurationId(1), voters).unwrap();
    let with = |ids: &[u16]| {
        settings.clone().with_proposers(&Vec::from_iter(ids.iter().copied().map(NodeId)))
    };
    assert_eq!(with(&[4, 3]), Err(Error::DuplicateNodeId));
    assert_eq!(with(&[4, 4]), Err(Error::DuplicateNodeId));
    assert_eq!(with(&[4, 5, 6, 7]), Err(Error::TooManyMembers));
    for (ids, only_proposes) in [(&[4, 5][..], true), (&[5], false)] {
        let node = Node::<Entry<u8, 3>, 3>::new(with(ids).unwrap());
        assert_eq!((node.only_proposes(), node.campaign_enabled()), (only_proposes, only_proposes));
    }
}
