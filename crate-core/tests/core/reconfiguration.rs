//! The five reconfiguration scenarios of paxos-odin's design.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use stopsign_core::{Entry::Command, *};

use crate::cluster::{Cluster, ClusterOf};
use crate::host::{HostOf, TestNode, rotating};
use crate::messages::stop;

const SEEDS: RangeInclusive<u64> = 1..=16;

fn assert_agreement(cluster: &mut Cluster, stop_slot: Slot, next: u64, members: &[u16]) {
    let log = cluster.host(1).log();
    assert_eq!(log.len() as u64, stop_slot);
    for host in cluster.hosts.values() {
        assert_eq!(host.node.released_stop_sign(), Some((stop_slot, &stop(next, members))));
        assert_eq!(host.node.decided_through(), stop_slot);
        assert_eq!(host.log(), log);
    }
}

fn assert_closed(cluster: &mut Cluster, stop_slot: Slot) {
    for host in cluster.hosts.values_mut() {
        assert_eq!(host.node.read(stop_slot + 1), None);
        assert_eq!(host.propose(999).outcome, Err(Error::LogSealed));
    }
}

fn assert_replay_is_sealed(cluster: &Cluster, stop_slot: Slot) {
    for host in cluster.hosts.values() {
        let restored = host.restored(0).unwrap();
        assert_eq!(restored.seal(), Seal::Decided);
        assert_eq!(restored.stop_sign().unwrap().0, stop_slot);
    }
}

fn assert_next_configuration_works(cluster: &mut Cluster, leader: u16) {
    let (slot, stop) = cluster.stop_sign(1);
    cluster.hand_over(slot, &stop, Options::default());
    cluster.queue.clear();
    cluster.elect(leader);
    let expected = [(slot + 1, 31), (slot + 2, 32), (slot + 3, 33)];
    for (slot, command) in expected {
        assert_eq!(cluster.propose(leader, command), Ok(slot));
    }
    cluster.settle();
    for id in &stop.members {
        let node = &cluster.host(id.0).node;
        assert_eq!(node.configuration(), stop.configuration);
        for (slot, command) in expected {
            assert_eq!(node.read(slot), Some(&Command(command)));
        }
    }
}

fn assert_handover(cluster: &mut Cluster, slot: Slot, next: u64, members: &[u16], leader: u16) {
    assert_agreement(cluster, slot, next, members);
    assert_closed(cluster, slot);
    assert_replay_is_sealed(cluster, slot);
    assert_next_configuration_works(cluster, leader);
}

fn assert_cannot_hand_over(cluster: &mut Cluster, id: u16) {
    let (slot, stop) = cluster.stop_sign(id);
    let anchor = Anchor { id: 1, slot };
    let node = TestNode::from_stop_sign(NodeId(id), &stop, slot, anchor, Options::default());
    assert_eq!(node, Err(Error::NotMember));
}

#[test]
fn the_seal_survives_drop_duplicate_and_reorder() {
    for seed in SEEDS {
        let mut cluster = Cluster::new(seed, 1, &[1, 2, 3], Options::default());
        cluster.elect(1);
        cluster.propose(1, 11).unwrap();
        cluster.settle();

        let (dropped, doubled) = (Rc::new(Cell::new(false)), Rc::new(Cell::new(false)));
        let faults = (dropped.clone(), doubled.clone());
        cluster.link = Box::new(move |envelope| match (&envelope.message, envelope.to.0) {
            (Message::Accept { slot: 3, .. }, 2) if !faults.0.replace(true) => 0,
            (Message::Accept { slot: 3, .. }, 3) if !faults.1.replace(true) => 2,
            _ => 1,
        });
        assert_eq!(cluster.propose(1, 12), Ok(2));
        assert_eq!(cluster.reconfigure(1, 2, &[1, 2, 3]), Ok(3));
        cluster.settle();
        assert!(dropped.get() && doubled.get());
        assert_handover(&mut cluster, 3, 2, &[1, 2, 3], 1);
    }
}

#[test]
fn the_log_is_handed_over_to_other_members() {
    for seed in SEEDS {
        let mut cluster = Cluster::new(seed, 1, &[1, 2, 3], Options::default());
        cluster.elect(1);
        cluster.propose(1, 21).unwrap();
        assert_eq!(cluster.reconfigure(1, 2, &[2, 3, 4]), Ok(2));
        cluster.settle();
        assert_cannot_hand_over(&mut cluster, 1);
        assert_handover(&mut cluster, 2, 2, &[2, 3, 4], 2);
    }
}

#[test]
fn one_voter_is_replaced() {
    for seed in SEEDS {
        let mut cluster = Cluster::new(seed, 7, &[1, 2, 3], Options::default());
        cluster.elect(3);
        cluster.propose(3, 41).unwrap();
        cluster.propose(3, 42).unwrap();
        assert_eq!(cluster.reconfigure(3, 8, &[1, 2, 4]), Ok(3));
        cluster.settle();
        assert_cannot_hand_over(&mut cluster, 3);
        assert_handover(&mut cluster, 3, 8, &[1, 2, 4], 1);
    }
}

#[test]
fn owners_abandon_decisions_above_the_seal() {
    for seed in SEEDS {
        let mut cluster = Cluster::new(seed, 1, &[1, 2, 3], rotating());
        assert_eq!(cluster.propose(1, 11), Ok(1));
        cluster.settle();
        assert_eq!(cluster.reconfigure(2, 2, &[1, 2, 3]), Ok(2));
        assert_eq!(cluster.propose(3, 13), Ok(3));
        assert_eq!(cluster.propose(1, 14), Ok(4));
        cluster.settle();
        let mut third_slots = cluster.hosts.values().filter_map(|host| host.node.tenant(3));
        assert!(third_slots.any(|tenant| tenant.state == SlotState::Chosen));
        assert_handover(&mut cluster, 2, 2, &[1, 2, 3], 1);
    }
}

#[test]
fn old_traffic_is_refused() {
    let mut cluster = ClusterOf::<3>::new(0, 10, &[1, 2, 3], Options::default());
    cluster.shuffle = None;
    cluster.on(1, HostOf::campaign).unwrap();
    cluster.drain();
    cluster.propose(1, 10).unwrap();
    let old = cluster.queue[0].clone();
    assert!(matches!(old, Envelope { to: NodeId(2), message: Message::Accept { .. }, .. }));
    cluster.drain();
    assert_eq!(cluster.on(1, |host| host.reconfigure(11, &[1, 2, 3], b"")), Ok(2));
    cluster.drain();
    for id in 1..=3 {
        assert_eq!(cluster.host(id).node.seal(), Seal::Decided);
        assert_eq!(cluster.propose(id, 99), Err(Error::LogSealed));
    }

    let (slot, stop) = cluster.stop_sign(1);
    cluster.hand_over(slot, &stop, Options::default());
    let refusal = cluster.host(2).step(&old);
    assert_eq!(refusal.outcome, Err(Error::ConfigurationMismatch));
    assert!(refusal.has_no_effects());

    cluster.on(2, HostOf::campaign).unwrap();
    cluster.drain();
    assert_eq!(cluster.propose(2, 20), Ok(3));
    cluster.drain();
    assert!(cluster.hosts.values().all(|host| host.node.read(3) == Some(&Command(20))));
}
