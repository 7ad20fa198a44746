use core::hash::{Hash, Hasher};
use core::hint::cold_path;

use crate::ids::{LAST_SLOT, raise};
use crate::{Ballot, ConfigurationId, LogEntry, Slot};

/// What a node holds for a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum SlotState {
    /// At most a promise.
    Empty,
    /// A vote.
    Voted,
    /// A decision.
    Chosen,
}

/// The slot that occupies one position of the window.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tenant<E> {
    /// Which slot it is.
    pub slot: Slot,
    /// The promise for this slot alone.
    pub promise: Ballot,
    /// The ballot of the latest vote here, if any.
    pub vote: Ballot,
    /// How far it has got.
    pub state: SlotState,
    /// The value voted or chosen; a no-op while the slot is empty.
    pub value: E,
}

/// A tenant without its slot and value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Marks {
    promise: Ballot,
    vote: Ballot,
    pub state: SlotState,
}

impl Marks {
    pub fn is_used(self) -> bool {
        self.state != SlotState::Empty
    }
}

impl<E: LogEntry> Tenant<E> {
    pub(crate) fn is_like(&self, slot: Slot, marks: Marks) -> bool {
        self.slot == slot && self.marks() == marks
    }

    pub(crate) fn marks(&self) -> Marks {
        Marks { promise: self.promise, vote: self.vote, state: self.state }
    }

    pub(crate) fn set_marks(&mut self, marks: Marks) {
        Marks { promise: self.promise, vote: self.vote, state: self.state } = marks;
    }

    /// Slot 0 marks a vacant position.
    fn blank(slot: Slot) -> Self {
        let none = Ballot::NONE;
        Self { slot, promise: none, vote: none, state: SlotState::Empty, value: E::noop() }
    }

    pub(crate) fn is_used(&self) -> bool {
        self.marks().is_used()
    }

    pub(crate) fn is_chosen(&self) -> bool {
        self.state == SlotState::Chosen
    }

    pub(crate) fn is_voted_at(&self, ballot: Ballot) -> bool {
        self.state == SlotState::Voted && self.vote == ballot
    }
}

/// A ring of slots. It keeps its two summaries as it changes, so that no message costs a scan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window<E, const WINDOW: usize> {
    positions: [Tenant<E>; WINDOW],
    configuration: ConfigurationId,
    highest_used: Slot,
    stop_signs: u32,
}

/// A model checker hashes a node after every step, when most positions are still vacant.
impl<E: Hash, const WINDOW: usize> Hash for Window<E, WINDOW> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.positions
            .iter()
            .filter(|tenant| tenant.slot != 0)
            .for_each(|tenant| tenant.hash(hasher));
        (Slot::MIN, self.configuration).hash(hasher);
    }
}

impl<E, const WINDOW: usize> Window<E, WINDOW> {
    pub fn position(slot: Slot) -> usize {
        slot.wrapping_sub(1) as usize % WINDOW
    }
}

impl<E: LogEntry, const WINDOW: usize> Window<E, WINDOW> {
    pub fn new(configuration: ConfigurationId) -> Self {
        const { assert!(WINDOW.is_power_of_two()) };
        Self {
            positions: core::array::from_fn(|_| Tenant::blank(0)),
            configuration,
            highest_used: 0,
            stop_signs: 0,
        }
    }

    /// The highest slot that fits above `floor`.
    pub fn end(floor: Slot) -> Slot {
        floor.saturating_add(WINDOW as u64).min(LAST_SLOT)
    }

    pub fn highest_used(&self) -> Slot {
        self.highest_used
    }

    pub fn holds_stop_sign(&self) -> bool {
        self.stop_signs > 0
    }

    /// A stop sign that names no later configuration ends nothing.
    pub fn is_stop_sign(&self, value: &E) -> bool {
        let Some(next) = value.next_configuration() else { return false };
        cold_path();
        next > self.configuration
    }

    pub fn positions(&self) -> &[Tenant<E>; WINDOW] {
        &self.positions
    }

    /// The tenant in the position of `slot`, which may be another slot.
    pub fn at(&self, slot: Slot) -> &Tenant<E> {
        &self.positions[Self::position(slot)]
    }

    pub fn get(&self, slot: Slot) -> Option<&Tenant<E>> {
        Some(self.at(slot)).filter(|tenant| tenant.slot == slot && slot != 0)
    }

    pub fn chosen(&self, slot: Slot) -> Option<&E> {
        self.get(slot).filter(|tenant| tenant.is_chosen()).map(|tenant| &tenant.value)
    }

    /// The tenants among `first..=last` in position order, at a cost bounded by the range.
    pub fn range(&self, first: Slot, last: Slot) -> impl Iterator<Item = &Tenant<E>> {
        let start = Self::position(first);
        let end = start + (last - first).min(WINDOW as u64 - 1) as usize + 1;
        let wrapped = &self.positions[..end.saturating_sub(WINDOW)];
        let straight = &self.positions[start..end.min(WINDOW)];
        wrapped.iter().chain(straight).filter(move |tenant| (first..=last).contains(&tenant.slot))
    }

    /// Any tenant at or below the floor may go. Sparing a voted one would jam its position for good.
    pub fn can_seat(&self, slot: Slot, floor: Slot) -> bool {
        let is_within = floor < slot && slot - floor <= WINDOW as u64 && slot <= LAST_SLOT;
        // A lower tenant of the same position lies a whole window below, so at or below the floor.
        is_within && self.at(slot).slot <= slot
    }

    pub fn seat(&mut self, slot: Slot, floor: Slot) -> bool {
        if !self.can_seat(slot, floor) {
            cold_path();
            return false;
        }
        self.claim(slot);
        true
    }

    /// Makes `slot` the tenant of its position, whoever had it.
    pub fn claim(&mut self, slot: Slot) {
        if self.at(slot).slot != slot {
            self.replace(Self::position(slot), slot);
        }
    }

    pub fn remove_undecided_through(&mut self, slot: Slot) {
        for position in 0..WINDOW {
            let tenant = &self.positions[position];
            if (1..=slot).contains(&tenant.slot) && !tenant.is_chosen() {
                self.replace(position, 0);
            }
        }
    }

    /// Puts a blank tenant for `slot` in `position`.
    fn replace(&mut self, position: usize, slot: Slot) {
        let old = &self.positions[position];
        let was_highest = old.slot == self.highest_used && old.is_used();
        if self.is_stop_sign(&old.value) {
            self.stop_signs -= 1;
        }
        self.positions[position] = Tenant::blank(slot);
        if was_highest {
            self.recount_highest_used();
        }
    }

    #[cold]
    fn recount_highest_used(&mut self) {
        let used = self.positions.iter().filter(|tenant| tenant.is_used());
        self.highest_used = used.map(|tenant| tenant.slot).max().unwrap_or(0);
    }

    pub fn raise_promise(&mut self, slot: Slot, ballot: Ballot) {
        let tenant = &mut self.positions[Self::position(slot)];
        debug_assert!(tenant.slot == slot, "only a tenant is promised");
        tenant.promise = tenant.promise.max(ballot);
    }

    pub fn vote(&mut self, slot: Slot, ballot: Ballot, value: &E) {
        self.positions[Self::position(slot)].vote = ballot;
        self.store(slot, SlotState::Voted, value);
    }

    #[inline(always)]
    pub fn choose(&mut self, slot: Slot, value: &E) {
        self.store(slot, SlotState::Chosen, value);
    }

    /// Lets `change` at a [row](row_of) of positions, in which it must make or remove no stop sign.
    /// It returns how many slots it has left in use, from `first` on.
    pub fn change_row(
        &mut self,
        first: Slot,
        count: usize,
        change: impl FnOnce([&mut [Tenant<E>]; 2]) -> usize,
    ) -> usize {
        let used = change(row_of(&mut self.positions, first, count));
        self.highest_used = self.highest_used.max(first - 1 + used as u64);
        used
    }

    #[inline(always)]
    fn store(&mut self, slot: Slot, state: SlotState, value: &E) {
        debug_assert!(self.at(slot).slot == slot, "only a tenant holds a value");
        debug_assert!(
            self.chosen(slot).is_none_or(|chosen| state == SlotState::Chosen && chosen == value),
            "a decision is final"
        );
        if self.is_stop_sign(value) {
            self.stop_signs += 1;
        }
        if self.is_stop_sign(&self.at(slot).value) {
            self.stop_signs -= 1;
        }
        raise(&mut self.highest_used, slot);
        let tenant = &mut self.positions[Self::position(slot)];
        tenant.state = state;
        value.with_clone(
            #[inline(always)]
            move |value| tenant.value = value,
        );
    }
}

/// The positions of `count` slots from `first` on: those up to the ring's end, and the rest.
pub(crate) fn row_of<T, const WINDOW: usize>(
    ring: &mut [T; WINDOW],
    first: Slot,
    count: usize,
) -> [&mut [T]; 2] {
    let (wrapped, straight) = ring.split_at_mut(Window::<T, WINDOW>::position(first));
    let before_end = count.min(straight.len());
    [&mut straight[..before_end], &mut wrapped[..count - before_end]]
}
