//! The lines that keep configurations apart: the seal, and the check on every envelope.

use stopsign_core::{Error, Seal};
use stopsign_world::envelope::{Envelope, Kind};
use stopsign_world::event::{Cause, Fact, Record, Refusal};

use super::lights::{Lights, slots};
use super::line::Line;
use crate::narrate::{Teller, kind_name};

/// Returns whether the envelope reached the node.
pub(super) fn check_configuration(
    lit: &mut Lights,
    teller: &Teller<'_>,
    envelope: &Envelope,
) -> bool {
    let (theirs, own) = (envelope.configuration, teller.machine.configuration_id());
    let is_refused = teller.event.refusal == Some(Refusal::MISMATCH);
    if is_refused || (theirs != own && teller.machine.is_up) {
        let place = if own == 0 { "none".into() } else { format!("C{own}") };
        lit.light(
            Line::OnEnvelope,
            format_args!("{} from {}", kind_name(envelope.kind()), envelope.from),
        );
        lit.light(Line::CheckConfiguration, format_args!("it is of C{theirs}; I am in {place}"));
    }
    !is_refused
}

/// What became of the seal in the step.
pub(super) fn follow(lit: &mut Lights, teller: &Teller<'_>) {
    let Some(node) = teller.machine.node() else { return };
    let place = || slots(node.stop_sign().map(|(slot, _)| slot)).unwrap_or_default();
    if teller.event.any_refusal() == Some(Refusal::Core(Error::LogSealed))
        && teller.event.envelope().is_none_or(|envelope| envelope.kind() != Kind::Reply)
    {
        lit.light(Line::SealPending, place());
        lit.light(Line::RefuseProposals, "");
    }
    for fact in &teller.event.facts {
        match fact {
            // A guest is not told of a pending seal, and nothing comes of it.
            Fact::SealChanged(Seal::Pending | Seal::Open) if teller.world.guest().is_some() => {}
            Fact::SealChanged(Seal::Pending) => lit.light(Line::SealPending, place()),
            Fact::SealChanged(Seal::Open) => lit.light(Line::Reopen, ""),
            Fact::SealChanged(Seal::Decided) => lit.light(Line::SealDecided, place()),
            _ => {}
        }
    }
    let Some((stop, _)) = teller.machine.applied_stop() else { return };
    let decided = teller.event.records().filter_map(|record| match record {
        Record::Chosen { slot, .. } if slot > stop => Some(slot),
        _ => None,
    });
    let is_sealed_now = lit.values(Line::SealDecided).is_some();
    let above = match is_sealed_now {
        true => slots(stop + 1..=node.prefix),
        false => slots(decided).filter(|_| !matches!(teller.event.cause, Cause::Synced)),
    };
    if above.is_some() || is_sealed_now {
        lit.light(Line::Abandon, above.unwrap_or_default());
    }
}
