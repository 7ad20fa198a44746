//! What a recorded call did, in words.

use stopsign_core::{Record, Role};
use stopsign_words::narrate::{FactGroup, Sentence, alarm, code, strong};
use stopsign_world::text::{counted, harmless, listed, shortened};
use stopsign_world::time::Step;

use super::history::Recording;
use super::{Call, Input, Mismatch, Outputs, labels};

pub(super) trait InWords {
    fn label(&self) -> String;
    fn clause(&self) -> String;
}

impl InWords for Input {
    /// A few words for the sequence view.
    fn label(&self) -> String {
        match self {
            Self::Tick => "tick".into(),
            Self::Campaign => "campaign".into(),
            Self::Propose { value } => format!("propose {value}"),
            Self::ProposeBatch { values } => format!("propose {}", counted(values.len(), "value")),
            Self::Step { envelope } => labels::of_envelope(envelope),
            Self::Reconnected { peer } => format!("reconnect to {peer}"),
            Self::RequestCatchUp { peer, .. } => format!("catch up with {peer}"),
            Self::AdvanceMemoryFloor { through } => format!("raise the floor to {through}"),
            Self::InstallChosenTrim { trim_slot, .. } => format!("trim through {trim_slot}"),
            Self::SetCampaignEnabled { enabled: true } => "allow campaigns".into(),
            Self::SetCampaignEnabled { enabled: false } => "forbid campaigns".into(),
            Self::Restore { .. } => "restart".into(),
        }
    }

    /// What follows the node's name in a sentence.
    fn clause(&self) -> String {
        match self {
            Self::Tick => "is ticked".into(),
            Self::Propose { value } => format!("is asked to {} {}", strong("propose"), code(value)),
            Self::Step { envelope } if envelope.from == envelope.to => {
                format!("gets its own {}", strong(self.label()))
            }
            Self::Step { envelope } => format!("gets {}’s {}", envelope.from, strong(self.label())),
            Self::Restore { keep, .. } => {
                format!("crashes and {} from {}", strong("restarts"), counted(*keep, "record"))
            }
            _ => format!("is asked to {}", strong(self.label())),
        }
    }
}

impl Recording {
    /// What came of the call at `step`, the most telling first.
    pub fn outcomes(&self, step: Step) -> Vec<String> {
        let Some(placed) = self.call(step) else { return Vec::new() };
        let Outputs { writes, released, state, .. } = &placed.call.outputs;
        let led = self.call(step - 1).is_some_and(|it| it.leaders & 1 << placed.place != 0);
        let restarts = matches!(placed.call.input, Input::Restore { .. });
        let in_slots = |verb: &str, slots: Vec<_>| match slots[..] {
            [] => None,
            [slot] => Some(format!("{verb} slot {slot}")),
            _ => Some(format!("{verb} {}", counted(slots.len(), "slot"))),
        };
        let written = |is: fn(&&Record<_>) -> bool| writes.iter().filter(is);
        let slots = |is| written(is).filter_map(Record::slot).collect();
        let promise = written(|it| matches!(it, Record::Promise { .. } | Record::PromiseAt { .. }));
        let outcomes = [
            (!led && state.role == Role::Leader).then(|| "leads".into()),
            (led && state.role == Role::Follower && !restarts).then(|| "steps down".into()),
            in_slots("releases", released.iter().map(|it| it.slot).collect()),
            in_slots("decides", slots(|it| matches!(it, Record::Chosen { .. }))),
            in_slots("votes in", slots(|it| matches!(it, Record::Vote { .. }))),
            (promise.count() > 0).then(|| "promises".into()),
        ];
        outcomes.into_iter().flatten().collect()
    }

    pub fn sentence(&self, step: Step) -> Sentence {
        let Some(placed) = self.call(step) else {
            return Sentence::new(format!("The trace starts with {}.", listed(&self.members)));
        };
        let Call { node, input, outputs } = &placed.call;
        let mut outcomes = self.outcomes(step);
        outcomes.reverse();
        let mut kinds: Vec<_> = outputs.messages.iter().map(labels::kind_of).collect();
        kinds.dedup();
        outcomes.extend(match (outputs.messages.len(), &kinds[..]) {
            (0, _) => None,
            (1, [kind]) => {
                Some(format!("sends its {} to {}", strong(kind), outputs.messages[0].to))
            }
            (count, [kind]) => Some(format!("sends {count} {} messages", strong(kind))),
            (count, _) => Some(format!("sends {count} messages")),
        });
        if placed.is_refused() {
            outcomes.push(format!("refuses with {}", alarm(labels::of_status(&outputs.status))));
        }
        let mut text = format!("{node} {}.", input.clause());
        if !outcomes.is_empty() {
            text += &format!(" It {}.", listed(outcomes));
        }
        if let Some(difference) = self.difference_at(step) {
            let paths = difference.mismatches().into_iter().map(|it| code(it.path));
            text += &format!(
                " Here the recording {} from the core, in {}.",
                alarm("differs"),
                listed(paths)
            );
        }
        Sentence::new(text)
    }

    /// As recorded. Where the core answers otherwise, both answers follow.
    pub fn facts(&self, step: Step) -> Vec<(FactGroup, String)> {
        use FactGroup::{Also, Messages, Released, Writes};
        let Some(placed) = self.call(step) else { return Vec::new() };
        let Outputs { writes, messages, released, requests, .. } = &placed.call.outputs;
        let mut facts = Vec::new();
        facts.extend(writes.iter().map(|&record| (Writes, labels::of_record(record))));
        for sent in messages {
            let to = if sent.to == sent.from { "itself".into() } else { sent.to.to_string() };
            facts.push((Messages, format!("to {to}: {}", labels::of_envelope(sent))));
        }
        for entry in released {
            facts.push((
                Released,
                format!("slot {}: {}", entry.slot, labels::of_value(entry.value)),
            ));
        }
        for request in requests {
            let (peer, first) = (request.peer, request.first);
            facts.push((Also, format!("the host is to serve {peer} from slot {first}")));
        }
        if placed.taken().is_some() && placed.origin.is_none() {
            facts.push((Also, "no earlier call sent this envelope: a host made it".into()));
        }
        let mismatches = self.difference_at(step).into_iter().flat_map(|it| it.mismatches());
        for Mismatch { path, expected, actual } in mismatches {
            for (side, json) in [("recorded", expected), ("in the core", actual)] {
                let json = harmless(&shortened(json.as_deref().unwrap_or("nothing"), 300));
                facts.push((Also, format!("{path} {side}: {json}")));
            }
        }
        facts
    }
}
