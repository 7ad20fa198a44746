//! The lines of what the host does for somebody else's node, whose own algorithm is not known.

use stopsign_world::event::{Cause, Fact};
use stopsign_world::text::{counted, harmless, shortened};

use super::lights::{Lights, receivers, slots, value};
use super::line::Line;
use crate::narrate::{Teller, envelope_label};

const MOST_CHARACTERS: usize = 48;

pub(super) fn act(lit: &mut Lights, teller: &Teller<'_>) {
    let event = teller.event;
    let input = match event.cause {
        Cause::Arrived(ref envelope) if envelope.payload.guest_body().is_some() => {
            format!(
                "{} from {}",
                envelope_label(&envelope.payload, teller.world.catalog()),
                envelope.from
            )
        }
        Cause::Tick => "a tick".into(),
        Cause::Campaign => "campaign".into(),
        Cause::Propose(entry) => format!("propose {}", value(teller, entry)),
        _ => String::new(),
    };
    let is_put_to_it = matches!(event.cause, Cause::Campaign | Cause::Propose(_));
    if is_put_to_it || event.exchanges().next().is_some() {
        lit.light(Line::AskGuest, input);
    }
    for fact in &event.facts {
        match fact {
            Fact::Saved(exchange) => {
                lit.light(Line::SaveForGuest, counted(exchange.answer.save.len(), "key"))
            }
            Fact::LostSave(_) => lit.light(Line::SaveForGuest, "lost in the crash"),
            Fact::Flooded => lit.light(Line::StopGuest, "it sends without end"),
            _ => {}
        }
    }
    for error in event.exchanges().filter_map(|exchange| exchange.answer.error.as_deref()) {
        lit.light(Line::StopGuest, harmless(&shortened(error, MOST_CHARACTERS)));
    }
    let own = event.outgoing().filter_map(|sent| Some(sent.payload.guest_body()?.kind));
    if let Some(peers) = receivers(teller, &Vec::from_iter(own)) {
        lit.light(Line::SendForGuest, peers);
    }
    let decided = event.facts.iter().filter_map(|fact| match *fact {
        Fact::Decided { slot, .. } => Some(slot),
        _ => None,
    });
    if let Some(slots) = slots(decided) {
        lit.light(Line::TakeDecisions, slots);
    }
}
