//! Lines on what a voter hears, whom it has asked and how long it waits.

use stopsign_core::{Ballot, NodeId, Role};
use stopsign_scenario::history::{Mark, Summary};
use stopsign_world::envelope::{Envelope, Kind, Payload};
use stopsign_world::event::Fact;
use stopsign_world::host::Machine;
use stopsign_world::node::NodeView;
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;
use stopsign_world::time::Span;

use super::answer::{Reason, remark};
use super::envelope::{Fate, answer_to, fate_of, fates_of};
use super::inquiry::{Inquiry, Past};
use crate::narrate::{article, code, strong, timeout_of};

/// The latest envelope of one of `kinds` to reach `machine` in its configuration, and its sender.
pub(super) fn last_had(
    inquiry: Inquiry<'_>,
    machine: &Machine,
    kinds: &[Kind],
) -> Option<(Reason, NodeId)> {
    let (id, steps) = (machine.id, inquiry.lifetime(machine.state()?.configuration));
    let carries = |summary: &Summary| kinds.iter().any(|&kind| summary.carries(kind));
    let then = inquiry.at(inquiry.steps_on(Some(id), steps, &carries).next_back()?)?;
    let (envelope, ago) = (then.event().envelope()?, Span(inquiry.world.now() - then.now()));
    let (from, kind) = (envelope.from, strong(envelope.kind()));
    let text = format!("{id} last had {} {kind} from {from}, {ago} ago.", article(envelope.kind()));
    Some((inquiry.line(then.steps(), text), from))
}

/// When `machine` last heard a leader, and what has silenced that one.
pub(super) fn silence(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Reason> {
    let last = last_had(inquiry, machine, &[Kind::Heartbeat]);
    let (id, rules) = (machine.id, inquiry.world.setup().rules);
    let leader = last.as_ref().map(|&(_, from)| from).or(machine.leader_in_view(rules));
    let cause = leader.filter(|&leader| leader != id).and_then(|leader| {
        let cut = inquiry.cut_between(leader, id).map(|cut| {
            remark(format!("{} is in force, so nothing from {leader} reaches {id}.", code(cut)))
        });
        inquiry.downfall(leader).or(cut).or_else(|| resignation(inquiry, leader))
    });
    last.map(|(line, _)| line).into_iter().chain(cause).collect()
}

/// The step in which `id` stepped down of its own accord, unless it has campaigned since.
pub(super) fn resignation(inquiry: Inquiry<'_>, id: NodeId) -> Option<Reason> {
    let began = inquiry.last_marked(id, inquiry.so_far(), Mark::Campaigned)?;
    let (steps, clue) = (began..=inquiry.now(), Mark::GaveUpBallot.anywhere());
    let steps_down = |then: &Past| then.has(|fact| matches!(fact, Fact::SteppedDown(_)));
    inquiry.retold(inquiry.latest_marked(Some(id), steps, clue, &steps_down)?.steps())
}

/// The other voters that are down or paused, or whose envelopes cannot reach `node`.
pub(super) fn unheard_voters(inquiry: Inquiry<'_>, node: NodeView<'_>) -> Vec<NodeId> {
    let is_unheard = |&voter: &NodeId| {
        let is_still =
            inquiry.world.machine(voter).is_some_and(|machine| !machine.is_up || machine.is_paused);
        voter != node.id && (is_still || inquiry.cut_between(voter, node.id).is_some())
    };
    node.membership().ids().iter().copied().filter(is_unheard).collect()
}

/// Why a leader that no write quorum can reach still leads. `None` for any other node.
pub(super) fn leading_in_vain(inquiry: Inquiry<'_>, node: NodeView<'_>) -> Option<Reason> {
    let (unheard, membership) = (unheard_voters(inquiry, node), node.membership());
    let is_stranded = membership.ids().len() - unheard.len() < membership.quorums().write.into();
    let plight = format!("{} cannot hear {}", node.id, listed(unheard));
    (node.role == Role::Leader && is_stranded && !inquiry.world.is_recorded()).then(|| {
        inquiry
            .blame(Rule::StepDown, format!("{plight} and leads on without a quorum"))
            .unwrap_or_else(|| {
                remark(format!("{plight}, and steps down if it goes on hearing no quorum."))
            })
    })
}

/// How long its timeout is, and what the next depends on.
pub(super) fn timeout(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Reason> {
    let (outlook, timeout) = (machine.outlook(inquiry.world.now())?, timeout_of(machine)?);
    let fixed = format!("its timeout stays {timeout}, however long answers take");
    inquiry.blame(Rule::BackOff, fixed).or_else(|| {
        let (least, most) = outlook.range;
        let steps = [
            Some(format!("draws from {} to {}", Span(least), Span(most))),
            (outlook.doublings > 0).then(|| {
                format!("multiplies by {} for its recent attempts", 1 << outlook.doublings)
            }),
            (outlook.round_trip > 0)
                .then(|| format!("adds two round trips of {}", Span(outlook.round_trip))),
        ];
        let recipe = listed(steps.into_iter().flatten());
        Some(remark(format!("Its timeout is now {timeout}. For the next, it {recipe}.")))
    })
}

/// How many other voters must consent to a phase one.
fn consents_needed(node: NodeView<'_>) -> u16 {
    let quorums = node.membership().quorums();
    quorums.read.max(quorums.write) - 1
}

/// What has come of its latest `pre_vote`s. Empty unless it is asking.
pub(super) fn canvass(inquiry: Inquiry<'_>, machine: &Machine) -> Vec<Reason> {
    let outlook = machine.outlook(inquiry.world.now()).filter(|outlook| outlook.is_asking);
    let Some((outlook, node)) = outlook.zip(machine.node()) else { return Vec::new() };
    let is_request = |sent: &&Envelope| sent.kind() == Kind::PreVote;
    let may_ask = |summary: &Summary| {
        summary.envelope().is_none() && summary.call().is_none() && !summary.is_quiet()
    };
    let asks = |then: &Past| then.event().sent().any(|sent| is_request(&sent));
    let mut reasons = Vec::new();
    if let Some(then) = inquiry.latest(Some(node.id), inquiry.so_far(), &may_ask, &asks) {
        reasons.extend(inquiry.retold(then.steps()));
        let (mut awaited, mut declining) = (Vec::new(), Vec::new());
        for request in then.event().sent().filter(is_request) {
            let last = answer_to(inquiry, request, Kind::PreVoteReply).unwrap_or(request.clone());
            let has_come = fate_of(inquiry, &last).as_ref().is_some_and(Fate::was_taken);
            match last.payload {
                Payload::PreVoteReply { stands_by: Some(leader), .. } if has_come => {
                    declining.push((leader, last));
                }
                Payload::PreVoteReply { .. } if has_come => {}
                _ => awaited.push(last),
            }
        }
        reasons.extend(declining.first().map(|(_, first)| {
            let mut leaders: Vec<_> = declining.iter().map(|&(leader, _)| leader).collect();
            leaders.sort_unstable();
            leaders.dedup();
            let voters = listed(declining.iter().map(|(_, reply)| reply.from));
            inquiry
                .line(first.sent_in, format!("{voters} declined, standing by {}.", listed(leaders)))
        }));
        reasons.extend(fates_of(inquiry, &awaited));
    }
    let has = if outlook.consenting.is_empty() {
        "none".into()
    } else {
        format!("that of {}", listed(outlook.consenting))
    };
    reasons.push(remark(format!(
        "To begin phase one it needs the consent of {} of the others, and it has {has}.",
        consents_needed(node)
    )));
    reasons
}

/// Why nobody has campaigned yet in a configuration that a handover began.
pub(super) fn awaiting_succession(inquiry: Inquiry<'_>, machine: &Machine) -> Option<Reason> {
    machine.state()?.handovers.first()?;
    let own = machine.node()?.configuration;
    let mut peers = inquiry.world.machines().filter_map(Machine::node);
    if peers.any(|peer| peer.configuration == own && peer.promised != Ballot::NONE) {
        return None;
    }
    inquiry
        .blame(Rule::QuickSuccession, format!("nobody campaigns in {own} until a timer runs out"))
}
