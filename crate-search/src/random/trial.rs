//! One random run.
//!
//! A run is a row of episodes. In each, one thing is done to one machine, and then envelopes flow
//! among some of the machines. What does not arrive stays in flight, and may come much later.

use std::collections::VecDeque;
use std::rc::Rc;

use stopsign_core::{NodeId, Seal};
use stopsign_world::action::{Action, Cut, Intervention, Reconfiguration};
use stopsign_world::catalog::Request;
use stopsign_world::envelope::{EnvelopeId, Pattern};
use stopsign_world::faults::{Avoid, Chooser, Fault, FaultGenerator, lasting_faults};
use stopsign_world::host::{Machine, Standing};
use stopsign_world::random::Random;
use stopsign_world::world::World;

use super::mix::{Mix, Stimulus, draw_quorums};
use crate::names::{KEY, NameKind, Names};
use crate::recorder::Recorder;
use crate::schedule::{all, release_all};

const MOST_DELIVERIES_IN_AN_EPISODE: u32 = 64;

#[derive(Clone)]
pub(super) struct Trial {
    pub run: Recorder,
    first_step: u32,
    random: Random,
    mix: Mix,
    names: Names,
    /// The machines that hear nothing and are not heard.
    absent: Vec<NodeId>,
}

impl Trial {
    pub fn new(world: World, names: Names, random: &mut Random) -> Self {
        Self::after(Recorder::new(world), names, random)
    }

    fn after(run: Recorder, names: Names, random: &mut Random) -> Self {
        let mut random = Random::new(random.next_u64(), "trial");
        let mix = Mix::draw(&mut random, run.world.setup().manual_handover);
        Self { first_step: run.world.steps(), run, random, mix, names, absent: Vec::new() }
    }

    /// A run that goes on differently from here, sometimes with another mix.
    pub fn sequel(&self, random: &mut Random) -> Self {
        let fresh = Self::after(self.run.clone(), self.names.clone(), random);
        let mix = if random.one_in(3) { fresh.mix } else { self.mix.clone() };
        Self { absent: self.absent.clone(), mix, ..fresh }
    }

    /// How many events are its own.
    pub fn steps(&self) -> u32 {
        self.run.world.steps() - self.first_step
    }

    /// A long stretch of what `chaos` does, which fills windows and moves checkpoints.
    pub fn chaos(&mut self) {
        let pause = self.random.between(1, 1000);
        self.run.act(Action::Run(pause));
        let mut faults = FaultGenerator::new(&self.run.world);
        for _ in 0..self.random.between(50, 400) {
            if let Some(action) = faults.strike(&self.run.world) {
                self.run.act(action);
            }
            self.run.act(Action::Run(faults.pause()));
        }
    }

    fn lift_cuts_and_holds(&mut self) {
        if !self.run.world.network().cuts().is_empty() {
            self.run.act(Action::Heal);
        }
        if !self.run.world.network().held().is_empty() {
            self.run.act(release_all());
        }
    }

    /// Undoes the faults so far, and mostly brings cuts or slow links that stay.
    pub fn end_in_lasting_faults(&mut self) {
        self.lift_cuts_and_holds();
        self.run.act(match self.random.one_in(4) {
            true => Action::Settle,
            false => Action::Intervene(Intervention::Drop, all(Pattern::default())),
        });
        for id in self.ids(|machine| !machine.is_up) {
            self.run.act(Action::Restart(id));
        }
        for id in self.ids(|machine| machine.is_paused) {
            self.run.act(Action::Resume(id));
        }
        if !self.random.one_in(3) {
            for fault in lasting_faults(&self.run.world, &mut self.random) {
                self.run.act(fault);
            }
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
        if !self.mix.regroup.comes_up(&mut self.random) {
            return;
        }
        let mut ids = self.ids(|machine| Some(machine.id) != around);
        self.random.shuffle(&mut ids);
        if self.mix.swap_absent.comes_up(&mut self.random) {
            ids.sort_by_key(|id| self.absent.contains(id));
        }
        let machines = self.run.world.machines().len();
        let uneven = self.mix.uneven.comes_up(&mut self.random);
        ids.truncate(if uneven { self.random.below(machines) } else { (machines - 1) / 2 });
        self.absent = ids;
    }

    fn stimulate(&mut self, stimulus: Stimulus) -> Option<()> {
        let action = match stimulus {
            Stimulus::Election => {
                let at = self.elect()?;
                if !self.mix.proposes_at_once.comes_up(&mut self.random) {
                    return None;
                }
                self.regroup(Some(at));
                Action::Propose { at, value: self.names.fresh(NameKind::Value) }
            }
            Stimulus::Propose => {
                Action::Propose { at: self.proposer()?, value: self.names.fresh(NameKind::Value) }
            }
            Stimulus::Call => self.call()?,
            Stimulus::Reconfigure => Action::Reconfigure {
                at: self.proposer()?,
                next: Rc::new(self.next_configuration()),
            },
            Stimulus::Fault(fault) => self.choose().fault(fault)?,
            Stimulus::RestartOr(fault) => {
                self.choose().fault(Fault::Restart).or_else(|| self.choose().fault(fault))?
            }
            Stimulus::Reboot | Stimulus::Wipe => {
                let at = self.choose().machine(|_| true)?;
                if self.mix.trims_first {
                    self.run.act(Action::Trim(at));
                }
                let wipes = matches!(stimulus, Stimulus::Wipe);
                self.run.act(if wipes { Action::Wipe(at) } else { Action::Crash(at) });
                Action::Restart(at)
            }
            Stimulus::Wait => {
                for id in self.absent.clone() {
                    self.run.act(Action::Cut(Cut::Isolate(id)));
                }
                let time = [50, 250, 600, 1000][self.random.below(4)];
                self.run.act(Action::Run(time));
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
        self.run.act(action);
        self.flow(before);
    }

    fn latest_envelope(&self) -> Option<EnvelopeId> {
        self.run.world.network().envelopes().map(|envelope| envelope.id).max()
    }

    /// Delivers what this episode lets through. Envelopes up to `stale` are from earlier ones.
    fn flow(&mut self, stale: Option<EnvelopeId>) {
        let withheld = self.mix.withheld.map(|odds| odds.comes_up(&mut self.random));
        let most = match self.mix.cut_short.comes_up(&mut self.random) {
            true => self.random.between(0, 4),
            false => MOST_DELIVERIES_IN_AN_EPISODE,
        };
        let (mut ready, mut judged) = (VecDeque::with_capacity(32), None);
        for _ in 0..most {
            for envelope in self.run.world.network().moving_since(judged) {
                judged = judged.max(Some(envelope.id));
                let arrives = match Some(envelope.id) <= stale {
                    true => self.mix.stale.comes_up(&mut self.random),
                    false => {
                        !self.absent.contains(&envelope.from)
                            && !self.mix.lag.comes_up(&mut self.random)
                    }
                };
                if arrives
                    && !withheld[envelope.kind().index()]
                    && !self.absent.contains(&envelope.to)
                {
                    ready.push_back(envelope.id);
                }
            }
            let index = if self.mix.reorders { self.random.below(ready.len()) } else { 0 };
            let network = self.run.world.network();
            let Some(envelope) = ready.remove(index).and_then(|id| network.find(id)) else { break };
            let id = envelope.id;
            if self.mix.duplicated[envelope.kind().index()].comes_up(&mut self.random) {
                self.run.act(Action::Intervene(
                    Intervention::Duplicate,
                    network.selector_for(envelope),
                ));
                if self.random.one_in(2) {
                    judged = self.latest_envelope();
                }
            }
            self.run.deliver(id);
        }
        self.run.drop_surplus(self.mix.most_in_flight, &mut self.random);
    }

    /// Returns the candidate if it won.
    fn elect(&mut self) -> Option<NodeId> {
        let Some(at) = self.choose().machine(Machine::can_campaign) else {
            // Among owners, the like of an election is a timeout.
            let at = self.choose().machine(|machine| machine.node().is_some())?;
            self.act_and_flow(Action::Tick { at, count: 20 });
            return None;
        };
        // A first ballot may only teach the candidate that there is a higher one.
        for _ in 0..2 {
            self.act_and_flow(Action::Campaign(at));
            if self.run.world.machine(at)?.standing() == Standing::Leader {
                return Some(at);
            }
        }
        None
    }

    /// A machine that would take a proposal, elected now if there is none.
    fn proposer(&mut self) -> Option<NodeId> {
        let even_sealed = self.random.one_in(4);
        let proposes = |machine: &Machine| {
            machine.is_proposer() && (even_sealed || machine.seal() == Seal::Open)
        };
        self.choose().machine(proposes).or_else(|| self.elect())
    }

    fn call(&mut self) -> Option<Action> {
        self.proposer();
        let request = match self.random.below(8) {
            0 => Request::Put(self.names.fresh(NameKind::Value)),
            1..4 => Request::Get,
            _ => Request::Add(1),
        };
        let catalog = self.run.world.catalog();
        let earlier = catalog.calls().next_back().filter(|_| self.random.one_in(4));
        let client = earlier.map(|(_, call)| catalog.client_name(call.client).into());
        let client = client.unwrap_or_else(|| self.names.fresh(NameKind::Client));
        Some(Action::Call {
            client,
            at: self.choose().machine(|machine| machine.is_up)?,
            key: KEY.into(),
            request,
        })
    }

    fn next_configuration(&mut self) -> Reconfiguration {
        let (newcomers, varies) = (usize::from(self.random.one_in(2)), self.mix.varies_protocol);
        let size = |random: &mut Random| [1, 2, 3, 3, 3, 3, 3, 5][random.below(8)];
        let mut next = self.choose().members(newcomers, size, usize::from(varies));
        if varies {
            next.mode = Some(self.choose().mode());
            next.quorums =
                self.random.one_in(3).then(|| draw_quorums(next.voters.len(), &mut self.random));
        }
        next
    }

    fn ids(&self, fits: impl Fn(&Machine) -> bool) -> Vec<NodeId> {
        self.run
            .world
            .machines()
            .filter(|machine| fits(machine))
            .map(|machine| machine.id)
            .collect()
    }

    /// Its machines are mostly those that the others can hear.
    fn choose(&mut self) -> Chooser<'_> {
        Chooser::new(&self.run.world, &mut self.random, Avoid::Mostly(&self.absent))
    }
}
