//! One random run over a guest: a row of episodes, in each of which one machine is prodded and
//! envelopes flow among some.

use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::action::{Action, ChaosKind, ChaosMix, Cut, Intervention};
use stopsign_world::catalog::Request;
use stopsign_world::envelope::Pattern;
use stopsign_world::faults::Fault;
use stopsign_world::host::Machine;
use stopsign_world::random::Random;

use super::endgame::secede;
use super::flow::{Flow, deliver};
use super::mix::{Mix, Stimulus, Troubles};
use super::player::Player;
use crate::names::{KEY, NameKind, Names};
use crate::odds::Odds;
use crate::recorder::Recorder;
use crate::schedule::{all, release_all};

/// A node that takes no campaigns is given this many quarters of a second to elect a leader.
const MOST_WAITS_TO_ELECT: u32 = 12;

#[derive(Clone)]
pub(super) struct Trial {
    pub player: Player,
    mix: Mix,
    /// The machines that were left out of the latest episode.
    absent: Vec<NodeId>,
}

impl Trial {
    pub fn new(run: Recorder, names: Names, troubles: Troubles, random: &mut Random) -> Self {
        let mut random = Random::new(random.next_u64(), "trial");
        let mix = Mix::draw(troubles, &mut random);
        let player = Player { run, random, troubles, names, candidates: [None; 2] };
        Self { player, mix, absent: Vec::new() }
    }

    /// A run that goes on differently from here, often with another mix.
    pub fn sequel(&self, random: &mut Random) -> Self {
        let mut sequel = self.clone();
        sequel.player.random = Random::new(random.next_u64(), "trial");
        if random.one_in(2) {
            sequel.mix = Mix::draw(self.player.troubles, random);
        }
        sequel
    }

    pub fn chaos(&mut self) {
        let Player { run, random, .. } = &mut self.player;
        let without = [ChaosKind::Call, ChaosKind::Reconfigure].into_iter();
        let without = without.filter(|_| random.one_in(4)).collect();
        run.act(Action::Run(random.between(1, 1000)));
        run.act(Action::Chaos(
            random.between(500, 3000),
            ChaosMix { without, ..ChaosMix::default() },
        ));
    }

    /// Undoes every fault, often after one last reboot. What is in flight is mostly lost.
    pub fn heal(&mut self) {
        let candidate = self.player.candidates[0].filter(|_| self.player.random.one_in(2));
        let unlucky = candidate.or_else(|| self.player.choose().machine(|_| true));
        if let Some(at) = unlucky.filter(|_| self.player.random.one_in(2)) {
            self.player.reboot(at);
        }
        let Player { run, random, .. } = &mut self.player;
        if !run.world.network().cuts().is_empty() {
            run.act(Action::Heal);
        }
        if !run.world.network().held().is_empty() {
            run.act(release_all());
        }
        if !random.one_in(4) {
            run.act(Action::Intervene(Intervention::Drop, all(Pattern::default())));
        }
        self.restart_all();
        for id in self.player.ids(|machine| machine.is_paused) {
            self.player.run.act(Action::Resume(id));
        }
    }

    fn restart_all(&mut self) {
        if self.player.troubles.restarts {
            for id in self.player.ids(|machine| !machine.is_up) {
                self.player.run.act(Action::Restart(id));
            }
        }
    }

    pub fn episode(&mut self) {
        let stimulus = self.mix.stimulus(&mut self.player.random);
        self.stimulate(stimulus);
        self.restart_all();
    }

    fn stimulate(&mut self, stimulus: Stimulus) -> Option<()> {
        match stimulus {
            Stimulus::Election => {
                let at = self.elect()?;
                if self.comes_up(self.mix.proposes_at_once) {
                    self.propose(at);
                }
            }
            Stimulus::Propose => self.proposer().map(|at| self.propose(at))?,
            Stimulus::Heartbeat => self.prod_leader(|player, at| player.tick_until_it_sends(at))?,
            Stimulus::Echo => self.echo()?,
            Stimulus::Secession => self.absent = secede(&mut self.player)?,
            Stimulus::Reboot => {
                self.player.choose().machine(|_| true).map(|at| self.player.reboot(at))?
            }
            Stimulus::RebootInSave => self.strike(Fault::CrashInStep)?,
            Stimulus::Scramble => {
                (0..self.player.random.between(4, 24)).for_each(|_| _ = self.blunder())
            }
            Stimulus::Wait => {
                let at = self.player.choose().machine(|_| true)?;
                self.regroup(at, false);
                let time = [100, 250, 600, 1000][self.player.random.below(4)];
                self.pass_time(time);
            }
            Stimulus::Call => self.prod_leader(|player, leader| {
                let request = if player.random.one_in(3) { Request::Get } else { Request::Add(1) };
                let at = player.choose().machine(|_| true).unwrap_or(leader);
                let client = player.names.fresh(NameKind::Client);
                player.run.act(Action::Call { client, at, key: KEY.into(), request });
            })?,
            Stimulus::Reconfigure => self.prod_leader(|player, at| {
                let size = player.world().current_configuration().voters().len();
                let next = Rc::new(player.choose().members(1, |_| size, 0));
                player.run.act(Action::Reconfigure { at, next });
            })?,
        }
        Some(())
    }

    fn comes_up(&mut self, odds: Odds) -> bool {
        odds.comes_up(&mut self.player.random)
    }

    fn strike(&mut self, fault: Fault) -> Option<()> {
        self.player.choose().fault(fault).map(|action| self.player.run.act(action))
    }

    fn prod_leader(&mut self, prod: impl FnOnce(&mut Player, NodeId)) -> Option<()> {
        let at = self.proposer()?;
        let flow = self.flow_around(at, self.mix.few_hear_proposal);
        prod(&mut self.player, at);
        self.let_flow(flow);
        Some(())
    }

    fn propose(&mut self, at: NodeId) {
        let mut flow = self.flow_around(at, self.mix.few_hear_proposal);
        let mut counts: &[usize] = &[1, 1, 1, 2, 3];
        if self.comes_up(self.mix.sends_backlog) {
            flow.ready.splice(..0, self.player.backlog_of(at, &flow.absent));
            counts = &[0, 1, 1, 1, 2, 3];
        }
        let count = counts[self.player.random.below(counts.len())];
        self.player.propose(at, count);
        self.let_flow(flow);
    }

    /// Lets a few envelopes that are alike arrive at last, and mostly what comes of them.
    fn echo(&mut self) -> Option<()> {
        let Player { run, random, .. } = &mut self.player;
        let moving = run.world.network().moving();
        let model = moving.get(random.below(moving.len()))?;
        let (kind, from, to) = (Some(model.kind()), Some(model.from), Some(model.to));
        let any = Pattern::default;
        let pattern = match random.below(4) {
            0 => Pattern { kind, to, ..any() },
            1 => Pattern { from, to, ..any() },
            2 => Pattern { kind, from, ..any() },
            _ => Pattern { kind, from, to, ..any() },
        };
        let ready = run.world.network().select(&all(pattern), false);
        let absent = if random.one_in(4) { self.player.ids(|_| true) } else { Vec::new() };
        let flow = Flow { ready, absent, ..self.flow() };
        self.let_flow(flow);
        Some(())
    }

    /// One step with no plan behind it.
    fn blunder(&mut self) -> Option<()> {
        match self.player.random.below(16) {
            0 => self.strike(Fault::Campaign),
            1 => self.strike(Fault::Tick),
            2 | 3 => self
                .player
                .choose()
                .machine(Machine::is_proposer)
                .map(|at| self.player.propose(at, 1)),
            _ => {
                let Player { run, random, .. } = &mut self.player;
                let moving = run.world.network().moving();
                let id = moving.get(random.below(moving.len()))?.id;
                deliver(run, id).map(drop)
            }
        }
    }

    /// A machine that claims to lead, elected now if there is none.
    fn proposer(&mut self) -> Option<NodeId> {
        self.player.choose().machine(Machine::is_proposer).or_else(|| self.elect())
    }

    /// Returns the candidate if it won, or if the nodes do not say who leads.
    fn elect(&mut self) -> Option<NodeId> {
        let even_a_leader = self.player.random.one_in(3);
        let may_stand = |machine: &Machine| {
            machine.guest().is_some() && (even_a_leader || !machine.is_proposer())
        };
        let rival = self.player.candidates[1].filter(|_| self.mix.is_duel);
        let at = rival.or_else(|| self.player.choose().machine(may_stand))?;
        let mut flow = self.flow_around(at, self.mix.few_hear_campaign);
        let voters = self.player.world().current_configuration().voters().len();
        let has_a_chance = flow.deaf.is_none() && 2 * flow.absent.len() < voters;
        let listeners = if has_a_chance {
            // They are of more use once it leads.
            flow.ready.clear();
            self.player.campaign_hard(at, flow)
        } else {
            self.player.campaign(at, flow)
        };
        let Some(listeners) = listeners else { return self.elect_by_time() };
        self.reboot_some(listeners);
        let is_untold = has_a_chance && self.player.world().observer().elections == 0;
        (self.player.leads(at) || is_untold).then_some(at)
    }

    fn elect_by_time(&mut self) -> Option<NodeId> {
        let present = self.player.ids(|machine| !self.absent.contains(&machine.id));
        for _ in 0..MOST_WAITS_TO_ELECT {
            if let Some(&leader) = present.iter().find(|&&id| self.player.leads(id)) {
                return Some(leader);
            }
            self.pass_time(250);
        }
        self.player.random.pick(present.into_iter())
    }

    fn pass_time(&mut self, time: u32) {
        let present = self.player.ids(|machine| !self.absent.contains(&machine.id));
        let partition = Action::Cut(Cut::Partition([present, self.absent.clone()].into()));
        let actions = [partition, Action::Run(time), Action::Heal];
        let wanted = if self.absent.is_empty() { &actions[1..2] } else { &actions };
        wanted.iter().for_each(|action| self.player.run.act(action.clone()));
    }

    /// Leaves `around` a bare majority, or fewer.
    fn regroup(&mut self, around: NodeId, is_few: bool) {
        let (mut ids, minority) = self.player.others(around);
        if self.comes_up(self.mix.swaps_absent) {
            ids.sort_by_key(|id| self.absent.contains(id));
        }
        if self.comes_up(self.mix.shuns_informed) {
            let reach = |id| {
                let node = self.player.world().machine(id).and_then(Machine::node);
                node.map(|node| (node.prefix, node.highest_used_slot)).unwrap_or_default()
            };
            let knows_more = |id| reach(id).0 > reach(around).0 || reach(id).1 > reach(around).1;
            ids.sort_by_key(|&id| !self.player.leads(id) && !knows_more(id));
        }
        let random = &mut self.player.random;
        ids.truncate(match is_few {
            true if random.one_in(2) => minority + 1,
            true => minority + 1 + random.below(ids.len() - minority),
            false if random.one_in(16) => 0,
            false => minority,
        });
        self.absent = ids;
    }

    /// For the envelopes that are sent from now on.
    fn flow(&mut self) -> Flow {
        Flow {
            stops_at_election: self.comes_up(self.mix.stops_at_election),
            stops_at_decision: self.comes_up(self.mix.stops_at_decision),
            lag: self.mix.lag,
            copies: self.mix.copies,
            reorders: self.mix.reorders,
            ..self.player.flow_without(&[])
        }
    }

    /// The same among a new group, for what `at` is about to do.
    fn flow_around(&mut self, at: NodeId, few_hear: Odds) -> Flow {
        let is_few = self.comes_up(few_hear);
        self.regroup(at, is_few);
        let mut flow = Flow { absent: self.absent.clone(), ..self.flow() };
        // Answers that cannot make a quorum now are worth more later.
        if self.comes_up(self.mix.answers_lag) || is_few && self.player.random.one_in(2) {
            flow.deaf = Some(at);
        } else if is_few && self.player.random.one_in(4) {
            flow.copies = self.player.many_copies();
        }
        if self.comes_up(self.mix.gets_leftovers) {
            flow.ready = self.player.leftovers_for(at);
        }
        flow
    }

    fn let_flow(&mut self, flow: Flow) {
        let listeners = self.player.let_flow(flow);
        self.reboot_some(listeners);
    }

    fn reboot_some(&mut self, listeners: Vec<NodeId>) {
        for id in listeners {
            if !self.player.leads(id) && self.comes_up(self.mix.reboots_listeners) {
                self.player.reboot(id);
            }
        }
    }
}
