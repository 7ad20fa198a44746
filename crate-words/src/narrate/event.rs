//! One sentence for each step.

use stopsign_core::NodeId;
use stopsign_scenario::evidence;
use stopsign_world::action::{Cut, Intervention};
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Envelope;
use stopsign_world::event::{Cause, Loss};
use stopsign_world::observer::Violation;
use stopsign_world::text::listed;
use stopsign_world::time::Span;
use stopsign_world::world::World;

use super::conditions::setting;
use super::machine::tell;
use super::teller::Teller;
use super::{Sentence, alarm, code, envelope_label, strong};

/// As [`describe_event`], but background traffic goes untold unless it is on show. In a recording
/// no time passes, so it is always told.
pub fn describe_step(world: &World, shows_quiet: bool) -> Sentence {
    if world.event().is_quiet() && !shows_quiet && !world.is_recorded() {
        let mut moving = world.network().envelopes().filter(|envelope| envelope.hold.is_none());
        return Sentence::new(match moving.all(|envelope| envelope.kind().is_quiet()) {
            true => "Time passes: only heartbeats and status travel.",
            false => "Time passes, and envelopes are on their way.",
        });
    }
    describe_event(world)
}

/// What the world's latest event did.
pub fn describe_event(world: &World) -> Sentence {
    let event = world.event();
    if let Some(violation) =
        world.observer().violations().iter().find(|violation| violation.step == event.step)
    {
        let story = describe_violation(violation, world).0;
        return Sentence(format!("{} is violated. {story}", alarm(violation.check())));
    }
    let machine = event.machine.and_then(|id| world.machine(id));
    Sentence(world.names().put_in(match machine {
        Some(machine) => tell(&Teller { world, event, machine, who: machine.id }),
        None => tell_surroundings(world),
    }))
}

/// `The accept 1.1 · slot 5 · x from n1 to n2`.
fn the_envelope(envelope: &Envelope, world: &World) -> String {
    let label = strong(envelope_label(&envelope.payload, world.catalog()));
    format!("The {label} from {} to {}", envelope.from, envelope.to)
}

fn tell_surroundings(world: &World) -> String {
    let event = world.event();
    match &event.cause {
        Cause::Lost(envelope, Loss::Cut) => {
            format!("{} is lost: the link is cut.", the_envelope(envelope, world))
        }
        Cause::Lost(envelope, Loss::ReceiverDown) => {
            format!("{} is lost: {} is down.", the_envelope(envelope, world), envelope.to)
        }
        Cause::Lost(envelope, Loss::Chance) => {
            let share = world.conditions().loss(envelope.from, envelope.to);
            format!("{} is lost: the link loses {share}.", the_envelope(envelope, world))
        }
        Cause::Lost(envelope, Loss::Overflow) => format!(
            "{} is lost: {} is paused, and its queue is full.",
            the_envelope(envelope, world),
            envelope.to
        ),
        Cause::Intervened(intervention) => {
            let (subject, verb) = match (event.touched().next(), event.touched().count()) {
                (Some(envelope), 1) => (the_envelope(envelope, world), "is"),
                (None, _) => ("No envelope".into(), "is"),
                (_, count) => (format!("{count} envelopes"), "are"),
            };
            let fate = match intervention {
                Intervention::Drop => "dropped".into(),
                Intervention::Duplicate => "duplicated".into(),
                Intervention::Delay(time) => format!("delayed by {}", Span(*time)),
                Intervention::Hold { until_handover: true, .. } => {
                    "held until after the handover".into()
                }
                Intervention::Hold { .. } => "held back".into(),
                Intervention::Release => "released".into(),
            };
            format!("{subject} {verb} {fate}.")
        }
        Cause::Cut(Cut::Isolate(id)) => format!("{id} is cut off from all the others."),
        Cause::Cut(Cut::Partition(groups)) => {
            let groups: Vec<_> = groups.iter().map(listed).collect();
            format!(
                "The network splits: {} apart from {}.",
                groups[0],
                groups[1..].join(", and from ")
            )
        }
        Cause::Cut(Cut::Block(pattern)) => {
            let what = pattern.kind.map_or("envelope".into(), strong);
            let end =
                |word, id: Option<NodeId>| id.map(|id| format!(" {word} {id}")).unwrap_or_default();
            let slot = pattern.slot.map(|slot| format!(" for slot {slot}")).unwrap_or_default();
            let stamp = pattern.configuration.map(|id| format!(" of C{id}")).unwrap_or_default();
            let name = pattern
                .name
                .as_ref()
                .map(|name| format!(" named {}", code(name)))
                .unwrap_or_default();
            let ends = end("from", pattern.from) + &end("to", pattern.to);
            format!("From now on, every {what}{name}{stamp}{slot}{ends} is lost.")
        }
        Cause::Unblocked(cut) => format!("The cut {} is lifted.", code(cut)),
        Cause::Set(condition) => setting(condition),
        Cause::Healed if world.conditions().has_loss() => {
            "The cuts heal, but lossy links stay lossy.".into()
        }
        Cause::Healed => "The network heals.".into(),
        Cause::Start => {
            let first =
                world.catalog().configuration(world.observer().log.epochs()[0].configuration);
            let verb = if first.voters().len() == 1 { "starts" } else { "start" };
            let how = match first.mode {
                Mode::Leader => "an empty log and no leader",
                Mode::Rotating => "an empty log, whose slots they own in turn",
            };
            let proposers = match first.proposers[..] {
                [] => String::new(),
                ref ids => format!(" {} can propose, but not vote.", listed(ids)),
            };
            let voters = listed(first.voters());
            format!("{voters} {verb} in configuration {} with {how}.{proposers}", first.id)
        }
        _ => "Time passes, and the timers count on.".into(),
    }
}

pub fn describe_violation(violation: &Violation, world: &World) -> Sentence {
    Sentence(world.names().put_in(evidence(violation, world, code)))
}
