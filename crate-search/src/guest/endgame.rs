//! Ways to bring harm to light. A wrong vote or count shows only once two nodes decide differently,
//! which chance alone seldom arranges.
//!
//! They go by what the nodes show and report, and by when envelopes were sent.

use stopsign_core::NodeId;

use super::flow::Flow;
use super::player::Player;
use super::situation::{Contest, Stance, contests};

/// Gets a slot decided with too few behind it, has its holders forget, and lets the others fill it.
pub(super) fn play_out(player: &mut Player) {
    let is_staged = player.random.one_in(6) && unseat(player).is_some();
    if is_staged || player.random.one_in(3) {
        come_back(player);
    }
    if is_staged || player.random.one_in(2) || decided_contest(player).is_none() {
        bluff(player);
    }
    let Some(contest) = decided_contest(player) else { return };
    if player.random.one_in(2) {
        haunt(player, &contest);
    }
    if player.random.one_in(6) {
        contest.holders().for_each(|id| player.reboot(id));
    }
    secede(player);
}

fn decided_contest(player: &mut Player) -> Option<Contest> {
    let mut decided = contests(player.world());
    decided.retain(|contest| contest.is_decided);
    (!decided.is_empty()).then(|| decided.swap_remove(player.random.below(decided.len())))
}

/// A leader's values reach one voter too few, and those that they missed elect another.
fn unseat(player: &mut Player) -> Option<()> {
    let at = player.choose().machine(|machine| machine.guest().is_some())?;
    let (others, minority) = player.others(at);
    let (missed, reached) = others.split_at_checked(minority + 1)?;
    let calm = |player: &Player, absent: &[NodeId]| Flow {
        stops_at_election: true,
        ..player.flow_without(absent)
    };
    player.campaign_hard(at, calm(player, &missed[1..]))?;
    let (ready, deaf) = (player.backlog_of(at, missed), player.random.one_in(2).then_some(at));
    let (flow, count) =
        (Flow { ready, deaf, ..player.flow_without(missed) }, 1 + player.random.below(4));
    player.propose(at, count);
    player.let_flow(flow);
    let successor = missed[player.random.below(missed.len())];
    player.campaign_hard(successor, calm(player, &[reached, &[at]].concat())).map(drop)
}

/// The last leader but one follows its successor for a moment, and then leads again.
fn come_back(player: &mut Player) -> Option<()> {
    let (successor, at) = (player.candidates[0]?, player.candidates[1]?);
    let absent = player.ids(|machine| machine.id != at && machine.id != successor);
    let flow =
        Flow { ready: player.backlog_of(successor, &absent), ..player.flow_without(&absent) };
    let count = player.random.below(2);
    player.propose(successor, count);
    player.let_flow(flow);
    let (others, minority) = player.others(at);
    let flow = Flow { stops_at_election: true, ..player.flow_without(&others[..minority]) };
    player.campaign_hard(at, flow).map(drop)
}

/// The latest candidate presses on with one voter too few, and with every old answer that is left
/// for it. Only a node that miscounts decides anything.
fn bluff(player: &mut Player) -> Option<()> {
    let at = player.candidates[0].filter(|&at| player.leads(at))?;
    let (mut others, minority) = player.others(at);
    // The fewer that come to hold the value, the easier it is to overlook.
    let rival = player.candidates[1].filter(|_| player.random.one_in(2));
    others.sort_by_key(|&id| Some(id) == rival);
    let absent = others.get(..=minority)?;
    let ready = [player.backlog_of(at, absent), player.leftovers_for(at)].concat();
    let mut flow = Flow { ready, stops_at_decision: true, ..player.flow_without(absent) };
    if player.random.one_in(4) {
        flow.copies = player.many_copies();
    }
    let count = player.random.below(3);
    player.propose(at, count);
    player.let_flow(flow);
    Some(())
}

/// Those that hold a decided value get what was sent to them before it was decided, mostly latest first.
fn haunt(player: &mut Player, contest: &Contest) {
    let decided_in = player.world().observer().choices.chosen(contest.slot).next();
    let decided_in = decided_in.and_then(|tally| tally.chosen_in);
    let old = player.run.world.network().moving().iter().filter(|envelope| {
        Some(envelope.sent_in) < decided_in && contest.holders().any(|id| id == envelope.to)
    });
    // One sender's envelopes can mend what another's would harm.
    let sender = player.random.pick(old.clone().map(|envelope| envelope.from));
    let sender = sender.filter(|_| !player.random.one_in(4));
    let old = old.filter(|envelope| sender.is_none_or(|sender| envelope.from == sender));
    let mut ready = Vec::from_iter(old.rev().map(|envelope| envelope.id));
    if player.random.one_in(2) {
        player.random.shuffle(&mut ready);
    }
    player.let_flow(Flow { ready, ..player.flow_without(&player.ids(|_| true)) });
}

/// The majority that knows least of a decided slot fills it, with nothing in its way. Returns the others.
pub(super) fn secede(player: &mut Player) -> Option<Vec<NodeId>> {
    let Contest { slot, mut stances, .. } = decided_contest(player)?;
    player.random.shuffle(&mut stances);
    stances.sort_by_key(|&(_, stance)| stance);
    let ids = Vec::from_iter(stances.iter().map(|&(id, _)| id));
    let (present, absent) = ids.split_at(ids.len() / 2 + 1);
    let leader = present.iter().find(|&&id| player.leads(id)).filter(|_| !player.random.one_in(3));
    let any = present[player.random.below(present.len())];
    let at = *leader.unwrap_or(if player.random.one_in(2) { &present[0] } else { &any });
    if leader.is_none() {
        let uninformed = stances.partition_point(|&(_, stance)| stance < Stance::Agrees);
        let has_won = uninformed < present.len()
            && ids[..uninformed].contains(&at)
            && player.random.one_in(3)
            && wins_by_cheating(player, at, &ids[uninformed..]);
        if !has_won {
            player.campaign_hard(at, player.flow_without(absent))?;
        }
    }
    let (flow, node) = (player.flow_without(absent), player.world().machine(at)?.node()?);
    let (used, prefix) = (node.highest_used_slot, node.prefix);
    match slot.saturating_sub(used).min(4) {
        0 if prefix >= slot => {}
        0 if player.random.one_in(2) => player.tick_until_it_sends(at),
        missing => player.propose(at, missing.max(1) as usize),
    }
    player.let_flow(flow);
    Some(absent.into())
}

/// A node that miscounts can win among too few, with copies and old answers.
fn wins_by_cheating(player: &mut Player, at: NodeId, absent: &[NodeId]) -> bool {
    let (ready, copies) = (player.leftovers_for(at), player.many_copies());
    let flow = Flow { ready, copies, stops_at_election: true, ..player.flow_without(absent) };
    player.campaign(at, flow).is_some() && player.leads(at)
}
