//! Why an envelope was sent, and what became of it.

use std::ops::RangeInclusive;

use stopsign_core::{Ballot, NodeId, Reaction, Slot};
use stopsign_scenario::history::{Clue, Mark, Summary};
use stopsign_world::action::Intervention;
use stopsign_world::envelope::{Envelope, EnvelopeId, Hold, Kind};
use stopsign_world::event::{Cause, Fact, Loss, Refusal};
use stopsign_world::text::listed;
use stopsign_world::time::Step;

use super::answer::{Explanation, Reason, answer, remark};
use super::hold_ups::link_latency;
use super::inquiry::Inquiry;
use crate::narrate::{alarm, code, envelope_label, kind_name, strong};

/// What became of an envelope, and the step that shows it.
pub(super) struct Fate {
    outcome: Outcome,
    pub step: Step,
}

impl Fate {
    /// It reached its receiver, which made no objection.
    pub fn was_taken(&self) -> bool {
        self.outcome == Outcome::Taken
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Held(Hold),
    Delayed,
    InFlight,
    Dropped,
    Lost(Loss),
    Queued,
    LostInQueue,
    ReceiverCrashed,
    Refused(Refusal),
    Nacked(Ballot),
    OutsideWindow,
    Unanswered,
    Stale,
    AlreadyDecided,
    Taken,
}

impl Outcome {
    fn in_words(self) -> String {
        match self {
            Self::Held(Hold::UntilHandover) => "is held until the handover",
            Self::Held(Hold::UntilReleased) => "is being held",
            Self::Delayed => "is delayed, and still in flight",
            Self::InFlight => "is still in flight",
            Self::Dropped => "was dropped",
            Self::Lost(Loss::Cut) => "was lost on a cut link",
            Self::Lost(Loss::ReceiverDown) => "was lost: the receiver was down",
            Self::Lost(Loss::Chance) => "was lost on a lossy link",
            Self::Lost(Loss::Overflow) => "was lost: the paused receiver’s queue was full",
            Self::Queued => "waits for its paused receiver",
            Self::LostInQueue => "waited for its paused receiver, which crashed",
            Self::ReceiverCrashed => "arrived, but the receiver crashed",
            Self::Refused(refusal) => return format!("was refused with {}", alarm(refusal.name())),
            Self::Nacked(promised) => {
                return format!("was nacked: ballot {promised} had been promised");
            }
            Self::OutsideWindow => "was ignored: the slot lay outside the window there",
            Self::Unanswered => "got no answer: not all its slots could be promised",
            Self::Stale => "came when it was no longer wanted",
            Self::AlreadyDecided => "came when the slot was already decided there",
            Self::Taken => "arrived",
        }
        .into()
    }
}

pub(super) fn about_envelope(inquiry: Inquiry<'_>, id: EnvelopeId) -> Vec<Explanation> {
    let ended = || {
        let carried = |summary: &Summary| summary.envelope().is_some_and(|(other, _)| other == id);
        let then = inquiry.at(inquiry.steps_on(None, inquiry.so_far(), &carried).next_back()?)?;
        match &then.event().cause {
            Cause::Queued(envelope) => Some((**envelope).clone()),
            _ => then.event().envelope().or(then.event().touched().next()).cloned(),
        }
    };
    let touched = inquiry.world.event().touched().find(|touched| touched.id == id);
    let Some(envelope) = inquiry.world.network().find(id).or(touched).cloned().or_else(ended)
    else {
        return Vec::new();
    };
    let mut reasons = lead_up(inquiry, envelope.made_in, SHORT_CHAIN);
    reasons.extend(
        (envelope.made_in < envelope.sent_in)
            .then(|| inquiry.line(envelope.sent_in, "It left when the sync ended.")),
    );
    reasons.extend(link_latency(inquiry, &envelope));
    reasons.extend(purpose(&envelope).map(remark));
    reasons.extend(fates_of(inquiry, std::slice::from_ref(&envelope)));
    let label = code(envelope_label(&envelope.payload, inquiry.world.catalog()));
    vec![answer(format!("Why did {} send {label}?", envelope.from), reasons)]
}

/// As many steps of a chain as are worth reading, where the core's rules give the reasons.
pub(super) const SHORT_CHAIN: usize = 3;

/// The chain of envelopes that ends in `step`, at most `length` steps of it.
pub(super) fn lead_up(inquiry: Inquiry<'_>, step: Step, length: usize) -> Vec<Reason> {
    let sender = |&step: &Step| Some(inquiry.history.summary(step).envelope()?.1);
    let chain: Vec<_> = std::iter::successors(Some(step), sender).take(length).collect();
    chain.into_iter().rev().filter_map(|step| inquiry.retold(step)).collect()
}

/// The latest envelope of `kind` to `to`, from `from` or from anybody.
pub(super) fn last_sent(
    inquiry: Inquiry<'_>,
    kind: Kind,
    (from, to): (Option<NodeId>, NodeId),
    slot: Option<Slot>,
    steps: RangeInclusive<Step>,
) -> Option<Envelope> {
    let clue = Clue { mark: Mark::for_sending(kind)?, slot };
    let is_wanted =
        |sent: &&Envelope| (sent.kind(), sent.to, sent.payload.slot()) == (kind, to, slot);
    let then = inquiry.latest_marked(from, steps, clue, &|then| {
        then.event().sent().any(|sent| is_wanted(&sent))
    })?;
    then.event().sent().find(is_wanted).cloned()
}

/// What the receiver of `envelope` sent back, if it is of `kind`.
pub(super) fn answer_to(inquiry: Inquiry<'_>, envelope: &Envelope, kind: Kind) -> Option<Envelope> {
    let then = inquiry.at(fate_of(inquiry, envelope).filter(Fate::was_taken)?.step)?;
    then.event().sent().find(|sent| sent.kind() == kind && sent.to == envelope.from).cloned()
}

/// The latest step that acted on `envelope` in a way that passes `test`.
fn last_intervention(
    inquiry: Inquiry<'_>,
    envelope: &Envelope,
    test: fn(&Intervention) -> bool,
) -> Option<Step> {
    let may_touch = |summary: &Summary| may_touch(summary, envelope);
    let then = inquiry.latest(None, envelope.sent_in..=inquiry.now(), &may_touch, &|then| {
        matches!(&then.event().cause, Cause::Intervened(intervention) if test(intervention))
            && then.event().touched().any(|touched| touched.id == envelope.id)
    });
    then.map(|then| then.steps())
}

pub(super) fn hold_step(inquiry: Inquiry<'_>, envelope: &Envelope) -> Option<Step> {
    last_intervention(inquiry, envelope, |intervention| {
        matches!(intervention, Intervention::Hold { .. })
    })
}

pub(super) fn fate_of(inquiry: Inquiry<'_>, envelope: &Envelope) -> Option<Fate> {
    if let Some(flying) = inquiry.world.network().find(envelope.id) {
        let (outcome, held_in) = match flying.hold {
            Some(hold) => (Outcome::Held(hold), hold_step(inquiry, envelope)),
            None if flying.delayed => (Outcome::Delayed, None),
            None => (Outcome::InFlight, None),
        };
        return Some(Fate { outcome, step: held_in.unwrap_or(envelope.sent_in) });
    }
    let is_own = |summary: &Summary| summary.envelope().is_some_and(|(id, _)| id == envelope.id);
    let may_end = |summary: &Summary| is_own(summary) || may_touch(summary, envelope);
    let candidates = inquiry.steps_on(None, envelope.sent_in + 1..=inquiry.now(), &may_end);
    let mut queued_in = None;
    let then = candidates.map_while(|step| inquiry.at(step)).find(|then| {
        let event = then.event();
        if matches!(event.cause, Cause::Queued(_)) {
            queued_in = Some(event.step);
        }
        let dropped = matches!(event.cause, Cause::Intervened(Intervention::Drop));
        event.envelope().is_some()
            || (dropped && event.touched().any(|touched| touched.id == envelope.id))
    });
    let Some(then) = then else {
        let mut queue = inquiry.world.machine(envelope.to)?.queued_envelopes();
        let waits = queue.any(|queued| queued.id == envelope.id);
        let outcome = if waits { Outcome::Queued } else { Outcome::LostInQueue };
        return queued_in
            .filter(|_| waits || inquiry.is_thorough())
            .map(|step| Fate { outcome, step });
    };
    let event = then.event();
    let outcome = match (&event.cause, event.refusal, event.nacked_for(), event.reaction) {
        (Cause::Intervened(_), ..) => Outcome::Dropped,
        (Cause::Lost(_, loss), ..) => Outcome::Lost(*loss),
        _ if then.has(|fact| matches!(fact, Fact::Crashed(_))) => Outcome::ReceiverCrashed,
        (_, Some(refusal), ..) => Outcome::Refused(refusal),
        (_, _, Some(promised), _) => Outcome::Nacked(promised),
        (.., Reaction::OutsideWindow) => Outcome::OutsideWindow,
        (.., Reaction::WithheldPromise) => Outcome::Unanswered,
        (.., Reaction::IgnoredStale) => Outcome::Stale,
        (.., Reaction::AlreadyDecided) => Outcome::AlreadyDecided,
        _ => Outcome::Taken,
    };
    Some(Fate { outcome, step: event.step })
}

/// One line for each group of envelopes that fared alike.
pub(super) fn fates_of(inquiry: Inquiry<'_>, envelopes: &[Envelope]) -> Vec<Reason> {
    let mut fates: Vec<_> = envelopes
        .iter()
        .filter_map(|envelope| Some((envelope, fate_of(inquiry, envelope)?)))
        .collect();
    let mut reasons = Vec::new();
    while let Some((first, fate)) = fates.first() {
        let (kind, outcome, step) = (first.kind(), fate.outcome, fate.step);
        let words = outcome.in_words();
        let alike: Vec<_> = fates
            .extract_if(.., |(envelope, fate)| envelope.kind() == kind && fate.outcome == outcome)
            .collect();
        let names = |end: fn(&Envelope) -> NodeId| {
            let mut ids: Vec<_> = alike.iter().map(|(envelope, _)| end(envelope)).collect();
            ids.dedup();
            listed(ids)
        };
        let (from, to) = (names(|envelope| envelope.from), names(|envelope| envelope.to));
        let ended = alike
            .iter()
            .filter(|(envelope, _)| inquiry.world.network().find(envelope.id).is_none());
        let line = inquiry
            .line(step, format!("The {} from {from} to {to} {words}.", strong(kind_name(kind))));
        reasons.push(line.lighting(ended.map(|(_, fate)| fate.step)));
    }
    reasons
}

/// An intervention touches its envelopes in sending order, and its summary names the first.
fn may_touch(summary: &Summary, envelope: &Envelope) -> bool {
    let is_early_enough =
        |(first, _)| first == envelope.id || (first < envelope.id && summary.touches_several());
    summary.has(Mark::Intervened)
        && summary.carries(envelope.kind())
        && summary.envelope().is_some_and(is_early_enough)
}

fn purpose(envelope: &Envelope) -> Option<String> {
    let Envelope { from, to, .. } = envelope;
    Some(match envelope.kind() {
        // A guest may use the core's names for ends of its own.
        _ if envelope.payload.guest_body().is_some() => return None,
        Kind::Guest(_) => return None,
        Kind::Prepare => format!("It asks {to} to refuse lower ballots, and to report its votes."),
        Kind::Promise => format!("It reports what {from} holds, which {to} must not overlook."),
        Kind::PromiseRange => format!("It gives {from}’s promise, and closes its report of votes."),
        Kind::Accept => format!("It asks for {to}’s vote: a value needs those of a write quorum."),
        Kind::Accepted => format!("It confirms {from}’s vote, for {to} to count."),
        Kind::Commit => format!("It tells {to} what is decided, which a vote alone does not show."),
        Kind::Learn => format!("It asks {to} for decisions that {from} lacks."),
        Kind::Nack => format!("It tells {to} that {from} has promised a higher ballot."),
        Kind::Heartbeat => format!("It keeps {to} from campaigning, and says how far {from} is."),
        Kind::Status => format!("It tells {to} which configuration and slot {from} has reached."),
        Kind::Checkpoint => format!("It carries {from}’s whole state, to bring {to} up to date."),
        Kind::Forward => format!("It passes a client’s call to {to}, for it to propose."),
        Kind::Reply => format!("It answers a call that came from {to}."),
        Kind::PreVote => {
            format!("It asks whether {to} would go along with a phase one, and binds nobody.")
        }
        Kind::PreVoteReply => format!("It tells {to} whether its phase one would be welcome."),
        Kind::HeartbeatAck => format!("It tells {to} that it is still followed."),
        Kind::CommitAck => format!("It tells {to} which decisions it need not repeat."),
        Kind::RelayCall => format!("It asks {to} to get a call to the leader."),
    })
}
