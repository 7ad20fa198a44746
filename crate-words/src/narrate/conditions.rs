//! The sentence for a change of conditions.

use stopsign_core::NodeId;
use stopsign_world::condition::{Condition, Links, Share};
use stopsign_world::text::listed;
use stopsign_world::time::{Millis, Span};

use super::strong;

pub(super) fn setting(condition: &Condition) -> String {
    match condition {
        Condition::Latency(links, range) => {
            format!("From now on, envelopes{} take {}.", ends(links), strong(between(*range)))
        }
        Condition::Loss(links, Share::NONE) => {
            format!("From now on, no envelope{} is lost by chance.", ends(links))
        }
        Condition::Loss(links, share) => {
            format!("From now on, {} of the envelopes{} are lost.", strong(share), ends(links))
        }
    }
}

/// ` from n1 to n2 and n3`, or nothing.
fn ends(links: &Links) -> String {
    let end = |word, ids: &[NodeId]| match ids {
        [] => String::new(),
        _ => format!(" {word} {}", listed(ids)),
    };
    end("from", &links.from) + &end("to", &links.to)
}

fn between((least, most): (Millis, Millis)) -> String {
    if least == most {
        Span(least).to_string()
    } else {
        format!("{} to {}", Span(least), Span(most))
    }
}
