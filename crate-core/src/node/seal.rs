//! Stop signs: proposing one, and the seal that it puts on the log (*Reconfiguring a State Machine*).

use core::borrow::Borrow;

use super::Node;
use crate::rules::Rule;
use crate::{
    Anchor, Batch, ConfigurationId, Effects, Entry, Error, LogEntry, Membership, NodeId, Options,
    Released, Settings, Slot, StopSign,
};

/// Whether a node takes proposals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Seal {
    /// It does.
    Open,
    /// It holds a stop sign that may yet be replaced, or preceded by another. Never act on this.
    Pending,
    /// It knows the stop sign that ends the configuration. Hand over once
    /// [`Node::released_stop_sign`] has it, and the entries before it are applied.
    Decided,
}

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// The state of the seal.
    pub fn seal(&self) -> Seal {
        if self.decided_seal.is_some() {
            Seal::Decided
        } else if self.window.holds_stop_sign() {
            Seal::Pending
        } else {
            Seal::Open
        }
    }

    /// The stop sign behind the seal and its slot: the decided one, or else the first in position
    /// order.
    pub fn stop_sign(&self) -> Option<(Slot, &E)> {
        match &self.decided_seal {
            Some(seal) => Some((seal.slot, &seal.value)),
            None if !self.window.holds_stop_sign() => None,
            None => self
                .tenants()
                .find(|tenant| self.window.is_stop_sign(&tenant.value))
                .map(|tenant| (tenant.slot, &tenant.value)),
        }
    }

    /// The stop sign that ends this configuration and its slot, once every slot up to it has been
    /// released.
    pub fn released_stop_sign(&self) -> Option<(Slot, &E)> {
        let seal = self.decided_seal.as_ref().filter(|seal| seal.slot <= self.prefix)?;
        Some((seal.slot, &seal.value))
    }

    /// Like [`Node::reconfigure`], for any entry type. `build` makes the entry once the request has
    /// passed the checks, and may add checks of its own.
    pub fn reconfigure_with<'a, const CAPACITY: usize>(
        &mut self,
        next: ConfigurationId,
        members: &[NodeId],
        metadata: &[u8],
        build: impl FnOnce() -> Result<E, Error>,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E, Slot> {
        self.call(effects, |node, out| {
            node.require_unsealed()?;
            if next <= node.configuration() {
                return Err(Error::ConfigurationIdRegression);
            }
            if metadata.len() > E::METADATA_BYTES {
                return Err(Error::MetadataTooLarge);
            }
            Membership::<MEMBERS>::check_ids(members)?;
            node.propose_entry(&build()?, out)
        })
    }

    #[inline]
    pub(super) fn require_unsealed(&self) -> Result<(), Error> {
        let refuses = self.seal() != Seal::Open && self.enforces(Rule::RefuseWhenSealed);
        if refuses { Err(Error::LogSealed) } else { Ok(()) }
    }

    /// The last slot that this configuration may release.
    #[inline]
    pub(super) fn stop_slot(&self) -> Slot {
        let seal = self.decided_seal.as_ref().filter(|_| self.enforces(Rule::AbandonAboveSeal));
        seal.map_or(Slot::MAX, |seal| seal.slot)
    }

    /// The next configuration decides such a slot afresh.
    #[inline]
    pub(super) fn is_abandoned(&self, slot: Slot) -> bool {
        slot > self.stop_slot()
    }

    #[inline]
    pub(super) fn note_chosen(&mut self, slot: Slot, value: &E) {
        if self.window.is_stop_sign(value) && self.chosen_stop_slot.is_none_or(|low| slot < low) {
            self.chosen_stop_slot = Some(slot);
        }
    }

    pub(super) fn seal_if_stop_sign(&mut self, slot: Slot, value: &E) {
        if self.window.is_stop_sign(value) {
            seal_at(&mut self.decided_seal, slot, value);
        }
    }

    /// Looks for stop signs in the window. A seal that is already decided stays, since its stop
    /// sign may have left the window.
    pub(super) fn recover_seal(&mut self) {
        self.chosen_stop_slot = self.decided_seal.as_ref().map(|seal| seal.slot);
        if !self.window.holds_stop_sign() {
            return;
        }
        let stop_signs = self
            .tenants()
            .filter(|tenant| tenant.is_chosen() && self.window.is_stop_sign(&tenant.value));
        let lowest = stop_signs.min_by_key(|tenant| tenant.slot).cloned();
        if let Some(stop) = lowest {
            self.note_chosen(stop.slot, &stop.value);
            let has_gap =
                (self.prefix + 1..stop.slot).any(|slot| self.window.chosen(slot).is_none());
            if !(has_gap && self.enforces(Rule::SealNeedsPrefix)) {
                self.seal_if_stop_sign(stop.slot, &stop.value);
            }
        }
    }
}

impl<
    C: Clone + Eq,
    S: Borrow<StopSign<MEMBERS, METADATA>> + From<StopSign<MEMBERS, METADATA>> + Clone + Eq,
    const MEMBERS: usize,
    const METADATA: usize,
    const WINDOW: usize,
    const CHUNK: usize,
> Node<Entry<C, MEMBERS, METADATA, S>, MEMBERS, WINDOW, CHUNK>
{
    /// Proposes a stop sign that names the next configuration, and returns its slot.
    pub fn reconfigure<'a, const CAPACITY: usize>(
        &mut self,
        next: ConfigurationId,
        members: &[NodeId],
        metadata: &[u8],
        effects: &'a mut Effects<Entry<C, MEMBERS, METADATA, S>, CAPACITY>,
    ) -> Batch<'a, Entry<C, MEMBERS, METADATA, S>, Slot> {
        let build = || {
            Ok(Entry::Stop(
                StopSign {
                    configuration: next,
                    members: members.try_into().map_err(|_| Error::TooManyMembers)?,
                    metadata: metadata.try_into().map_err(|_| Error::MetadataTooLarge)?,
                }
                .into(),
            ))
        };
        self.reconfigure_with(next, members, metadata, build, effects)
    }

    /// The handover: an empty node of the configuration that `stop` names, with majority quorums.
    ///
    /// It writes nothing. Before the node sends anything, the host must durably record the handover
    /// and start a fresh journal; after a crash it must restore, never hand over again.
    pub fn from_stop_sign(
        id: NodeId,
        stop: &StopSign<MEMBERS, METADATA>,
        stop_slot: Slot,
        anchor: Anchor,
        options: Options,
    ) -> Result<Self, Error> {
        if anchor.slot > stop_slot {
            return Err(Error::TrimRegression);
        }
        let settings = Settings::voter(id, stop.configuration, Membership::new(&stop.members)?)?;
        Self::continue_at(settings.with_options(options), stop_slot, anchor)
    }
}

/// The lowest stop sign is the one that counts.
#[cold]
pub(super) fn seal_at<E: Clone>(seal: &mut Option<Released<E>>, slot: Slot, stop_sign: &E) {
    if seal.as_ref().is_none_or(|seal| slot < seal.slot) {
        *seal = Some(Released { slot, value: stop_sign.clone() });
    }
}
