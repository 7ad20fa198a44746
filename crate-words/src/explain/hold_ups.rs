//! Pauses, slow disks and the conditions of links, as reasons.

use stopsign_core::{Slot, SlotState};
use stopsign_world::condition::Condition;
use stopsign_world::envelope::Envelope;
use stopsign_world::event::Cause;
use stopsign_world::host::Machine;
use stopsign_world::text::counted;
use stopsign_world::time::Span;

use super::answer::{Explanation, Reason, answer, remark};
use super::inquiry::Inquiry;
use crate::narrate::code;

/// The latest condition in force that `fits`, and where it was set.
fn in_force(inquiry: Inquiry<'_>, fits: impl Fn(&Condition) -> bool) -> Option<Reason> {
    let condition = inquiry.world.conditions().in_force().iter().rfind(|own| fits(own))?;
    let set =
        inquiry.latest_change(&|cause| matches!(cause, Cause::Set(set) if **set == *condition));
    Some(inquiry.line(set, format!("{} is in force.", code(condition))))
}

pub(super) fn lossy_link(inquiry: Inquiry<'_>, envelope: &Envelope) -> Option<Reason> {
    in_force(
        inquiry,
        |condition| matches!(condition, Condition::Loss(links, _) if links.contains(envelope.from, envelope.to)),
    )
}

/// For an envelope that is on its way.
pub(super) fn link_latency(inquiry: Inquiry<'_>, envelope: &Envelope) -> Option<Reason> {
    inquiry.world.network().find(envelope.id)?;
    in_force(
        inquiry,
        |condition| matches!(condition, Condition::Latency(links, _) if links.contains(envelope.from, envelope.to)),
    )
}

pub(super) fn slow_disk(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Reason> {
    in_force(inquiry, |condition| matches!(*condition, Condition::Disk(id, _) if id == machine.id))
}

/// That the machine is paused, or else that it waits for its disk.
pub(super) fn hold_up(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Reason> {
    if machine.is_paused {
        return inquiry.downfall(machine.id);
    }
    let left = Span(machine.disk.sync_ends_at()?.saturating_sub(inquiry.world.now()));
    Some(remark(format!(
        "{}’s disk needs {left} more for a sync, and all that it sends or applies waits for that.",
        machine.id
    )))
}

pub(super) fn why_held_up(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Explanation> {
    let (id, state) = (machine.id, hold_up(inquiry, machine)?);
    Some(if machine.is_paused {
        let backlog = counted(machine.backlog(), "arrival");
        let text = format!(
            "Its timers stand still, and it has {backlog} to work through when it resumes."
        );
        answer(format!("Why does {id} do nothing?"), vec![state, remark(text)])
    } else {
        let reasons = slow_disk(inquiry, machine).into_iter().chain([state]);
        answer(format!("What does {id} wait for?"), reasons.collect())
    })
}

/// The observer counts only votes that are on a disk, so it does not know of these yet.
pub(super) fn unsaved_votes(inquiry: Inquiry<'_>, slot: Slot) -> Vec<Reason> {
    let is_unsaved = |&(index, machine): &(usize, &Machine)| {
        let mut tallies = inquiry.world.observer().choices.tallies(slot);
        let held = machine.node().and_then(|node| node.held(slot));
        machine.disk.sync_ends_at().is_some()
            && held.is_some_and(|held| {
                held.state == SlotState::Voted
                    && !tallies
                        .any(|tally| tally.ballot == held.vote && tally.voters.contains(index))
            })
    };
    let unsaved = inquiry.world.machines().enumerate().filter(is_unsaved);
    let line = |(_, machine): (_, &Machine)| {
        remark(format!(
            "{}’s vote in slot {slot} counts only once its slow disk has it.",
            machine.id
        ))
    };
    unsaved.map(line).collect()
}
