//! A call that does not go straight to a working leader: who passed it on, or which rule is missed.

use stopsign_core::Ballot;
use stopsign_scenario::history::{Mark, Summary};
use stopsign_world::catalog::CallId;
use stopsign_world::envelope::{Envelope, Kind};
use stopsign_world::host::Machine;
use stopsign_world::rule::Rule;

use super::answer::Reason;
use super::elections::{awaiting_succession, leading_in_vain};
use super::envelope::{Fate, fate_of, fates_of};
use super::inquiry::{Inquiry, Past};

/// The last step in which the gateway asked others to pass the call on.
pub(super) fn last_relay(inquiry: Inquiry<'_>, id: CallId) -> Option<Past> {
    let (gateway, book) =
        (inquiry.world.catalog().call(id).gateway, inquiry.world.observer().calls.get(id));
    let steps = book.opened_in..=book.ended_in.unwrap_or(inquiry.now());
    let by_gateway = |summary: &Summary| summary.call() == Some(id) && summary.envelope().is_none();
    inquiry.latest(Some(gateway), steps, &by_gateway, &|then| {
        then.event().sent().any(|sent| sent.kind() == Kind::RelayCall)
    })
}

/// That request, and what the first voter to get it did; or why none did.
pub(super) fn relay(inquiry: Inquiry<'_>, id: CallId) -> Vec<Reason> {
    let Some(then) = last_relay(inquiry, id) else { return Vec::new() };
    let is_request = |sent: &&Envelope| sent.kind() == Kind::RelayCall;
    let requests: Vec<_> = then.event().sent().filter(is_request).cloned().collect();
    let taken =
        requests.iter().filter_map(|request| fate_of(inquiry, request)).find(Fate::was_taken);
    let outcome = match taken {
        Some(fate) => Vec::from_iter(inquiry.retold(fate.step)),
        None => fates_of(inquiry, &requests),
    };
    inquiry.retold(then.steps()).into_iter().chain(outcome).collect()
}

/// What keeps an open call from a working leader, where a rule has a say in it.
pub(super) fn hindrance(inquiry: Inquiry<'_>, id: CallId) -> Option<Reason> {
    let world = inquiry.world;
    let (gateway, open) = world
        .machines()
        .filter(|own| own.can_campaign())
        .find_map(|own| Some((own, own.open_calls().iter().find(|open| open.id == id)?)))?;
    let (who, own) = (gateway.id, gateway.configuration_id());
    let in_use =
        open.live_route().filter(|route| route.configuration == own && open.grace.is_none());
    let Some(to) = in_use.map(|route| route.to) else {
        return awaiting_succession(inquiry, gateway);
    };
    let stranded =
        world.machine(to).and_then(Machine::node).and_then(|node| leading_in_vain(inquiry, node));
    if stranded.is_some() {
        return stranded;
    }
    if inquiry.cut_between(who, to).or(inquiry.cut_between(to, who)).is_some() {
        return inquiry.blame(
            Rule::RelayCalls,
            format!("{who} tries no way round the cut between it and {to}"),
        );
    }
    let highest = gateway.outlook(world.now())?.followed;
    let opened_in = world.observer().calls.get(id).opened_in;
    let deed = if highest != Ballot::NONE && highest.node() != to && to != who {
        format!("{who} sends to {to}, although it has seen {}’s ballot {highest}", highest.node())
    } else {
        let won = inquiry.last_marked(to, opened_in..=inquiry.now(), Mark::Elected)?;
        let of_call = |summary: &Summary| summary.call() == Some(id);
        if inquiry.steps_on(Some(who), won..=inquiry.now(), &of_call).next().is_some()
            || open.resend_at.is_some()
        {
            return None;
        }
        format!("{who} does not send it again now that {to} is elected anew")
    };
    inquiry.blame(Rule::FollowHighestBallot, deed)
}
