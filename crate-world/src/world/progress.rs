//! Whether the cluster can still take a write. This is checked apart from safety.

use std::rc::Rc;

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
/// On slow links an election can outlast one trial, so a stall must last for several.
const TRIALS_FOR_A_STALL: u32 = 5;
/// With a longer latency, sync or timeout, those trials are too short to tell a stall from a wait.
const LONGEST_DELAY_TO_JUDGE: Millis = 3 * SECOND;

/// What is owed is judged after each trial, since a stop sign may be chosen during one.
pub(super) fn stalls_for_good(mut cluster: Cluster, mut clock: Clock) -> bool {
    longest_delay(&cluster) <= LONGEST_DELAY_TO_JUDGE
        && (0..TRIALS_FOR_A_STALL)
            .all(|_| !makes_progress(&mut cluster, &mut clock) && owes_progress(&cluster))
}

fn longest_delay(cluster: &Cluster) -> Millis {
    let (setup, ids) = (cluster.setup(), cluster.machines().map(|machine| machine.id));
    let links = ids.clone().flat_map(|from| ids.clone().map(move |to| (from, to)));
    let latency = |(from, to)| cluster.conditions().latency(from, to).unwrap_or(setup.latency).1;
    let syncs = ids.clone().map(|id| cluster.conditions().sync_time(id));
    let timeout = cluster.conditions().timeout().unwrap_or(setup.timeout).1;
    links.map(latency).chain(syncs).fold(timeout, Millis::max)
}

/// With the faults as they stand and a fresh write at every machine each second: whether one of
/// those succeeds within 30 s.
pub(super) fn makes_progress(cluster: &mut Cluster, clock: &mut Clock) -> bool {
    while cluster.follow_up() {}
    // The fresh writes take its place.
    cluster.env.load.stop();
    // A write that outlasts a short deadline has still succeeded.
    let deadline = cluster.setup().deadline.max(PATIENCE_SECONDS * SECOND);
    cluster.env.setup = Rc::new(Setup { deadline, ..Setup::clone(cluster.setup()) });
    let older_calls = cluster.catalog().calls().len() as u32;
    let ids: Vec<_> = cluster.machines().map(|machine| machine.id).collect();
    for second in 0..PATIENCE_SECONDS {
        let mut writes = ids.iter().map(|&at| {
            // No scenario can write a line break, so these clients are nobody's.
            let client = format!("\n{second} {at}").into();
            Action::Call { client, at, key: "\n".into(), request: Request::Add(1) }
        });
        let until = cluster.now() + SECOND;
        while cluster.follow_up()
            || writes.any(|write| perform(cluster, &write).is_ok())
            || clock.pass_time(cluster, until)
        {
            let succeeds = |fact: &Fact| matches!(fact, Fact::CallEnded(id, CallState::Ok(_)) if id.0 >= older_calls);
            if cluster.event().facts.iter().any(succeeds) {
                return true;
            }
        }
    }
    false
}
