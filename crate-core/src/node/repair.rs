//! Time, and making up for lost messages. Safety depends on none of it (*Paxos Made Simple*, §2.4).

use super::{Node, Role};
use crate::rules::Rule;
use crate::sink::Call;
use crate::{
    Ballot, Batch, Effects, Error, LogEntry, Message, NodeId, Reaction, ServeRange, Sink, Slot,
};

#[derive(Clone, Copy)]
pub(super) enum OnTimeout {
    BeginPhaseOne,
    Report,
}

/// Returns whether `counter` has reached `interval`, and if so starts it again.
pub(super) fn elapsed(counter: &mut u32, interval: u32) -> bool {
    let due = *counter >= interval;
    if due {
        *counter = 0;
    }
    due
}

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Lets one tick pass.
    pub fn tick<'a, const CAPACITY: usize>(
        &mut self,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| node.pass_tick(OnTimeout::BeginPhaseOne, out))
    }

    #[inline]
    pub(super) fn pass_tick(
        &mut self,
        on_timeout: OnTimeout,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        if self.require_proposing().is_err() {
            return Ok(());
        }
        let ticks = &mut self.ticks;
        for counter in [&mut ticks.election, &mut ticks.heartbeat, &mut ticks.resend] {
            *counter = counter.saturating_add(1);
        }
        let is_overdue = ticks.election >= self.settings.options.election_timeout_ticks;
        let timed_out = match self.role {
            Role::Preparing if !is_overdue => return self.settle_chunk(out),
            Role::Preparing if self.rotates() => self.give_up_revoking(out),
            _ if self.rotates() => self.tick_owner(out)?,
            Role::Leader => self.tick_leader(out),
            _ => is_overdue && self.is_voter() && self.campaign_enabled(),
        };
        match on_timeout {
            _ if !timed_out => Ok(()),
            OnTimeout::BeginPhaseOne if self.rotates() => self.revoke(out),
            OnTimeout::BeginPhaseOne => self.start_campaign(out),
            OnTimeout::Report => {
                (self.ticks.election, self.ticks.stall) = (0, 0);
                if self.rotates() {
                    self.role = Role::Follower;
                }
                out.conclude(Reaction::TimedOut)
            }
        }
    }

    /// Says that the link to `peer` is back, so that what it missed is repeated at once.
    pub fn reconnected<'a, const CAPACITY: usize>(
        &mut self,
        peer: NodeId,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            let member = node.member_index(peer)?;
            if peer == node.id() {
                return Err(Error::InvalidPeer);
            }
            if node.role == Role::Leader {
                node.resend_to(member, out);
            } else if node.leader_hint == Some(peer) {
                node.ask(peer, out);
            }
            Ok(())
        })
    }

    /// Asks `peer` for a chunk of decisions.
    pub fn request_catch_up<'a, const CAPACITY: usize>(
        &mut self,
        peer: NodeId,
        from_slot: Slot,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| {
            node.member_index(peer)?;
            if from_slot == 0 {
                return Err(Error::InvalidSlot);
            }
            node.send(peer, Message::Learn { from_slot, count: CHUNK as u64 }, out);
            out.conclude(Reaction::Asked)
        })
    }

    /// Returns whether it needs another phase one.
    fn tick_leader(&mut self, out: &mut Call<impl Sink<E>>) -> bool {
        let options = self.settings.options;
        self.ticks.gap = if self.is_caught_up() { 0 } else { self.ticks.gap + 1 };
        // Only another phase one fills an inherited gap whose holder has gone.
        if elapsed(&mut self.ticks.gap, options.election_timeout_ticks) {
            return true;
        }
        if elapsed(&mut self.ticks.heartbeat, options.heartbeat_interval_ticks) {
            let (ballot, decided_through) = (self.ballot, self.prefix);
            for peer in self.peer_ids() {
                self.send(peer, Message::Heartbeat { ballot, decided_through }, out);
            }
            out.reaction = Reaction::SentHeartbeats;
        }
        self.resend_if_due(out);
        false
    }

    pub(super) fn on_heartbeat(
        &mut self,
        from: NodeId,
        ballot: Ballot,
        decided_through: Slot,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        if self.is_outbid(ballot, self.promised) {
            return self.nack(from, ballot, self.promised, 0, out);
        }
        self.promise(ballot, out);
        self.follow(from, ballot);
        if decided_through > self.prefix {
            self.ask(from, out);
            return out.conclude(Reaction::Asked);
        }
        out.conclude(Reaction::Followed)
    }

    pub(super) fn resend_if_due(&mut self, out: &mut Call<impl Sink<E>>) {
        if elapsed(&mut self.ticks.resend, self.settings.options.resend_interval_ticks) {
            for member in 0..self.membership().ids().len() {
                if Some(member) != self.settings.index {
                    self.resend_to(member, out);
                }
            }
        }
    }

    pub(super) fn ask_if_ahead(&self, member: usize, out: &mut Call<impl Sink<E>>) {
        if self.peers[member].progress > self.prefix {
            self.ask(self.membership().ids()[member], out);
            out.reaction = Reaction::Asked;
        }
    }

    fn resend_to(&mut self, member: usize, out: &mut Call<impl Sink<E>>) {
        self.ask_if_ahead(member, out);
        let to = self.membership().ids()[member];
        let (progress, start) = (self.peers[member].progress, self.peers[member].resend_position);
        let (mut sent, mut next) = (0, 0);
        // A `prepare` or `learn` for later slots implies progress that its sender may not have made.
        let insists = self.enforces(Rule::ResendUntilChosen);
        let settled = if insists { progress.min(self.prefix) } else { progress };
        if start == 0 && settled >= self.window.highest_used() {
            return;
        }
        for position in (start..start + WINDOW).map(|position| position % WINDOW) {
            let (tenant, tally) = (&self.window.positions()[position], &self.tallies[position]);
            if !tenant.is_used() {
                continue;
            }
            let (slot, ballot) = (tenant.slot, tenant.vote);
            let is_driven = !tenant.is_chosen() && (tally.slot, tally.ballot) == (slot, ballot);
            let is_owed = match slot > progress {
                true => tenant.is_chosen() || is_driven,
                false => insists && is_driven && !tally.voters.contains(member),
            };
            if is_owed {
                let value = tenant.value.clone();
                let message = if tenant.is_chosen() {
                    Message::Commit { slot, value }
                } else {
                    Message::Accept { ballot, slot, value }
                };
                self.send(to, message, out);
                out.reaction = Reaction::Resent;
                sent += 1;
            }
            // A pass that neither wraps onto a used slot nor hits the limit starts over at 0.
            if position < start || sent == CHUNK {
                next = (position + 1) % WINDOW;
            }
            if sent == CHUNK {
                break;
            }
        }
        self.peers[member].resend_position = next;
    }

    pub(super) fn on_learn(
        &mut self,
        from: NodeId,
        first: Slot,
        count: u64,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        if first == 0 || count == 0 || count > CHUNK as u64 {
            return Err(Error::InvalidSlot);
        }
        let last = first.saturating_add(count - 1);
        if first <= self.floor {
            let count = last.min(self.floor) - first + 1;
            out.sink.serve(ServeRange { peer: from, first, count });
        }
        for tenant in self.window.range(first, last).filter(|tenant| tenant.is_chosen()) {
            self.send(
                from,
                Message::Commit { slot: tenant.slot, value: tenant.value.clone() },
                out,
            );
        }
        out.conclude(Reaction::Served)
    }
}
