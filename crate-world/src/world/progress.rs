//! Whether the cluster can still take a write. This is checked apart from safety.

use std::rc::Rc;

use super::actions::perform;
use super::clock::Clock;
use crate::action::Action;
use crate::catalog::{CallState, Request};
use crate::cluster::Cluster;
use crate::event::Fact;
use crate::setup::Setup;
use crate::time::Millis;

const PATIENCE_SECONDS: u32 = 30;
const SECOND: Millis = 1000;

/// With the faults as they stand and a fresh write at every machine each second: whether one of
/// those succeeds within 30 s.
pub(super) fn makes_progress(mut cluster: Cluster, mut clock: Clock) -> bool {
    while cluster.follow_up() {}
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
            || writes.any(|write| perform(&mut cluster, &write).is_ok())
            || clock.pass_time(&mut cluster, until)
        {
            let succeeds = |fact: &Fact| matches!(fact, Fact::CallEnded(id, CallState::Ok(_)) if id.0 >= older_calls);
            if cluster.event().facts.iter().any(succeeds) {
                return true;
            }
        }
    }
    false
}
