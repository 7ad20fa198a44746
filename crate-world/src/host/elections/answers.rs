//! Keeping a candidate to one answer from each voter.
//!
//! An answer to a `prepare` is several envelopes, and the node only counts them. If a copied `prepare`
//! is answered twice, a report from the second answer could stand in for a lost one from the first,
//! and hide a vote.

use stopsign_core::{Ballot, Slot};

use crate::envelope::Message;
use crate::limits::MAX_VOTERS;
use crate::node::NodeStatus;
use crate::time::Step;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Answers {
    /// The ballot and the first slot of the `prepare` in question.
    question: (Ballot, Slot),
    /// By the voter's index: the step that made the first of its answers to be heard.
    heard: [Option<Step>; MAX_VOTERS],
}

impl Answers {
    /// Whether `message`, made in `step`, is part of a second answer to the node's latest `prepare`.
    pub fn is_of_a_second(
        &mut self,
        voter: usize,
        message: &Message,
        step: Step,
        node: &NodeStatus,
    ) -> bool {
        let (Message::Promise { ballot, slot, .. }
        | Message::PromiseRange { ballot, first: slot, .. }) = *message
        else {
            return false;
        };
        let (first, last) = node.asked_slots;
        if ballot != node.ballot || !(first..=last).contains(&slot) {
            return false;
        } else if self.question != (ballot, first) {
            *self = Self { question: (ballot, first), ..Self::default() };
        }
        *self.heard[voter].get_or_insert(step) != step
    }
}
