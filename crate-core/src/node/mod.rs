//! The node's state, and what its roles share. Each role has a file beside this one.

mod acceptor;
mod candidate;
mod decisions;
mod gathering;
mod hosted;
mod inspect;
mod invariants;
mod ownership;
mod proposer;
mod ranges;
mod receive;
mod repair;
mod restart;
mod seal;
mod storage;

use core::hash::{Hash, Hasher};

use crate::effects::Lists;
use crate::ids::raise;
use crate::membership::VoterSet;
use crate::rules::Rule;
use crate::sink::Call;
use crate::window::Window;
use crate::{
    Anchor, Ballot, Batch, Effects, Envelope, Error, LogEntry, Message, NodeId, Released, Settings,
    Sink, Slot, effects_capacity,
};
use gathering::Gathering;
pub use seal::Seal;

/// What a voter or proposer is doing about leadership. A learner is always a follower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Role {
    /// Votes and learns.
    Follower,
    /// Runs phase one.
    Preparing,
    /// Takes proposals.
    Leader,
}

/// One member of one configuration.
///
/// `MEMBERS` is the most voters (up to 32). `WINDOW`, a power of two, is how many slots can be in
/// play above the floor. `CHUNK` is how many slots one round of recovery or resending covers; it
/// must be equal on all members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node<E, const MEMBERS: usize = 7, const WINDOW: usize = 256, const CHUNK: usize = 64> {
    settings: Settings<MEMBERS>,

    // Rebuilt from the journal.
    promised: Ballot,
    anchor: Anchor,
    window: Window<E, WINDOW>,

    role: Role,
    ballot: Ballot,
    seen_round: u64,
    leader_hint: Option<NodeId>,
    /// The last slot decided with no gap below it. Unlike releasing, it runs on past a seal.
    prefix: Slot,
    /// The last slot that the host has durably consumed.
    floor: Slot,
    /// The slot for a leader's next proposal.
    frontier: Slot,
    /// The frontier when this node last became leader.
    leader_base: Slot,
    /// The highest slot known to be in play.
    horizon: Slot,
    ticks: Ticks,
    peers: [Peer; MEMBERS],
    tallies: [Tally; WINDOW],
    gathering: Gathering<E, MEMBERS, CHUNK>,

    /// An owner's next slot.
    own_cursor: Slot,
    /// An owner's values that lost their slot, oldest first.
    resubmissions: heapless::Vec<E, CHUNK>,
    dropped_resubmissions: u64,

    decided_seal: Option<Released<E>>,
    /// The lowest stop sign known to be chosen, even beyond a gap.
    chosen_stop_slot: Option<Slot>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Ticks {
    election: u32,
    heartbeat: u32,
    resend: u32,
    gap: u32,
    stall: u32,
    /// The prefix since which a passive owner has counted `stall`.
    stalled_prefix: Slot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Peer {
    progress: Slot,
    resend_position: usize,
}

/// The votes for a slot that this node drives. Slot 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Tally {
    slot: Slot,
    ballot: Ballot,
    voters: VoterSet,
    votes: u16,
}

/// As in the window, most are vacant.
impl Hash for Tally {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        if self.slot != 0 {
            (self.slot, self.ballot, self.voters, self.votes).hash(hasher);
        }
    }
}

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// A node with an empty log. Use it once for each configuration: after a crash only
    /// [`Node::restore`] remembers what was promised.
    pub fn new(settings: Settings<MEMBERS>) -> Self {
        const { assert!(1 <= CHUNK && CHUNK <= WINDOW) };
        Self {
            promised: Ballot::NONE,
            anchor: Anchor::default(),
            window: Window::new(settings.configuration),
            role: Role::Follower,
            ballot: Ballot::NONE,
            seen_round: 0,
            leader_hint: None,
            prefix: 0,
            floor: 0,
            frontier: 1,
            leader_base: 1,
            horizon: 0,
            ticks: Ticks::default(),
            peers: [Peer::default(); MEMBERS],
            tallies: [Tally::default(); WINDOW],
            gathering: Gathering::new(),
            own_cursor: settings.index.map_or(1, |index| index as Slot + 1),
            resubmissions: heapless::Vec::new(),
            dropped_resubmissions: 0,
            decided_seal: None,
            chosen_stop_slot: None,
            settings,
        }
    }

    /// Runs one public call.
    #[inline(always)]
    fn call<'a, T, const CAPACITY: usize>(
        &mut self,
        effects: &'a mut Effects<E, CAPACITY>,
        body: impl FnOnce(&mut Self, &mut Call<Lists<E, CAPACITY>>) -> Result<T, Error>,
    ) -> Batch<'a, E, T> {
        const {
            let needed = effects_capacity(MEMBERS, WINDOW, CHUNK);
            assert!(CAPACITY >= needed, "size Effects with effects_capacity");
        };
        let outcome = self.run(effects.open(), body);
        effects.close(outcome)
    }

    #[inline(always)]
    fn run<S, T>(&mut self, out: &mut S, body: impl FnOnce(&mut Self, &mut S) -> T) -> T {
        let before = (self.promised, self.prefix);
        let outcome = body(self, out);
        if cfg!(debug_assertions) {
            assert!(self.promised >= before.0, "a promise is never taken back");
            assert!(self.prefix >= before.1, "a released slot stays released");
            self.assert_invariants();
        }
        outcome
    }

    fn enforces(&self, rule: Rule) -> bool {
        self.settings.rules.on(rule)
    }

    fn rotates(&self) -> bool {
        self.settings.options.rotating_ownership
    }

    fn require_voter(&self) -> Result<(), Error> {
        if self.is_voter() { Ok(()) } else { Err(Error::NotVoter) }
    }

    #[inline]
    fn require_proposing(&self) -> Result<(), Error> {
        if self.is_voter() || self.only_proposes() { Ok(()) } else { Err(Error::NotVoter) }
    }

    /// Whether a promise of `promised` shuts out `ballot`.
    #[inline]
    fn is_outbid(&self, ballot: Ballot, promised: Ballot) -> bool {
        ballot < promised
            && (self.enforces(Rule::UniqueBallots) || ballot.round() < promised.round())
    }

    fn member_index(&self, id: NodeId) -> Result<usize, Error> {
        self.settings.membership.index_of(id).ok_or(Error::NotMember)
    }

    fn window_end(&self) -> Slot {
        Window::<E, WINDOW>::end(self.floor)
    }

    fn tally(&mut self, slot: Slot) -> &mut Tally {
        &mut self.tallies[Window::<E, WINDOW>::position(slot)]
    }

    #[inline]
    fn send(&self, to: NodeId, message: Message<E>, out: &mut Call<impl Sink<E>>) {
        let Settings { configuration: configuration_id, id: from, .. } = self.settings;
        out.sink.send(Envelope { configuration_id, from, to, message });
    }

    fn peer_ids(&self) -> impl Iterator<Item = NodeId> {
        let own = self.settings.id;
        self.settings.membership.ids().iter().copied().filter(move |&id| id != own)
    }

    #[inline(always)]
    fn send_value_to_peers(
        &self,
        value: &E,
        message: impl Fn(E) -> Message<E> + Copy,
        out: &mut Call<impl Sink<E>>,
    ) {
        let Settings { configuration: configuration_id, id: from, .. } = self.settings;
        for to in self.peer_ids() {
            out.send_value(value, move |value| Envelope {
                configuration_id,
                from,
                to,
                message: message(value),
            });
        }
    }

    fn ask(&self, peer: NodeId, out: &mut Call<impl Sink<E>>) {
        self.send(peer, Message::Learn { from_slot: self.prefix + 1, count: CHUNK as u64 }, out);
    }

    fn note_round(&mut self, ballot: Ballot) {
        raise(&mut self.seen_round, ballot.round());
    }

    fn follow(&mut self, sender: NodeId, ballot: Ballot) {
        self.leader_hint = Some(sender);
        self.ticks.election = 0;
        self.note_round(ballot);
        if ballot != self.ballot {
            self.role = Role::Follower;
        }
    }
}
