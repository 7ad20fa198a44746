//! What a candidate has been told in phase one.

use crate::membership::VoterSet;
use crate::rules::{Rule, Rules};
use crate::{Ballot, Error, LogEntry, Scope, Slot, SlotState};

/// What a member holds in one slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Report<E> {
    pub state: SlotState,
    pub vote: Ballot,
    pub value: E,
}

/// The fields of a `promise_range` that the candidate uses.
pub(super) struct RangeAnswer {
    pub first: Slot,
    pub last: Slot,
    pub reported: u64,
    pub more: bool,
    pub decided_through: Slot,
    pub trim_slot: Slot,
}

/// One member's answer for the current chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Answer {
    /// The first and last slot that `reported` is about.
    counted: (Slot, Slot),
    /// How many of those slots it has reported.
    heard: u32,
    reported: Option<u32>,
    more: bool,
}

impl Answer {
    fn counts(&self, slot: Slot) -> bool {
        (self.counted.0..=self.counted.1).contains(&slot)
    }

    fn is_complete(&self) -> bool {
        self.reported.is_some_and(|reported| self.heard >= reported)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gathering<E, const MEMBERS: usize, const CHUNK: usize> {
    pub first: Slot,
    pub last: Slot,
    /// `last`, or less if an owner could promise no further.
    pub promised_last: Slot,
    /// Once a read quorum is in, later reports must not change what is being driven.
    pub frozen: bool,
    pub continued: bool,
    pub highest_reported: Slot,
    /// The highest trim slot or prefix that anybody claimed in this campaign.
    pub highest_claim: Slot,
    claimed_prefixes: [Slot; MEMBERS],
    answers: [Answer; MEMBERS],
    slots: [(VoterSet, Option<Report<E>>); CHUNK],
}

impl<E: LogEntry, const MEMBERS: usize, const CHUNK: usize> Gathering<E, MEMBERS, CHUNK> {
    pub fn new() -> Self {
        Self {
            first: 0,
            last: 0,
            promised_last: 0,
            frozen: false,
            continued: false,
            highest_reported: 0,
            highest_claim: 0,
            claimed_prefixes: [0; MEMBERS],
            answers: [Answer::default(); MEMBERS],
            slots: core::array::from_fn(|_| (VoterSet::default(), None)),
        }
    }

    /// Forgets everything but the claims, which hold for the whole campaign.
    pub fn open_chunk(&mut self, first: Slot, last: Slot) {
        let Self { highest_claim, claimed_prefixes, .. } = *self;
        *self = Self {
            first,
            last,
            promised_last: last,
            highest_claim,
            claimed_prefixes,
            ..Self::new()
        };
        self.answers.iter_mut().for_each(|answer| answer.counted = (first, last));
    }

    /// Returns whether the report concerned this chunk.
    pub fn take_promise(
        &mut self,
        member: usize,
        slot: Slot,
        report: Report<E>,
        rules: Rules,
    ) -> Result<bool, Error> {
        if !(self.first..=self.last).contains(&slot) {
            return Ok(false);
        }
        if report.state == SlotState::Empty {
            return Err(Error::InvalidPromise);
        }
        let (heard, strongest) = &mut self.slots[(slot - self.first) as usize];
        let answer = &mut self.answers[member];
        answer.heard += u32::from(heard.insert(member) && answer.counts(slot));
        if report.replaces(strongest.as_ref(), rules)? {
            *strongest = Some(report);
            self.highest_reported = self.highest_reported.max(slot);
        }
        Ok(true)
    }

    /// Returns whether the answer concerned this chunk.
    pub fn take_range(
        &mut self,
        member: usize,
        answer: RangeAnswer,
        scope: Scope,
        rules: Rules,
    ) -> Result<bool, Error> {
        let current = answer.first == self.first;
        let malformed = answer.reported > CHUNK as u64 || answer.last < answer.first;
        let fits = answer.last == self.last || (scope == Scope::Bounded && answer.last < self.last);
        if malformed || (current && !fits) {
            return Err(Error::InvalidPromise);
        }
        let claimed = &mut self.claimed_prefixes[member];
        *claimed = answer.decided_through.max(*claimed);
        self.highest_claim = self.highest_claim.max(*claimed).max(answer.trim_slot);
        if current {
            self.answers[member].reported = Some(answer.reported as u32);
            self.answers[member].more = answer.more;
            self.promised_last = self.promised_last.min(answer.last);
            // An earlier answer may have reported a slot that this one's prefix has passed.
            let skipped =
                if rules.on(Rule::RepeatableAnswers) { answer.decided_through } else { 0 };
            self.count_only(member, (self.first.max(skipped.saturating_add(1)), answer.last));
        }
        Ok(current)
    }

    fn count_only(&mut self, member: usize, counted: (Slot, Slot)) {
        let answer = &mut self.answers[member];
        if core::mem::replace(&mut answer.counted, counted) != counted {
            let slots = (self.first..=self.last).zip(&self.slots);
            let heard =
                slots.filter(|(slot, (from, _))| from.contains(member) && answer.counts(*slot));
            answer.heard = heard.count() as u32;
        }
    }

    /// Freezes the chunk if enough answers are complete, and returns whether it is frozen.
    pub fn freeze(&mut self, read_quorum: u16) -> bool {
        if !self.frozen {
            let mut complete = self.answers.iter().filter(|answer| answer.is_complete());
            self.frozen = complete.clone().count() >= usize::from(read_quorum);
            self.continued = self.frozen && complete.any(|answer| answer.more);
        }
        self.frozen
    }

    pub fn has_answered(&self, member: usize) -> bool {
        self.answers[member].is_complete()
    }

    pub fn strongest_report(&self, slot: Slot) -> Option<&Report<E>> {
        self.slots[(slot - self.first) as usize].1.as_ref()
    }

    /// The member with the highest claimed prefix, the first on a tie, and that prefix.
    pub fn furthest_member(&self) -> (usize, Slot) {
        let claims = self.claimed_prefixes.iter().copied().enumerate();
        claims.fold((0, 0), |best, claim| if claim.1 > best.1 { claim } else { best })
    }
}

impl<E: Eq> Report<E> {
    fn replaces(&self, found: Option<&Self>, rules: Rules) -> Result<bool, Error> {
        use SlotState::Chosen;
        if !rules.on(Rule::AdoptVotes) {
            return Ok(false);
        }
        let Some(found) = found else { return Ok(true) };
        let differs = found.value != self.value;
        match (found.state, self.state) {
            (Chosen, Chosen) if differs => Err(Error::ConflictingCommit),
            (Chosen, _) => Ok(false),
            (_, Chosen) => Ok(true),
            _ if found.vote == self.vote && differs => Err(Error::ConflictingValue),
            // Only the highest vote can be the one that an earlier quorum chose (P2c).
            _ if rules.on(Rule::AdoptHighestVote) => Ok(self.vote > found.vote),
            _ => Ok(self.vote < found.vote),
        }
    }
}
