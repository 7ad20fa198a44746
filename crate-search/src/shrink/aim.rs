//! Playing a candidate, to see whether it still fails.

use std::rc::Rc;

use stopsign_core::NodeId;
use stopsign_world::action::{Action, Cut};
use stopsign_world::condition::Condition;
use stopsign_world::observer::Verdict;
use stopsign_world::world::World;

use crate::finding::Symptom;
use crate::origin::Origin;
use crate::schedule::{Hit, Played, Schedule, append, play};
use crate::stall::{STEPS_TO_SEE_A_STALL, STEPS_TO_SEE_PROGRESS, seems_to_stall, stalls};

/// Which failures may take the place of a symptom.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// It, or any violation that is no less grave.
    AsGrave,
    Same,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// The candidate would be of no use in any case.
    None,
    Hasty,
    Full,
}

impl Aim {
    /// What comes of `candidate`, whose first `played` actions led to `world`. Actions that make no
    /// sense are left out, and so are those after the failure. Its events are added to `steps`.
    /// A stall takes long to establish, so `effort` says how hard to look for one.
    pub fn try_out(
        self,
        symptom: Symptom,
        mut candidate: Schedule,
        (mut world, played): (World, usize),
        origin: &Origin,
        steps: &mut u64,
        effort: impl FnOnce(&Schedule) -> Effort,
    ) -> Option<Hit> {
        let mut is_endless = false;
        for action in candidate.actions.split_off(played) {
            if is_endless || self.violation(symptom, &world).is_some() {
                break;
            }
            let before = world.steps();
            let outcome = play(&mut world, &action);
            *steps += u64::from(world.steps() - before).max(1);
            // An action on a crowd of envelopes looks through them all for each.
            *steps += (world.network().in_flight() as u64).pow(2) / 256;
            is_endless = outcome == Played::Endless;
            match outcome {
                Played::Skipped => {}
                Played::Done => append(&mut candidate.actions, action),
                Played::Endless if symptom == Symptom::Endless => candidate.actions.push(action),
                Played::Endless | Played::OverLimit => return None,
            }
        }
        candidate.actions.retain_mut(|action| keep_to_machines_of(&world, action));
        let symptom = self.violation(symptom, &world).filter(|_| !is_endless).or_else(|| {
            let shows = world.observer().all_hold()
                && match symptom {
                    Symptom::Violation(_) => false,
                    Symptom::Endless => is_endless,
                    Symptom::Stall | Symptom::LeftBehind | Symptom::Outage => {
                        let is_stalled = match effort(&candidate) {
                            Effort::None => return None,
                            _ if symptom == Symptom::Outage => world.is_stalled(),
                            Effort::Hasty => seems_to_stall(&candidate, &world, origin),
                            Effort::Full => stalls(&candidate, &world, origin),
                        };
                        *steps +=
                            if is_stalled { STEPS_TO_SEE_A_STALL } else { STEPS_TO_SEE_PROGRESS };
                        is_stalled
                    }
                };
            shows.then_some(symptom)
        })?;
        Some(Hit { schedule: candidate, symptom })
    }

    fn violation(self, symptom: Symptom, world: &World) -> Option<Symptom> {
        match (self, symptom) {
            (Self::AsGrave, _) => Symptom::gravest_violation(world)
                .filter(|violation| violation.gravity() >= symptom.gravity()),
            (Self::Same, Symptom::Violation(check)) => {
                matches!(world.observer().verdict(check), Verdict::Violated(_)).then_some(symptom)
            }
            (Self::Same, _) => None,
        }
    }
}

/// `schedule` as a hit, if it fails in the same way as `model`. Its events are added to `steps`.
pub(super) fn failing_like(
    model: &Hit,
    schedule: Schedule,
    origin: &Origin,
    steps: &mut u64,
) -> Option<Hit> {
    let start = (origin.world(&schedule.setup)?, 0);
    let hit = Aim::Same.try_out(model.symptom, schedule, start, origin, steps, |_| Effort::Full);
    hit.filter(|hit| !origin.breaks_link_order(&hit.schedule, &model.schedule))
}

/// The world lets an action name a machine that it never has, but no text may. This takes such
/// machines out, which changes no run, and returns whether anything is left of the action.
fn keep_to_machines_of(world: &World, action: &mut Action) -> bool {
    let exists = |id: &NodeId| world.machine(*id).is_some();
    let keep = |ids: &mut Vec<NodeId>| {
        let means_all = ids.is_empty();
        ids.retain(exists);
        means_all || !ids.is_empty()
    };
    match action {
        Action::Cut(Cut::Partition(groups)) | Action::Unblock(Cut::Partition(groups)) => {
            let mut kept = groups.to_vec();
            kept.retain_mut(keep);
            *groups = kept.into();
            groups.len() > 1
        }
        Action::Set(condition) => match Rc::make_mut(condition) {
            Condition::Latency(links, _) | Condition::Loss(links, _) => {
                keep(&mut links.from) && keep(&mut links.to)
            }
            Condition::Clients(ids, _) => keep(ids),
            other => other.machines().iter().all(exists),
        },
        Action::Unblock(cut) => Action::Cut(cut.clone()).machines_mentioned().iter().all(exists),
        _ => action.machines_mentioned().iter().all(exists),
    }
}
