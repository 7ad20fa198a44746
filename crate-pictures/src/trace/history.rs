//! A trace opened for viewing. Step `k` is its `k`-th call.

use std::collections::BTreeMap;
use std::io::Read;
use std::rc::Rc;

use stopsign_core::{Ballot, Envelope, NodeId, Record, Role, Slot};
use stopsign_world::envelope::EnvelopeId;
use stopsign_world::fingerprint::fingerprint;
use stopsign_world::text::{harmless, shortened};
use stopsign_world::time::Step;

use super::{
    Call, Difference, Header, Input, Reader, Replayer, TraceError, TraceView, Value, decompressed,
};
use crate::picture::CellLook;

/// The most text that is opened for viewing, where every call stays in memory: some 60,000 calls.
pub const MAX_TRACE_BYTES: usize = 32 << 20;

const SNAPSHOT_EVERY_CALLS: usize = 512;

/// Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct TraceHistory(pub(super) Rc<Recording>);

#[derive(Debug)]
pub(super) struct Recording {
    pub header: Header,
    /// In ascending order. A node's place is its index here.
    pub members: Vec<NodeId>,
    calls: Vec<PlacedCall>,
    snapshots: Vec<Replayer>,
    /// For each slot, what was written and released there, in order.
    pub sightings: BTreeMap<Slot, Vec<Sighting>>,
    pub difference: Option<Difference>,
}

/// A call, and how it stands to those before it.
#[derive(Debug)]
pub(super) struct PlacedCall {
    pub call: Call,
    pub place: usize,
    /// The envelope that it took has this id if a host made it. Those that it sent follow.
    own_id: u32,
    /// A trace does not name envelopes, so this is the latest sending of an equal one.
    pub origin: Option<(Step, EnvelopeId)>,
    /// A bit for the place of each node that leads after it.
    pub leaders: u16,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub step: Step,
    pub node: NodeId,
    pub look: CellLook,
    pub ballot: Ballot,
    pub value: Value,
}

impl TraceHistory {
    /// Replays a trace, plain or gzipped, up to and including the first call where the recording
    /// and the core differ. No more than [`MAX_TRACE_BYTES`] of it are read.
    pub fn open(bytes: &[u8]) -> Result<Self, TraceError> {
        let (header, mut reader) =
            Reader::open(decompressed(bytes)?.take(MAX_TRACE_BYTES as u64 + 1))?;
        let mut replayer = Replayer::new(&header).map_err(|cause| reader.error(cause))?;
        let (calls, sightings, difference) = Default::default();
        let members = replayer.nodes().map(|node| node.id()).collect();
        let snapshots = vec![replayer.clone()];
        let mut recording = Recording { header, members, calls, snapshots, sightings, difference };
        let mut sendings = BTreeMap::new();
        while recording.difference.is_none() {
            let call = reader.next_call();
            if reader.source().limit() == 0 {
                return Err(reader.error(format_args!(
                    "The trace is longer than {} MB. Keep the lines before this one, or check all of it with `stopsign conform`.",
                    MAX_TRACE_BYTES >> 20
                )));
            }
            let Some(call) = call? else { break };
            recording.difference = replayer.apply(&call).map_err(|cause| reader.error(cause))?;
            recording.push(call, &mut sendings);
            if replayer.calls().is_multiple_of(SNAPSHOT_EVERY_CALLS) {
                recording.snapshots.push(replayer.clone());
            }
        }
        Ok(Self(Rc::new(recording)))
    }

    /// The last step.
    pub fn steps(&self) -> Step {
        self.0.calls.len() as Step
    }

    pub fn title(&self) -> String {
        let Header { source, seed, .. } = &self.0.header;
        format!("Trace of {}, seed {seed}", harmless(&shortened(source, 60)))
    }

    /// If there is one, it is at the last step.
    pub fn difference(&self) -> Option<&Difference> {
        self.0.difference.as_ref()
    }

    /// The cluster just after `step`.
    pub fn at(&self, step: Step) -> TraceView {
        let calls = step.min(self.steps()) as usize;
        let mut replayer = self.0.snapshots[calls / SNAPSHOT_EVERY_CALLS].clone();
        for placed in &self.0.calls[replayer.calls()..calls] {
            replayer.apply(&placed.call).expect("it was replayed when the trace was opened");
        }
        TraceView { recording: self.0.clone(), replayer }
    }
}

impl Recording {
    /// `None` at step 0.
    pub fn call(&self, step: Step) -> Option<&PlacedCall> {
        self.calls.get((step as usize).checked_sub(1)?)
    }

    pub fn index_of(&self, id: NodeId) -> Option<usize> {
        self.members.binary_search(&id).ok()
    }

    pub fn difference_at(&self, step: Step) -> Option<&Difference> {
        self.difference.as_ref().filter(|difference| difference.call == step as usize)
    }

    /// `sendings` has the latest of each envelope, by its fingerprint.
    fn push(&mut self, call: Call, sendings: &mut BTreeMap<u64, (Step, EnvelopeId)>) {
        let (step, earlier) = (self.calls.len() as Step + 1, self.calls.last());
        let place = self.index_of(call.node).expect("the replayer knows the node");
        let others = earlier.map_or(0, |it| it.leaders) & !(1 << place);
        let mut placed = PlacedCall {
            place,
            own_id: earlier.map_or(1, |it| it.own_id + 1 + it.call.outputs.messages.len() as u32),
            origin: None,
            leaders: others | u16::from(call.outputs.state.role == Role::Leader) << place,
            call,
        };
        placed.origin = placed.taken().and_then(|(_, it)| sendings.get(&fingerprint(it)).copied());
        sendings.extend(placed.sent().map(|(id, envelope)| (fingerprint(envelope), (step, id))));

        let Call { node, ref outputs, .. } = placed.call;
        let mut sight = |slot, look, ballot, value| {
            let sighting = Sighting { step, node, look, ballot, value };
            self.sightings.entry(slot).or_default().push(sighting);
        };
        for &record in &outputs.writes {
            match record {
                Record::Vote { ballot, slot, value } => sight(slot, CellLook::Voted, ballot, value),
                Record::Chosen { slot, value } => {
                    sight(slot, CellLook::Chosen, Ballot::NONE, value)
                }
                _ => {}
            }
        }
        for released in &outputs.released {
            sight(released.slot, CellLook::Applied, Ballot::NONE, released.value);
        }
        self.calls.push(placed);
    }
}

impl PlacedCall {
    pub fn taken(&self) -> Option<(EnvelopeId, &Envelope<Value>)> {
        let Input::Step { envelope } = &self.call.input else { return None };
        Some((self.origin.map_or(EnvelopeId(self.own_id), |(_, id)| id), envelope))
    }

    pub fn sent(&self) -> impl Iterator<Item = (EnvelopeId, &Envelope<Value>)> {
        (self.own_id + 1..).map(EnvelopeId).zip(&self.call.outputs.messages)
    }

    pub fn envelopes(&self) -> impl Iterator<Item = &Envelope<Value>> {
        self.taken().into_iter().chain(self.sent()).map(|(_, envelope)| envelope)
    }

    pub fn is_refused(&self) -> bool {
        self.call.outputs.status != "ok"
    }

    /// The slots that it concerns, the most telling first.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        let outputs = &self.call.outputs;
        let released = outputs.released.iter().rev().map(|it| it.slot);
        let written = outputs.writes.iter().rev().filter_map(Record::slot);
        let carried = self.envelopes().filter_map(super::labels::slot_of);
        released.chain(written).chain(carried).filter(|&slot| slot > 0)
    }
}
