//! Makes a trace's calls on real nodes.

use std::rc::Rc;

use stopsign_core::{
    Anchor, Batch, Effects, Error, Membership, Node, NodeId, Options, Quorums, Record, Rules,
    Settings, Slot, effects_capacity,
};

use super::{Call, Difference, Header, Input, Outputs, State, Value};

const MEMBERS: usize = 9;
const WINDOW: usize = 256;
const CHUNK: usize = 64;
/// Journals stay in memory, because a restore may go back to any record.
const MAX_RECORDS: usize = 2_000_000;
/// Each restore reads its whole journal.
const MAX_RECORDS_RESTORED: usize = 100_000_000;

/// A node of the sizes that traces are recorded with.
pub type TraceNode = Node<Value, MEMBERS, WINDOW, CHUNK>;

/// Why a well-formed header or call cannot be replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unplayable {
    #[error(
        "The window is {window} and the chunk {chunk}. Record with a window of {WINDOW} and a chunk of {CHUNK}."
    )]
    Sizes { window: usize, chunk: usize },
    #[error("The header's cluster cannot be built. {0}")]
    Cluster(#[from] Error),
    #[error("The options do not match the members at {0}. Give one entry for each member.")]
    Options(NodeId),
    #[error("The call is on {0}, which is not a member. Use an id from the header.")]
    UnknownNode(NodeId),
    #[error(
        "The restore keeps {keep} records, but the journal has {length}. Keep no more than that."
    )]
    JournalTooShort { keep: usize, length: usize },
    #[error("The journals hold over {MAX_RECORDS} records. Record a shorter trace.")]
    JournalsTooLong,
    #[error("The restores have read over {MAX_RECORDS_RESTORED} records. Record a shorter trace.")]
    TooManyRestores,
}

/// The cluster of a trace, part of the way through it. A clone shares what has not changed since,
/// so it is cheap to keep many and go back.
#[derive(Clone, Debug)]
pub struct Replayer {
    members: Vec<Member>,
    calls: usize,
    records_restored: usize,
}

#[derive(Clone, Debug)]
struct Member {
    settings: Settings<MEMBERS>,
    node: Rc<TraceNode>,
    journal: rpds::Vector<Record<Value>>,
}

impl Replayer {
    /// The header's nodes, before any call.
    pub fn new(header: &Header) -> Result<Self, Unplayable> {
        let Header { window, chunk, read_quorum: read, write_quorum: write, .. } = *header;
        if (window, chunk) != (WINDOW, CHUNK) {
            return Err(Unplayable::Sizes { window, chunk });
        }
        let membership = Membership::with_quorums(&header.members, Quorums { read, write })?;
        if let Some(stranger) = header.options.iter().find(|of| !membership.contains(of.node)) {
            return Err(Unplayable::Options(stranger.node));
        }
        let members = membership.ids().iter().map(|&id| {
            let settings = Settings::voter(id, header.configuration_id, membership.clone())?;
            let settings =
                settings.with_options(options_of(id, header)?).with_rules(Rules::PAXOS_ODIN);
            let node = Rc::new(Node::new(settings.clone()));
            Ok(Member { settings, node, journal: rpds::Vector::new() })
        });
        let members = members.collect::<Result<_, Unplayable>>()?;
        Ok(Self { members, calls: 0, records_restored: 0 })
    }

    /// Makes the call, and returns how the answer differs from the recorded one, if it does.
    pub fn apply(&mut self, call: &Call) -> Result<Option<Difference>, Unplayable> {
        let member = self.members.iter_mut().find(|member| member.node.id() == call.node);
        let member = member.ok_or(Unplayable::UnknownNode(call.node))?;
        let actual = member.answer(&call.input)?;
        if let Input::Restore { .. } = call.input {
            self.records_restored += member.journal.len();
        }
        if self.records_restored > MAX_RECORDS_RESTORED {
            return Err(Unplayable::TooManyRestores);
        } else if self.members.iter().map(|it| it.journal.len()).sum::<usize>() > MAX_RECORDS {
            return Err(Unplayable::JournalsTooLong);
        }
        self.calls += 1;
        Ok((actual != call.outputs).then(|| Difference {
            call: self.calls,
            node: call.node,
            input: call.input.clone(),
            expected: call.outputs.clone(),
            actual,
        }))
    }

    /// The nodes, in ascending order of id.
    pub fn nodes(&self) -> impl Iterator<Item = &TraceNode> {
        self.members.iter().map(|member| &*member.node)
    }

    /// How many calls have been made.
    pub fn calls(&self) -> usize {
        self.calls
    }
}

fn options_of(id: NodeId, header: &Header) -> Result<Options, Unplayable> {
    let mut entries = header.options.iter().filter(|entry| entry.node == id);
    let (Some(entry), None) = (entries.next(), entries.next()) else {
        return Err(Unplayable::Options(id));
    };
    Ok(Options {
        priority: entry.priority,
        election_timeout_ticks: entry.election_timeout_ticks,
        heartbeat_interval_ticks: entry.heartbeat_interval_ticks,
        resend_interval_ticks: entry.resend_interval_ticks,
        campaign_disabled: entry.campaign_disabled,
        gate_proposals_on_inherited_prefix: entry.gate_proposals_on_inherited_prefix,
        ..Options::default()
    })
}

impl Member {
    fn answer(&mut self, input: &Input) -> Result<Outputs, Unplayable> {
        let effects = &mut Effects::<_, { effects_capacity(MEMBERS, WINDOW, CHUNK) }>::new();
        let node = Rc::make_mut(&mut self.node);
        let mut outputs = Outputs::quiet(node);
        let outcome = match *input {
            Input::Tick => outputs.take(node.tick(effects)),
            Input::Campaign => outputs.take(node.campaign(effects)),
            Input::Propose { value } => {
                outputs.take(node.propose(value, effects)).map(|slot| outputs.slots.push(slot))
            }
            Input::ProposeBatch { ref values } => outputs
                .take(node.propose_batch(values, effects))
                .map(|slots| outputs.slots.extend(slots)),
            Input::Step { ref envelope } => outputs.take(node.step(envelope, effects)),
            Input::Reconnected { peer } => outputs.take(node.reconnected(peer, effects)),
            Input::RequestCatchUp { peer, from_slot } => {
                outputs.take(node.request_catch_up(peer, from_slot, effects))
            }
            Input::AdvanceMemoryFloor { through } => node.advance_memory_floor(through),
            Input::InstallChosenTrim { trim_id: id, trim_slot: slot } => {
                outputs.take(node.install_chosen_trim(Anchor { id, slot }, effects))
            }
            Input::SetCampaignEnabled { enabled } => {
                node.set_campaign_enabled(enabled);
                Ok(())
            }
            Input::Restore { keep, ref append, floor } => {
                self.cut_journal(keep)?;
                self.journal.extend(append.iter().copied());
                self.restart(floor)
            }
        };
        self.journal.extend(outputs.writes.iter().copied());
        outputs.status.push_str(outcome.map_or_else(Error::name, |()| "ok"));
        outputs.state = State::of(&self.node);
        Ok(outputs)
    }

    fn cut_journal(&mut self, keep: usize) -> Result<(), Unplayable> {
        let length = self.journal.len();
        if keep > length {
            return Err(Unplayable::JournalTooShort { keep, length });
        }
        for _ in keep..length {
            self.journal.drop_last_mut();
        }
        Ok(())
    }

    fn restart(&mut self, floor: Slot) -> Result<(), Error> {
        self.node = Rc::new(Node::restore(self.settings.clone(), floor, &self.journal)?);
        Ok(())
    }
}

impl Outputs {
    fn quiet(node: &TraceNode) -> Self {
        Self {
            status: String::new(),
            slots: Vec::new(),
            writes: Vec::new(),
            messages: Vec::new(),
            released: Vec::new(),
            requests: Vec::new(),
            state: State::of(node),
        }
    }

    fn take<T>(&mut self, batch: Batch<'_, Value, T>) -> Result<T, Error> {
        self.writes.extend(batch.writes());
        let output = batch.confirm_durable();
        self.messages.extend(output.messages);
        self.released.extend(output.released);
        self.requests.extend(output.request);
        output.outcome
    }
}

impl State {
    fn of(node: &TraceNode) -> Self {
        Self {
            role: node.role(),
            ballot: node.ballot(),
            leader: node.leader_hint(),
            decided_through: node.decided_through(),
            memory_floor: node.memory_floor(),
            leader_base: node.leader_base(),
            frontier: node.frontier(),
            trim_id: node.anchor().id,
            trim_slot: node.anchor().slot,
            campaign_enabled: node.campaign_enabled(),
        }
    }
}
