//! Sentences for what keeps a leader in office, and for the ways round one that cannot be reached.

use stopsign_core::{NodeId, Reaction};
use stopsign_world::catalog::CallId;
use stopsign_world::envelope::Kind;
use stopsign_world::event::{Fact, Resignation};
use stopsign_world::rule::Rule;
use stopsign_world::text::listed;

use super::teller::Teller;
use super::{strong, timeout_of};

/// Those that the event sends this kind to.
pub(super) fn addressees(teller: &Teller<'_>, kind: Kind) -> String {
    listed(teller.event.outgoing().filter(|sent| sent.kind() == kind).map(|sent| sent.to))
}

fn rotates(teller: &Teller<'_>) -> bool {
    teller.machine.node().is_some_and(|node| node.rotates)
}

/// `None` for a tick on which it neither steps down nor asks.
pub(super) fn at_tick(teller: &Teller<'_>) -> Option<String> {
    let (who, steps_down) = (teller.who, strong("steps down"));
    let resignation = teller.find(|fact| match *fact {
        Fact::SteppedDown(Resignation::NoQuorum) => {
            Some(format!("{who} no longer hears a quorum, so it {steps_down}."))
        }
        Fact::SteppedDown(Resignation::NothingChosen) => {
            Some(format!("{who} gets nothing chosen, so it {steps_down}."))
        }
        _ => None,
    });
    let (asked, asks) = (addressees(teller, Kind::PreVote), strong("asks"));
    resignation.or_else(|| {
        let slot = teller.machine.node()?.prefix + 1;
        (!asked.is_empty()).then(|| match rotates(teller) {
            true => format!("{who} has waited too long for slot {slot}, and {asks} {asked} whether it may revoke."),
            false => format!("{who}’s timer runs out, so it {asks} {asked} whether it may campaign."),
        })
    })
}

/// A tick on which it only acknowledges.
pub(super) fn acknowledging(teller: &Teller<'_>) -> Option<String> {
    let last = teller.event.outgoing().last()?;
    let what = match last.kind() {
        Kind::HeartbeatAck => "heartbeat",
        Kind::CommitAck => "repeated decision",
        _ => return None,
    };
    Some(format!("{} acknowledges {}’s {what}, and says how far it has got.", teller.who, last.to))
}

/// `stands_by` is in the answer, if it gave one.
pub(super) fn answering(
    teller: &Teller<'_>,
    from: NodeId,
    stands_by: Option<Option<NodeId>>,
) -> String {
    let (who, declines) = (teller.who, strong("declines"));
    match (stands_by, rotates(teller)) {
        (None, _) => format!("{who} has no vote, and ignores {from}’s {}.", strong(Kind::PreVote)),
        (Some(None), true) => {
            format!("{who} knows of no other revoker, so it {} {from} revoke.", strong("lets"))
        }
        (Some(None), false) => {
            format!("{who} hears no other leader, so it {} {from} campaign.", strong("lets"))
        }
        (Some(Some(id)), true) if id == who => {
            format!("{who} is revoking already, so it {declines} {from}’s request.")
        }
        (Some(Some(id)), false) if id == who => {
            format!("{who} still leads, so it {declines} {from}’s request.")
        }
        (Some(Some(id)), _) => {
            format!("{who} still hears {id}, so it {declines} {from}’s request.")
        }
    }
}

/// An answer that begins no phase one.
pub(super) fn answered(teller: &Teller<'_>, from: NodeId, stands_by: Option<NodeId>) -> String {
    let who = teller.who;
    let no = format!("{who} gets a {} from {from}", strong("no"));
    match stands_by {
        Some(id) if id != from => format!("{no}, which still hears {id}."),
        Some(_) if rotates(teller) => format!("{no}, which is revoking already."),
        Some(_) => format!("{no}, which still leads."),
        None if is_asking(teller) => {
            format!("{who} gets a {} from {from}, and waits for those of a quorum.", strong("yes"))
        }
        None => format!("{who} no longer needs {from}’s consent."),
    }
}

pub(super) fn is_asking(teller: &Teller<'_>) -> bool {
    teller.machine.outlook(teller.world.now()).is_some_and(|outlook| outlook.is_asking)
}

/// After a space, how long a phase one has that a quorum has just consented to.
pub(super) fn time_allowed(teller: &Teller<'_>) -> String {
    match timeout_of(teller.machine) {
        Some(timeout) if !teller.is_off(Rule::BackOff) => format!(" Its timeout is now {timeout}."),
        Some(timeout) => teller.blaming(Rule::BackOff, &format!("its timeout stays {timeout}")),
        None => String::new(),
    }
}

/// What it did with a call of another gateway's that it has not proposed.
pub(super) fn go_between(teller: &Teller<'_>, from: NodeId, call: CallId) -> String {
    let (who, name) = (teller.who, teller.call(call));
    let onward = teller
        .find(|fact| if let Fact::PassedOn(_, route) = *fact { Some(route.to) } else { None });
    match onward {
        Some(leader) => format!("{who} {} {name} from {from} on to {leader}.", strong("passes")),
        None if teller.event.outgoing().any(|sent| sent.kind() == Kind::Reply) => {
            format!("{who} has applied {name} already, and sends {from} its result.")
        }
        None if teller.machine.is_proposer() => {
            format!("{who} has {name} already, and does not propose it again.")
        }
        None if teller
            .machine
            .outlook(teller.world.now())
            .is_some_and(|own| own.hears.is_none()) =>
        {
            format!("{who} hears no leader, so it cannot pass on {name} for {from}.")
        }
        None => format!("{who} can do nothing for {name}, which {from} asks it to pass on."),
    }
}

/// The start of a configuration, apart from its first campaign and proposals.
pub(super) fn succession(teller: &Teller<'_>) -> Option<String> {
    let (who, newcomers) = (teller.who, addressees(teller, Kind::Checkpoint));
    let passed = teller.find(|fact| match *fact {
        Fact::PassedOn(call, route) => Some(format!(
            "{who} {} {} on to {}, which it takes for the new leader.",
            strong("passes"),
            teller.call(call),
            route.to
        )),
        _ => None,
    });
    passed.or_else(|| match teller.event.reaction {
        Reaction::Campaigned => None,
        _ if newcomers.is_empty() => {
            let configuration = teller.machine.configuration_id();
            Some(format!(
                "{who} sees to the start of configuration {configuration}, and has nothing to send."
            ))
        }
        _ => Some(format!(
            "{who} sends its {} to {newcomers}, without waiting to be asked.",
            strong("checkpoint")
        )),
    })
}
