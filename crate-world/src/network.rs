//! The envelopes in flight, and the cuts that swallow them.

use std::collections::VecDeque;
use std::rc::Rc;

use stopsign_core::NodeId;

use crate::action::{Action, Cut, Intervention, Selector, Which};
use crate::envelope::{Envelope, EnvelopeId, Pattern};
use crate::time::Millis;

/// An envelope is made once, and shared with the events that tell of it and with copies of the world.
#[derive(Clone, Debug, Default)]
pub struct Network {
    /// By arrival time, then sending order.
    moving: VecDeque<Rc<Envelope>>,
    held: Vec<Rc<Envelope>>,
    pub(crate) cuts: Vec<Cut>,
    sent: u32,
}

impl Cut {
    pub fn swallows(&self, envelope: &Envelope) -> bool {
        match self {
            Self::Block(pattern) => envelope.matches(pattern),
            _ => self.severs(envelope.from, envelope.to),
        }
    }

    /// Whether nothing at all gets from one machine to the other.
    pub fn severs(&self, from: NodeId, to: NodeId) -> bool {
        match self {
            Self::Block(pattern) => {
                let ends = Pattern { from: pattern.from, to: pattern.to, ..Pattern::default() };
                *pattern == ends && ends.from.unwrap_or(from) == from && ends.to.unwrap_or(to) == to
            }
            Self::Isolate(id) => *id == from || *id == to,
            Self::Partition(groups) => {
                let group_of = |id| groups.iter().position(|group| group.contains(&id));
                group_of(from).zip(group_of(to)).is_some_and(|(one, other)| one != other)
            }
        }
    }
}

impl Network {
    /// The envelopes that are not held, next to arrive first.
    pub fn moving(&self) -> &VecDeque<Rc<Envelope>> {
        &self.moving
    }

    pub fn held(&self) -> &[Rc<Envelope>] {
        &self.held
    }

    pub fn envelopes(&self) -> impl Iterator<Item = &Envelope> + Clone {
        self.moving.iter().chain(&self.held).map(|envelope| &**envelope)
    }

    pub fn in_flight(&self) -> usize {
        self.moving.len() + self.held.len()
    }

    pub fn find(&self, id: EnvelopeId) -> Option<&Envelope> {
        let held = || self.held.iter().find(|envelope| envelope.id == id);
        self.position_among_moving(id)
            .map(|position| &self.moving[position])
            .or_else(held)
            .map(|found| &**found)
    }

    /// Whoever wants one by its id mostly wants the next to arrive, or one that was just sent.
    fn position_among_moving(&self, id: EnvelopeId) -> Option<usize> {
        if self.moving.front()?.id == id {
            return Some(0);
        }
        self.moving.iter().rposition(|envelope| envelope.id == id)
    }

    /// Those that were sent after `id`. They are mostly at the back, so they are counted off there.
    pub fn moving_since(&self, id: Option<EnvelopeId>) -> impl Iterator<Item = &Envelope> {
        let last_old = id.map_or(0, |id| id.0);
        let (mut start, mut missing) = (self.moving.len(), self.sent - last_old);
        while missing > 0 && start > 0 {
            start -= 1;
            missing -= u32::from(self.moving[start].id.0 > last_old);
        }
        self.moving
            .range(start..)
            .map(|envelope| &**envelope)
            .filter(move |envelope| envelope.id.0 > last_old)
    }

    /// When the last envelope on a link is due, leaving out those that were delayed on purpose.
    pub(crate) fn last_arrival_on(&self, from: NodeId, to: NodeId) -> Millis {
        let is_ahead =
            |other: &&Rc<Envelope>| (other.from, other.to) == (from, to) && !other.delayed;
        self.moving.iter().rfind(is_ahead).map_or(0, |last| last.arrives_at)
    }

    /// Of the envelope that was sent last, in flight or not.
    pub fn latest_id(&self) -> Option<EnvelopeId> {
        (self.sent > 0).then_some(EnvelopeId(self.sent))
    }

    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// The envelopes that `selector` picks, in sending order. A name finds held and moving alike.
    pub fn select(&self, selector: &Selector, held: bool) -> Vec<EnvelopeId> {
        let named = selector.pattern.name.is_some();
        let held = held || matches!(selector.which, Which::NthHeld(_) | Which::AllHeld);
        let candidates =
            self.envelopes().filter(|envelope| named || envelope.hold.is_some() == held);
        let mut ids = Vec::new();
        // `collect` would ask the ring and the list behind it for one envelope at a time.
        candidates
            .filter(|envelope| envelope.matches(&selector.pattern))
            .for_each(|envelope| ids.push(envelope.id));
        ids.sort_unstable();
        if let (Which::Nth(nth) | Which::NthHeld(nth), false) = (selector.which, named) {
            ids.truncate(nth as usize);
            ids.drain(..ids.len().min(nth as usize - 1));
        }
        ids
    }

    /// The plainest selector that picks `envelope` and no other.
    pub fn selector_for(&self, envelope: &Envelope) -> Selector {
        let first = |pattern| Selector { pattern, which: Which::Nth(1) };
        let full = envelope.pattern();
        if full.name.is_some()
            && self.envelopes().filter(|other| other.name == full.name).count() == 1
        {
            return first(Pattern { name: full.name, ..Pattern::default() });
        }
        let earlier = |pattern: &Pattern| {
            let (front, back) = self.moving.as_slices();
            let mut count = 0;
            for list in if envelope.hold.is_some() { [&self.held[..], &[]] } else { [front, back] }
            {
                for other in list {
                    let is_near = (other.from, other.to) == (envelope.from, envelope.to);
                    count += u32::from(is_near && other.id < envelope.id && other.matches(pattern));
                }
            }
            count
        };
        let slot = full.slot.filter(|&slot| slot != 0);
        let plain = Pattern { name: None, slot, configuration: None, ..full };
        let stamped = || Pattern { configuration: full.configuration, ..plain.clone() };
        match earlier(&plain) {
            0 => first(plain),
            _ if earlier(&stamped()) == 0 => first(stamped()),
            count => Selector { pattern: plain, which: Which::Nth(count + 1) },
        }
    }

    /// The action that acts on envelope `id`, or else delivers it, held or not.
    pub fn action_on(&self, id: EnvelopeId, intervention: Option<Intervention>) -> Option<Action> {
        let envelope = self.find(id)?;
        let mut selector = self.selector_for(envelope);
        let finds_held =
            selector.pattern.name.is_some() || intervention == Some(Intervention::Release);
        if let (Which::Nth(nth), Some(_), false) = (selector.which, envelope.hold, finds_held) {
            selector.which = Which::NthHeld(nth);
        }
        Some(match intervention {
            Some(intervention) => Action::Intervene(intervention, selector),
            None => Action::Deliver(selector),
        })
    }

    /// For a recording: these envelopes, which are in sending order, are all that is in flight.
    pub(crate) fn show_only<'a>(&mut self, envelopes: impl Iterator<Item = &'a Envelope>) {
        self.moving.clear();
        self.moving.extend(envelopes.cloned().map(Rc::new));
        self.sent = self.moving.back().map_or(self.sent, |last| last.id.0);
    }

    pub(crate) fn next_id(&mut self) -> EnvelopeId {
        self.sent += 1;
        EnvelopeId(self.sent)
    }

    pub(crate) fn insert(&mut self, envelope: Rc<Envelope>) {
        let order = |envelope: &Envelope| (envelope.arrives_at, envelope.id);
        if envelope.hold.is_some() {
            self.held.push(envelope);
        } else {
            let position = self.moving.partition_point(|other| order(other) < order(&envelope));
            self.moving.insert(position, envelope);
        }
    }

    /// For one that was just sent, and so goes behind all that arrive no later.
    #[inline]
    pub(crate) fn insert_newest(&mut self, envelope: Rc<Envelope>) {
        let is_ahead = |other: &Rc<Envelope>| other.arrives_at <= envelope.arrives_at;
        if self.moving.back().is_none_or(is_ahead) {
            self.moving.push_back(envelope);
        } else {
            self.moving.insert(self.moving.partition_point(is_ahead), envelope);
        }
    }

    pub(crate) fn take(&mut self, id: EnvelopeId) -> Option<Rc<Envelope>> {
        if let Some(position) = self.position_among_moving(id) {
            return self.moving.remove(position);
        }
        let position = self.held.iter().position(|envelope| envelope.id == id)?;
        Some(self.held.remove(position))
    }

    #[inline]
    pub(crate) fn take_next(&mut self) -> Option<Rc<Envelope>> {
        self.moving.pop_front()
    }

    /// The next envelope for `settle`, which waits for none but the delayed.
    pub(crate) fn take_undelayed(&mut self, now: Millis) -> Option<Rc<Envelope>> {
        let position = self
            .moving
            .iter()
            .position(|envelope| !envelope.delayed || envelope.arrives_at <= now)?;
        self.moving.remove(position)
    }

    /// A name follows its latest use.
    pub(crate) fn forget_name(&mut self, name: &str) {
        for envelope in self.moving.iter_mut().chain(&mut self.held) {
            if envelope.name.as_deref() == Some(name) {
                Rc::make_mut(envelope).name = None;
            }
        }
    }
}
