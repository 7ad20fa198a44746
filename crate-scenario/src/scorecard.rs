//! How the actions after a challenge stand against its goals. A lesson's check, the page and the
//! grader all keep score with this.

use stopsign_world::action::Action;
use stopsign_world::text::{counted, listed};
use stopsign_world::world::World;

use crate::cursor::keyword_of;
use crate::expectation::Expectation;
use crate::statement::Cue;

/// One for each of the cues that [`Cue::is_demand`] picks out, in their order.
#[derive(Clone, Debug, Default)]
pub struct Scorecard {
    demands: Vec<Demand>,
    actions: u32,
    was_passing_time: bool,
}

#[derive(Clone, Debug)]
enum Demand {
    Goal(Goal),
    MostActions(u32),
    Allow { cue: Cue, breach: Option<String> },
}

#[derive(Clone, Debug)]
struct Goal {
    claim: Expectation,
    /// It is to come true after the goal above it.
    follows: bool,
    /// Another follows it, so it need hold only for a moment.
    is_followed: bool,
    held: bool,
    stage: Stage,
}

/// Of a goal in an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Awaited,
    Reached,
    TooEarly,
}

/// The word that `allow` knows an action by. Both ways to let time pass go by `run`.
pub(crate) fn allowed_as(keyword: &str) -> &str {
    if keyword == "step" { "run" } else { keyword }
}

fn keyword_for(action: &Action) -> String {
    allowed_as(keyword_of(&action.to_string())).into()
}

impl Cue {
    /// Why `action` may not be used, if this is an `allow` that leaves it out.
    pub fn objection_to(&self, action: &Action) -> Option<String> {
        let Self::Allow(keywords) = self else { return None };
        let (own, quoted) =
            (keyword_for(action), keywords.iter().map(|keyword| format!("`{keyword}`")));
        (!keywords.contains(&&*own))
            .then(|| format!("`{own}` is not allowed, only {}", listed(quoted)))
    }
}

impl Scorecard {
    /// Takes a cue of the challenge, with the world that the challenge starts in.
    pub fn take(&mut self, cue: &Cue, start: &World) {
        let follows = matches!(cue, Cue::Then(_));
        if follows && let Some(Demand::Goal(above)) = self.demands.last_mut() {
            above.is_followed = true;
            if above.held && !above.follows {
                above.stage = Stage::Reached;
            }
        }
        self.demands.push(match cue {
            Cue::Goal(claim) | Cue::Then(claim) => {
                let held = !claim.is_a_trial() && claim.unmet_in(start).is_none();
                let (claim, stage) = (claim.clone(), Stage::Awaited);
                Demand::Goal(Goal { claim, follows, is_followed: false, held, stage })
            }
            Cue::MostActions(most) => Demand::MostActions(*most),
            Cue::Allow(_) => Demand::Allow { cue: cue.clone(), breach: None },
            _ => return,
        });
    }

    /// Takes an action as it begins. Each press of Step is one, so a row of them counts once.
    pub fn note_action(&mut self, action: &Action) {
        let is_passing_time = keyword_for(action) == "run";
        self.actions += u32::from(!(is_passing_time && self.was_passing_time));
        self.was_passing_time = is_passing_time;
        for demand in &mut self.demands {
            if let Demand::Allow { cue, breach: breach @ None } = demand {
                *breach = cue.objection_to(action);
            }
        }
    }

    pub fn actions(&self) -> u32 {
        self.actions
    }

    /// Takes the world after each step. Lower goals go first, so that one step cannot reach two.
    pub fn watch(&mut self, world: &World) {
        for index in (0..self.demands.len()).rev() {
            let (above, [Demand::Goal(goal), ..]) = self.demands.split_at_mut(index) else {
                continue;
            };
            if !(goal.follows || goal.is_followed) || goal.stage != Stage::Awaited {
                continue;
            }
            let held_before =
                std::mem::replace(&mut goal.held, goal.claim.unmet_in(world).is_none());
            let mut earlier = above.iter().rev().map_while(|demand| match demand {
                Demand::Goal(earlier) if earlier.is_followed => Some(earlier),
                _ => None,
            });
            if held_before || !goal.held {
                continue;
            } else if earlier.clone().all(|earlier| earlier.stage == Stage::Reached) {
                goal.stage = Stage::Reached;
            } else if !earlier.any(|earlier| earlier.claim == goal.claim) {
                goal.stage = Stage::TooEarly;
            }
        }
    }

    /// For each demand, what is the case instead if it is not met. Each is worked out when it is
    /// asked for.
    pub fn shortfalls(&self, world: &World) -> impl Iterator<Item = Option<String>> {
        self.demands.iter().map(|demand| self.shortfall(demand, world))
    }

    fn shortfall(&self, demand: &Demand, world: &World) -> Option<String> {
        match demand {
            Demand::Goal(goal) => match goal.stage {
                Stage::Reached if goal.is_followed => None,
                Stage::TooEarly => Some("it came true too early".into()),
                Stage::Awaited if goal.follows && goal.held => {
                    Some("it has not come true in its turn".into())
                }
                _ => goal.claim.unmet_in(world),
            },
            Demand::MostActions(most) => (self.actions > *most)
                .then(|| format!("it took {}", counted(self.actions as usize, "action"))),
            Demand::Allow { breach, .. } => breach.clone(),
        }
    }

    /// Whether every goal is met that takes no trial run to judge.
    pub(crate) fn meets_plain_goals(&self, world: &World) -> bool {
        self.demands.iter().all(|demand| match demand {
            Demand::Goal(goal) if !goal.claim.is_a_trial() => {
                self.shortfall(demand, world).is_none()
            }
            _ => true,
        })
    }

    /// The goals that do.
    pub(crate) fn trials(&self) -> impl Iterator<Item = &Expectation> {
        self.demands.iter().filter_map(|demand| match demand {
            Demand::Goal(goal) if goal.claim.is_a_trial() => Some(&goal.claim),
            _ => None,
        })
    }
}
