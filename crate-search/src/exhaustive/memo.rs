//! What moves have done before.
//!
//! States are many because machines' states combine, but one machine meets the same envelope in the
//! same state again and again. So a move is made on a real world once, and looked up from then on.

use stopsign_core::Role;
use stopsign_world::condition::Condition;
use stopsign_world::envelope::{Hold, Kind};
use stopsign_world::fingerprint::fingerprint;
use stopsign_world::world::World;

use super::key_map::KeyMap;
use super::moves::{Move, MoveKind};
use super::outline::{Change, Outline};

/// Bounds it at about 40 MB.
const MOST_CHANGES: usize = 200_000;
/// Far from the flood that would refuse a move.
const MOST_IN_FLIGHT: usize = 1000;

/// Which moves of a state depend only on what its outline shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    None,
    /// A voter may answer one `prepare` twice, and hosts tell the answers apart by their steps.
    AllButAnswers,
    All,
}

impl Trust {
    /// Lossy links, slow disks and queues go by the ids and steps of envelopes, and a handover can
    /// release held ones.
    pub fn in_root(world: &World) -> Self {
        let (network, mut conditions) = (world.network(), world.conditions().in_force().iter());
        if conditions
            .any(|condition| matches!(condition, Condition::Loss(..) | Condition::Disk(..)))
            || world
                .machines()
                .any(|machine| machine.is_paused || machine.disk.sync_ends_at().is_some())
            || network.held().iter().any(|envelope| envelope.hold == Some(Hold::UntilHandover))
            || network.in_flight() > MOST_IN_FLIGHT
        {
            return Self::None;
        }
        let mut kinds = network.envelopes().map(|envelope| envelope.kind());
        let mut nodes = world.machines().filter_map(|machine| machine.node());
        let is_electing = kinds.any(|kind| kind == Kind::Prepare || is_answer(kind))
            || nodes.any(|node| node.role == Role::Preparing);
        if is_electing { Self::AllButAnswers } else { Self::All }
    }

    /// With a rule off, a machine that reboots can use a ballot again.
    pub fn after(self, outline: &Outline, made: Move, all_rules_on: bool) -> Self {
        let may_ask_again = match made.kind {
            MoveKind::Duplicate(_) => {
                outline.flight_of(made).is_some_and(|copied| copied.kind == Kind::Prepare)
            }
            MoveKind::Reboot => !all_rules_on,
            _ => false,
        };
        if may_ask_again && self == Self::All { Self::AllButAnswers } else { self }
    }
}

fn is_answer(kind: Kind) -> bool {
    matches!(kind, Kind::Promise | Kind::PromiseRange)
}

/// All that one move depends on.
#[derive(Clone, Copy)]
pub(super) struct Question {
    /// For the machine.
    key: u64,
    /// For the checks too.
    with_past: u64,
    /// The key of a call includes how the earlier ones stand.
    always_needs_past: bool,
}

impl Question {
    /// `None` if the move must be made afresh.
    pub fn about(made: Move, outline: &Outline, root: usize, trust: Trust) -> Option<Self> {
        let flight = outline.flight_of(made);
        let is_trusted = match trust {
            Trust::None => false,
            Trust::AllButAnswers => !flight.is_some_and(|flight| is_answer(flight.kind)),
            Trust::All => true,
        };
        let machine = outline.machine(made.at).filter(|_| is_trusted)?.keys.exact;
        let input = match made.kind {
            // Each proposal has a word of its own.
            MoveKind::Propose => outline.left.proposals.into(),
            _ => flight.map_or(0, |flight| flight.keys.exact),
        };
        let key = fingerprint((root, made.kind, machine, input, outline.sums.catalog));
        let with_past = fingerprint((key, outline.sums.past, outline.sums.entries));
        let always_needs_past = matches!(made.kind, MoveKind::Add | MoveKind::Get);
        Some(Self { key, with_past, always_needs_past })
    }
}

#[derive(Default)]
pub(super) struct Memo(KeyMap<Change>);

impl Memo {
    /// A move that it knows violates no check.
    pub fn recall(&self, question: Question) -> Option<&Change> {
        self.0.get(&question.key).or_else(|| self.0.get(&question.with_past))
    }

    pub fn keep(&mut self, question: Question, change: &Change, was_checked: bool) {
        let needs_past = was_checked || question.always_needs_past;
        if self.0.len() < MOST_CHANGES {
            self.0
                .insert(if needs_past { question.with_past } else { question.key }, change.clone());
        }
    }
}
