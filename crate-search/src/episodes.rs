//! One random run.
//!
//! A run is a row of episodes. In each, one thing is done to one machine, and then envelopes flow
//! among some of the machines. What does not arrive stays in flight, and may come much later.

use std::collections::VecDeque;
use std::rc::Rc;

use stopsign_core::{NodeId, Seal};
use stopsign_world::action::{Action, CrashPlan, CrashPoint, Cut, Intervention, Reconfiguration};
use stopsign_world::catalog::Request;
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::{EnvelopeId, Pattern};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::random::Random;
use stopsign_world::shared_vec::SharedVec;
use stopsign_world::world::{FaultGenerator, World};
use strum::VariantArray;

use super::finding::Gravity;
use super::mix::{Mix, Stimulus, draw_quorums};
use super::names::{KEY, Names, Sort};
use super::schedule::{Played, all, deliver, play, play_on, release_all};
use super::{Origin, Schedule, Symptom};

const MOST_DELIVERIES_IN_AN_EPISODE: u32 = 64;

/// Nearly all runs are thrown away, so a delivery is put into words only when its run is kept.
#[derive(Clone)]
pub(super) enum Jotting {
    Act(Action),
    Deliver(EnvelopeId),
}

#[derive(Clone)]
pub(super) struct Trial {
    pub world: World,
    pub actions: SharedVec<Jotting>,
    first_step: u32,
    random: Random,
    mix: Mix,
    names: Names,
    /// The machines that hear nothing and are not heard.
    absent: Vec<NodeId>,
    /// An action did not end, and the world is of no more use.
    pub ran_away: bool,
}

impl Trial {
    pub fn new(world: World, names: Names, random: &mut Random) -> Self {
        let mut random = Random::new(random.next_u64(), "trial");
        let mix = Mix::draw(&mut random, world.setup().manual_handover);
        let (actions, absent, first_step) = (SharedVec::default(), Vec::new(), world.steps());
        Self { world, first_step, actions, random, mix, names, absent, ran_away: false }
    }

    /// A run that goes on differently from here, sometimes with another mix.
    pub fn sequel(&self, random: &mut Random) -> Self {
        let fresh = Self::new(self.world.clone(), self.names.clone(), random);
        let mix = if random.one_in(3) { fresh.mix } else { self.mix.clone() };
        Self { actions: self.actions.clone(), absent: self.absent.clone(), mix, ..fresh }
    }

    /// How many events are its own.
    pub fn steps(&self) -> u32 {
        self.world.steps() - self.first_step
    }

    /// It takes a replay.
    pub fn schedule(&self, origin: &Origin) -> Option<Schedule> {
        let setup = self.world.setup().clone();
        let mut world = origin.world(&setup)?;
        let spelt_out = |jotting: &Jotting| {
            let action = match jotting {
                Jotting::Act(action) => action.clone(),
                Jotting::Deliver(id) => deliver(&world, world.network().find(*id)?),
            };
            play(&mut world, &action);
            Some(action)
        };
        Some(Schedule {
            actions: self.actions.iter().map(spelt_out).collect::<Option<_>>()?,
            setup,
        })
    }

    pub fn is_over(&self) -> bool {
        let gravity = Symptom::gravest_violation(&self.world).map(Symptom::gravity);
        self.ran_away || gravity == Some(Gravity::Harm)
    }

    pub fn act(&mut self, action: Action) {
        if !self.is_over() {
            let played = play(&mut self.world, &action);
            self.note(Jotting::Act(action), played);
        }
    }

    fn note(&mut self, jotting: Jotting, played: Played) {
        self.ran_away = played == Played::Runaway;
        if played == Played::Done {
            self.actions.push(jotting);
        }
    }

    /// A long stretch on the clock, which fills windows and moves checkpoints.
    pub fn storm(&mut self) {
        let pause = self.random.between(1, 1000);
        self.act(Action::Run(pause));
        let mut faults = FaultGenerator::new(&self.world);
        for _ in 0..self.random.between(50, 400) {
            if let Some(action) = faults.strike(&self.world) {
                self.act(action);
            }
            self.act(Action::Run(faults.pause()));
        }
    }

    fn lift_cuts_and_holds(&mut self) {
        if !self.world.network().cuts().is_empty() {
            self.act(Action::Heal);
        }
        if !self.world.network().held().is_empty() {
            self.act(release_all());
        }
    }

    /// What was in flight is lost, and from here on nothing is.
    pub fn heal(&mut self) {
        self.lift_cuts_and_holds();
        self.act(Action::Intervene(Intervention::Drop, all(Pattern::default())));
        for id in self.ids(|machine| !machine.is_up) {
            self.act(Action::Restart(id));
        }
    }

    pub fn episode(&mut self) {
        if self.random.one_in(4) {
            self.lift_cuts_and_holds();
        }
        self.regroup(None);
        let stimulus = self.mix.stimulus(&mut self.random);
        self.stimulate(stimulus);
    }

    /// Mostly leaves a bare majority, and often one that shares as little as it can with the last.
    fn regroup(&mut self, around: Option<NodeId>) {
        if !self.mix.regroup.hit(&mut self.random) {
            return;
        }
        let mut ids = self.ids(|machine| Some(machine.id) != around);
        self.random.shuffle(&mut ids);
        if self.mix.swing.hit(&mut self.random) {
            ids.sort_by_key(|id| self.absent.contains(id));
        }
        let machines = self.world.machines().len();
        let uneven = self.mix.uneven.hit(&mut self.random);
        ids.truncate(if uneven { self.random.below(machines) } else { (machines - 1) / 2 });
        self.absent = ids;
    }

    fn stimulate(&mut self, stimulus: Stimulus) -> Option<()> {
        let action = match stimulus {
            Stimulus::Campaign => {
                let at = self.elect()?;
                if !self.mix.eager.hit(&mut self.random) {
                    return None;
                }
                self.regroup(Some(at));
                Action::Propose { at, value: self.names.fresh(Sort::Value) }
            }
            Stimulus::Propose => {
                Action::Propose { at: self.proposer()?, value: self.names.fresh(Sort::Value) }
            }
            Stimulus::Call => self.call()?,
            Stimulus::Reconfigure => Action::Reconfigure {
                at: self.proposer()?,
                next: Rc::new(self.next_configuration()),
            },
            Stimulus::Handover => {
                let from = self.pick(|it| it.is_up).filter(|_| self.random.one_in(2));
                Action::Handover { at: self.pick(|it| it.is_up)?, from }
            }
            Stimulus::Reboot | Stimulus::Wipe => {
                let at = self.pick(|_| true)?;
                if self.mix.trims_first {
                    self.act(Action::Trim(at));
                }
                let wipes = matches!(stimulus, Stimulus::Wipe);
                self.act(if wipes { Action::Wipe(at) } else { Action::Crash(at) });
                Action::Restart(at)
            }
            Stimulus::Crash => match self.pick(|it| !it.is_up) {
                Some(casualty) => Action::Restart(casualty),
                None => Action::Crash(self.pick(|it| it.is_up)?),
            },
            Stimulus::CrashInStep => match self.pick(|it| !it.is_up) {
                Some(casualty) => Action::Restart(casualty),
                None => {
                    let point =
                        [CrashPoint::BeforeSync, CrashPoint::BeforeSend][self.random.below(2)];
                    let plan = CrashPlan { point, in_handover: self.random.one_in(3) };
                    Action::ArmCrash(self.pick(|it| it.is_up)?, plan)
                }
            },
            Stimulus::Trim => Action::Trim(self.pick(|it| it.node().is_some())?),
            Stimulus::Tick => {
                let count = [1, 3, 10, 20][self.random.below(4)];
                Action::Tick { at: self.pick(|it| it.node().is_some())?, count }
            }
            Stimulus::Wait => {
                for id in self.absent.clone() {
                    self.act(Action::Cut(Cut::Isolate(id)));
                }
                let time = [50, 250, 600, 1000][self.random.below(4)];
                self.act(Action::Run(time));
                self.lift_cuts_and_holds();
                return Some(());
            }
            Stimulus::Nothing => {
                self.flow(self.latest_envelope());
                return Some(());
            }
        };
        self.act_and_flow(action);
        Some(())
    }

    fn act_and_flow(&mut self, action: Action) {
        let before = self.latest_envelope();
        self.act(action);
        self.flow(before);
    }

    fn latest_envelope(&self) -> Option<EnvelopeId> {
        self.world.network().envelopes().map(|envelope| envelope.id).max()
    }

    /// Delivers what this episode lets through. Envelopes up to `stale` are from earlier ones.
    fn flow(&mut self, stale: Option<EnvelopeId>) {
        let stifled = self.mix.stifled.map(|odds| odds.hit(&mut self.random));
        let most = match self.mix.cut_short.hit(&mut self.random) {
            true => self.random.between(0, 4),
            false => MOST_DELIVERIES_IN_AN_EPISODE,
        };
        let (mut ready, mut judged) = (VecDeque::with_capacity(32), None);
        for _ in 0..most {
            for envelope in self.world.network().moving_since(judged) {
                judged = judged.max(Some(envelope.id));
                let arrives = match Some(envelope.id) <= stale {
                    true => self.mix.stale.hit(&mut self.random),
                    false => {
                        !self.absent.contains(&envelope.from) && !self.mix.lag.hit(&mut self.random)
                    }
                };
                if arrives
                    && !stifled[envelope.kind() as usize]
                    && !self.absent.contains(&envelope.to)
                {
                    ready.push_back(envelope.id);
                }
            }
            let place = if self.mix.reorders { self.random.below(ready.len()) } else { 0 };
            let network = self.world.network();
            let Some(envelope) = ready.remove(place).and_then(|id| network.find(id)) else { break };
            let id = envelope.id;
            if self.mix.duplicated[envelope.kind() as usize].hit(&mut self.random) {
                self.act(Action::Intervene(
                    Intervention::Duplicate,
                    network.selector_for(envelope),
                ));
                if self.random.one_in(2) {
                    judged = self.latest_envelope();
                }
            }
            if !self.is_over() {
                let begun = self.world.begin_delivery(id);
                let played = play_on(&mut self.world, begun);
                self.note(Jotting::Deliver(id), played);
            }
        }
        self.thin_out();
    }

    /// A crowd in flight slows every step, and hides the few envelopes that would matter late.
    fn thin_out(&mut self) {
        while self.world.network().moving().len() > self.mix.most_in_flight && !self.is_over() {
            let moving = self.world.network().moving();
            let kind = Some(moving[self.random.below(moving.len())].kind());
            self.act(Action::Intervene(
                Intervention::Drop,
                all(Pattern { kind, ..Pattern::default() }),
            ));
        }
    }

    /// Returns the candidate if it won.
    fn elect(&mut self) -> Option<NodeId> {
        let Some(at) = self.pick(Machine::can_campaign) else {
            // Among owners, the like of an election is a timeout.
            let at = self.pick(|it| it.node().is_some())?;
            self.act_and_flow(Action::Tick { at, count: 20 });
            return None;
        };
        // A first ballot may only teach the candidate that there is a higher one.
        for _ in 0..2 {
            self.act_and_flow(Action::Campaign(at));
            if self.world.machine(at)?.standing() == Standing::Leader {
                return Some(at);
            }
        }
        None
    }

    /// A machine that would take a proposal, elected now if there is none.
    fn proposer(&mut self) -> Option<NodeId> {
        let even_sealed = self.random.one_in(4);
        let proposes = |it: &Machine| it.is_proposer() && (even_sealed || it.seal() == Seal::Open);
        self.pick(proposes).or_else(|| self.elect())
    }

    fn call(&mut self) -> Option<Action> {
        self.proposer();
        let request = match self.random.below(8) {
            0 => Request::Put(self.names.fresh(Sort::Value)),
            1..4 => Request::Get,
            _ => Request::Add(1),
        };
        let catalog = self.world.catalog();
        let earlier = catalog.calls().next_back().filter(|_| self.random.one_in(4));
        let client = earlier.map(|(_, call)| catalog.client_name(call.client).into());
        let client = client.unwrap_or_else(|| self.names.fresh(Sort::Client));
        Some(Action::Call { client, at: self.pick(|it| it.is_up)?, key: KEY.into(), request })
    }

    fn next_configuration(&mut self) -> Reconfiguration {
        let mut pool = self.ids(|_| true);
        let newcomer = (1..).map(NodeId).find(|id| !pool.contains(id));
        pool.extend(newcomer.filter(|_| self.random.one_in(2)));
        self.random.shuffle(&mut pool);
        let size = [1, 2, 3, 3, 3, 3, 3, 5][self.random.below(8)];
        let mut others = pool.split_off(size.min(pool.len()));
        pool.sort_unstable();
        let mut next = Reconfiguration { voters: pool, ..Reconfiguration::default() };
        if self.mix.varies_protocol {
            others.truncate(self.random.below(2));
            next.learners = others;
            next.mode = self.random.pick(Mode::VARIANTS.iter().copied());
            next.quorums =
                self.random.one_in(3).then(|| draw_quorums(next.voters.len(), &mut self.random));
        }
        next
    }

    fn ids(&self, fits: impl Fn(&Machine) -> bool) -> Vec<NodeId> {
        self.world.machines().filter(|it| fits(it)).map(|machine| machine.id).collect()
    }

    /// Mostly one that the others can hear.
    fn pick(&mut self, fits: impl Fn(&Machine) -> bool + Copy) -> Option<NodeId> {
        let (anywhere, absent) = (self.random.one_in(8), &self.absent);
        let present = |it: &&Machine| fits(it) && (anywhere || !absent.contains(&it.id));
        self.random.pick(self.world.machines().filter(present)).map(|machine| machine.id)
    }
}
