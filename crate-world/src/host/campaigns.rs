//! Joins a machine's `elections` to its node: when the clock or another host makes it campaign.

use stopsign_core::{Ballot, Reaction, Role};

use super::elections::Wish;
use super::environment::{Environment, Outcome};
use super::machine::Machine;
use super::replica::STUCK_LEADER_PATIENCE;
use super::routes::leader_route;
use super::{driver, forwards};
use crate::envelope::{Envelope, Payload};
use crate::event::Cause;
use crate::node::{Advice, Input};
use crate::rule::Rule;

/// The rules under which the host, and not the node, decides what a timeout leads to.
const HOST_MINDS_TIMEOUTS: [Rule; 3] = [Rule::AskBeforeCampaign, Rule::StepDown, Rule::BackOff];

/// Straight to phase one, with nobody asked.
pub(super) fn campaign(machine: &mut Machine, env: &mut Environment) -> Outcome {
    if let Some(elector) = &mut machine.elector {
        elector.note_campaign();
    }
    driver::ask(machine, Input::Campaign, env)
}

pub(super) fn campaign_in_round(
    machine: &mut Machine,
    round: u64,
    env: &mut Environment,
) -> Outcome {
    driver::ask(machine, Input::CampaignInRound(round), env)?;
    if let Some(elector) = &mut machine.elector {
        elector.note_campaign();
        elector.forget_answers();
    }
    Ok(())
}

pub(super) fn tick_by_clock(machine: &mut Machine, env: &mut Environment) -> Outcome {
    if !env.enforces(Rule::StepDown)
        && machine.replica.runs_out_of_patience(STUCK_LEADER_PATIENCE, env.now)
    {
        env.event.cause = Cause::StuckLeader;
        return campaign(machine, env);
    }
    machine.disk.sync(env);
    let Some(elector) = &mut machine.elector else {
        let holds_own_elections = machine.guest().is_some();
        return if holds_own_elections { driver::ask(machine, Input::Tick, env) } else { Ok(()) };
    };
    elector.before_tick(&mut machine.replica, env);
    if !HOST_MINDS_TIMEOUTS.into_iter().any(|rule| env.enforces(rule)) {
        return driver::ask(machine, Input::Tick, env);
    }
    driver::ask(machine, Input::PassiveTick, env)?;
    match (&mut machine.elector, env.event.reaction) {
        (Some(elector), Reaction::TimedOut) => {
            let wish = elector.on_timeout(&mut machine.replica, env);
            grant(wish, machine, env)
        }
        _ => Ok(()),
    }
}

/// An envelope from another elector of the same configuration.
pub(super) fn receive(
    machine: &mut Machine,
    envelope: &Envelope,
    env: &mut Environment,
) -> Outcome {
    let Machine { elector: Some(elector), replica, .. } = machine else { return Ok(()) };
    let from = envelope.from;
    match envelope.payload {
        Payload::PreVote { asked_at } => elector.on_pre_vote(from, asked_at, replica, env),
        Payload::PreVoteReply { asked_at, stands_by, promised } => {
            let answer = (asked_at, stands_by.is_none(), promised);
            let wish = elector.on_pre_vote_reply(from, answer, replica, env);
            return grant(wish, machine, env);
        }
        Payload::HeartbeatAck { ballot, prefix } => {
            elector.note_support(from, ballot, replica, env);
            if env.enforces(Rule::GoQuiet) {
                replica.advise(Advice::Progress(from, prefix));
            }
        }
        _ => {}
    }
    Ok(())
}

fn grant(wish: Wish, machine: &mut Machine, env: &mut Environment) -> Outcome {
    if wish == Wish::Nothing {
        return Ok(());
    }
    // The event is told by the phase one that begins, and not by what led up to it.
    env.event.reaction = Reaction::Idle;
    driver::ask(machine, Input::BeginPhaseOne, env)
}

/// Does the first that is due: newcomers' checkpoints, the campaign, or a call that waited.
pub(super) fn see_to_succession(machine: &mut Machine, env: &mut Environment) -> Outcome {
    env.event.cause = Cause::Succession;
    let Machine { succession: Some(succession), contacts, replica, .. } = machine else {
        return Ok(());
    };
    if !succession.newcomers.is_empty() {
        succession.newcomers.drain(..).for_each(|id| contacts.bridge(id, 0, replica, env));
        Ok(())
    } else if succession.take_campaign(env.now) {
        campaign(machine, env)
    } else {
        let id = succession.waiting_calls.remove(0);
        forwards::pass_on(machine, id, env)
    }
}

/// After each event of a new configuration, sets the succession's timer or ends it.
pub(super) fn review_succession(machine: &mut Machine, env: &Environment) {
    let Machine { succession, replica, elector, .. } = machine;
    let Some(pending) = succession else { return };
    let node = replica.status();
    if node.is_some_and(|node| node.promised != Ballot::NONE) {
        pending.stand_aside();
    }
    let route = leader_route(replica, elector.as_deref(), env.setup.rules);
    let has_route = route.is_some_and(|route| route.to != replica.id || replica.is_proposer());
    pending.set_timer(has_route, env.now);
    // Its part is over once it leads or follows a leader, or if it has no part in elections.
    let has_begun = node
        .is_none_or(|node| node.role == Role::Leader || node.rotates || !node.is_voter)
        || matches!(env.event.reaction, Reaction::Followed | Reaction::Voted);
    succession.take_if(|pending| has_begun && pending.due.is_none());
}
