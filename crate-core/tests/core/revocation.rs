//! Owners get past a dead one, however large the chunk and however late their hosts move the floor.

use std::collections::VecDeque;

use stopsign_core::*;

use crate::host::{Value, WINDOW, rotating, three};

const CAPACITY: usize = effects_capacity(4, WINDOW, WINDOW);
const SLOTS_WANTED: Slot = 40;

/// Node 3 is down. Node 1 proposes all that it can, moves its floor at once and times out first.
/// Node 2 moves its floor only once that is `lag` slots behind. Returns how far node 2 gets.
fn slots_decided<const CHUNK: usize>(lag: Slot) -> Slot {
    let mut nodes = [(1, 10), (2, 25)].map(|(id, election_timeout_ticks)| {
        let settings = Settings::voter(NodeId(id), ConfigurationId(1), three()).unwrap();
        let options = Options { election_timeout_ticks, ..rotating() };
        Node::<Value, 4, WINDOW, CHUNK>::new(settings.with_options(options))
    });
    let mut effects = Effects::<Value, CAPACITY>::new();
    let mut queue = VecDeque::new();
    for _ in 0..2000 {
        queue.extend(nodes[0].propose(7, &mut effects).confirm_durable().messages.to_vec());
        for node in &mut nodes {
            queue.extend(node.tick(&mut effects).confirm_durable().messages.to_vec());
        }
        while let Some(envelope) = queue.pop_front() {
            if let Some(node) = nodes.iter_mut().find(|node| node.id() == envelope.to) {
                let output = node.step(&envelope, &mut effects).confirm_durable();
                assert_eq!(output.outcome, Ok(()));
                queue.extend(output.messages.to_vec());
            }
        }
        for (node, lag) in nodes.iter_mut().zip([1, lag]) {
            if node.decided_through() >= node.memory_floor() + lag {
                node.advance_memory_floor(node.decided_through()).unwrap();
            }
        }
    }
    nodes[1].decided_through()
}

#[test]
fn no_chunk_and_no_lag_of_the_floor_livelocks_owners() {
    for lag in 1..=WINDOW as Slot {
        let decided = [slots_decided::<2>(lag), slots_decided::<5>(lag), slots_decided::<8>(lag)];
        assert!(decided.iter().all(|&slots| slots >= SLOTS_WANTED), "lag {lag}: {decided:?}");
    }
}
