//! Makes a trace's calls on real nodes.

use stopsign_core::{
    Anchor, Batch, Effects, Error, Membership, Node, NodeId, Options, Quorums, Reaction, Record,
    Rules, Settings, effects_capacity,
};

use crate::difference::Difference;
use crate::format::{Call, Header, Input, Outputs, State, Value};

const MEMBERS: usize = 9;
const WINDOW: usize = 256;
const CHUNK: usize = 64;
/// Journals stay in memory, because a restore may go back to any record.
const MAX_RECORDS: usize = 2_000_000;
/// Each restore reads its whole journal.
const MAX_RECORDS_RESTORED: usize = 100_000_000;

/// A node of the sizes that traces are recorded with.
pub(crate) type TraceNode = Node<Value, MEMBERS, WINDOW, CHUNK>;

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

/// The cluster of a trace, part of the way through it.
#[derive(Debug)]
pub struct Replayer {
    members: Vec<Member>,
    calls: usize,
    records_restored: usize,
}

#[derive(Debug)]
struct Member {
    settings: Settings<MEMBERS>,
    node: Box<TraceNode>,
    journal: Vec<Record<Value>>,
}

/// What the core answered to a call.
pub(crate) struct Answer {
    pub outputs: Outputs,
    pub reaction: Reaction,
    pub refusal: Option<Error>,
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
            let node = Box::new(Node::new(settings.clone()));
            Ok(Member { settings, node, journal: Vec::new() })
        });
        let members = members.collect::<Result<_, Unplayable>>()?;
        Ok(Self { members, calls: 0, records_restored: 0 })
    }

    /// Makes the call, and returns how the answer differs from the recorded one, if it does.
    pub fn apply(&mut self, call: &Call) -> Result<Option<Difference>, Unplayable> {
        let answer = self.answer(call)?;
        Ok(Difference::between(self.calls, call, &answer.outputs))
    }

    pub(crate) fn answer(&mut self, call: &Call) -> Result<Answer, Unplayable> {
        let member = self.members.iter_mut().find(|member| member.node.id() == call.node);
        let member = member.ok_or(Unplayable::UnknownNode(call.node))?;
        let answer = member.answer(&call.input)?;
        if let Input::Restore { .. } = call.input {
            self.records_restored += member.journal.len();
        }
        if self.records_restored > MAX_RECORDS_RESTORED {
            return Err(Unplayable::TooManyRestores);
        }
        if self.members.iter().map(|member| member.journal.len()).sum::<usize>() > MAX_RECORDS {
            return Err(Unplayable::JournalsTooLong);
        }
        self.calls += 1;
        Ok(answer)
    }

    /// In ascending order of id.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &TraceNode> {
        self.members.iter().map(|member| &*member.node)
    }

    /// The node of a call that was answered.
    pub(crate) fn node(&self, id: NodeId) -> &TraceNode {
        self.nodes().find(|node| node.id() == id).expect("only a member answers a call")
    }

    /// How many calls have been made.
    pub(crate) fn calls(&self) -> usize {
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
    fn answer(&mut self, input: &Input) -> Result<Answer, Unplayable> {
        let effects = &mut Effects::<_, { effects_capacity(MEMBERS, WINDOW, CHUNK) }>::new();
        let node = &mut *self.node;
        let mut answer = Answer::empty(node);
        let outcome = match *input {
            Input::Tick => answer.take(node.tick(effects)),
            Input::Campaign => answer.take(node.campaign(effects)),
            Input::Propose { value } => answer
                .take(node.propose(value, effects))
                .map(|slot| answer.outputs.slots.push(slot)),
            Input::ProposeBatch { ref values } => answer
                .take(node.propose_batch(values, effects))
                .map(|slots| answer.outputs.slots.extend(slots)),
            Input::Step { ref envelope } => answer.take(node.step(envelope, effects)),
            Input::Reconnected { peer } => answer.take(node.reconnected(peer, effects)),
            Input::RequestCatchUp { peer, from_slot } => {
                answer.take(node.request_catch_up(peer, from_slot, effects))
            }
            Input::AdvanceMemoryFloor { through } => node.advance_memory_floor(through),
            Input::InstallChosenTrim { trim_id: id, trim_slot: slot } => {
                answer.take(node.install_chosen_trim(Anchor { id, slot }, effects))
            }
            Input::SetCampaignEnabled { enabled } => {
                node.set_campaign_enabled(enabled);
                Ok(())
            }
            Input::Restore { keep, ref append, floor } => {
                let length = self.journal.len();
                if keep > length {
                    return Err(Unplayable::JournalTooShort { keep, length });
                }
                self.journal.splice(keep.., append.iter().copied());
                let restored = Node::restore(self.settings.clone(), floor, &self.journal);
                restored.map(|restored| *node = restored)
            }
        };
        self.journal.extend(&answer.outputs.writes);
        answer.outputs.status.push_str(outcome.map_or_else(Error::name, |()| "ok"));
        (answer.outputs.state, answer.refusal) = (state_of(node), outcome.err());
        Ok(answer)
    }
}

impl Answer {
    fn empty(node: &TraceNode) -> Self {
        let outputs = Outputs {
            status: String::new(),
            slots: Vec::new(),
            writes: Vec::new(),
            messages: Vec::new(),
            released: Vec::new(),
            requests: Vec::new(),
            state: state_of(node),
        };
        Self { outputs, reaction: Reaction::Idle, refusal: None }
    }

    fn take<T>(&mut self, batch: Batch<'_, Value, T>) -> Result<T, Error> {
        self.outputs.writes.extend(batch.writes());
        let output = batch.confirm_durable();
        self.outputs.messages.extend(output.messages);
        self.outputs.released.extend(output.released);
        self.outputs.requests.extend(output.request);
        self.reaction = output.reaction;
        output.outcome
    }
}

fn state_of(node: &TraceNode) -> State {
    State {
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
