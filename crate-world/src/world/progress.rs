//! Whether the cluster can still take a write. This is checked apart from safety.

use std::rc::Rc;

use stopsign_core::NodeId;

use super::actions::perform;
use super::clock::Clock;
use crate::action::Action;
use crate::catalog::{CallState, Request};
use crate::cluster::Cluster;
use crate::event::Fact;
use crate::reach::owes_progress;
use crate::setup::Setup;
use crate::time::Millis;

const PATIENCE_SECONDS: u32 = 30;
const SECOND: Millis = 1000;
/// On slow links an election, or a write behind a queue of revocations, can outlast that patience.
const SECONDS_FOR_A_STALL: u32 = 150;
/// Each open write is retried until the end, so a long trial makes few of them.
const SECONDS_BETWEEN_LONG_WRITES: u32 = 10;
/// With a longer latency, sync or timeout, even that is too short to tell a stall from a wait.
const LONGEST_DELAY_TO_JUDGE: Millis = 3 * SECOND;

/// With the faults as they stand: whether a fresh write succeeds within 30 s.
pub(super) fn makes_progress(cluster: Cluster, clock: Clock) -> bool {
    let mut trial = Trial::new(cluster, clock, PATIENCE_SECONDS);
    (0..PATIENCE_SECONDS).any(|round| trial.a_write_succeeds_in(round, 1))
}

/// What is owed is judged again and again, since a stop sign may be chosen meanwhile.
pub(super) fn stalls_for_good(cluster: Cluster, clock: Clock) -> bool {
    if longest_delay(&cluster) > LONGEST_DELAY_TO_JUDGE
        || makes_progress(cluster.clone(), clock.clone())
    {
        return false;
    }
    let mut trial = Trial::new(cluster, clock, SECONDS_FOR_A_STALL);
    (0..SECONDS_FOR_A_STALL / SECONDS_BETWEEN_LONG_WRITES).all(|round| {
        !trial.a_write_succeeds_in(round, SECONDS_BETWEEN_LONG_WRITES)
            && owes_progress(&trial.cluster)
    })
}

fn longest_delay(cluster: &Cluster) -> Millis {
    let (setup, ids) = (cluster.setup(), cluster.machines().map(|machine| machine.id));
    let links = ids.clone().flat_map(|from| ids.clone().map(move |to| (from, to)));
    let latency = |(from, to)| cluster.conditions().latency(from, to).unwrap_or(setup.latency).1;
    let syncs = ids.clone().map(|id| cluster.conditions().sync_time(id));
    let timeout = cluster.conditions().timeout().unwrap_or(setup.timeout).1;
    links.map(latency).chain(syncs).fold(timeout, Millis::max)
}

/// A copy of a cluster that gets a fresh write at every machine in each round.
struct Trial {
    cluster: Cluster,
    clock: Clock,
    gateways: Vec<NodeId>,
    older_calls: u32,
}

impl Trial {
    fn new(mut cluster: Cluster, clock: Clock, seconds: u32) -> Self {
        while cluster.follow_up() {}
        // The fresh writes take its place.
        cluster.env.load.stop();
        // A write that outlasts a short deadline has still succeeded.
        let deadline = cluster.setup().deadline.max(seconds * SECOND);
        cluster.env.setup = Rc::new(Setup { deadline, ..Setup::clone(cluster.setup()) });
        let older_calls = cluster.catalog().calls().len() as u32;
        let gateways = cluster.machines().map(|machine| machine.id).collect();
        Self { cluster, clock, gateways, older_calls }
    }

    /// Plays the next round, as far as the first success of any fresh write.
    fn a_write_succeeds_in(&mut self, round: u32, seconds: u32) -> bool {
        let Self { cluster, clock, gateways, older_calls } = self;
        let mut writes = gateways.iter().map(|&at| {
            // No scenario can write a line break, so these clients are nobody's.
            let client = format!("\n{round} {at}").into();
            Action::Call { client, at, key: "\n".into(), request: Request::Add(1) }
        });
        let succeeds = |fact: &Fact| matches!(fact, Fact::CallEnded(id, CallState::Ok(_)) if id.0 >= *older_calls);
        let until = cluster.now() + seconds * SECOND;
        while cluster.follow_up()
            || writes.any(|write| perform(cluster, &write).is_ok())
            || clock.pass_time(cluster, until)
        {
            if cluster.event().facts.iter().any(succeeds) {
                return true;
            }
        }
        false
    }
}
