//! Any calls in any order, on nodes whose effects have the least room that compiles.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stopsign_core::*;

use crate::host::{Value, ids};
use crate::messages::{ballot, stop};

/// A slot, as an offset from the node's prefix or as it stands. Offsets keep a long run in play.
#[derive(Clone, Copy, Debug)]
enum SlotChoice {
    Near(i64),
    At(Slot),
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Tick,
    Campaign,
    Propose,
    ProposeBatch,
    Reconfigure,
    Reconnected,
    RequestCatchUp,
    LearnChosen,
    AdvanceFloor,
    Trim,
    SetCampaignEnabled,
    ReleaseChosen,
    BeginRecovery,
    Restore,
    /// Delivers what the node last sent as if its receivers had sent it back, or agreed to it.
    Echo,
    Receive(u8),
}

/// A call, and material for whichever arguments it takes.
#[derive(Clone, Debug)]
struct Action {
    kind: Kind,
    peer: u16,
    slots: [SlotChoice; 3],
    /// `None` stands for the node's own ballot.
    ballots: [Option<Ballot>; 2],
    count: u64,
    flag: bool,
    value: Value,
}

fn extreme() -> impl Strategy<Value = u64> {
    prop_oneof![0..3u64, u64::MAX - 12..=u64::MAX, any::<u64>()]
}

fn action() -> impl Strategy<Value = Action> {
    use Kind::*;
    let rare =
        vec![Reconfigure, Reconnected, RequestCatchUp, LearnChosen, Trim, SetCampaignEnabled];
    let kind = prop_oneof![
        12 => (0..9u8).prop_map(Receive),
        16 => prop::sample::select(vec![Tick, Tick, Echo, Echo, Propose, ProposeBatch, AdvanceFloor]),
        3 => prop::sample::select(vec![Campaign, Campaign, ReleaseChosen, BeginRecovery, Restore]),
        2 => prop::sample::select(rare),
    ];
    let slot = prop_oneof![30 => (-3..10i64).prop_map(SlotChoice::Near), 1 => extreme().prop_map(SlotChoice::At)];
    let ballots = prop_oneof![
        40 => Just(None),
        40 => (0..4u64, 1..=4u16).prop_map(|(round, node)| Some(ballot(round, node))),
        1 => extreme().prop_map(|number| Some(Ballot(number))),
    ];
    let value = prop_oneof![
        20 => (0..2u64).prop_map(Entry::Command),
        5 => Just(Entry::Noop),
        1 => (1..4u64).prop_map(|next| stop(next, &[1])),
    ];
    let count = prop_oneof![10 => 0..4u64, 1 => extreme()];
    let (slots, ballots) = (prop::array::uniform3(slot), prop::array::uniform2(ballots));
    (kind, 0..6u16, slots, ballots, count, any::<bool>(), value).prop_map(
        |(kind, peer, slots, ballots, count, flag, value)| Action {
            kind,
            peer,
            slots,
            ballots,
            count,
            flag,
            value,
        },
    )
}

fn settings() -> impl Strategy<Value = Settings<4>> {
    let shape = (1..=4u16, 0..4u16, 0..5u16, 1..4u32, any::<[bool; 3]>());
    shape.prop_map(|(voters, write, id, ticks, [rotating_ownership, gate, fill])| {
        let write = write % voters + 1;
        let members = ids(&[1, 2, 3, 4][..voters.into()]);
        let quorums = Quorums { read: voters + 1 - write, write };
        let membership = Membership::with_quorums(&members, quorums).unwrap();
        let settings = match id {
            0 => Settings::learner(NodeId(9), ConfigurationId(1), membership),
            _ => Settings::voter(NodeId(id % voters + 1), ConfigurationId(1), membership),
        };
        settings.unwrap().with_options(Options {
            election_timeout_ticks: ticks,
            heartbeat_interval_ticks: 1,
            resend_interval_ticks: 1,
            rotating_ownership,
            gate_proposals_on_inherited_prefix: gate,
            fill_above_stop_sign: fill,
            ..Options::default()
        })
    })
}

struct Subject<const W: usize, const C: usize, const CAPACITY: usize> {
    settings: Settings<4>,
    node: Node<Value, 4, W, C>,
    effects: Effects<Value, CAPACITY>,
    books: Books,
}

/// What the node has given out since it last resumed, and its journal.
#[derive(Default)]
struct Books {
    journal: Vec<Record<Value>>,
    last_sent: Vec<Envelope<Value>>,
    released_through: Slot,
    stop_slot: Option<Slot>,
}

fn is_stop_sign(value: &Value) -> bool {
    value.next_configuration() > Some(ConfigurationId(1))
}

impl Books {
    fn enter<T>(&mut self, batch: Batch<'_, Value, T>) {
        self.journal.extend_from_slice(batch.writes());
        let output = batch.confirm_durable();
        if !output.messages.is_empty() {
            self.last_sent = output.messages.to_vec();
        }
        for Released { slot, value } in output.released {
            self.released_through += 1;
            assert_eq!(*slot, self.released_through, "releasing leaves no gap");
            assert!(self.stop_slot.is_none_or(|stop| *slot <= stop), "released above the seal");
            if is_stop_sign(value) {
                self.stop_slot = Some(*slot);
            }
        }
    }
}

impl<const W: usize, const C: usize, const CAPACITY: usize> Subject<W, C, CAPACITY> {
    fn run(settings: &Settings<4>, floor: Slot, actions: &[Action]) {
        assert_eq!(CAPACITY, effects_capacity(4, W, C));
        let node = Node::continue_at(settings.clone(), floor, Anchor::default()).unwrap();
        let (settings, books) = (settings.clone(), Books::default());
        let mut subject = Self { settings, node, effects: Effects::new(), books };
        subject.note_resumed();
        for action in actions {
            subject.assert_mismatch_changes_nothing(action);
            subject.perform(action);
            subject.assert_summaries_equal_a_scan();
        }
    }

    fn slots(&self, action: &Action) -> [Slot; 3] {
        action.slots.map(|choice| match choice {
            SlotChoice::Near(offset) => self.node.prefix().saturating_add_signed(offset),
            SlotChoice::At(slot) => slot,
        })
    }

    fn envelope(&self, from: NodeId, message: Message<Value>) -> Envelope<Value> {
        Envelope { configuration_id: ConfigurationId(1), from, to: self.node.id(), message }
    }

    fn message(&self, kind: u8, action: &Action) -> Message<Value> {
        let Action { count, flag, .. } = *action;
        let [slot, last, decided_through] = self.slots(action);
        let [ballot, other] = action.ballots.map(|ballot| ballot.unwrap_or(self.node.ballot()));
        let value = action.value.clone();
        let scope = if flag { Scope::Global } else { Scope::Bounded };
        let state = [SlotState::Voted, SlotState::Chosen, SlotState::Empty][(count % 3) as usize];
        match kind {
            0 => Message::Prepare { ballot, first: slot, last, scope },
            1 => Message::Promise { ballot, slot, vote: other, state, value },
            2 => Message::PromiseRange {
                ballot,
                first: slot,
                last,
                reported: count,
                more: flag,
                decided_through,
                trim_id: count,
                trim_slot: last,
            },
            3 => Message::Accept { ballot, slot, value },
            4 => Message::Accepted { ballot, slot, decided_through },
            5 => Message::Learn { from_slot: slot, count },
            6 => Message::Nack { rejected: ballot, promised: other, slot, decided_through },
            7 => Message::Heartbeat { ballot, decided_through },
            _ => Message::Commit { slot, value },
        }
    }

    fn perform(&mut self, action: &Action) {
        let ([slot, ..], peer) = (self.slots(action), NodeId(action.peer));
        let Self { node, effects, books, .. } = self;
        match action.kind {
            Kind::Tick => books.enter(node.tick(effects)),
            Kind::Campaign => books.enter(node.campaign(effects)),
            Kind::Propose => books.enter(node.propose(action.count, effects)),
            Kind::ProposeBatch => {
                books.enter(node.propose_batch(&vec![1; action.peer.into()], effects));
            }
            Kind::Reconfigure => {
                books.enter(node.reconfigure(ConfigurationId(action.count), &[peer], b"", effects));
            }
            Kind::Reconnected => books.enter(node.reconnected(peer, effects)),
            Kind::RequestCatchUp => books.enter(node.request_catch_up(peer, slot, effects)),
            Kind::LearnChosen => books.enter(node.learn_chosen(peer, slot, &action.value, effects)),
            Kind::Trim => books.enter(node.install_chosen_trim(Anchor::at(slot), effects)),
            Kind::ReleaseChosen => books.enter(node.release_chosen(effects)),
            Kind::SetCampaignEnabled => node.set_campaign_enabled(action.flag),
            Kind::AdvanceFloor => {
                let allowed = slot <= node.decided_through();
                assert_eq!(node.advance_memory_floor(slot).is_ok(), allowed);
            }
            Kind::BeginRecovery => {
                if node.begin_recovery(Anchor::at(slot)).is_ok() {
                    books.journal.push(Record::Trim { trim_id: slot, trim_slot: slot });
                    self.note_resumed();
                }
            }
            Kind::Restore => {
                let floor = if action.flag { node.memory_floor() } else { slot };
                if let Ok(restored) = Node::restore(self.settings.clone(), floor, &books.journal) {
                    *node = restored;
                    let stop_slots = books.journal.iter().filter_map(|record| match record {
                        Record::Chosen { slot, value } if is_stop_sign(value) => Some(*slot),
                        _ => None,
                    });
                    books.stop_slot = stop_slots.min().filter(|&slot| slot <= node.memory_floor());
                    self.note_resumed();
                }
            }
            Kind::Echo => self.echo(action),
            Kind::Receive(kind) => self.receive(peer, self.message(kind, action)),
        }
    }

    fn receive(&mut self, from: NodeId, message: Message<Value>) {
        let envelope = self.envelope(from, message);
        self.books.enter(self.node.step(&envelope, &mut self.effects));
    }

    fn echo(&mut self, action: &Action) {
        let [_, _, decided_through] = self.slots(action);
        for Envelope { to, message, .. } in std::mem::take(&mut self.books.last_sent) {
            let reply = match message {
                Message::Prepare { ballot, first, last, .. } => Message::PromiseRange {
                    ballot,
                    first,
                    last,
                    reported: 0,
                    more: action.count == 0,
                    decided_through: if action.flag { decided_through } else { 0 },
                    trim_id: 0,
                    trim_slot: 0,
                },
                Message::Accept { ballot, slot, .. } => crate::messages::accepted(ballot, slot),
                other => other,
            };
            self.receive(to, reply);
        }
    }

    fn used_stop_signs(&self) -> impl Iterator<Item = &Tenant<Value>> {
        let used = self.node.tenants().filter(|tenant| tenant.state != SlotState::Empty);
        used.filter(|tenant| is_stop_sign(&tenant.value))
    }

    fn note_resumed(&mut self) {
        let chosen = self.used_stop_signs().filter(|tenant| tenant.state == SlotState::Chosen);
        let is_chosen =
            |slot| self.node.tenant(slot).is_some_and(|held| held.state == SlotState::Chosen);
        let has_no_gap = |&stop: &Slot| (self.node.memory_floor() + 1..stop).all(is_chosen);
        let in_window = chosen.map(|tenant| tenant.slot).filter(has_no_gap);
        self.books.stop_slot = in_window.chain(self.books.stop_slot).min();
        self.books.released_through = self.node.memory_floor();
    }

    fn assert_mismatch_changes_nothing(&mut self, action: &Action) {
        let Kind::Receive(kind) = action.kind else { return };
        let mut envelope = self.envelope(NodeId(action.peer), self.message(kind, action));
        envelope.configuration_id = ConfigurationId(if action.flag { 0 } else { 2 });
        let before = self.node.clone();
        let batch = self.node.step(&envelope, &mut self.effects);
        assert!(batch.writes().is_empty());
        let output = batch.confirm_durable();
        assert_eq!((output.outcome, output.request), (Err(Error::ConfigurationMismatch), None));
        assert!(output.messages.is_empty() && output.released.is_empty());
        assert_eq!(self.node, before);
    }

    fn assert_summaries_equal_a_scan(&self) {
        let pending = self.used_stop_signs().next().map(|tenant| tenant.slot);
        let expected = match (self.books.stop_slot, pending) {
            (Some(slot), _) => (Seal::Decided, Some(slot)),
            (None, Some(slot)) => (Seal::Pending, Some(slot)),
            (None, None) => (Seal::Open, None),
        };
        assert_eq!((self.node.seal(), self.node.stop_sign().map(|(slot, _)| slot)), expected);
        let used = self.node.tenants().filter(|tenant| tenant.state != SlotState::Empty);
        assert_eq!(
            self.node.highest_used_slot(),
            used.map(|tenant| tenant.slot).max().unwrap_or(0)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_calls_panic_or_upset_the_seal_and_a_mismatch_changes_nothing(
        settings in settings(),
        floor in prop_oneof![3 => Just(0), 1 => Slot::MAX - 20..Slot::MAX],
        actions in prop::collection::vec(action(), 0..400),
    ) {
        Subject::<1, 1, { effects_capacity(4, 1, 1) }>::run(&settings, floor, &actions);
        Subject::<4, 4, { effects_capacity(4, 4, 4) }>::run(&settings, floor, &actions);
        Subject::<8, 2, { effects_capacity(4, 8, 2) }>::run(&settings, floor, &actions);
        Subject::<32, 1, { effects_capacity(4, 32, 1) }>::run(&settings, floor, &actions);
    }
}
