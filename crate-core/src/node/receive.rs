//! The checks that every envelope passes, and the way to the role that handles it.

use super::Node;
use super::gathering::{RangeAnswer, Report};
use crate::ids::raise;
use crate::rules::Rule;
use crate::sink::Call;
use crate::{Batch, Effects, Envelope, Error, LogEntry, Message, NodeId, Sink, Slot};

impl<E: LogEntry, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Takes one envelope. One of another configuration is refused and changes nothing.
    #[inline]
    pub fn step<'a, const CAPACITY: usize>(
        &mut self,
        envelope: &Envelope<E>,
        effects: &'a mut Effects<E, CAPACITY>,
    ) -> Batch<'a, E> {
        self.call(effects, |node, out| node.receive(envelope, out))
    }

    /// Like [`Node::step`], and quicker, for a host that is a [`Sink`].
    #[inline]
    pub fn step_into(
        &mut self,
        envelope: &Envelope<E>,
        sink: &mut impl Sink<E>,
    ) -> Result<(), Error> {
        self.run(&mut Call::new(sink), |node, out| node.receive(envelope, out))
    }

    #[inline(always)]
    pub(super) fn receive(
        &mut self,
        envelope: &Envelope<E>,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        let Envelope { configuration_id, from, to, ref message } = *envelope;
        // Ballots start afresh in each configuration, so a stranger's would look like our own.
        if configuration_id != self.configuration() && self.enforces(Rule::ConfigurationCheck) {
            return Err(Error::ConfigurationMismatch);
        }
        if to != self.id() {
            return Err(Error::WrongRecipient);
        }
        let member = self.membership().index_of(from);
        if member.is_none() && !self.settings.proposers.contains(&from) {
            return Err(Error::NotMember);
        }
        match *message {
            Message::Commit { slot, ref value } => self.on_commit(from, slot, value, out),
            Message::Accept { ballot, slot, ref value } => {
                self.require_acceptor()?;
                self.on_accept(from, ballot, slot, value, out)
            }
            Message::Accepted { ballot, slot, decided_through } => {
                self.hear_of_progress(member, decided_through)?;
                self.on_accepted(member.ok_or(Error::NotMember)?, ballot, slot, out)
            }
            _ => self.receive_outside_phase_two(from, member, message, out),
        }
    }

    /// Apart, so that the three messages that a command takes need not pay for these.
    #[inline(never)]
    fn receive_outside_phase_two(
        &mut self,
        from: NodeId,
        member: Option<usize>,
        message: &Message<E>,
        out: &mut Call<impl Sink<E>>,
    ) -> Result<(), Error> {
        self.hear_of_progress(member, message.implied_progress())?;
        let member = member.ok_or(Error::NotMember);
        match *message {
            Message::Accept { .. } | Message::Accepted { .. } | Message::Commit { .. } => {
                unreachable!("these are of phase two")
            }
            Message::Prepare { ballot, first, last, scope } => {
                self.require_acceptor()?;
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
                self.require_acceptor()?;
                self.on_heartbeat(from, ballot, decided_through, out)
            }
        }
    }

    /// Notes how far the sender has got. A learner notes it too, and then refuses the message.
    #[inline]
    fn hear_of_progress(&mut self, member: Option<usize>, progress: Slot) -> Result<(), Error> {
        if let Some(member) = member {
            raise(&mut self.peers[member].progress, progress);
        }
        self.require_proposing().or(Err(Error::LearnerMessageForbidden))
    }

    #[inline]
    fn require_acceptor(&self) -> Result<(), Error> {
        match self.is_voter() {
            true => Ok(()),
            false if self.only_proposes() => Err(Error::NotVoter),
            false => Err(Error::LearnerMessageForbidden),
        }
    }
}
