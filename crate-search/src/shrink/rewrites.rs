//! Ways to say a schedule more briefly. None need be right: each result is played to see.

use std::rc::Rc;

use stopsign_world::action::{Action, Cut, Intervention, Reconfiguration, Selector, Which};
use stopsign_world::catalog::Request;
use stopsign_world::condition::{Condition, Links};
use stopsign_world::envelope::Pattern;
use stopsign_world::world::World;

use super::abridge::{endings, without_a_kind};
use super::excise::excised;
use super::plainer_setups::with_plainer_setups;
use crate::names::{KEY, NameKind};
use crate::origin::Origin;
use crate::schedule::{Schedule, all, selector_of, with_selector};

/// Rewrites that look at pairs of actions look no further apart than this.
const REACH: usize = 24;

#[derive(Clone, Copy)]
pub(super) enum Rewrite {
    /// Keeps only an ending, on a fresh cluster.
    StartLater,
    /// Removes all actions of one kind.
    RemoveKind,
    /// Removes the actions in a stretch of this fraction of them, and keeps its time.
    CalmPart(usize),
    /// Removes a stretch of this fraction of the actions.
    RemovePart(usize),
    RemoveOne,
    RemoveTwo,
    /// As [`Self::RemovePart`] and [`Self::RemoveOne`], and later actions keep to their envelopes.
    ExcisePart(usize),
    ExciseOne,
    /// Puts `settle` in the place of deliveries, after a fault that stops the other envelopes.
    Settle,
    /// Makes one statement of several on envelopes.
    Merge,
    /// Moves an action later, which can bring like ones together.
    Postpone,
    Simplify,
    /// Changes the set-up and the machines' ids.
    PlainerSetup,
}

impl Rewrite {
    /// For thousands of actions, where each try is a long run.
    pub const SWEEPING: &[Self] = &[
        Self::StartLater,
        Self::RemoveKind,
        Self::RemovePart(2),
        Self::CalmPart(2),
        Self::RemovePart(4),
        Self::CalmPart(4),
        Self::RemovePart(8),
        Self::CalmPart(8),
        Self::RemovePart(16),
        Self::CalmPart(16),
    ];
    pub const THINNING: &[Self] = &[
        Self::StartLater,
        Self::RemovePart(8),
        Self::RemovePart(32),
        Self::CalmPart(32),
        Self::RemoveOne,
        Self::PlainerSetup,
        Self::RemoveKind,
    ];
    /// Each success is slow to establish, so it had better be a large one.
    pub const ROUGH_FOR_A_STALL: &[Self] =
        &[Self::StartLater, Self::RemoveKind, Self::RemovePart(4), Self::RemoveOne];
    pub const ROUGH: &[Self] =
        &[Self::RemovePart(4), Self::RemovePart(8), Self::RemovePart(20), Self::RemoveOne];
    pub const FINE: &[Self] = &[
        Self::RemoveOne,
        Self::PlainerSetup,
        Self::RemoveTwo,
        Self::Settle,
        Self::Merge,
        Self::Postpone,
        Self::Simplify,
    ];

    pub const ROUGH_FOR_A_GUEST: &[Self] = &[
        Self::RemoveKind,
        Self::ExcisePart(2),
        Self::CalmPart(2),
        Self::ExcisePart(4),
        Self::CalmPart(4),
        Self::ExcisePart(8),
        Self::StartLater,
        Self::ExcisePart(24),
    ];
    pub const THINNING_FOR_A_GUEST: &[Self] =
        &[Self::ExciseOne, Self::PlainerSetup, Self::RemoveOne];
    /// Those that are likeliest to help come first, in case the requests run out.
    pub const FINE_FOR_A_GUEST: &[Self] = &[
        Self::Merge,
        Self::Settle,
        Self::Simplify,
        Self::RemoveOne,
        Self::PlainerSetup,
        Self::RemoveTwo,
    ];

    /// How many actions apart it is tried.
    pub fn stride(self, actions: usize) -> usize {
        match self {
            Self::RemovePart(parts) | Self::CalmPart(parts) | Self::ExcisePart(parts) => {
                actions.div_ceil(parts)
            }
            Self::StartLater | Self::RemoveKind | Self::PlainerSetup => actions,
            _ => 1,
        }
    }

    /// `world` is as it stands before the action at `index`.
    pub fn candidates(
        self,
        schedule: &Schedule,
        index: usize,
        world: &World,
        origin: &Origin,
    ) -> Vec<Schedule> {
        let (head, tail) = schedule.actions.split_at(index);
        let spare = |kind| origin.names().also_avoiding(&schedule.actions).fresh(kind);
        let others = 1..tail.len().min(REACH);
        let (part, rest) = tail.split_at(self.stride(schedule.actions.len()).min(tail.len()));
        let tails = match self {
            Self::StartLater if matches!(origin, Origin::Own(_)) => {
                return endings(schedule, world.clone());
            }
            Self::RemoveKind => without_a_kind(tail),
            Self::CalmPart(_) => {
                let time = part.iter().filter(|action| matches!(action, Action::Run(_)));
                let calm: Vec<_> = time.chain(rest).cloned().collect();
                (calm.len() < tail.len()).then_some(calm).into_iter().collect()
            }
            Self::RemovePart(_) | Self::RemoveOne => vec![rest.to_vec()],
            Self::ExcisePart(_) | Self::ExciseOne => vec![excised(tail, part.len(), world)],
            Self::RemoveTwo => {
                others.map(|other| [&tail[1..other], &tail[other + 1..]].concat()).collect()
            }
            Self::Settle => settled(tail, world, &spare(NameKind::Envelope)),
            Self::Merge => merged(tail),
            Self::Postpone => postponed(tail),
            Self::Simplify => simpler(&tail[0], world, || spare(NameKind::Value))
                .iter()
                .map(|action| [std::slice::from_ref(action), &tail[1..]].concat())
                .collect(),
            Self::PlainerSetup if matches!(origin, Origin::Own(_)) => {
                return with_plainer_setups(schedule);
            }
            Self::StartLater | Self::PlainerSetup => Vec::new(),
        };
        let whole = |tail: Vec<_>| Schedule {
            setup: schedule.setup.clone(),
            actions: [head, &tail].concat(),
        };
        tails.into_iter().map(whole).collect()
    }
}

fn is_delivery(action: &Action) -> bool {
    let is_named = |selector: &Selector| selector.pattern.name.is_some();
    matches!(action, Action::Settle)
        || matches!(action, Action::Deliver(selector) if !is_named(selector))
}

/// `actions` with one `settle` for each of the first `rows` rows of deliveries.
fn settle_rows(actions: &[Action], mut rows: usize) -> Vec<Action> {
    let mut result = Vec::new();
    for row in actions.chunk_by(|one, next| is_delivery(one) && is_delivery(next)) {
        if is_delivery(&row[0]) && rows > 0 {
            rows -= 1;
            result.push(Action::Settle);
        } else {
            result.extend_from_slice(row);
        }
    }
    result
}

fn settled(tail: &[Action], world: &World, name: &Rc<str>) -> Vec<Vec<Action>> {
    let mut bodies: Vec<_> = [usize::MAX, 2, 1].map(|rows| settle_rows(tail, rows)).into();
    let row = tail.iter().take_while(|action| is_delivery(action)).count().min(REACH);
    bodies.extend((1..row).rev().map(|end| [&[Action::Settle], &tail[end..]].concat()));
    bodies.dedup();
    let mut tails = bodies.clone();
    for body in bodies.iter().filter(|body| body.len() < tail.len()) {
        tails.extend(stoppers(world).into_iter().map(|fault| [&[fault], &body[..]].concat()));
    }
    // An envelope that is to come late must be kept from `settle`.
    for (late, action) in tail.iter().enumerate().take(REACH).skip(1) {
        let Action::Deliver(selector) = action else { continue };
        if is_delivery(action) && !world.network().select(selector, false).is_empty() {
            let hold = Intervention::Hold { name: Some(name.clone()), until_handover: false };
            let pattern = Pattern { name: Some(name.clone()), ..Pattern::default() };
            let mut held = tail.to_vec();
            held[late] = Action::Deliver(Selector { pattern, which: Which::Nth(1) });
            held.insert(0, Action::Intervene(hold, selector.clone()));
            tails.extend([usize::MAX, 2, 1].map(|rows| settle_rows(&held, rows)));
        }
    }
    tails.retain(|new| new.len() <= tail.len() && new != tail);
    tails
}

/// Single statements that keep envelopes from arriving.
fn stoppers(world: &World) -> Vec<Action> {
    let any = Pattern::default;
    let mut patterns = vec![any()];
    for envelope in world.network().moving() {
        let (kind, to) = (Some(envelope.kind()), Some(envelope.to));
        patterns.extend([
            Pattern { kind, ..any() },
            Pattern { to, ..any() },
            Pattern { kind, to, ..any() },
        ]);
    }
    patterns.sort_unstable();
    patterns.dedup();
    let isolations = world.machines().map(|machine| Action::Cut(Cut::Isolate(machine.id)));
    let blocks = world
        .kinds()
        .into_iter()
        .filter(|kind| !kind.is_quiet())
        .map(|kind| Action::Cut(Cut::Block(Pattern { kind: Some(kind), ..any() })));
    let drops =
        patterns.into_iter().map(|pattern| Action::Intervene(Intervention::Drop, all(pattern)));
    isolations.chain(drops).chain(blocks).collect()
}

/// The first action, widened to take in a later one.
fn merged(tail: &[Action]) -> Vec<Vec<Action>> {
    fn common<T: PartialEq + Copy>(one: Option<T>, other: Option<T>) -> Option<T> {
        one.filter(|_| one == other)
    }
    let mut tails = Vec::new();
    let Some(Selector { pattern: one, .. }) = selector_of(&tail[0]) else { return tails };
    for (index, action) in tail.iter().enumerate().take(REACH).skip(1) {
        let Some(Selector { pattern: other, .. }) = selector_of(action) else { continue };
        let pattern = Pattern {
            kind: common(one.kind, other.kind),
            from: common(one.from, other.from),
            to: common(one.to, other.to),
            ..Pattern::default()
        };
        let both = with_selector(&tail[0], all(pattern.clone()));
        if both == with_selector(action, all(pattern)) {
            let (both, between, rest) = (&[both][..], &tail[1..index], &tail[index + 1..]);
            tails.extend([[both, between, rest].concat(), [between, both, rest].concat()]);
        }
    }
    tails.dedup();
    tails
}

/// Only a move that lets a `settle` take over more deliveries is of use.
fn postponed(tail: &[Action]) -> Vec<Vec<Action>> {
    let mut tails = Vec::new();
    for end in 2..=tail.len().min(REACH / 2) {
        let (mut later, mut earlier) = (tail.to_vec(), tail.to_vec());
        later[..end].rotate_left(1);
        earlier[..end].rotate_right(1);
        for moved in [later, earlier] {
            tails.extend([1, 2].map(|rows| settle_rows(&moved, rows)));
        }
    }
    tails.retain(|new| new.len() < tail.len());
    tails.dedup();
    tails
}

fn simpler(action: &Action, world: &World, spare_value: impl Fn() -> Rc<str>) -> Vec<Action> {
    match *action {
        Action::Deliver(ref selector) | Action::Intervene(_, ref selector) => {
            plainer(selector).into_iter().map(|selector| with_selector(action, selector)).collect()
        }
        Action::Tick { at, count } => [1, 3, 10]
            .into_iter()
            .filter(|&fewer| fewer < count)
            .map(|count| Action::Tick { at, count })
            .collect(),
        Action::Run(time) => {
            let shorter = [50, 100, 250, 500, 1000].into_iter().filter(|&shorter| shorter < time);
            [Action::Settle].into_iter().chain(shorter.map(Action::Run)).collect()
        }
        Action::Call { ref client, at, .. } => {
            let call =
                |request| Action::Call { client: client.clone(), at, key: KEY.into(), request };
            vec![
                Action::Propose { at, value: spare_value() },
                call(Request::Get),
                call(Request::Add(1)),
            ]
        }
        Action::Reconfigure { at, ref next } => {
            let own = || Reconfiguration::clone(next);
            let nexts = [
                Reconfiguration { learners: Vec::new(), ..own() },
                Reconfiguration { mode: None, ..own() },
                Reconfiguration { quorums: None, ..own() },
                Reconfiguration { voters: world.setup().voters.clone(), ..own() },
            ];

            let plainer = nexts.map(|next| Action::Reconfigure { at, next: Rc::new(next) });
            [Action::Propose { at, value: spare_value() }].into_iter().chain(plainer).collect()
        }
        Action::Set(ref condition) => match **condition {
            Condition::Latency(ref links, (least, most)) if least < most || !links.is_all() => {
                [links.clone(), Links::default()]
                    .map(|links| Action::Set(Rc::new(Condition::Latency(links, (most, most)))))
                    .into()
            }
            _ => Vec::new(),
        },
        Action::ArmCrash(at, _) | Action::Wipe(at) => vec![Action::Crash(at)],
        _ => Vec::new(),
    }
}

/// A selector keeps its kind and one end, or says `all`: with less, a reader could not tell what
/// it picks.
fn plainer(Selector { pattern, which }: &Selector) -> Vec<Selector> {
    let own = || pattern.clone();
    let patterns = [
        Pattern { configuration: None, ..own() },
        Pattern { slot: None, ..own() },
        Pattern { from: None, ..own() },
        Pattern { to: None, ..own() },
    ];
    let tells =
        |new: &Pattern| new != pattern && (*which == Which::All || new.from.or(new.to).is_some());
    let fewer =
        patterns.into_iter().filter(tells).map(|pattern| Selector { pattern, which: *which });
    let mut selectors: Vec<_> = fewer.collect();
    if pattern.name.is_none() {
        selectors.push(all(own()));
    }
    if pattern.kind.is_some() && pattern.from.or(pattern.to).is_some() {
        selectors.push(Selector { pattern: own(), which: Which::Nth(1) });
    }
    selectors
}
