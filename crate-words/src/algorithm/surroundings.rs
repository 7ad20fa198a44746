//! The lines of what no machine chooses: time, the network and failures.

use stopsign_world::action::Intervention;
use stopsign_world::envelope::Envelope;
use stopsign_world::event::{Cause, Fact};
use stopsign_world::text::{counted, listed, shortened};
use stopsign_world::time::clock;
use stopsign_world::world::World;

use super::lights::Lights;
use super::line::Line;
use crate::narrate::kind_name;

pub(super) fn run(lit: &mut Lights, world: &World) {
    let event = world.event();
    let who = event.machine.map(|id| id.to_string()).unwrap_or_default();
    match &event.cause {
        Cause::Start if event.machine.is_some() => lit.light(Line::Start, who.as_str()),
        Cause::Start => lit.light(Line::Start, listed(&world.setup().voters)),
        Cause::Clock => lit.light(Line::PassTime, format_args!("{} s", clock(event.time))),
        Cause::Lost(envelope, _) => lit.light(Line::Lose, name(envelope)),
        Cause::Intervened(intervention) => {
            let line = if *intervention == Intervention::Drop { Line::Lose } else { Line::Disturb };
            match (event.touched().next(), event.touched().count()) {
                (Some(envelope), 1) => lit.light(line, name(envelope)),
                (_, count) => lit.light(line, counted(count, "envelope")),
            }
        }
        Cause::Cut(cut) => lit.light(Line::Cut, shortened(&cut.to_string(), 48)),
        Cause::Unblocked(_) | Cause::Healed => lit.light(Line::Cut, "mended"),
        Cause::Set(condition) => {
            lit.light(Line::SetConditions, shortened(&condition.to_string(), 48))
        }
        Cause::Pause => lit.light(Line::Pause, who.as_str()),
        Cause::Resume => lit.light(Line::Pause, format_args!("{who} resumes")),
        Cause::Queued(envelope) => lit.light(Line::Pause, format_args!("{} waits", name(envelope))),
        Cause::ArmCrash(_) => lit.light(Line::Crash, format_args!("{who}, soon")),
        Cause::Crash => lit.light(Line::Crash, who.as_str()),
        Cause::Wipe => lit.light(Line::Wipe, who.as_str()),
        Cause::Tick
        | Cause::StuckLeader
        | Cause::StatusTimer
        | Cause::Succession
        | Cause::Arrived(_)
        | Cause::Campaign
        | Cause::Propose(_)
        | Cause::Reconfigure(_)
        | Cause::Handover { .. }
        | Cause::Call(..)
        | Cause::Synced
        | Cause::Restart
        | Cause::Trim
        | Cause::Instructed(_) => {}
    }
    if event.facts.iter().any(|fact| matches!(fact, Fact::Crashed(Some(_)))) {
        lit.light(Line::Crash, format_args!("{who}, in this step"));
    }
}

fn name(envelope: &Envelope) -> String {
    format!("{} from {} to {}", kind_name(envelope.kind()), envelope.from, envelope.to)
}
