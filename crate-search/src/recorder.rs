//! A world, with a record of what was done to it.

use stopsign_world::action::{Action, Intervention};
use stopsign_world::envelope::{EnvelopeId, Pattern};
use stopsign_world::random::Random;
use stopsign_world::shared_vec::SharedVec;
use stopsign_world::world::World;

use crate::finding::{Gravity, Symptom};
use crate::origin::Origin;
use crate::schedule::{Played, Schedule, all, deliver, play, play_on};

/// Nearly all runs are thrown away, so a delivery gets its selector only when its run is kept.
#[derive(Clone)]
enum Recorded {
    Action(Action),
    Delivery(EnvelopeId),
}

#[derive(Clone)]
pub(crate) struct Recorder {
    pub world: World,
    record: SharedVec<Recorded>,
    /// How the last action that made sense went.
    pub latest: Played,
}

impl Recorder {
    pub fn new(world: World) -> Self {
        Self { world, record: SharedVec::default(), latest: Played::Done }
    }

    pub fn actions(&self) -> usize {
        self.record.len()
    }

    /// Once it is, it takes no more actions.
    pub fn is_over(&self) -> bool {
        let gravity = Symptom::gravest_violation(&self.world).map(Symptom::gravity);
        self.latest != Played::Done || gravity == Some(Gravity::Harm)
    }

    pub fn act(&mut self, action: Action) {
        if !self.is_over() {
            let played = play(&mut self.world, &action);
            self.note(Recorded::Action(action), played);
        }
    }

    pub fn deliver(&mut self, id: EnvelopeId) {
        if !self.is_over() {
            let begun = self.world.begin_delivery(id);
            let played = play_on(&mut self.world, begun);
            self.note(Recorded::Delivery(id), played);
        }
    }

    /// Drops whole kinds of envelope until at most `most` are moving. A crowd in flight slows every
    /// step, and hides the few envelopes that would matter late.
    pub fn drop_surplus(&mut self, most: usize, random: &mut Random) {
        while self.world.network().moving().len() > most && !self.is_over() {
            let moving = self.world.network().moving();
            let kind = Some(moving[random.below(moving.len())].kind());
            self.act(Action::Intervene(
                Intervention::Drop,
                all(Pattern { kind, ..Pattern::default() }),
            ));
        }
    }

    fn note(&mut self, recorded: Recorded, played: Played) {
        if played != Played::Skipped {
            self.latest = played;
            self.record.push(recorded);
        }
    }

    /// The record as actions. This plays the run again, to find a selector for each delivery.
    pub fn schedule(&self, origin: &Origin) -> Option<Schedule> {
        let setup = self.world.setup().clone();
        let mut world = origin.world(&setup)?;
        let spelt_out = |recorded: &Recorded| {
            let action = match recorded {
                Recorded::Action(action) => action.clone(),
                Recorded::Delivery(id) => deliver(&world, world.network().find(*id)?),
            };
            play(&mut world, &action);
            Some(action)
        };
        Some(Schedule { actions: self.record.iter().map(spelt_out).collect::<Option<_>>()?, setup })
    }
}
