//! The adapter that puts [`stopsign_core::Node`] behind the seam.

use stopsign_core::{
    Anchor, Ballot, Batch, ConfigurationId, Error, LogEntry, Membership, Node, NodeId, Options,
    Settings, Slot, SlotState, Tenant, effects_capacity,
};

use super::protocol::{Advice, Answer, Checkpoint, Input, Start};
use super::view::{Contents, HeldSlot, NodeReport, NodeStatus};
use crate::catalog::Entry;
use crate::configuration::Mode;
use crate::event::Record;
use crate::limits::{CHUNK, HEARTBEAT_INTERVAL, MAX_VOTERS, TICK, WINDOW};
use crate::random::Random;
use crate::time::Millis;

/// How many evenly spread timeouts the voters start with. Stored runs fix this.
const TIMEOUTS: usize = 10;

pub(crate) type Effects =
    stopsign_core::Effects<Entry, { effects_capacity(MAX_VOTERS, WINDOW, CHUNK) }>;

#[derive(Clone, Debug, Hash)]
pub(crate) struct Paxos(Node<Entry, MAX_VOTERS, WINDOW, CHUNK>);

impl Paxos {
    pub fn start(start: Start<'_>) -> Result<Box<Self>, Error> {
        let settings = settings_for(&start)?;
        let anchor = Record::Trim { trim_id: start.base, trim_slot: start.base };
        let records = [&anchor].into_iter().chain(start.saved);
        Node::restore(settings, start.checkpoint, records).map(|node| Box::new(Self(node)))
    }

    #[inline(always)]
    pub fn handle<'a>(&mut self, input: Input<'_>, effects: &'a mut Effects) -> Answer<'a> {
        let (node, no_slot) = (&mut self.0, |()| 0);
        match input {
            Input::Resume => answer(node.release_chosen(effects), no_slot),
            Input::Tick => answer(node.tick(effects), no_slot),
            Input::PassiveTick => answer(node.tick_passively(effects), no_slot),
            Input::BeginPhaseOne => answer(node.begin_phase_one(effects), no_slot),
            Input::Campaign => answer(node.campaign(effects), no_slot),
            Input::CampaignInRound(round) => {
                answer(node.campaign_in_round(round, effects), no_slot)
            }
            Input::Propose(entry) => answer(node.propose(entry, effects), Slot::from),
            Input::ProposeStopSign { id, voters, metadata, entry } => {
                let (id, metadata) = (ConfigurationId(id.into()), metadata.as_bytes());
                answer(node.reconfigure_with(id, voters, metadata, entry, effects), Slot::from)
            }
            Input::Message(envelope) => answer(node.step(envelope, effects), no_slot),
            Input::Trim(slot) => {
                answer(node.install_chosen_trim(Anchor::at(slot), effects), no_slot)
            }
        }
    }

    pub fn advise(&mut self, advice: Advice) {
        match advice {
            Advice::StepDown => self.0.step_down(),
            Advice::Timeout(ticks) => self.0.set_election_timeout(ticks),
            Advice::Progress(peer, prefix) => self.0.note_progress(peer, prefix),
            Advice::Ballot(ballot) => self.0.note_ballot(ballot),
        }
    }

    pub fn note_checkpoint(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        match checkpoint {
            Checkpoint::Saved(slot) => self.0.advance_memory_floor(slot),
            Checkpoint::Installed(slot) => self.0.begin_recovery(Anchor::at(slot)),
        }
    }

    #[inline(always)]
    pub fn status(&self) -> NodeStatus {
        status_of(&self.0)
    }
}

impl Contents for Paxos {
    fn membership(&self) -> &Membership<MAX_VOTERS> {
        self.0.membership()
    }

    fn held(&self, slot: Slot) -> Option<HeldSlot> {
        let held = self.0.tenant(slot).map(|tenant| held_slot(tenant, tenant.value))?;
        // A proposer keeps its proposals where a voter keeps its votes.
        match self.0.is_voter() {
            true => Some(held),
            false => {
                (held.state != SlotState::Voted).then_some(HeldSlot { vote: Ballot::NONE, ..held })
            }
        }
    }

    fn held_slots(&self) -> Vec<HeldSlot> {
        let mut slots: Vec<_> = self.0.tenants().map(|tenant| tenant.slot).collect();
        slots.sort_unstable();
        slots.into_iter().filter_map(|slot| self.held(slot)).collect()
    }

    fn slots_holding(&self, entry: Entry) -> Vec<HeldSlot> {
        let tenants = self.0.tenants().filter(|tenant| tenant.value == entry);
        tenants.filter_map(|tenant| self.held(tenant.slot)).collect()
    }

    fn stop_sign(&self) -> Option<(Slot, Entry)> {
        self.0.stop_sign().map(|(slot, &entry)| (slot, entry))
    }

    fn promisers(&self) -> Vec<NodeId> {
        self.0.promisers().collect()
    }

    fn reported_vote(&self, slot: Slot) -> Option<(Ballot, Entry)> {
        self.0.reported_vote(slot).map(|(vote, &entry)| (vote, entry))
    }

    fn proposal(&self, slot: Slot) -> Option<Entry> {
        let tenant = self.0.tenant(slot).filter(|tenant| tenant.state == SlotState::Voted)?;
        (tenant.vote == self.0.ballot()).then_some(tenant.value)
    }

    fn votes_counted(&self, slot: Slot) -> Option<u16> {
        self.0.votes_counted(slot)
    }
}

/// In ticks, for the voter at `index`.
pub(crate) fn first_timeout(
    seed: u64,
    configuration: u32,
    index: usize,
    (least, most): (Millis, Millis),
) -> u32 {
    // Voters that time out together can duel for ever.
    let mut timeouts: [u32; TIMEOUTS] = std::array::from_fn(|rank| {
        (least + (most - least) / (TIMEOUTS as u32 - 1) * rank as u32).div_ceil(TICK).max(1)
    });
    Random::new(seed, ("timeouts", configuration)).shuffle(&mut timeouts);
    timeouts[index]
}

fn settings_for(start: &Start<'_>) -> Result<Settings<MAX_VOTERS>, Error> {
    let Start { id, key, configuration, seed, rules, timeout, .. } = *start;
    let membership = configuration.membership.clone();
    let index = membership.index_of(id);
    let settings = match index {
        Some(_) => Settings::voter(id, key.core_id(), membership)?,
        None => Settings::learner(id, key.core_id(), membership)?,
    };
    let options = Options {
        heartbeat_interval_ticks: HEARTBEAT_INTERVAL / TICK,
        election_timeout_ticks: first_timeout(seed, key.id, index.unwrap_or(0), timeout),
        rotating_ownership: configuration.mode == Mode::Rotating,
        ..Options::default()
    };
    Ok(settings
        .with_proposers(&configuration.proposers)?
        .with_options(options)
        .with_rules(rules.for_core()))
}

/// The host keeps the order that a [`Batch`] asks for: see [`Answer::save`].
#[inline(always)]
fn answer<T>(batch: Batch<'_, Entry, T>, slot: impl FnOnce(T) -> Slot) -> Answer<'_> {
    let save = batch.writes();
    let output = batch.confirm_durable();
    Answer {
        save,
        send: output.messages,
        apply: output.released,
        announce: output.announced,
        straggler: output.request.map(|request| request.peer),
        reaction: output.reaction,
        outcome: output.outcome.map(slot),
    }
}

/// Reports on a core node of any size, and on those of `slots` that it holds. `entry` gives the
/// entry that a value stands for.
pub fn report_of<E: LogEntry, const WINDOW: usize, const CHUNK: usize>(
    node: &Node<E, MAX_VOTERS, WINDOW, CHUNK>,
    slots: impl IntoIterator<Item = Slot>,
    mut entry: impl FnMut(&E) -> Entry,
) -> NodeReport {
    let mut report = NodeReport {
        status: status_of(node),
        membership: node.membership().clone(),
        slots: Vec::new(),
        stop_sign: node.stop_sign().map(|(slot, value)| (slot, entry(value))),
    };
    for tenant in slots.into_iter().filter_map(|slot| node.tenant(slot)) {
        report.hold(held_slot(tenant, entry(&tenant.value)));
    }
    report
}

#[inline(always)]
fn status_of<E: LogEntry, const WINDOW: usize, const CHUNK: usize>(
    node: &Node<E, MAX_VOTERS, WINDOW, CHUNK>,
) -> NodeStatus {
    NodeStatus {
        id: node.id(),
        configuration: node.configuration(),
        is_voter: node.is_voter(),
        rotates: node.options().rotating_ownership,
        role: node.role(),
        ballot: node.ballot(),
        asked_slots: node.asked_slots(),
        promised: if node.is_voter() { node.promised() } else { Ballot::NONE },
        leader_hint: node.leader_hint(),
        seal: node.seal(),
        prefix: node.prefix(),
        frontier: node.frontier(),
        highest_used_slot: node.highest_used_slot(),
        memory_floor: node.memory_floor(),
        trimmed_through: node.anchor().slot,
        timeout_progress_ticks: node.timeout_progress_ticks(),
        election_timeout_ticks: node.options().election_timeout_ticks,
    }
}

fn held_slot<E>(tenant: &Tenant<E>, value: Entry) -> HeldSlot {
    let Tenant { slot, promise, vote, state, .. } = *tenant;
    HeldSlot { slot, promise, vote, state, value }
}
