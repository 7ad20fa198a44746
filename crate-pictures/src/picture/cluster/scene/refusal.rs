//! The "no" of this step.

use stopsign_core::NodeId;
use stopsign_world::event::{Cause, Refusal};
use stopsign_world::host::Standing;
use stopsign_world::world::World;

/// What a node refused in this step.
#[derive(Clone, Debug, PartialEq)]
pub struct Bubble {
    pub at: NodeId,
    pub name: String,
    pub note: String,
}

pub(super) fn refusal(world: &World) -> Option<Bubble> {
    let event = world.event();
    if event.differs() {
        let (name, note) = ("Differs".into(), "the trace has another answer".into());
        return Some(Bubble { at: event.machine?, name, note });
    }
    let of_own_call = event.call_refusal().filter(|_| matches!(event.cause, Cause::Call(..)));
    let (machine, refusal) = (world.machine(event.machine?)?, event.refusal.or(of_own_call)?);
    let is_removed = machine.standing() == Standing::Removed;
    let note = match (event.envelope(), machine.configuration_id()) {
        _ if event.loaded().is_some() => format!("not named in C{}", machine.configuration_id()),
        (Some(_), 0) if refusal == Refusal::MISMATCH => "not joined · nothing written".into(),
        (Some(envelope), own)
            if refusal == Refusal::MISMATCH && is_removed && envelope.configuration < own =>
        {
            format!("C{} is over · nothing written", envelope.configuration)
        }
        (Some(envelope), own) if refusal == Refusal::MISMATCH => {
            format!("C{} ≠ C{own} · nothing written", envelope.configuration)
        }
        _ => "refused".into(),
    };
    Some(Bubble { at: machine.id, name: refusal.name().to_string(), note })
}
