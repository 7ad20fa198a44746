//! Actions on envelopes in flight.

use std::rc::Rc;

use super::error::ActionError;
use crate::action::{Intervention, Selector, Which};
use crate::cluster::Cluster;
use crate::envelope::{Envelope, EnvelopeId, Hold};
use crate::event::{Cause, Fact};
use crate::limits::{MAX_IN_FLIGHT, MAX_TIME};

/// How many envelopes an error lists.
const LISTED: usize = 12;

pub(super) fn select(
    cluster: &Cluster,
    selector: &Selector,
    held: bool,
) -> Result<Vec<EnvelopeId>, ActionError> {
    let ids = cluster.network().select(selector, held);
    if ids.is_empty() && !selector.which.is_all() {
        let held = held || matches!(selector.which, Which::NthHeld(_));
        return Err(ActionError::NoMatch { held, in_flight: list_in_flight(cluster) });
    }
    Ok(ids)
}

fn list_in_flight(cluster: &Cluster) -> String {
    let network = cluster.network();
    let describe = |envelope: &Envelope| {
        let held = if envelope.hold.is_some() { " (held)" } else { "" };
        format!("\n  {}{held}", network.selector_for(envelope))
    };
    let listed: String = network.envelopes().take(LISTED).map(describe).collect();
    match network.in_flight() {
        0 => "nothing is in flight".into(),
        count if count > LISTED => format!("in flight:{listed}\n  and {} more", count - LISTED),
        _ => format!("in flight:{listed}"),
    }
}

pub(super) fn intervene(
    cluster: &mut Cluster,
    intervention: &Intervention,
    selector: &Selector,
) -> Result<(), ActionError> {
    let ids = select(cluster, selector, *intervention == Intervention::Release)?;
    intervene_on(cluster, intervention, &ids)
}

pub(super) fn intervene_on(
    cluster: &mut Cluster,
    intervention: &Intervention,
    ids: &[EnvelopeId],
) -> Result<(), ActionError> {
    match intervention {
        Intervention::Duplicate if cluster.network().in_flight() + ids.len() > MAX_IN_FLIGHT => {
            return Err(ActionError::Flood);
        }
        Intervention::Hold { name: Some(name), .. } => cluster.env.network.forget_name(name),
        _ => {}
    }
    cluster.open_event(None, Cause::Intervened(intervention.clone()));
    let (network, now) = (&mut cluster.env.network, cluster.env.now);
    for &id in ids {
        let Some(mut envelope) = network.take(id) else { continue };
        match intervention {
            Intervention::Drop => {}
            Intervention::Duplicate => {
                cluster.env.guest_traffic.note_copy(&envelope);
                let id = network.next_id();
                let copy = Envelope { id, hold: None, name: None, ..Envelope::clone(&envelope) };
                network.insert(Rc::new(copy));
            }
            Intervention::Delay(time) => {
                let envelope = Rc::make_mut(&mut envelope);
                let later = envelope.arrives_at.max(now).saturating_add(*time);
                (envelope.arrives_at, envelope.delayed) = (later.min(2 * MAX_TIME), true);
            }
            Intervention::Hold { name, until_handover } => {
                let envelope = Rc::make_mut(&mut envelope);
                envelope.name = name.clone().or(envelope.name.take());
                envelope.hold =
                    Some(if *until_handover { Hold::UntilHandover } else { Hold::UntilReleased });
            }
            Intervention::Release => Rc::make_mut(&mut envelope).hold = None,
        }
        cluster.env.event.facts.push(Fact::Touched(envelope.clone()));
        if *intervention != Intervention::Drop {
            network.insert(envelope);
        }
    }
    cluster.close_event(0);
    Ok(())
}
