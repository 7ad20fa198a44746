//! Random runs.
//!
//! A run is a row of episodes. In each, one thing is done to one machine, and then envelopes flow
//! among some of the machines. What does not arrive stays in flight, and may come much later.

use std::rc::Rc;

use stopsign_core::{NodeId, Seal};
use strum::VariantArray;

use super::finding::Gravity;
use super::mix::{Mix, Stimulus, draw_quorums, draw_setup};
use super::names::{KEY, Names, Sort};
use super::schedule::{Played, all, play, release_all};
use super::{Coverage, Hit, Origin, Schedule, Symptom};
use crate::action::{
    Action, CrashPlan, CrashPoint, Cut, Meddling, Pattern, Reconfiguration, Request,
};
use crate::envelope::{Envelope, EnvelopeId};
use crate::host::{Machine, Standing};
use crate::random::{Random, fingerprint};
use crate::setup::Mode;
use crate::world::{Gremlin, World};

/// Short runs shrink best, so the long ones wait until those have had their chance.
const FIRST_ROUND_WITH_STORMS: u64 = 200;
const RUNS_TO_A_STORM: usize = 128;
const RUNS_TO_A_STALL_PROBE: usize = 32;
const MOST_DELIVERIES_IN_AN_EPISODE: u32 = 64;

/// One run from the origin.
pub(super) fn try_afresh(
    origin: &Origin,
    round: u64,
    random: &mut Random,
    coverage: &mut Coverage,
) -> Option<Hit> {
    let world = match origin {
        Origin::Own(rules) => origin.world(&Rc::new(draw_setup(*rules, random)))?,
        Origin::Given(prefix) => prefix.world.clone(),
    };
    let stormy = round >= FIRST_ROUND_WITH_STORMS && random.one_in(RUNS_TO_A_STORM);
    let probes = !world.setup().rules.all_on() && random.one_in(RUNS_TO_A_STALL_PROBE);
    let mut run = Swarm::new(world, origin.names(), random);
    if stormy {
        run.storm();
    }
    run.episodes();
    if probes {
        run.heal();
    }
    let (schedule, world) = run.finish(coverage)?;
    let symptom = Symptom::gravest_violation(&world).or_else(|| {
        coverage.stall_probes += u64::from(probes);
        let is_whole = probes && world.machines().all(|machine| machine.is_up);
        (is_whole && schedule.stalls(&world, origin)).then_some(Symptom::Stall)
    })?;
    Some(Hit { schedule, symptom })
}

/// One run that begins with `opening`.
pub(super) fn try_after(
    origin: &Origin,
    opening: &Schedule,
    random: &mut Random,
    coverage: &mut Coverage,
) -> Option<Hit> {
    let names = origin.names().also_avoiding(&opening.actions);
    let mut run = Swarm::new(origin.world(&opening.setup)?, names, random);
    opening.actions.iter().for_each(|action| run.act(action.clone()));
    run.episodes();
    let (schedule, world) = run.finish(coverage)?;
    Some(Hit { schedule, symptom: Symptom::gravest_violation(&world)? })
}

struct Swarm<'a> {
    world: World,
    first_step: u32,
    actions: Vec<Action>,
    random: &'a mut Random,
    mix: Mix,
    names: Names,
    /// The machines that hear nothing and are not heard.
    absent: Vec<NodeId>,
    ran_away: bool,
}

impl<'a> Swarm<'a> {
    fn new(world: World, names: Names, random: &'a mut Random) -> Self {
        let mix = Mix::draw(random, world.setup().manual_handover);
        let (actions, absent, first_step) = (Vec::new(), Vec::new(), world.steps());
        Self { world, first_step, actions, random, mix, names, absent, ran_away: false }
    }

    fn finish(self, coverage: &mut Coverage) -> Option<(Schedule, World)> {
        coverage.runs += 1;
        // Even a run in which nothing can happen must use up some of its slice.
        coverage.steps += u64::from(self.world.steps() - self.first_step).max(1);
        let schedule = Schedule { setup: self.world.setup().clone(), actions: self.actions };
        (!self.ran_away).then_some((schedule, self.world))
    }

    fn is_over(&self) -> bool {
        let gravity = Symptom::gravest_violation(&self.world).map(Symptom::gravity);
        self.ran_away || gravity == Some(Gravity::Harm)
    }

    fn act(&mut self, action: Action) {
        if !self.is_over() {
            match play(&mut self.world, &action) {
                Played::Done => self.actions.push(action),
                Played::Skipped => {}
                Played::Runaway => self.ran_away = true,
            }
        }
    }

    /// A long stretch on the clock, which fills windows and moves checkpoints.
    fn storm(&mut self) {
        let pause = self.random.between(1, 1000);
        self.act(Action::Run(pause));
        let mut gremlin = Gremlin::new(&self.world);
        for _ in 0..self.random.between(50, 400) {
            if let Some(action) = gremlin.strike(&self.world) {
                self.act(action);
            }
            self.act(Action::Run(gremlin.pause()));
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
    fn heal(&mut self) {
        self.lift_cuts_and_holds();
        self.act(Action::Meddle(Meddling::Drop, all(Pattern::default())));
        for id in self.ids(|machine| !machine.is_up) {
            self.act(Action::Restart(id));
        }
    }

    fn episodes(&mut self) {
        for _ in 0..self.mix.episodes {
            if self.is_over() {
                return;
            }
            if self.random.one_in(4) {
                self.lift_cuts_and_holds();
            }
            if self.mix.regroup.hit(self.random) {
                self.regroup();
            }
            let stimulus = self.mix.stimulus(self.random);
            self.episode(stimulus);
        }
    }

    /// Mostly leaves a bare majority.
    fn regroup(&mut self) {
        self.absent = self.ids(|_| true);
        self.random.shuffle(&mut self.absent);
        let machines = self.absent.len();
        let count =
            if self.random.one_in(3) { self.random.below(machines) } else { (machines - 1) / 2 };
        self.absent.truncate(count);
    }

    fn episode(&mut self, stimulus: Stimulus) -> Option<()> {
        let action = match stimulus {
            Stimulus::Campaign => {
                let at = self.elect()?;
                if !self.mix.eager.hit(self.random) {
                    return None;
                }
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
        let salt = self.random.next_u64();
        let stifled = self.mix.stifled.map(|odds| odds.hit(self.random));
        let most = match self.mix.cut_short.hit(self.random) {
            true => self.random.between(0, 4),
            false => MOST_DELIVERIES_IN_AN_EPISODE,
        };
        let mut copies = Vec::new();
        for _ in 0..most {
            let arrives = |it: &&Envelope| {
                let luck = || fingerprint((salt, it.id));
                !stifled[it.kind() as usize]
                    && !self.absent.contains(&it.from)
                    && !self.absent.contains(&it.to)
                    && !copies.contains(&it.id)
                    && match Some(it.id) <= stale {
                        true => self.mix.stale.met_by(luck()),
                        false => !self.mix.lag.met_by(luck()),
                    }
            };
            let mut ready = self.world.network().moving().iter().filter(arrives);
            let next = if self.mix.reorders { self.random.pick(ready) } else { ready.next() };
            let Some(envelope) = next.filter(|_| !self.is_over()) else { return };
            let selector = self.world.network().selector_for(envelope);
            if self.mix.duplicate.hit(self.random) {
                self.act(Action::Meddle(Meddling::Duplicate, selector.clone()));
                copies.extend(self.latest_envelope().filter(|_| self.random.one_in(2)));
            }
            self.act(Action::Deliver(selector));
        }
    }

    /// Returns the candidate if it won.
    fn elect(&mut self) -> Option<NodeId> {
        let elects = |it: &Machine| {
            it.node().is_some_and(|node| node.is_voter() && !node.options().rotating_ownership)
        };
        let Some(at) = self.pick(elects) else {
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
        let proposes = |it: &Machine| {
            let owns = it.node().is_some_and(|it| it.is_voter() && it.options().rotating_ownership);
            (owns || it.standing() == Standing::Leader) && (even_sealed || it.seal() == Seal::Open)
        };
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
                self.random.one_in(3).then(|| draw_quorums(next.voters.len(), self.random));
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
