//! The checks that every envelope passes, and the way to the role that handles it.

use super::Node;
use super::gathering::{RangeAnswer, Report};
use crate::rules::Rule;
use crate::{Batch, Effects, Envelope, Error, LogEntry, Message};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Takes one envelope. One of another configuration is refused and changes nothing.
    pub fn step<'a, const CAPACITY: usize>(
        &mut self,
        envelope: &Envelope<E>,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| node.receive(envelope, out))
    }

    #[inline]
    fn receive<const CAPACITY: usize>(
        &mut self,
        envelope: &Envelope<E>,
        out: &mut Effects<E, CAPACITY>,
    ) -> Result<(), Error> {
        let Envelope { configuration_id, from, to, ref message } = *envelope;
        // Ballots start afresh in each configuration, so a stranger's would look like our own.
        if configuration_id != self.configuration() && self.enforces(Rule::ConfigurationCheck) {
            return Err(Error::ConfigurationMismatch);
        }
        if to != self.id() {
            return Err(Error::WrongRecipient);
        }
        let member = self.member_index(from);
        match (member, message.implied_progress()) {
            (Ok(member), Some(progress)) => {
                let peer = &mut self.peers[member];
                peer.progress = peer.progress.max(progress);
            }
            (Err(error), _) if !self.settings.proposers.contains(&from) => return Err(error),
            _ => {}
        }

        match *message {
            Message::Commit { slot, ref value } => self.on_commit(from, slot, value, out),
            _ if self.require_proposing().is_err() => Err(Error::LearnerMessageForbidden),
            Message::Accept { .. } | Message::Prepare { .. } | Message::Heartbeat { .. }
                if !self.is_voter() =>
            {
                Err(Error::NotVoter)
            }
            Message::Accept { ballot, slot, ref value } => {
                self.on_accept(from, ballot, slot, value, out)
            }
            Message::Accepted { ballot, slot, .. } => self.on_accepted(member?, ballot, slot, out),
            Message::Prepare { ballot, first, last, scope } => {
                self.on_prepare(from, ballot, first, last, scope, out)
            }
            Message::Promise { ballot, slot, vote, state, ref value } => {
                let report = Report { state, vote, value: value.clone() };
                self.on_phase_one_answer(ballot, out, |gathering, rules| {
                    gathering.take_promise(member?, slot, report, rules)
                })
            }
            Message::PromiseRange {
                ballot,
                first,
                last,
                reported,
                more,
                decided_through,
                trim_slot,
                ..
            } => {
                let answer =
                    RangeAnswer { first, last, reported, more, decided_through, trim_slot };
                let scope = self.scope();
                self.on_phase_one_answer(ballot, out, |gathering, rules| {
                    gathering.take_range(member?, answer, scope, rules)
                })
            }
            Message::Learn { from_slot, count } => self.on_learn(from, from_slot, count, out),
            Message::Nack { rejected, promised, .. } => self.on_nack(rejected, promised, out),
            Message::Heartbeat { ballot, decided_through } => {
                self.on_heartbeat(from, ballot, decided_through, out)
            }
        }
    }
}
