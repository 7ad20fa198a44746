//! The actions of many events, taken one event at a time.

use super::actions::running;
use super::chaos::Chaos;
use super::clock::Clock;
use super::error::ActionError;
use super::interventions::select;
use crate::action::Action;
use crate::cluster::Cluster;
use crate::envelope::EnvelopeId;
use crate::event::{Cause, Refusal};
use crate::limits::MAX_TIME;
use crate::time::Millis;

/// What is left of the latest action.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Task {
    Done,
    /// The next to deliver is last.
    Deliver(Vec<EnvelopeId>),
    Tick {
        machine_index: usize,
        left: u32,
    },
    Settle,
    Run {
        until: Millis,
    },
    Chaos(Box<Chaos>),
}

impl Task {
    /// `None` for an action that is one event.
    pub fn of(action: &Action, cluster: &Cluster) -> Result<Option<Self>, ActionError> {
        let after = |time| {
            let end = cluster.now().checked_add(time).filter(|&end| end <= MAX_TIME);
            end.ok_or(ActionError::TooLong)
        };
        Ok(Some(match *action {
            Action::Deliver(ref selector) => {
                let mut ids = select(cluster, selector, false)?;
                ids.reverse();
                Self::Deliver(ids)
            }
            Action::Tick { at, count } => {
                Self::Tick { machine_index: running(cluster, at)?, left: count }
            }
            Action::Settle => Self::Settle,
            Action::Run(time) => Self::Run { until: after(time)? },
            Action::Step(_) => after(1).map(|_| Self::Run { until: MAX_TIME })?,
            Action::Chaos(time, mix) => {
                Self::Chaos(Box::new(Chaos::new(cluster, after(time)?, mix)))
            }
            _ => return Ok(None),
        }))
    }

    /// Lets its next event happen, and returns whether there was one. `refusal` is the action's own.
    #[inline]
    pub fn advance(
        &mut self,
        cluster: &mut Cluster,
        clock: &mut Clock,
        refusal: &mut Option<Refusal>,
    ) -> bool {
        match self {
            Self::Run { until } => clock.pass_time(cluster, *until),
            Self::Chaos(chaos) => chaos.advance(cluster, clock),
            _ => {
                let happened = self.advance_by_hand(cluster);
                if happened && matches!(self, Self::Deliver(_) | Self::Tick { .. }) {
                    *refusal = cluster.event().refusal.or(*refusal);
                }
                happened
            }
        }
    }

    #[inline(never)]
    fn advance_by_hand(&mut self, cluster: &mut Cluster) -> bool {
        let envelope = match self {
            Self::Done | Self::Run { .. } | Self::Chaos(_) => None,
            Self::Settle => match cluster.env.network.take_undelayed(cluster.env.now) {
                None => return cluster.finish_a_sync(),
                envelope => envelope,
            },
            Self::Deliver(ids) => ids.pop().and_then(|id| cluster.env.network.take(id)),
            Self::Tick { machine_index, left } => {
                let ticks = *left > 0 && cluster.machines[*machine_index].is_up;
                if ticks {
                    *left -= 1;
                    cluster.happen_at(*machine_index, Cause::Tick, |turn| turn.tick());
                }
                return ticks;
            }
        };
        envelope.map(|envelope| cluster.arrive(envelope)).is_some()
    }
}
