//! Calls on a range of slots.
//!
//! No rule of the protocol is here. A slot goes through the same code as a call of its own would.
//! The slots after it that those rules cannot tell from it are then given its outcome.

use heapless::vec::VecView;

use super::{Node, Seal, Tally};
use crate::effects::Lists;
use crate::range_effects::Stretch;
use crate::sink::Call;
use crate::window::{Marks, Window, row_of};
use crate::{Envelope, Error, Head, LogEntry, RangeBatch, RangeEffects, Ranged, Reaction, Slot};

/// All that the rules of phase two can see of one slot, but for its value.
#[derive(Clone, Copy)]
struct Look {
    slot: Slot,
    /// `None` unless it is a tenant.
    marks: Option<Marks>,
    /// `None` unless this node drives it.
    tally: Option<Tally>,
    /// The prefix, the horizon and the last slot proposed.
    cursors: [Slot; 3],
}

impl<E: LogEntry<Command: Clone>, const MEMBERS: usize, const WINDOW: usize, const CHUNK: usize>
    Node<E, MEMBERS, WINDOW, CHUNK>
{
    /// Does what [`Node::propose_batch`] does, and gives the results as ranges.
    ///
    /// ```
    /// use stopsign_core::*;
    ///
    /// type Line = Entry<u64>;
    ///
    /// #[derive(Default)]
    /// struct Host {
    ///     journal: Vec<Ranged<Record<Line>, Vec<u64>>>,
    ///     network: Vec<Ranged<Envelope<Line>, Vec<u64>>>,
    ///     applied: Vec<Released<Line>>,
    /// }
    ///
    /// impl Host {
    ///     fn finish<T>(&mut self, batch: RangeBatch<'_, Line, T>) -> Result<T, Error> {
    ///         for range in batch.writes() {
    ///             range.with_clone(|copy| self.journal.push(copy));
    ///         }
    ///         // A real host syncs here.
    ///         let output = batch.confirm_durable();
    ///         for range in output.messages {
    ///             range.with_clone(|copy| self.network.push(copy));
    ///         }
    ///         output.released.for_each(|range| self.applied.extend(range.singles()));
    ///         output.outcome
    ///     }
    /// }
    ///
    /// let (ids, mut effects) = ([1, 2, 3].map(NodeId), RangeEffects::<Line>::new());
    /// let members = Membership::new(&ids)?;
    /// let mut hosts: Vec<(Node<Line>, Host)> = Vec::new();
    /// for id in ids {
    ///     let settings = Settings::voter(id, ConfigurationId(1), members.clone())?;
    ///     hosts.push((Node::new(settings), Host::default()));
    /// }
    /// let settle = |hosts: &mut [(Node<Line>, Host)], effects: &mut RangeEffects<Line>| {
    ///     while let Some(range) = hosts.iter_mut().find_map(|(_, host)| host.network.pop()) {
    ///         let (node, host) = &mut hosts[usize::from(range.head.to.0) - 1];
    ///         host.finish(node.step_range(&range, effects))?;
    ///     }
    ///     Ok::<(), Error>(())
    /// };
    ///
    /// let (leader, host) = &mut hosts[0];
    /// host.finish(leader.campaign(&mut effects).into())?;
    /// settle(&mut hosts, &mut effects)?;
    /// let (leader, host) = &mut hosts[0];
    /// host.finish(leader.propose_range(&[7; 64], &mut effects))?;
    /// assert_eq!(host.network.len(), 2, "one envelope for each peer");
    /// settle(&mut hosts, &mut effects)?;
    /// assert!(hosts.iter().all(|(_, host)| host.applied.len() == 64));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn propose_range<'a, const CAPACITY: usize>(
        &mut self,
        commands: &[E::Command],
        effects: &'a mut RangeEffects<E, CAPACITY>,
    ) -> RangeBatch<'a, E, heapless::Vec<Slot, CHUNK>> {
        self.call_on_range(effects, |node, out, tails| {
            node.admit_batch(commands.len())?;
            let mut slots = heapless::Vec::new();
            while let Some((command, later)) = commands[slots.len()..].split_first() {
                let (value, before) = (E::command(command.clone()), node.look_at(node.frontier));
                let (is_plain, start) = (node.is_plain(&before, Some(&value)), out.sink.lengths());
                let slot = node.propose_entry(&value, out)?;
                let most = if is_plain { later.len() } else { 0 };
                let alike = node.repeat(&before, start, most, later, out, tails);
                slots.extend(slot..slot + 1 + alike as u64);
            }
            Ok(slots)
        })
    }

    /// Does what [`Node::step`] would do for each of the range's [singles](Ranged::singles) in
    /// turn, and gives the results as ranges. One that is not [well formed](Ranged::is_well_formed),
    /// or is longer than a chunk, is refused with [`Error::InvalidSlot`] and changes nothing.
    pub fn step_range<'a, const CAPACITY: usize>(
        &mut self,
        range: &Ranged<Envelope<E>, impl AsRef<[E::Command]>>,
        effects: &'a mut RangeEffects<E, CAPACITY>,
    ) -> RangeBatch<'a, E> {
        let (more, commands) = (range.tail.slots(), range.tail.commands());
        self.call_on_range(effects, |node, out, tails| {
            if !range.is_well_formed() || more >= CHUNK {
                return Err(Error::InvalidSlot);
            }
            let (mut outcome, mut offset, mut shifted) = (Ok(()), 0, None);
            while offset <= more {
                let single =
                    if offset == 0 { &range.head } else { shifted.insert(range.single(offset)) };
                out.begin();
                let subject = single.subject().filter(|_| offset < more);
                let before = subject.map(|(slot, value)| (node.look_at(slot), value));
                let before = before.filter(|(before, value)| node.is_plain(before, *value));
                let start = out.sink.lengths();
                let received = node.receive(single, out);
                if let (Some((before, _)), Ok(())) = (before, received) {
                    let later = commands.get(offset..).unwrap_or_default();
                    offset += node.repeat(&before, start, more - offset, later, out, tails);
                }
                offset += 1;
                outcome = outcome.and(received);
            }
            outcome
        })
    }

    #[inline(always)]
    fn call_on_range<'a, T, const CAPACITY: usize>(
        &mut self,
        effects: &'a mut RangeEffects<E, CAPACITY>,
        body: impl FnOnce(
            &mut Self,
            &mut Call<Lists<E, CAPACITY>>,
            &mut Tails<'_, E::Command>,
        ) -> Result<T, Error>,
    ) -> RangeBatch<'a, E, T> {
        let RangeEffects { heads, stretches, commands } = effects;
        stretches.clear();
        commands.clear();
        let heads =
            self.call(heads, |node, out| body(node, out, &mut Tails { stretches, commands }));
        RangeBatch::new(heads, stretches, commands)
    }

    fn look_at(&self, slot: Slot) -> Look {
        let tally = self.tallies[Window::<E, WINDOW>::position(slot)];
        Look {
            slot,
            marks: self.window.get(slot).map(|tenant| tenant.marks()),
            tally: (tally.slot == slot).then_some(tally),
            cursors: [self.prefix, self.horizon, self.frontier - 1],
        }
    }

    /// Whether the slot is in the window, and `value` is no rival to one that it holds.
    fn is_plain(&self, look: &Look, value: Option<&E>) -> bool {
        let held = self.window.get(look.slot).filter(|tenant| tenant.is_used());
        self.window.can_seat(look.slot, self.floor)
            && held.zip(value).is_none_or(|(held, value)| held.value == *value)
    }

    /// Gives the outcome of the slot that looked like `before` to at most `most` slots after it, for
    /// as long as they look the same, and returns how many. Its effects began at `start`. `later`
    /// has the commands for those slots, unless the call carries none.
    fn repeat<const CAPACITY: usize>(
        &mut self,
        before: &Look,
        start: [usize; 4],
        most: usize,
        later: &[E::Command],
        out: &mut Call<Lists<E, CAPACITY>>,
        tails: &mut Tails<'_, E::Command>,
    ) -> usize {
        let after = self.look_at(before.slot);
        let most = most.min(self.reach_of(before, &after, out.reaction));
        if most == 0 || !self.window.at(before.slot).is_used() {
            return 0;
        }
        let first_command = tails.commands.len();
        let count = if later.is_empty() {
            let announced = (out.sink.lengths() != start).then_some(&mut *tails.commands);
            self.repeat_count(before, &after, most, announced)
        } else {
            let count = self.repeat_values(before, &after, &later[..most]);
            tails.commands.extend_from_slice(&later[..count]).expect("a range fits a chunk");
            count
        };
        if count == 0 {
            return 0;
        }
        let last = before.slot + count as u64;
        let (heads, commands) = (start..out.sink.lengths(), first_command..tails.commands.len());
        let is_noted = tails.stretches.push(Stretch { heads, slots: count as u32, commands });
        assert!(is_noted.is_ok(), "a range fits a chunk");

        let [prefix, horizon, proposed] = core::array::from_fn(|cursor| {
            let has_moved = after.cursors[cursor] != before.cursors[cursor];
            if has_moved { last } else { after.cursors[cursor] }
        });
        (self.horizon, self.frontier) = (horizon, proposed + 1);
        if core::mem::replace(&mut self.prefix, prefix) != prefix {
            self.release(out);
        }
        count
    }

    /// How many of the next slots stand as this one did towards the window's end and each cursor.
    /// Owners and stop signs make slots differ, and so do refusals, which name a slot's own reason.
    fn reach_of(&self, before: &Look, after: &Look, reaction: Reaction) -> usize {
        use Reaction::*;
        let is_routine = matches!(
            reaction,
            Proposed
                | Voted
                | RepeatedVote
                | Counted { .. }
                | ReachedQuorum
                | Learned
                | AlreadyDecided
        );
        let released_others = after.cursors[0] > before.cursors[0].saturating_add(1);
        if !is_routine || released_others || self.rotates() || self.seal() != Seal::Open {
            return 0;
        }
        let mut last = self.window_end();
        for (was, is) in before.cursors.into_iter().zip(after.cursors) {
            if is != was && is != before.slot {
                return 0;
            } else if was >= before.slot {
                last = last.min(was);
            }
        }
        last.saturating_sub(before.slot) as usize
    }

    /// After a proposal, an `accept` or a `commit`, none of which goes by a slot's tally.
    #[inline(never)]
    fn repeat_values(&mut self, before: &Look, after: &Look, commands: &[E::Command]) -> usize {
        let (first, Some(marks)) = (before.slot + 1, after.marks) else { return 0 };
        let count = self.window.change_row(first, commands.len(), |tenants| {
            let (straight, wrapped) = commands.split_at(tenants[0].len());
            let mut slot = first;
            for (tenants, commands) in tenants.into_iter().zip([straight, wrapped]) {
                for (tenant, command) in tenants.iter_mut().zip(commands) {
                    let value = E::command(command.clone());
                    match before.marks {
                        _ if value.next_configuration().is_some() => {
                            return (slot - first) as usize;
                        }
                        // Within the window, a lower tenant is at or below the floor.
                        None if tenant.slot < slot => (tenant.slot, tenant.value) = (slot, value),
                        Some(model)
                            if model.is_used()
                                && tenant.is_like(slot, model)
                                && tenant.value == value => {}
                        _ => return (slot - first) as usize,
                    }
                    tenant.set_marks(marks);
                    slot += 1;
                }
            }
            commands.len()
        });
        if let Some(model) = after.tally.filter(|_| after.tally != before.tally) {
            let mut slots = first..Slot::MAX;
            for tallies in row_of(&mut self.tallies, first, count) {
                for (tally, slot) in tallies.iter_mut().zip(&mut slots) {
                    *tally = Tally { slot, ..model };
                }
            }
        }
        count
    }

    /// After an `accepted`. If that chose the slot, the others must hold commands to be `announced`.
    #[inline(never)]
    fn repeat_count(
        &mut self,
        before: &Look,
        after: &Look,
        most: usize,
        mut announced: Option<&mut VecView<E::Command>>,
    ) -> usize {
        let (Some((was, is)), Some((had, has))) =
            (before.marks.zip(after.marks), before.tally.zip(after.tally))
        else {
            return 0;
        };
        let first = before.slot + 1;
        let tallies = row_of(&mut self.tallies, first, most);
        self.window.change_row(first, most, |tenants| {
            let mut slot = first;
            for (tenants, tallies) in tenants.into_iter().zip(tallies) {
                for (tenant, tally) in tenants.iter_mut().zip(tallies) {
                    let announce = |list: &mut &mut VecView<_>| {
                        tenant
                            .value
                            .as_command()
                            .is_some_and(|held| list.push(held.clone()).is_ok())
                    };
                    if !tenant.is_like(slot, was)
                        || *tally != (Tally { slot, ..had })
                        || announced.as_mut().is_some_and(|list| !announce(list))
                    {
                        return (slot - first) as usize;
                    }
                    tenant.state = is.state;
                    (tally.voters, tally.votes) = (has.voters, has.votes);
                    slot += 1;
                }
            }
            most
        })
    }
}

struct Tails<'a, C> {
    stretches: &'a mut VecView<Stretch>,
    commands: &'a mut VecView<C>,
}
