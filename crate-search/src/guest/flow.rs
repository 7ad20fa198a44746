//! Letting envelopes arrive by hand. Those that do not stay in flight, and may come much later.

use stopsign_core::NodeId;
use stopsign_world::action::Intervention;
use stopsign_world::envelope::{Envelope, EnvelopeId};
use stopsign_world::random::Random;
use stopsign_world::world::World;

use crate::odds::Odds;
use crate::recorder::Recorder;

const MOST_DELIVERIES: usize = 80;
const MOST_IN_FLIGHT: usize = 48;

/// Which envelopes arrive in an episode.
#[derive(Clone, Default)]
pub(super) struct Flow {
    /// Only later ones do, besides those that are `ready`.
    pub after: Option<EnvelopeId>,
    pub ready: Vec<EnvelopeId>,
    /// They hear nothing and are not heard.
    pub absent: Vec<NodeId>,
    /// It is heard, and hears nothing.
    pub deaf: Option<NodeId>,
    pub lag: Odds,
    pub copies: Odds,
    pub reorders: bool,
    pub stops_at_election: bool,
    pub stops_at_decision: bool,
}

impl Flow {
    /// Returns the machines that got something.
    pub fn run(mut self, run: &mut Recorder, random: &mut Random) -> Vec<NodeId> {
        let mut listeners = Vec::new();
        let news = |world: &World| {
            let observer = world.observer();
            let elections = self.stops_at_election.then_some(observer.elections);
            (elections, self.stops_at_decision.then_some(observer.choices.highest_slot()))
        };
        let before = news(&run.world);
        let mut ready = std::mem::take(&mut self.ready);
        for _ in 0..MOST_DELIVERIES {
            let may_overtake = self.reorders && !run.world.guest_traffic().is_ordered;
            for envelope in run.world.network().moving_since(self.after) {
                let is_heard = !self.absent.contains(&envelope.from);
                let hears = !self.absent.contains(&envelope.to) && self.deaf != Some(envelope.to);
                if is_heard && hears && !self.lag.comes_up(random) {
                    let place =
                        if may_overtake { random.below(ready.len() + 1) } else { ready.len() };
                    ready.insert(place, envelope.id);
                }
            }
            self.after = run.world.network().latest_id();
            if ready.is_empty() || run.is_over() || news(&run.world) != before {
                break;
            }
            if listeners.is_empty() {
                run.world
                    .foresee_arrivals(ready.iter().filter_map(|&id| run.world.network().find(id)));
            }
            let id = ready.remove(0);
            if self.copies.comes_up(random) && !run.world.guest_traffic().is_ordered {
                intervene(run, id, Intervention::Duplicate);
                // The copy comes in this episode, or else stays.
                self.after =
                    if random.one_in(3) { run.world.network().latest_id() } else { self.after };
            }
            listeners.extend(deliver(run, id).filter(|to| !listeners.contains(to)));
        }
        run.drop_surplus(MOST_IN_FLIGHT, random);
        listeners
    }
}

/// Returns its receiver. On ordered links, whatever it would overtake is lost.
pub(super) fn deliver(run: &mut Recorder, id: EnvelopeId) -> Option<NodeId> {
    let &Envelope { from, to, .. } = run.world.network().find(id)?;
    let is_ahead = |other: &Envelope| (other.from, other.to) == (from, to) && other.id < id;
    while run.world.guest_traffic().is_ordered
        && !run.is_over()
        && let Some(ahead) = run.world.network().moving().iter().find(|other| is_ahead(other))
    {
        intervene(run, ahead.id, Intervention::Drop);
    }
    run.deliver(id);
    Some(to)
}

fn intervene(run: &mut Recorder, id: EnvelopeId, intervention: Intervention) {
    let action = run.world.network().action_on(id, Some(intervention));
    action.into_iter().for_each(|action| run.act(action));
}
