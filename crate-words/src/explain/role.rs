//! Why a machine has its role, its ballot and its promise.

use stopsign_core::{Ballot, NodeId, Reaction, Role};
use stopsign_scenario::history::{Mark, Summary};
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::{Kind, Message, Payload};
use stopsign_world::event::{Cause, Record, Source};
use stopsign_world::host::Machine;
use stopsign_world::node::NodeView;
use stopsign_world::rule::Rule;
use stopsign_world::text::{counted, listed};
use stopsign_world::time::Step;

use super::answer::{Explanation, Reason, answer, remark};
use super::elections::{awaiting_succession, leading_in_vain, resignation, timeout};
use super::envelope::{answer_to, fates_of, last_sent};
use super::inquiry::{Inquiry, Past};
use crate::narrate::{kind_name, strong, votes_asked, with_off};

pub(super) fn why_down(inquiry: Inquiry<'_>, machine: &Machine) -> Explanation {
    let mut reasons = Vec::from_iter(inquiry.downfall(machine.id));
    reasons.push(remark(match &machine.disk.checkpoint {
        Some(saved) => format!(
            "A restart would find a checkpoint of C{} at slot {} and a journal of {}.",
            saved.configuration.id,
            saved.applied,
            counted(machine.disk.journal.len(), "record")
        ),
        None => "Its disk holds no checkpoint.".into(),
    }));
    answer(format!("Why is {} down?", machine.id), reasons)
}

pub(super) fn why_role(inquiry: Inquiry<'_>, node: NodeView<'_>) -> Explanation {
    let (id, ballot, own) = (node.id, node.ballot, node.configuration);
    let voters = node.membership().ids();
    let only_proposes = inquiry.world.machine(id).is_some_and(Machine::only_proposes);
    match node.role {
        Role::Follower if only_proposes && ballot != Ballot::NONE => answer(
            format!("Why does {id} not lead?"),
            vec![
                lost_ballot(inquiry, node),
                remark("A proposer campaigns again only when it is told to."),
            ],
        ),
        Role::Follower if only_proposes => answer(
            format!("Why is {id} a proposer?"),
            vec![
                remark(format!(
                    "The set-up names {id} to propose, and {own} has {} to vote.",
                    listed(voters)
                )),
                remark("A proposer campaigns when it is told to, and counts in no quorum."),
            ],
        ),
        Role::Follower if !node.is_voter => answer(
            format!("Why is {id} a learner?"),
            vec![
                remark(format!("{own} names {id} as a learner, and {} to vote.", listed(voters))),
                remark("A learner is told the decisions, and counts in no quorum."),
            ],
        ),
        Role::Leader => {
            answer(format!("Why does {id} lead with ballot {ballot}?"), election(inquiry, node))
        }
        Role::Preparing if skips_phase_one(inquiry, id) => {
            let mut reasons = Vec::from_iter(why_phase_one(inquiry, id, inquiry.now()));
            reasons.push(remark(unasked()));
            answer(format!("Why is {id} revoking?"), reasons)
        }
        Role::Preparing => {
            answer(format!("Why is {id} still in phase one?"), candidacy(inquiry, node))
        }
        Role::Follower if node.rotates => answer(
            format!("Why does {id} need no leader?"),
            vec![
                remark(format!("In {own}, the slots are owned in turn by {}.", listed(voters))),
                remark(
                    "In its own slots an owner proposes with round 0, which needs no phase one.",
                ),
            ],
        ),
        Role::Follower => answer(format!("Why is {id} a follower?"), following(inquiry, node)),
    }
}

/// Whether `id` is an owner that revokes without asking for votes.
pub(super) fn skips_phase_one(inquiry: Inquiry<'_>, id: NodeId) -> bool {
    let state = inquiry.world.machine(id).and_then(Machine::state);
    let configuration =
        state.map(|state| inquiry.world.catalog().configuration(state.configuration));
    inquiry.is_off(Rule::RevokeWithPhaseOne)
        && configuration.is_some_and(|configuration| configuration.mode == Mode::Rotating)
}

/// What an owner does in place of phase one.
pub(super) fn unasked() -> String {
    let rule = with_off(Rule::RevokeWithPhaseOne);
    format!("{rule}, it asks nobody for votes, and proposes no-ops at its next tick.")
}

/// What set off the last phase one of `id` up to step `until`.
pub(super) fn why_phase_one(inquiry: Inquiry<'_>, id: NodeId, until: Step) -> Option<Reason> {
    let then = inquiry.at(inquiry.last_marked(id, 0..=until, Mark::Campaigned)?)?;
    let promised = then.event().records().find_map(promised_in);
    let node = then.machine(id)?.node();
    let ballot = node.map(|node| node.ballot).or(promised)?;
    let cause = match (&then.event().cause, then.event().reaction) {
        (Cause::Arrived(_), Reaction::BeganRevoking) => {
            format!(
                "{id} had waited too long for slot {}, and a quorum consented",
                node?.prefix + 1
            )
        }
        (_, Reaction::BeganRevoking) => {
            format!("{id} had waited too long for slot {}", node?.prefix + 1)
        }
        (Cause::Campaign, _) => format!("{id} was told to campaign"),
        (Cause::StuckLeader, _) => format!("{id} led, but its log stood still"),
        (Cause::Succession, _) => format!(
            "{} had a quorum and no leader yet, and {id} was next in line",
            node?.configuration
        ),
        (Cause::Arrived(_), _) => {
            format!("{id}’s election timer had run out, and a quorum consented")
        }
        _ => format!("{id}’s election timer ran out"),
    };
    let is_unasked = then.event().reaction == Reaction::BeganRevoking
        && inquiry.is_off(Rule::RevokeWithPhaseOne);
    let deed = if is_unasked { "to revoke" } else { "phase one" };
    Some(inquiry.line(then.steps(), format!("{cause}, so it began {deed} with ballot {ballot}.")))
}

/// Those whose promises `node` has taken note of in its latest phase one, with the steps.
fn promisers_of(inquiry: Inquiry<'_>, node: NodeView<'_>, until: Step) -> (Vec<NodeId>, Vec<Step>) {
    let id = node.id;
    let began = inquiry.last_marked(id, 0..=until, Mark::Campaigned).unwrap_or(until);
    let (mut promisers, mut steps) = (Vec::from_iter(node.is_voter.then_some(id)), Vec::new());
    let closes = |summary: &Summary| summary.carries(Kind::PromiseRange);
    for then in
        inquiry.steps_on(Some(id), began..=until, &closes).map_while(|step| inquiry.at(step))
    {
        let event = then.event();
        let heeded = event.refusal.is_none() && event.reaction != Reaction::IgnoredStale;
        if let Some(envelope) =
            event.envelope().filter(|envelope| heeded && !promisers.contains(&envelope.from))
        {
            promisers.push(envelope.from);
            steps.push(event.step);
        }
    }
    promisers.sort_unstable();
    (promisers, steps)
}

/// Names a promise that arrived in one of `steps` and was for a ballot below `own`.
fn stale_promise(inquiry: Inquiry<'_>, own: Ballot, steps: &[Step]) -> Option<Reason> {
    steps.iter().find_map(|&step| {
        let then = inquiry.at(step)?;
        let envelope = then.event().envelope()?;
        let Payload::Core(Message::PromiseRange { ballot, .. }) = envelope.payload else {
            return None;
        };
        (ballot < own).then(|| {
            let (rule, from) = (with_off(Rule::FreshPromises), envelope.from);
            inquiry.line(
                step,
                format!("{rule}, {from}’s promise counted although it was for ballot {ballot}."),
            )
        })
    })
}

fn quorum_words(node: NodeView<'_>) -> String {
    format!(
        "a read quorum is {} of {}",
        node.membership().quorums().read,
        node.membership().ids().len()
    )
}

fn election(inquiry: Inquiry<'_>, node: NodeView<'_>) -> Vec<Reason> {
    let id = node.id;
    let Some(won) = inquiry.last_marked(id, inquiry.so_far(), Mark::Elected) else {
        return Vec::new();
    };
    let mut reasons = Vec::from_iter(why_phase_one(inquiry, id, won));
    let (promisers, lit) = promisers_of(inquiry, node, won);
    let stale = stale_promise(inquiry, node.ballot, &lit);
    let text = match stale {
        Some(_) => {
            format!("It counted the promises of {}; {}.", listed(promisers), quorum_words(node))
        }
        None => format!(
            "{} promised to refuse lower ballots; {}.",
            listed(promisers),
            quorum_words(node)
        ),
    };
    reasons.extend(inquiry.is_thorough().then(|| inquiry.line(won, text).lighting(lit)));
    reasons.extend(stale);
    let recovered = inquiry.at(won).map_or(Vec::new(), |then| {
        let votes = then.event().records().filter_map(|record| match record {
            Record::Vote { ballot, slot, value } if ballot == node.ballot => Some((slot, value)),
            _ => None,
        });
        if node.is_voter { votes.collect() } else { votes_asked(then.event()) }
    });
    reasons.extend(
        match recovered[..] {
            [] => None,
            [(slot, entry)] => Some(format!(
                "It had to settle slot {slot} first, and proposed {} there.",
                inquiry.name(entry)
            )),
            [(first, _), .., (last, _)] => {
                Some(format!("It had to settle the open slots from {first} to {last} first."))
            }
        }
        .map(|text| inquiry.line(won, text)),
    );
    let peers = inquiry
        .world
        .machines()
        .filter_map(Machine::node)
        .filter(|peer| peer.configuration == node.configuration);
    let rival = peers
        .filter(|peer| peer.role == Role::Leader && peer.ballot > node.ballot)
        .max_by_key(|peer| peer.ballot);
    reasons.extend(rival.map(|rival| {
        let text = format!(
            "{} leads too, with the higher ballot {}, but {id} has not stepped down yet.",
            rival.id, rival.ballot
        );
        inquiry.line(inquiry.last_marked(rival.id, inquiry.so_far(), Mark::Elected), text)
    }));
    reasons.extend(leading_in_vain(inquiry, node));
    reasons
}

fn candidacy(inquiry: Inquiry<'_>, node: NodeView<'_>) -> Vec<Reason> {
    let id = node.id;
    let mut reasons = Vec::from_iter(why_phase_one(inquiry, id, inquiry.now()));
    let began = reasons.first().and_then(|reason| reason.step).unwrap_or(inquiry.now());
    let (promisers, lit) = promisers_of(inquiry, node, inquiry.now());
    let counted = match promisers[..] {
        [] => "no promise yet".into(),
        [only] if only == id => "only its own promise".into(),
        [only] => format!("the promise of {only}"),
        _ => format!("the promises of {}", listed(&promisers)),
    };
    let text = format!("{id} has {counted}; {}.", quorum_words(node));
    reasons.extend(
        inquiry.is_thorough().then(|| inquiry.line(lit.last().copied(), text).lighting(lit)),
    );
    if promisers.len() >= node.membership().quorums().read.into() {
        reasons.push(remark(
            "It still waits for reports of votes, or for room in its window to settle them.",
        ));
        return reasons;
    }
    let silent = node.membership().ids().iter().filter(|voter| !promisers.contains(voter));
    let asked = silent.filter_map(|&to| {
        last_sent(inquiry, Kind::Prepare, (Some(id), to), None, began..=inquiry.now())
    });
    let awaited: Vec<_> = asked
        .map(|prepare| answer_to(inquiry, &prepare, Kind::PromiseRange).unwrap_or(prepare))
        .collect();
    reasons.extend(fates_of(inquiry, &awaited));
    let has_waited = inquiry.world.now() > inquiry.history.summary(began).time();
    let machine = inquiry.world.machine(id).filter(|_| has_waited);
    reasons.extend(machine.and_then(|machine| timeout(inquiry, machine)));
    reasons
}

/// When and why `id` made the promise `ballot`, for all slots or for one.
pub(super) fn why_promised(inquiry: Inquiry<'_>, id: NodeId, ballot: Ballot) -> Option<Reason> {
    let makes =
        |then: &Past| then.event().records().any(|record| promised_in(record) == Some(ballot));
    let steps = inquiry.lifetime(inquiry.world.machine(id)?.state()?.configuration);
    let then = inquiry.latest_marked(Some(id), steps, Mark::Promised.anywhere(), &makes)?;
    let occasion = match then.event().envelope() {
        Some(envelope) => format!(" on {}’s {}", envelope.from, strong(kind_name(envelope.kind()))),
        None if ballot.node() == id && skips_phase_one(inquiry, id) => {
            " when it began to revoke".into()
        }
        None if ballot.node() == id => " when it began phase one itself".into(),
        None => String::new(),
    };
    Some(inquiry.line(then.steps(), format!("{id} promised ballot {ballot}{occasion}.")))
}

fn lost_ballot(inquiry: Inquiry<'_>, node: NodeView<'_>) -> Reason {
    let id = node.id;
    let began = inquiry.last_marked(id, inquiry.so_far(), Mark::Campaigned);
    let outbid =
        began.and_then(|began| inquiry.last_marked(id, began..=inquiry.now(), Mark::GaveUpBallot));
    let text = format!("{id} gave up its ballot {} on hearing of a higher one.", node.ballot);
    resignation(inquiry, id).unwrap_or_else(|| inquiry.line(outbid, text))
}

fn following(inquiry: Inquiry<'_>, node: NodeView<'_>) -> Vec<Reason> {
    let (id, own) = (node.id, node.configuration);
    let mut reasons = Vec::new();
    if node.ballot == Ballot::NONE {
        let start =
            inquiry.latest_marked(Some(id), inquiry.so_far(), Mark::Loaded.anywhere(), &|then| {
                then.event()
                    .loaded()
                    .is_some_and(|(_, source)| !matches!(source, Source::CaughtUp { .. }))
            });
        let how = match start.as_ref().map(|then| &then.event().cause) {
            Some(Cause::Restart) => "restarted".into(),
            _ => format!("started in {own}"),
        };
        let text = format!("{id} {how} as a follower, and has not campaigned since.");
        reasons.push(inquiry.line(start.map(|then| then.steps()), text));
    } else {
        reasons.push(lost_ballot(inquiry, node));
    }
    reasons.extend(match node.promised {
        Ballot::NONE => Some(remark(format!("It holds no promise in {own}."))),
        promised => why_promised(inquiry, id, promised),
    });
    let Some(machine) = inquiry.world.machine(id) else { return reasons };
    let asks_first = !inquiry.is_off(Rule::AskBeforeCampaign) && !inquiry.world.is_recorded();
    let deed = if asks_first { "asks to campaign" } else { "campaigns" };
    let leader = machine.leader_in_view(inquiry.world.setup().rules);
    reasons.push(remark(match leader.filter(|&leader| leader != id) {
        Some(leader) => format!(
            "It takes {leader} for the leader, and {deed} only if its election timer runs out."
        ),
        None if machine.may_succeed() => {
            "It knows of no leader. As its configuration is new, it campaigns once a quorum has entered, unless a lower id does.".into()
        }
        None => format!("It knows of no leader, and {deed} when its election timer runs out."),
    }));
    reasons.extend(awaiting_succession(inquiry, machine));
    reasons.extend(timeout(inquiry, machine).filter(|_| inquiry.world.now() > 0));
    reasons
}

fn promised_in(record: Record) -> Option<Ballot> {
    match record {
        Record::Promise { ballot } | Record::PromiseAt { ballot, .. } => Some(ballot),
        _ => None,
    }
}
