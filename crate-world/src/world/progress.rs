//! Whether the cluster can still take a write. This is checked apart from safety.

use std::rc::Rc;

use stopsign_core::{NodeId, Slot};

use super::actions::perform;
use super::clock::Clock;
use super::error::{ActionError, require_no_trouble};
use crate::action::Action;
use crate::catalog::{CallState, Request};
use crate::cluster::Cluster;
use crate::event::{CallMoment, Cause, Fact};
use crate::host::Machine;
use crate::limits::{MAX_GUEST_TRIAL_STEPS, MAX_STEPS};
use crate::reach::{can_exchange, owes_progress};
use crate::setup::Setup;
use crate::time::{Millis, Step};

pub(super) const PATIENCE_SECONDS: u32 = 30;
const SECOND: Millis = 1000;
/// On slow links an election, or a write behind a queue of revocations, can outlast that patience.
const SECONDS_FOR_A_STALL: u32 = 150;
/// A guest has no revocations, and is slow to ask.
const SECONDS_FOR_A_GUESTS_STALL: u32 = 60;
const DELAYS_FOR_A_GUESTS_WRITE: u32 = 8;
/// Each open write is retried until the end, so a long trial makes few of them.
const SECONDS_BETWEEN_LONG_WRITES: u32 = 10;
/// With a longer latency, sync or timeout, even that is too short to tell a stall from a wait.
const LONGEST_DELAY_TO_JUDGE: Millis = 3 * SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    NoWrite,
    /// A write succeeds, and this guest does not get that far.
    LeftBehind(NodeId),
}

/// With the faults as they stand.
pub(super) fn stall_within(
    seconds: u32,
    cluster: Cluster,
    clock: Clock,
) -> Result<Option<Stall>, ActionError> {
    let mut trial = Trial::new(cluster, clock, seconds);
    if trial.cluster.guest().is_some() {
        return trial.guests_stall_for(seconds);
    }
    for round in 0..seconds {
        if trial.a_write_succeeds_in(round, 1)? {
            return Ok(None);
        }
    }
    Ok(Some(Stall::NoWrite))
}

/// What is owed is judged again and again, since a stop sign may be chosen meanwhile.
pub(super) fn stalls_for_good(cluster: Cluster, clock: Clock) -> bool {
    let stalls = |verdict| matches!(verdict, Ok(Some(_)));
    if longest_delay(&cluster) > LONGEST_DELAY_TO_JUDGE
        || !stalls(stall_within(PATIENCE_SECONDS, cluster.clone(), clock.clone()))
    {
        return false;
    }
    let mut trial = Trial::new(cluster, clock, SECONDS_FOR_A_STALL);
    if trial.cluster.guest().is_some() {
        return stalls(trial.guests_stall_for(SECONDS_FOR_A_GUESTS_STALL))
            && owes_progress(&trial.cluster);
    }
    (0..SECONDS_FOR_A_STALL / SECONDS_BETWEEN_LONG_WRITES).all(|round| {
        trial.a_write_succeeds_in(round, SECONDS_BETWEEN_LONG_WRITES) == Ok(false)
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
    first_step: Step,
    most_steps: Step,
}

impl Trial {
    fn new(mut cluster: Cluster, clock: Clock, seconds: u32) -> Self {
        while cluster.follow_up() {}
        // The fresh writes take its place.
        cluster.env.load.stop();
        // A write that outlasts a short deadline has still succeeded.
        let patience = match cluster.guest() {
            // It may have lost a write and ignore its repeats, so fresh ones must follow.
            Some(_) => longest_delay(&cluster).saturating_mul(DELAYS_FOR_A_GUESTS_WRITE),
            None => seconds * SECOND,
        };
        let deadline = cluster.setup().deadline.max(patience.min(seconds * SECOND));
        cluster.env.setup = Rc::new(Setup { deadline, ..Setup::clone(cluster.setup()) });
        let older_calls = cluster.catalog().calls().len() as u32;
        let gateways = cluster.machines().map(|machine| machine.id).collect();
        let most_steps = if cluster.guest().is_some() { MAX_GUEST_TRIAL_STEPS } else { MAX_STEPS };
        Self { first_step: cluster.steps(), most_steps, cluster, clock, gateways, older_calls }
    }

    /// A guest's every request is costly, so each machine has one write open at a time. The writes go
    /// on after the first success, since a node may need one to notice that it is behind.
    fn guests_stall_for(&mut self, seconds: u32) -> Result<Option<Stall>, ActionError> {
        let (mut stall, mut written) = (Stall::NoWrite, None);
        for _ in 0..seconds {
            let until = self.cluster.now() + SECOND;
            let one_write_will_do = written.is_some();
            let mut writes = Some(self.fresh_writes(0));
            while self.advance(writes.iter_mut().flatten(), until)? {
                let cause = &self.cluster.event().cause;
                if one_write_will_do && matches!(cause, Cause::Call(_, CallMoment::Opened)) {
                    writes = None;
                }
                if written.is_none() && self.has_fresh_success() {
                    written = Some(self.cluster.observer().log.highest_slot());
                }
                match written.map(|slot| guest_behind(&self.cluster, slot)) {
                    Some(None) => return Ok(None),
                    Some(Some(id)) => stall = Stall::LeftBehind(id),
                    None => {}
                }
            }
        }
        Ok(Some(stall))
    }

    /// Plays the next round, as far as the first success of any fresh write.
    fn a_write_succeeds_in(&mut self, round: u32, seconds: u32) -> Result<bool, ActionError> {
        let (mut writes, until) = (self.fresh_writes(round), self.cluster.now() + seconds * SECOND);
        while self.advance(&mut writes, until)? {
            if self.has_fresh_success() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lets the next event up to `until` happen, `writes` first, and returns whether there was one.
    fn advance(
        &mut self,
        mut writes: impl Iterator<Item = Action>,
        until: Millis,
    ) -> Result<bool, ActionError> {
        let Self { cluster, clock, first_step, most_steps, .. } = self;
        if cluster.steps() - *first_step >= *most_steps {
            return Err(ActionError::TrialTooLong(*most_steps));
        }
        let happened = cluster.follow_up()
            || writes.any(|write| perform(cluster, &write).is_ok())
            || clock.pass_time(cluster, until);
        require_no_trouble(cluster).map(|()| happened)
    }

    /// One for each machine that the trial began with.
    fn fresh_writes(&self, round: u32) -> impl Iterator<Item = Action> + use<> {
        self.gateways.clone().into_iter().map(move |at| {
            // No scenario can write a line break, so these clients are nobody's.
            let client = format!("\n{round} {at}").into();
            Action::Call { client, at, key: "\n".into(), request: Request::Add(1) }
        })
    }

    fn has_fresh_success(&self) -> bool {
        let is_one = |fact: &Fact| matches!(fact, Fact::CallEnded(id, CallState::Ok(_)) if id.0 >= self.older_calls);
        self.cluster.event().facts.iter().any(is_one)
    }
}

/// A voter that has not reported all slots through `slot`, though no running voter is cut off from it.
fn guest_behind(cluster: &Cluster, slot: Slot) -> Option<NodeId> {
    let voters = cluster.current_configuration().voters().iter();
    let running = voters.filter_map(|&id| cluster.machine(id)).filter(|voter| voter.is_running());
    let is_behind = |voter: &&Machine| {
        voter.node().is_none_or(|node| node.prefix < slot)
            && running.clone().all(|other| can_exchange(cluster, voter.id, other.id))
    };
    running.clone().find(is_behind).map(|voter| voter.id)
}
