//! What a world must know of the envelopes between guests: how many come at once, and in what order.

use stopsign_core::NodeId;

use crate::envelope::{Envelope, EnvelopeId};
use crate::time::Millis;

#[derive(Clone, Debug, Default)]
pub struct GuestTraffic {
    /// The guest was built for links that neither copy nor overtake.
    pub is_ordered: bool,
    /// They are ordered, and the scenario has had an envelope copied or overtaken all the same.
    pub is_disordered: bool,
    /// The latest to have arrived on each ordered link.
    arrived: Vec<((NodeId, NodeId), EnvelopeId)>,
    /// How many deliveries there have been in a row, and when.
    deliveries: (u32, Millis),
}

impl GuestTraffic {
    /// Returns how many deliveries in a row this instant has had.
    pub(super) fn count_request(&mut self, is_delivery: bool, now: Millis) -> u32 {
        let earlier = if self.deliveries.1 == now { self.deliveries.0 } else { 0 };
        self.deliveries = (if is_delivery { earlier + 1 } else { 0 }, now);
        self.deliveries.0
    }

    pub(super) fn note_arrival(&mut self, envelope: &Envelope) {
        let link = (envelope.from, envelope.to);
        match self.arrived.iter_mut().find(|(known, _)| *known == link) {
            Some((_, latest)) => {
                self.is_disordered |= std::mem::replace(latest, envelope.id) > envelope.id
            }
            None if self.is_ordered => self.arrived.push((link, envelope.id)),
            None => {}
        }
    }

    pub(crate) fn note_copy(&mut self, original: &Envelope) {
        self.is_disordered |= self.is_ordered && original.payload.guest_body().is_some();
    }
}
