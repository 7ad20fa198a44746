//! A voter's part in keeping one leader in office, from what it hears and from the clock.

use std::hash::{Hash, Hasher};

use stopsign_core::{Ballot, NodeId, Reaction, Role, Slot};

use super::answers::Answers;
use super::canvass::Canvass;
use super::following::Following;
use super::outlook::Outlook;
use super::patience::Patience;
use super::support::Support;
use crate::envelope::{Envelope, Message, Payload};
use crate::event::{Fact, Resignation};
use crate::host::environment::Environment;
use crate::host::replica::{Replica, STUCK_LEADER_PATIENCE};
use crate::node::{Advice, NodeStatus};
use crate::random::Random;
use crate::rule::Rule;
use crate::setup::Setup;
use crate::time::Millis;

/// It lasts for one life of one node.
#[derive(Clone, Debug)]
pub(in crate::host) struct Elector {
    following: Following,
    patience: Patience,
    support: Support,
    answers: Answers,
    canvass: Option<Canvass>,
    /// Both wait for the next tick, so that delivering by hand sends nothing new.
    heartbeat_to_acknowledge: Option<Ballot>,
    commits_to_acknowledge: Vec<NodeId>,
    needs_new_timeout: bool,
    prefix_at_last_tick: Slot,
}

/// What the host is to have the node do next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::host) enum Wish {
    Nothing,
    BeginPhaseOne,
}

/// Only the ballot that it follows can tell while no time passes.
impl Hash for Elector {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.following.ballot().hash(hasher);
    }
}

impl Elector {
    pub fn new(id: NodeId, setup: &Setup, now: Millis) -> Self {
        Self {
            following: Following::default(),
            patience: Patience::new(
                Random::new(setup.seed, ("elections", (id, now))),
                setup.timeout,
            ),
            support: Support::default(),
            answers: Answers::default(),
            canvass: None,
            heartbeat_to_acknowledge: None,
            commits_to_acknowledge: Vec::new(),
            needs_new_timeout: false,
            prefix_at_last_tick: 0,
        }
    }

    pub fn hash_rest(&self, hasher: &mut impl Hasher) {
        (self.following, &self.patience, self.canvass, self.needs_new_timeout).hash(hasher);
    }

    pub fn set_timeout(&mut self, range: (Millis, Millis)) {
        self.patience.set_range(range);
    }

    pub fn is_asking(&self) -> bool {
        self.canvass.is_some()
    }

    /// The highest ballot that it has seen.
    pub fn followed_ballot(&self) -> Ballot {
        self.following.ballot()
    }

    /// The leader or candidate that it has heard from too recently to doubt.
    pub fn hears(&self, now: Millis) -> Option<NodeId> {
        self.following.heard_since(now.saturating_sub(self.patience.shortest()))
    }

    /// The voters that have lately declined its `pre_vote`, and so hear a leader that it does not:
    /// a bit for each one's index.
    #[inline]
    pub fn go_betweens(&self, now: Millis) -> u16 {
        let Some(canvass) = &self.canvass else { return 0 };
        let since = now.saturating_sub(2 * self.patience.longest());
        canvass.answered(false, since).fold(0, |bits, voter| bits | 1 << voter)
    }

    pub fn outlook(&self, voters: &[NodeId], now: Millis) -> Outlook {
        let since = now.saturating_sub(self.patience.longest());
        let consenting = self.canvass.iter().flat_map(|canvass| canvass.answered(true, since));
        Outlook {
            followed: self.followed_ballot(),
            hears: self.hears(now),
            is_asking: self.is_asking(),
            consenting: consenting.map(|voter| voters[voter]).collect(),
            range: self.patience.range(),
            doublings: self.patience.doublings(),
            round_trip: self.patience.round_trip(),
        }
    }

    /// Whether the node is to be kept from a message. Runs of format 1 are stored as they were.
    #[inline]
    pub fn screens_out(
        &mut self,
        envelope: &Envelope,
        message: &Message,
        replica: &Replica,
        env: &Environment,
    ) -> bool {
        let is_answer = matches!(message, Message::Promise { .. } | Message::PromiseRange { .. });
        let mut is_of_a_second = || {
            let voter = replica.configuration()?.membership.index_of(envelope.from)?;
            Some(self.answers.is_of_a_second(voter, message, envelope.made_in, &replica.status()?))
        };
        is_answer && env.setup.rules.format() > 1 && is_of_a_second() == Some(true)
    }

    /// Takes a message of its configuration, which its node has just handled.
    #[inline]
    pub fn observe(
        &mut self,
        from: NodeId,
        message: &Message,
        replica: &Replica,
        env: &Environment,
    ) {
        use Reaction::{AlreadyDecided, Asked, Followed, Promised, Voted};
        match (*message, env.event.reaction) {
            (Message::Heartbeat { ballot, .. }, Followed | Asked) => {
                self.hear(ballot, env.now);
                if env.enforces(Rule::BackOff) {
                    self.needs_new_timeout |= self.patience.note_heartbeat(ballot, env.now);
                }
                self.heartbeat_to_acknowledge = Some(ballot);
            }
            (Message::Prepare { ballot, .. }, Promised) => self.hear(ballot, env.now),
            // A repeated `accept` may come from one that never hears the answer.
            (Message::Accept { ballot, .. }, Voted) if ballot.round() > 0 => {
                self.hear(ballot, env.now);
            }
            (Message::Accepted { ballot, .. }, _) => self.note_support(from, ballot, replica, env),
            (Message::Nack { promised, .. }, _) => self.following.hear_of(promised),
            (Message::Commit { .. }, AlreadyDecided)
                if env.enforces(Rule::GoQuiet) && !self.commits_to_acknowledge.contains(&from) =>
            {
                self.commits_to_acknowledge.push(from);
            }
            _ => {}
        }
    }

    /// Its part in a tick of the clock, before the node's.
    pub fn before_tick(&mut self, replica: &mut Replica, env: &mut Environment) {
        let Some(node) = replica.status() else { return };
        self.acknowledge(&node, replica, env);
        if std::mem::replace(&mut self.prefix_at_last_tick, node.prefix) != node.prefix {
            self.needs_new_timeout |= self.patience.note_progress();
        }
        self.canvass.take_if(|canvass| is_settled(canvass, &node));
        if node.role == Role::Leader
            && env.enforces(Rule::StepDown)
            && let Some(reason) = self.reason_to_step_down(&node, replica, env)
        {
            replica.advise(Advice::StepDown);
            env.note(Fact::SteppedDown(reason));
            self.back_off();
        }
        self.renew_timeout(replica, env);
    }

    pub fn on_timeout(&mut self, replica: &mut Replica, env: &mut Environment) -> Wish {
        let (Some(node), Some(configuration)) =
            (replica.status(), replica.configuration().cloned())
        else {
            return Wish::Nothing;
        };
        if node.role == Role::Leader {
            // A slot that it inherited stays undecided, which stepping down covers too.
            return if env.enforces(Rule::StepDown) {
                Wish::Nothing
            } else {
                self.attempt(replica, env)
            };
        } else if !env.enforces(Rule::AskBeforeCampaign) || configuration.larger_quorum() == 1 {
            return self.attempt(replica, env);
        }
        match self.canvass {
            // Asking disturbs nobody, so it need not slow down.
            Some(_) => self.patience.ease(),
            None => self.canvass = Some(Canvass::new(env.now, node.prefix)),
        }
        for &voter in configuration.voters().iter().filter(|&&voter| voter != node.id) {
            replica.send(voter, Payload::PreVote { asked_at: env.now }, env);
        }
        self.needs_new_timeout = true;
        self.renew_timeout(replica, env);
        Wish::Nothing
    }

    pub fn on_pre_vote(
        &self,
        from: NodeId,
        asked_at: Millis,
        replica: &Replica,
        env: &mut Environment,
    ) {
        let Some(node) = replica.status().filter(|node| node.is_voter) else { return };
        let is_busy = node.role == Role::Leader || node.rotates && node.role == Role::Preparing;
        let stands_by =
            if is_busy { Some(node.id) } else { self.hears(env.now).filter(|&id| id != from) };
        replica.send(
            from,
            Payload::PreVoteReply { asked_at, stands_by, promised: node.promised },
            env,
        );
    }

    pub fn on_pre_vote_reply(
        &mut self,
        from: NodeId,
        (asked_at, grants, promised): (Millis, bool, Ballot),
        replica: &mut Replica,
        env: &Environment,
    ) -> Wish {
        let (Some(node), Some(configuration)) = (replica.status(), replica.configuration()) else {
            return Wish::Nothing;
        };
        let Some(voter) = configuration.membership.index_of(from) else { return Wish::Nothing };
        let peers = configuration.larger_quorum() - 1;
        replica.advise(Advice::Ballot(promised));
        if env.enforces(Rule::BackOff) {
            self.patience.measure(voter, env.now - asked_at, peers);
        }
        self.canvass.take_if(|canvass| is_settled(canvass, &node));
        let Some(canvass) = &mut self.canvass else { return Wish::Nothing };
        canvass.take(voter, asked_at, grants, env.now);
        let since = env.now.saturating_sub(self.patience.longest());
        if canvass.answered(true, since).count() < peers {
            return Wish::Nothing;
        }
        self.attempt(replica, env)
    }

    pub fn note_support(
        &mut self,
        from: NodeId,
        ballot: Ballot,
        replica: &Replica,
        env: &Environment,
    ) {
        if let Some(voter) = replica.configuration().and_then(|own| own.membership.index_of(from)) {
            self.support.note(voter, ballot, env.now);
        }
    }

    /// Its node has begun phase one, so what it has asked so far is answered.
    pub fn note_campaign(&mut self) {
        self.canvass = None;
    }

    /// With `unique-ballots` off, its node can ask again under the same ballot.
    pub fn forget_answers(&mut self) {
        self.answers = Answers::default();
    }

    fn hear(&mut self, ballot: Ballot, now: Millis) {
        self.needs_new_timeout |= self.following.hear(ballot, now);
        self.canvass = None;
    }

    fn attempt(&mut self, replica: &mut Replica, env: &Environment) -> Wish {
        self.note_campaign();
        self.back_off();
        self.renew_timeout(replica, env);
        self.patience.measure_afresh();
        Wish::BeginPhaseOne
    }

    fn back_off(&mut self) {
        self.patience.back_off();
        self.needs_new_timeout = true;
    }

    fn renew_timeout(&mut self, replica: &mut Replica, env: &Environment) {
        if std::mem::take(&mut self.needs_new_timeout) && env.enforces(Rule::BackOff) {
            replica.advise(Advice::Timeout(self.patience.draw_ticks()));
        }
    }

    fn acknowledge(&mut self, node: &NodeStatus, replica: &Replica, env: &mut Environment) {
        let (prefix, is_wanted) =
            (node.prefix, env.enforces(Rule::StepDown) || env.enforces(Rule::GoQuiet));
        if let Some(ballot) = self.heartbeat_to_acknowledge.take().filter(|_| is_wanted) {
            replica.send(ballot.node(), Payload::HeartbeatAck { ballot, prefix }, env);
        }
        for peer in self.commits_to_acknowledge.drain(..) {
            replica.send(peer, Payload::CommitAck { prefix }, env);
        }
    }

    fn reason_to_step_down(
        &mut self,
        node: &NodeStatus,
        replica: &mut Replica,
        env: &Environment,
    ) -> Option<Resignation> {
        let membership = &replica.configuration()?.membership;
        let (own, voters) = (membership.index_of(node.id), membership.ids().len());
        let supporters =
            self.support.count(node.ballot, own, voters, self.patience.longest(), env.now);
        if supporters + usize::from(node.is_voter) < membership.quorums().write.into() {
            return Some(Resignation::NoQuorum);
        }
        let patience = STUCK_LEADER_PATIENCE + 2 * self.patience.round_trip();
        replica.runs_out_of_patience(patience, env.now).then_some(Resignation::NothingChosen)
    }
}

/// Whether what it was asking for has come about.
fn is_settled(canvass: &Canvass, node: &NodeStatus) -> bool {
    if node.rotates { node.prefix != canvass.prefix } else { node.role == Role::Leader }
}
