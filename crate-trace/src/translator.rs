//! From a trace's calls to the simulator's events and node views.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::rc::Rc;

use stopsign_core::{self as core, ConfigurationId, Message, Reaction, Record, Released};
use stopsign_world::catalog::{Catalog, Entry};
use stopsign_world::configuration::{Configuration, Mode};
use stopsign_world::envelope::{Envelope, EnvelopeId, Payload};
use stopsign_world::event::{Cause, Event, Fact, Instruction};
use stopsign_world::node::report_of;
use stopsign_world::recording::{RecordedStep, Recording};
use stopsign_world::setup::Setup;
use stopsign_world::store::Effect;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;

use crate::difference::Difference;
use crate::format::{Header, Input, Value};
use crate::replayer::{Answer, Replayer, TraceNode};

pub(crate) struct Translator {
    recording: Recording,
    configuration: ConfigurationId,
    entries: HashMap<u64, Entry>,
    /// A trace does not name its envelopes, so one that arrives is taken for the latest equal one
    /// that was sent.
    sendings: HashMap<core::Envelope<Value>, (EnvelopeId, Step)>,
    envelopes: u32,
}

impl Translator {
    /// `replayer` is that of `header`, before any call.
    pub fn new(header: &Header, replayer: &Replayer) -> Self {
        let nodes: Vec<_> =
            replayer.nodes().map(|node| report_of(node, [], |_| Entry::Noop)).collect();
        let (id, membership) = (narrowed(header.configuration_id), nodes[0].membership.clone());
        let source = harmless(&shortened(&header.source, 60));
        let mut title = format!("Trace of {source}, seed {}", header.seed);
        if u64::from(id) != header.configuration_id.0 {
            title += &format!(", with {} shown as C{id}", header.configuration_id);
        }
        let (voters, quorums) = (membership.ids().to_vec(), Some(membership.quorums()));
        let setup =
            Rc::new(Setup { title, voters, quorums, configuration: id, ..Setup::default() });
        let mut catalog = Catalog::default();
        let configuration = catalog.add_configuration(Configuration {
            id,
            membership,
            learners: Vec::new(),
            proposers: Vec::new(),
            mode: Mode::Leader,
            metadata: Rc::default(),
        });
        Self {
            recording: Recording { setup, catalog, configuration, nodes, steps: Vec::new() },
            configuration: header.configuration_id,
            entries: HashMap::from([(0, Entry::Noop)]),
            sendings: HashMap::new(),
            envelopes: 0,
        }
    }

    /// Adds the step in which `node` gave `answer`.
    pub fn add(
        &mut self,
        input: &Input,
        answer: &Answer,
        difference: Option<&Difference>,
        node: &TraceNode,
    ) {
        let step = self.recording.steps.len() as Step + 1;
        let cause = self.cause(input, node);
        let mut facts = self.facts(&cause, answer, node, step);
        let mismatches = difference.into_iter().flat_map(Difference::mismatches);
        facts.extend(mismatches.map(|mismatch| Fact::Differs(Rc::new(mismatch))));
        let changed: Vec<_> = match cause {
            Cause::Restart => node.tenants().map(|tenant| tenant.slot).collect(),
            _ => answer.outputs.writes.iter().filter_map(Record::slot).collect(),
        };
        let event = Event {
            step,
            time: 0,
            machine: Some(node.id()),
            cause,
            reaction: answer.reaction,
            refusal: answer.refusal.map(Into::into),
            facts,
        };
        let node = report_of(node, changed, |&value| self.entry(value));
        self.recording.steps.push(RecordedStep { event, node });
    }

    pub fn finish(self) -> Recording {
        self.recording
    }

    fn cause(&mut self, input: &Input, node: &TraceNode) -> Cause {
        Cause::Instructed(match *input {
            Input::Tick => return Cause::Tick,
            Input::Campaign => return Cause::Campaign,
            Input::Propose { value } => return Cause::Propose(self.entry(Value(value))),
            Input::Restore { .. } => return Cause::Restart,
            Input::Step { ref envelope } => {
                let sending = self.sendings.get(envelope).copied();
                let (id, sent_in) = sending.unwrap_or_else(|| (self.next_envelope_id(), 0));
                // A host can hand it to another node than the one that it is addressed to.
                let arrived = Envelope { to: node.id(), ..self.envelope(envelope, id, sent_in) };
                return Cause::Arrived(Rc::new(arrived));
            }
            Input::ProposeBatch { ref values } => Instruction::ProposeBatch(values.len() as u32),
            Input::Reconnected { peer } => Instruction::Reconnect(peer),
            Input::RequestCatchUp { peer, from_slot } => Instruction::CatchUp(peer, from_slot),
            Input::AdvanceMemoryFloor { through } => Instruction::RaiseFloor(through),
            Input::InstallChosenTrim { trim_slot, .. } => Instruction::Trim(trim_slot),
            Input::SetCampaignEnabled { enabled: true } => Instruction::AllowCampaigns,
            Input::SetCampaignEnabled { enabled: false } => Instruction::ForbidCampaigns,
        })
    }

    fn facts(&mut self, cause: &Cause, answer: &Answer, node: &TraceNode, step: Step) -> Vec<Fact> {
        let (outputs, configuration) = (&answer.outputs, self.recording.configuration);
        let mut facts = Vec::new();
        for &record in &outputs.writes {
            facts.push(Fact::Wrote(configuration, self.record(record)));
        }
        if answer.reaction == Reaction::Elected {
            facts.push(Fact::Elected(node.ballot()));
        }
        for envelope in &outputs.messages {
            let id = self.next_envelope_id();
            self.sendings.insert(*envelope, (id, step));
            facts.push(Fact::Sent(Rc::new(self.envelope(envelope, id, step))));
        }
        for &Released { slot, value } in &outputs.released {
            let entry = self.entry(value);
            facts.push(Fact::Applied { configuration, slot, entry, effect: Effect::None });
        }
        for request in &outputs.requests {
            facts.push(Fact::HistoryWanted { peer: request.peer, first: request.first });
        }
        if let (&Cause::Propose(entry), &[slot]) = (cause, &outputs.slots[..]) {
            facts.push(Fact::Proposed { slot, entry });
        }
        facts.shrink_to_fit();
        facts
    }

    fn next_envelope_id(&mut self) -> EnvelopeId {
        self.envelopes += 1;
        EnvelopeId(self.envelopes)
    }

    fn entry(&mut self, Value(value): Value) -> Entry {
        let catalog = &mut self.recording.catalog;
        let intern = || Entry::Value(catalog.add_word(&value.to_string().into()));
        *self.entries.entry(value).or_insert_with(intern)
    }

    fn envelope(&mut self, of: &core::Envelope<Value>, id: EnvelopeId, sent_in: Step) -> Envelope {
        let (own, theirs) = (self.recording.configuration.id, narrowed(of.configuration_id));
        // Narrowing must not make another configuration look like the trace's own.
        let configuration = match of.configuration_id.cmp(&self.configuration) {
            Ordering::Less => theirs.min(own - 1),
            Ordering::Equal => own,
            Ordering::Greater => theirs.max(own + 1),
        };
        Envelope {
            id,
            from: of.from,
            to: of.to,
            configuration,
            payload: Payload::Core(self.message(of.message)),
            sent_in,
            made_in: sent_in,
            sent_at: 0,
            arrives_at: 0,
            delayed: false,
            hold: None,
            name: None,
        }
    }

    fn message(&mut self, message: Message<Value>) -> Message<Entry> {
        use Message as M;
        match message {
            M::Promise { ballot, slot, vote, state, value } => {
                M::Promise { ballot, slot, vote, state, value: self.entry(value) }
            }
            M::Accept { ballot, slot, value } => {
                M::Accept { ballot, slot, value: self.entry(value) }
            }
            M::Commit { slot, value } => M::Commit { slot, value: self.entry(value) },
            M::Prepare { ballot, first, last, scope } => M::Prepare { ballot, first, last, scope },
            #[rustfmt::skip]
            M::PromiseRange { ballot, first, last, reported, more, decided_through, trim_id, trim_slot } =>
            M::PromiseRange { ballot, first, last, reported, more, decided_through, trim_id, trim_slot },
            M::Accepted { ballot, slot, decided_through } => {
                M::Accepted { ballot, slot, decided_through }
            }
            M::Learn { from_slot, count } => M::Learn { from_slot, count },
            M::Nack { rejected, promised, slot, decided_through } => {
                M::Nack { rejected, promised, slot, decided_through }
            }
            M::Heartbeat { ballot, decided_through } => M::Heartbeat { ballot, decided_through },
        }
    }

    fn record(&mut self, record: Record<Value>) -> Record<Entry> {
        match record {
            Record::Promise { ballot } => Record::Promise { ballot },
            Record::PromiseAt { ballot, slot } => Record::PromiseAt { ballot, slot },
            Record::Vote { ballot, slot, value } => {
                Record::Vote { ballot, slot, value: self.entry(value) }
            }
            Record::Chosen { slot, value } => Record::Chosen { slot, value: self.entry(value) },
            Record::Trim { trim_id, trim_slot } => Record::Trim { trim_id, trim_slot },
        }
    }
}

/// A trace's ids have 64 bits and the simulator's 32. This leaves room for a later one.
fn narrowed(id: ConfigurationId) -> u32 {
    id.0.min(u64::from(u32::MAX - 1)) as u32
}
