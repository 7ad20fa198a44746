//! A run over a guest in the making, and the small moves that episodes and endgames are made of.

use stopsign_core::NodeId;
use stopsign_world::action::Action;
use stopsign_world::envelope::EnvelopeId;
use stopsign_world::faults::{Avoid, Chooser};
use stopsign_world::host::Machine;
use stopsign_world::random::Random;
use stopsign_world::world::World;

use super::flow::Flow;
use super::mix::Troubles;
use crate::names::{NameKind, Names};
use crate::odds::Odds;
use crate::recorder::Recorder;

/// A first one may only teach the candidate that it is behind.
const CAMPAIGNS_IN_A_ROW: u32 = 3;
const MOST_TICKS_TO_A_HEARTBEAT: u32 = 10;

#[derive(Clone)]
pub(super) struct Player {
    pub run: Recorder,
    pub random: Random,
    pub troubles: Troubles,
    pub names: Names,
    /// The last two that have campaigned, latest first.
    pub candidates: [Option<NodeId>; 2],
}

impl Player {
    pub fn world(&self) -> &World {
        &self.run.world
    }

    pub fn leads(&self, id: NodeId) -> bool {
        self.world().machine(id).is_some_and(Machine::is_proposer)
    }

    pub fn ids(&self, fits: impl Fn(&Machine) -> bool) -> Vec<NodeId> {
        self.world().machines().filter(|machine| fits(machine)).map(|machine| machine.id).collect()
    }

    pub fn choose(&mut self) -> Chooser<'_> {
        Chooser::new(&self.run.world, &mut self.random, Avoid::Always(&[]))
    }

    /// The other voters, in any order, and how many can be left out of a majority.
    pub fn others(&mut self, than: NodeId) -> (Vec<NodeId>, usize) {
        let mut ids = self.world().current_configuration().voters().to_vec();
        let minority = (ids.len() - 1) / 2;
        ids.retain(|&id| id != than);
        self.random.shuffle(&mut ids);
        (ids, minority)
    }

    pub fn latest_envelope(&self) -> Option<EnvelopeId> {
        self.world().network().latest_id()
    }

    /// For all that is sent from now on among the others than `absent`.
    pub fn flow_without(&self, absent: &[NodeId]) -> Flow {
        Flow { after: self.latest_envelope(), absent: absent.into(), ..Flow::default() }
    }

    /// Returns the machines that got something.
    pub fn let_flow(&mut self, flow: Flow) -> Vec<NodeId> {
        flow.run(&mut self.run, &mut self.random)
    }

    /// What `from` has sent to the others than `absent`, and has not arrived.
    pub fn backlog_of(&self, from: NodeId, absent: &[NodeId]) -> Vec<EnvelopeId> {
        let own = self.world().network().moving().iter().filter(|envelope| envelope.from == from);
        own.filter(|envelope| !absent.contains(&envelope.to)).map(|envelope| envelope.id).collect()
    }

    /// What is still on its way to a machine, but for a rival's, which would mostly just depose it.
    pub fn leftovers_for(&self, to: NodeId) -> Vec<EnvelopeId> {
        let waiting = self.world().network().moving().iter().filter(|envelope| envelope.to == to);
        let is_rival = |id| self.leads(id) || self.candidates.contains(&Some(id));
        waiting.filter(|envelope| !is_rival(envelope.from)).map(|envelope| envelope.id).collect()
    }

    /// The odds for a flow in which most envelopes are to come twice, if any may.
    pub fn many_copies(&self) -> Odds {
        Odds(if self.troubles.copies { 11 } else { 0 })
    }

    pub fn reboot(&mut self, at: NodeId) {
        if self.troubles.restarts {
            self.run.act(Action::Crash(at));
            self.run.act(Action::Restart(at));
        }
    }

    pub fn propose(&mut self, at: NodeId, count: usize) {
        for _ in 0..count {
            self.run.act(Action::Propose { at, value: self.names.fresh(NameKind::Value) });
        }
    }

    pub fn tick_until_it_sends(&mut self, at: NodeId) {
        let before = self.latest_envelope();
        for _ in 0..MOST_TICKS_TO_A_HEARTBEAT {
            if self.latest_envelope() == before {
                self.run.act(Action::Tick { at, count: 1 });
            }
        }
    }

    /// One campaign, whose envelopes then flow like `model`'s. Returns the machines that got
    /// something, or `None` if the node does not campaign when it is asked to.
    pub fn campaign(&mut self, at: NodeId, model: Flow) -> Option<Vec<NodeId>> {
        if self.candidates[0] != Some(at) {
            self.candidates = [Some(at), self.candidates[0]];
        }
        let flow = Flow { after: self.latest_envelope(), ..model };
        self.run.act(Action::Campaign(at));
        (self.latest_envelope() != flow.after).then(|| self.let_flow(flow))
    }

    /// The same, until it leads or has had its chances.
    pub fn campaign_hard(&mut self, at: NodeId, model: Flow) -> Option<Vec<NodeId>> {
        let mut listeners = self.campaign(at, model.clone())?;
        for _ in 1..CAMPAIGNS_IN_A_ROW {
            if !self.leads(at) {
                listeners = self.campaign(at, Flow { ready: Vec::new(), ..model.clone() })?;
            }
        }
        Some(listeners)
    }
}
