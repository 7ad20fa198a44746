//! omnipaxos's storage, on the host's disk.

use std::cell::RefCell;
use std::rc::Rc;

use omnipaxos::ballot_leader_election::Ballot;
use omnipaxos::storage::{Entry, NoSnapshot, StopSign, Storage, StorageOp, StorageResult};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stopsign_node::{Answer, Disk};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command(pub String);

impl Entry for Command {
    type Snapshot = NoSnapshot;
}

struct State {
    promise: Option<Ballot>,
    accepted: Option<Ballot>,
    decided: usize,
    log: Vec<Command>,
    unsaved: Vec<(String, Value)>,
}

/// Shared, because the library owns its storage and the adapter must collect what it wrote.
#[derive(Clone)]
pub struct SharedStorage(Rc<RefCell<State>>);

fn key(slot: usize) -> String {
    format!("entry/{slot}")
}

impl SharedStorage {
    pub fn recover(disk: &Disk) -> Self {
        Self(Rc::new(RefCell::new(State {
            promise: disk.get("promise"),
            accepted: disk.get("accepted"),
            decided: disk.get("decided").unwrap_or(0),
            log: (1..).map_while(|slot| disk.get(&key(slot))).collect(),
            unsaved: Vec::new(),
        })))
    }

    pub fn save_changes<M>(&self, answer: &mut Answer<M>) {
        self.0.borrow_mut().unsaved.drain(..).for_each(|(key, value)| answer.save(key, value));
    }

    pub fn suffix(&self, from: usize) -> Vec<Command> {
        self.0.borrow().log.get(from..).unwrap_or_default().to_vec()
    }

    fn note(&self, key: &str, value: impl Serialize) -> StorageResult<()> {
        self.0.borrow_mut().unsaved.push((key.into(), json!(value)));
        Ok(())
    }
}

/// The log is never trimmed, and holds none of the library's stop signs.
fn unused(is_empty: bool) -> StorageResult<()> {
    if is_empty { Ok(()) } else { Err("the adapter stores no snapshot or stop sign".into()) }
}

impl Storage<Command> for SharedStorage {
    /// All that one answer saves lasts together.
    fn write_atomically(&mut self, ops: Vec<StorageOp<Command>>) -> StorageResult<()> {
        ops.into_iter().try_for_each(|op| match op {
            StorageOp::AppendEntry(entry) => self.append_entry(entry),
            StorageOp::AppendEntries(entries) => self.append_entries(entries),
            StorageOp::AppendOnPrefix(from, entries) => self.append_on_prefix(from, entries),
            StorageOp::SetPromise(ballot) => self.set_promise(ballot),
            StorageOp::SetDecidedIndex(index) => self.set_decided_idx(index),
            StorageOp::SetAcceptedRound(ballot) => self.set_accepted_round(ballot),
            StorageOp::SetCompactedIdx(index) => self.set_compacted_idx(index),
            StorageOp::Trim(index) => self.trim(index),
            StorageOp::SetStopsign(stop_sign) => self.set_stopsign(stop_sign),
            StorageOp::SetSnapshot(snapshot) => self.set_snapshot(snapshot),
        })
    }

    fn append_entry(&mut self, entry: Command) -> StorageResult<()> {
        self.note(&key(self.get_log_len()? + 1), &entry)?;
        self.0.borrow_mut().log.push(entry);
        Ok(())
    }

    fn append_entries(&mut self, entries: Vec<Command>) -> StorageResult<()> {
        entries.into_iter().try_for_each(|entry| self.append_entry(entry))
    }

    fn append_on_prefix(&mut self, from: usize, entries: Vec<Command>) -> StorageResult<()> {
        (from + 1..=self.get_log_len()?).try_for_each(|slot| self.note(&key(slot), Value::Null))?;
        self.0.borrow_mut().log.truncate(from);
        self.append_entries(entries)
    }

    fn get_entries(&self, from: usize, to: usize) -> StorageResult<Vec<Command>> {
        Ok(self.0.borrow().log.get(from..to).unwrap_or_default().to_vec())
    }

    fn get_suffix(&self, from: usize) -> StorageResult<Vec<Command>> {
        Ok(self.suffix(from))
    }

    fn get_log_len(&self) -> StorageResult<usize> {
        Ok(self.0.borrow().log.len())
    }

    fn set_promise(&mut self, ballot: Ballot) -> StorageResult<()> {
        self.0.borrow_mut().promise = Some(ballot);
        self.note("promise", ballot)
    }

    fn get_promise(&self) -> StorageResult<Option<Ballot>> {
        Ok(self.0.borrow().promise)
    }

    fn set_accepted_round(&mut self, ballot: Ballot) -> StorageResult<()> {
        self.0.borrow_mut().accepted = Some(ballot);
        self.note("accepted", ballot)
    }

    fn get_accepted_round(&self) -> StorageResult<Option<Ballot>> {
        Ok(self.0.borrow().accepted)
    }

    fn set_decided_idx(&mut self, index: usize) -> StorageResult<()> {
        self.0.borrow_mut().decided = index;
        self.note("decided", index)
    }

    fn get_decided_idx(&self) -> StorageResult<usize> {
        Ok(self.0.borrow().decided)
    }

    fn set_stopsign(&mut self, stop_sign: Option<StopSign>) -> StorageResult<()> {
        unused(stop_sign.is_none())
    }

    fn get_stopsign(&self) -> StorageResult<Option<StopSign>> {
        Ok(None)
    }

    fn trim(&mut self, index: usize) -> StorageResult<()> {
        unused(index == 0)
    }

    fn set_compacted_idx(&mut self, index: usize) -> StorageResult<()> {
        unused(index == 0)
    }

    fn get_compacted_idx(&self) -> StorageResult<usize> {
        Ok(0)
    }

    fn set_snapshot(&mut self, snapshot: Option<NoSnapshot>) -> StorageResult<()> {
        unused(snapshot.is_none())
    }

    fn get_snapshot(&self) -> StorageResult<Option<NoSnapshot>> {
        Ok(None)
    }
}
