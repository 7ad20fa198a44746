//! Why a voter has just asked, answered, begun phase one or stepped down.

use stopsign_core::Reaction;
use stopsign_world::envelope::{Kind, Payload};
use stopsign_world::event::{Cause, Fact, Resignation};
use stopsign_world::host::Machine;
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;

use super::answer::{Explanation, Reason, answer, remark};
use super::elections::{canvass, last_had, silence, timeout, unheard_voters};
use super::inquiry::Inquiry;
use super::lag::unapplied;
use super::role::{skips_phase_one, unasked, why_phase_one};

/// `None` unless the latest event is a step towards or away from leading, short of phase one.
pub(super) fn about_leading(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Explanation> {
    let event = inquiry.world.event();
    let answered = event.envelope().filter(|envelope| envelope.kind() == Kind::PreVoteReply);
    let stepped_down = event.facts.iter().find_map(|fact| match *fact {
        Fact::SteppedDown(resignation) => why_stepped_down(inquiry, machine, resignation),
        _ => None,
    });
    let own_move = stepped_down.or_else(|| {
        event.outgoing().find_map(|sent| match (sent.payload, &event.cause) {
            (Payload::PreVote { .. }, Cause::Tick) => Some(why_asked(inquiry, machine)),
            (Payload::PreVoteReply { stands_by, .. }, _) => {
                why_answered(inquiry, machine, stands_by.is_none())
            }
            _ => None,
        })
    });
    own_move.or_else(|| answered.and_then(|_| why_held_back(inquiry, machine)))
}

/// `None` unless it is asking for consent.
pub(super) fn why_held_back(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Explanation> {
    let reasons = canvass(inquiry, machine);
    let question = format!("Why does {} not {}?", machine.id, aim(machine));
    (!reasons.is_empty()).then(|| answer(question, reasons))
}

fn aim(machine: &Machine) -> &'static str {
    if machine.can_campaign() { "campaign" } else { "revoke" }
}

/// What a voter whose time is up has been waiting for.
fn awaited(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Reason> {
    match machine.can_campaign() {
        true => silence(inquiry, machine),
        false => unapplied(inquiry, machine.applied() + 1, machine),
    }
}

fn why_asked(inquiry: Inquiry<'_>, machine: &Machine) -> Explanation {
    let mut reasons = awaited(inquiry, machine);
    reasons.extend(inquiry.retold(inquiry.now()));
    reasons.extend(timeout(inquiry, machine));
    reasons.push(remark(
        "Asking raises no ballot and binds nobody, so a voter that could not win disturbs no one.",
    ));
    answer(format!("Why does {} ask before it may {}?", machine.id, aim(machine)), reasons)
}

fn why_answered(inquiry: Inquiry<'_>, machine: &Machine, consents: bool) -> Option<Explanation> {
    let (id, request) = (machine.id, inquiry.world.event().envelope()?);
    let mut reasons = Vec::from_iter(inquiry.retold(request.sent_in));
    if consents {
        reasons.extend(silence(inquiry, machine));
    } else if machine.outlook(inquiry.world.now())?.hears.is_some() && !machine.is_proposer() {
        let signs = [Kind::Heartbeat, Kind::Prepare, Kind::Accept];
        reasons.extend(last_had(inquiry, machine, &signs).map(|(line, _)| line));
    }
    reasons.extend(inquiry.retold(inquiry.now()));
    reasons.push(remark(match consents {
        true => "Consent is no promise: nothing is written, and others may have it too.".into(),
        false => {
            format!("A higher ballot from {} would only undo work that is going on.", request.from)
        }
    }));
    let verb = if consents { "consent" } else { "decline" };
    Some(answer(format!("Why does {id} {verb}?"), reasons))
}

fn why_stepped_down(
    inquiry: Inquiry<'_>,
    machine: &Machine,
    resignation: Resignation,
) -> Option<Explanation> {
    let (id, node) = (machine.id, machine.node()?);
    let mut reasons = Vec::new();
    if resignation == Resignation::NothingChosen {
        reasons.push(remark(format!("{id} has waited too long for slot {}.", node.prefix + 1)));
        reasons.extend(unapplied(inquiry, node.prefix + 1, machine));
    } else {
        let signs = [Kind::HeartbeatAck, Kind::Accepted];
        reasons.extend(last_had(inquiry, machine, &signs).map(|(line, _)| line));
        let unheard = listed(unheard_voters(inquiry, node));
        reasons.extend(
            (!unheard.is_empty())
                .then(|| remark(format!("Nothing from {unheard} can reach {id}."))),
        );
        reasons.push(remark(format!(
            "A write quorum is {} of {}, and fewer have lately acknowledged its ballot.",
            node.membership().quorums().write,
            node.membership().ids().len()
        )));
    }
    reasons.push(remark(
        "Its heartbeats would hold off the election that can replace it, so it stops sending them.",
    ));
    Some(answer(format!("Why did {id} step down?"), reasons))
}

pub(super) fn why_campaigned(inquiry: Inquiry<'_>, machine: &Machine) -> Explanation {
    let (event, id) = (inquiry.world.event(), machine.id);
    let mut reasons = match (&event.cause, event.reaction) {
        (Cause::StuckLeader, _) | (_, Reaction::BeganRevoking) => {
            unapplied(inquiry, machine.applied() + 1, machine)
        }
        (Cause::Tick | Cause::Arrived(_), _) => silence(inquiry, machine),
        _ => Vec::new(),
    };
    reasons.extend(why_phase_one(inquiry, id, inquiry.now()));
    reasons.extend(match event.cause {
        Cause::Tick => inquiry.blame(Rule::AskBeforeCampaign, "it sought nobody’s consent first"),
        Cause::StuckLeader => inquiry.blame(Rule::StepDown, "it does not make way for another"),
        Cause::Arrived(_) => timeout(inquiry, machine),
        Cause::Succession => Some(remark(
            "After a handover the lowest id campaigns at once. Each other voter waits a little longer, in case that one is missing.",
        )),
        _ => None,
    });
    if skips_phase_one(inquiry, id) {
        reasons.push(remark(unasked()));
        return answer(format!("Why did {id} begin to revoke?"), reasons);
    }
    reasons.push(remark(
        "Before it may propose in that ballot, a read quorum must promise it and report its votes.",
    ));
    answer(format!("Why did {id} begin phase one?"), reasons)
}
