//! One random run over a guest: a row of episodes, in each of which one machine is prodded and
//! envelopes flow among some. What does not arrive stays in flight, and may come much later.

use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::action::{Action, ChaosKind, ChaosMix, Cut, Intervention};
use stopsign_world::catalog::Request;
use stopsign_world::envelope::{Envelope, EnvelopeId, Pattern};
use stopsign_world::event::Fact;
use stopsign_world::faults::{Avoid, Chooser, Fault};
use stopsign_world::host::Machine;
use stopsign_world::random::Random;
use stopsign_world::world::World;

use super::mix::{Mix, Stimulus, Troubles};
use crate::names::{KEY, NameKind, Names};
use crate::recorder::Recorder;
use crate::schedule::{all, release_all};

const MOST_DELIVERIES_IN_AN_EPISODE: u32 = 80;
const MOST_IN_FLIGHT: usize = 40;
/// A node that takes no campaigns is given this many ticks to elect a leader.
const MOST_TICKS_TO_ELECT: u32 = 60;

#[derive(Clone)]
pub(super) struct Trial {
    pub run: Recorder,
    random: Random,
    troubles: Troubles,
    mix: Mix,
    names: Names,
    /// The machines that hear nothing and are not heard.
    absent: Vec<NodeId>,
}

impl Trial {
    pub fn new(run: Recorder, names: Names, troubles: Troubles, random: &mut Random) -> Self {
        let mut random = Random::new(random.next_u64(), "trial");
        Self {
            mix: Mix::draw(troubles, &mut random),
            run,
            random,
            troubles,
            names,
            absent: Vec::new(),
        }
    }

    /// A run that goes on differently from here, often with another mix.
    pub fn sequel(&self, random: &mut Random) -> Self {
        let fresh = Self::new(self.run.clone(), self.names.clone(), self.troubles, random);
        let mix = if random.one_in(2) { fresh.mix } else { self.mix.clone() };
        Self { absent: self.absent.clone(), mix, ..fresh }
    }

    fn world(&self) -> &World {
        &self.run.world
    }

    pub fn chaos(&mut self) {
        let without = [ChaosKind::Call, ChaosKind::Reconfigure].into_iter();
        let without = without.filter(|_| self.random.one_in(4)).collect();
        let (pause, time) = (self.random.between(1, 1000), self.random.between(500, 3000));
        self.run.act(Action::Run(pause));
        self.run.act(Action::Chaos(time, ChaosMix { without, ..ChaosMix::default() }));
    }

    /// Undoes every fault.
    pub fn heal(&mut self) {
        if !self.world().network().cuts().is_empty() {
            self.run.act(Action::Heal);
        }
        if !self.world().network().held().is_empty() {
            self.run.act(release_all());
        }
        if !self.random.one_in(4) {
            self.run.act(Action::Intervene(Intervention::Drop, all(Pattern::default())));
        }
        for id in self.ids(|machine| !machine.is_up) {
            self.run.act(Action::Restart(id));
        }
        for id in self.ids(|machine| machine.is_paused) {
            self.run.act(Action::Resume(id));
        }
    }

    pub fn episode(&mut self) -> Option<()> {
        match self.mix.stimulus(&mut self.random) {
            Stimulus::Election => {
                let at = self.elect()?;
                if self.mix.proposes_at_once.comes_up(&mut self.random) {
                    self.propose(at);
                }
            }
            Stimulus::Propose => {
                let at = self.proposer()?;
                self.propose(at);
            }
            Stimulus::Heartbeat => {
                let at = self.proposer()?;
                self.regroup_for_proposal(at);
                let before = self.latest_envelope();
                (0..10).take_while(|_| self.latest_envelope() == before && self.tick(at)).count();
                self.flow(before);
            }
            Stimulus::Reboot => {
                let at = self.anywhere().machine(|_| true)?;
                self.reboot(at);
            }
            Stimulus::RebootInSave => {
                let action = self.anywhere().fault(Fault::CrashInStep)?;
                self.run.act(action);
            }
            Stimulus::Scramble => (0..self.random.between(4, 24)).for_each(|_| _ = self.blunder()),
            Stimulus::Wait => self.wait(),
            Stimulus::Call => {
                self.proposer();
                let request = if self.random.one_in(3) { Request::Get } else { Request::Add(1) };
                let (client, at) =
                    (self.names.fresh(NameKind::Client), self.present().machine(|_| true)?);
                self.act_and_flow(Action::Call { client, at, key: KEY.into(), request });
            }
            Stimulus::Reconfigure => {
                let (at, size) =
                    (self.proposer()?, self.world().current_configuration().voters().len());
                let next = Rc::new(self.anywhere().members(1, |_| size, 0));
                self.act_and_flow(Action::Reconfigure { at, next });
            }
        }
        for id in self.ids(|machine| !machine.is_up) {
            self.run.act(Action::Restart(id));
        }
        Some(())
    }

    fn reboot(&mut self, at: NodeId) {
        self.run.act(Action::Crash(at));
        self.run.act(Action::Restart(at));
    }

    fn tick(&mut self, at: NodeId) -> bool {
        self.run.act(Action::Tick { at, count: 1 });
        !self.run.is_over()
    }

    fn propose(&mut self, at: NodeId) {
        self.regroup_for_proposal(at);
        let before = self.latest_envelope();
        for _ in 0..[1, 1, 1, 2, 3][self.random.below(5)] {
            self.run.act(Action::Propose { at, value: self.names.fresh(NameKind::Value) });
        }
        self.flow(before);
    }

    /// Returns the candidate if it won, or if the nodes do not say who leads.
    fn elect(&mut self) -> Option<NodeId> {
        let is_voter = |machine: &Machine| machine.guest().is_some();
        let at = self.anywhere().machine(is_voter)?;
        let is_few = self.mix.few_hear_campaign.comes_up(&mut self.random);
        self.regroup(at, is_few);
        // A first campaign may only teach the candidate that it is behind.
        for _ in 0..2 {
            let before = self.latest_envelope();
            self.run.act(Action::Campaign(at));
            if self.latest_envelope() == before && !self.leads(at) {
                return self.elect_by_time();
            }
            self.flow(before);
            if self.leads(at) {
                return Some(at);
            }
        }
        let names_leader =
            |machine: &Machine| machine.node().is_some_and(|node| node.leader_hint.is_some());
        (!self.world().machines().any(names_leader) && self.world().observer().elections == 0)
            .then_some(at)
    }

    fn elect_by_time(&mut self) -> Option<NodeId> {
        let present = self.ids(|machine| !self.absent.contains(&machine.id));
        for _ in 0..MOST_TICKS_TO_ELECT / 5 {
            self.pass_time(250);
            if let Some(&leader) = present.iter().find(|&&id| self.leads(id)) {
                return Some(leader);
            }
        }
        self.present().machine(|_| true)
    }

    fn leads(&self, id: NodeId) -> bool {
        self.world().machine(id).is_some_and(Machine::is_proposer)
    }

    /// A machine that claims to lead, elected now if there is none.
    fn proposer(&mut self) -> Option<NodeId> {
        self.anywhere().machine(Machine::is_proposer).or_else(|| self.elect())
    }

    fn wait(&mut self) {
        if let Some(at) = self.anywhere().machine(|_| true) {
            self.regroup(at, false);
        }
        let time = [100, 250, 600, 1000][self.random.below(4)];
        self.pass_time(time);
    }

    fn pass_time(&mut self, time: u32) {
        if !self.absent.is_empty() {
            let present = self.ids(|machine| !self.absent.contains(&machine.id));
            self.run.act(Action::Cut(Cut::Partition([present, self.absent.clone()].into())));
        }
        self.run.act(Action::Run(time));
        if !self.absent.is_empty() {
            self.run.act(Action::Heal);
        }
    }

    /// One step with no plan behind it.
    fn blunder(&mut self) -> Option<()> {
        match self.random.below(16) {
            0 => self.anywhere().fault(Fault::Campaign).map(|action| self.run.act(action)),
            1 => self.anywhere().fault(Fault::Tick).map(|action| self.run.act(action)),
            2 | 3 => {
                let at = self.anywhere().machine(Machine::is_proposer)?;
                self.run.act(Action::Propose { at, value: self.names.fresh(NameKind::Value) });
                Some(())
            }
            _ => {
                let moving = self.run.world.network().moving();
                let id = moving.get(self.random.below(moving.len()))?.id;
                self.deliver(id)
            }
        }
    }

    fn regroup_for_proposal(&mut self, at: NodeId) {
        let is_few = self.mix.few_hear_proposal.comes_up(&mut self.random);
        self.regroup(at, is_few);
    }

    /// Leaves `around` a bare majority, or fewer. Often they share as little as they can with the last.
    fn regroup(&mut self, around: NodeId, is_few: bool) {
        if !self.mix.regroup.comes_up(&mut self.random) && !is_few {
            return self.absent.retain(|&id| id != around);
        }
        let mut ids = self.run.world.current_configuration().voters().to_vec();
        let minority = (ids.len() - 1) / 2;
        ids.retain(|&id| id != around);
        self.random.shuffle(&mut ids);
        if self.mix.swap_absent.comes_up(&mut self.random) {
            ids.sort_by_key(|id| self.absent.contains(id));
        }
        ids.truncate(match is_few {
            true => minority + 1 + self.random.below(ids.len() - minority),
            false if self.random.one_in(12) => 0,
            false => minority,
        });
        self.absent = ids;
    }

    fn act_and_flow(&mut self, action: Action) {
        let before = self.latest_envelope();
        self.run.act(action);
        self.flow(before);
    }

    fn latest_envelope(&self) -> Option<EnvelopeId> {
        self.world().network().latest_id()
    }

    /// Delivers what this episode lets through. Envelopes up to `stale` are from earlier ones.
    fn flow(&mut self, stale: Option<EnvelopeId>) {
        let most = match self.mix.cut_short.comes_up(&mut self.random) {
            true => self.random.between(0, 2 * self.run.world.machines().len() as u32),
            false => MOST_DELIVERIES_IN_AN_EPISODE,
        };
        let stops_at_news = self.mix.stops_at_news.comes_up(&mut self.random);
        let (mut ready, mut judged) = (Vec::new(), None);
        for _ in 0..most {
            let Self { run, mix, random, absent, .. } = self;
            for envelope in run.world.network().moving_since(judged) {
                judged = judged.max(Some(envelope.id));
                let arrives = match Some(envelope.id) <= stale {
                    true => mix.stale.comes_up(random),
                    false => {
                        !absent.contains(&envelope.from)
                            && !mix.lag.comes_up(random)
                            && !mix.withheld(envelope.kind()).comes_up(random)
                    }
                };
                if arrives && !absent.contains(&envelope.to) {
                    let keeps_order = !mix.reorders || run.world.guest_traffic().is_ordered;
                    let place =
                        if keeps_order { ready.len() } else { random.below(ready.len() + 1) };
                    ready.insert(place, envelope.id);
                }
            }
            if ready.is_empty() || run.is_over() {
                break;
            }
            let elections = run.world.observer().elections;
            let slots = run.world.observer().choices.highest_slot();
            self.deliver(ready.remove(0));
            let observer = self.world().observer();
            if stops_at_news
                && (observer.elections, observer.choices.highest_slot()) != (elections, slots)
            {
                break;
            }
        }
        self.drop_surplus();
    }

    fn deliver(&mut self, id: EnvelopeId) -> Option<()> {
        let envelope = self.world().network().find(id)?.clone();
        if self.world().guest_traffic().is_ordered {
            // Whatever it would overtake is lost.
            let is_ahead = |other: &&Envelope| {
                (other.from, other.to) == (envelope.from, envelope.to) && other.id < id
            };
            while let Some(ahead) = self
                .world()
                .network()
                .moving()
                .iter()
                .find(is_ahead)
                .filter(|_| !self.run.is_over())
            {
                self.intervene(ahead.id, Intervention::Drop);
            }
        } else if self.mix.copied(envelope.kind()).comes_up(&mut self.random) {
            self.intervene(id, Intervention::Duplicate);
        }
        self.run.deliver(id);
        let has_saved = self
            .world()
            .event()
            .facts
            .iter()
            .any(|fact| matches!(fact, Fact::Saved(_) | Fact::Sent(_)));
        if has_saved
            && self.mix.reboots_after_save.comes_up(&mut self.random)
            && !self.leads(envelope.to)
        {
            self.reboot(envelope.to);
        }
        Some(())
    }

    fn intervene(&mut self, id: EnvelopeId, intervention: Intervention) {
        let action = self.world().network().action_on(id, Some(intervention));
        action.into_iter().for_each(|action| self.run.act(action));
    }

    /// A crowd in flight hides the few envelopes that would matter late.
    fn drop_surplus(&mut self) {
        while self.world().network().moving().len() > MOST_IN_FLIGHT && !self.run.is_over() {
            let moving = self.run.world.network().moving();
            let kind = Some(moving[self.random.below(moving.len())].kind());
            self.run.act(Action::Intervene(
                Intervention::Drop,
                all(Pattern { kind, ..Pattern::default() }),
            ));
        }
    }

    fn ids(&self, fits: impl Fn(&Machine) -> bool) -> Vec<NodeId> {
        self.world().machines().filter(|machine| fits(machine)).map(|machine| machine.id).collect()
    }

    fn anywhere(&mut self) -> Chooser<'_> {
        Chooser::new(&self.run.world, &mut self.random, Avoid::Always(&[]))
    }

    fn present(&mut self) -> Chooser<'_> {
        Chooser::new(&self.run.world, &mut self.random, Avoid::Always(&self.absent))
    }
}
