//! Removing actions so that the later ones still mean the same envelopes.
//!
//! A selector such as `accept to 2 number 3` picks another envelope once an earlier one is gone. Here an
//! envelope is known by the action that made it, and whatever is done to one that is not made goes too.

use stopsign_core::NodeId;
use stopsign_world::action::{Action, Intervention, Which};
use stopsign_world::envelope::{EnvelopeId, Kind};
use stopsign_world::world::World;

use super::spell_out::selector_for;
use crate::schedule::{Played, play, selector_of, with_selector};

/// The action that made an envelope, if that is among those in question, and what it is.
type Birth = (Option<usize>, Kind, NodeId, NodeId);

/// A world, with the births of its envelopes in sending order.
struct Registry {
    world: World,
    births: Vec<(Birth, EnvelopeId)>,
}

impl Registry {
    fn new(world: &World) -> Self {
        let mut registry = Self { world: world.clone(), births: Vec::new() };
        registry.note_births(None, None);
        registry
    }

    fn note_births(&mut self, maker: Option<usize>, after: Option<EnvelopeId>) {
        let first_new = self.births.len();
        let new = self.world.network().moving_since(after);
        self.births.extend(new.map(|new| ((maker, new.kind(), new.from, new.to), new.id)));
        self.births[first_new..].sort_unstable_by_key(|&(_, id)| id);
    }

    fn play(&mut self, index: usize, action: &Action) -> Played {
        let before = self.world.network().latest_id();
        let played = play(&mut self.world, action);
        self.note_births(Some(index), before);
        played
    }

    fn born(&self, birth: Birth) -> impl Iterator<Item = EnvelopeId> {
        self.births.iter().filter(move |&&(own, _)| own == birth).map(|&(_, id)| id)
    }

    /// The one envelope that `action` picks by its place: its birth, and how many had that before it.
    fn target_of(&self, action: &Action) -> Option<(Birth, usize)> {
        let selector = selector_of(action).filter(|selector| {
            matches!(selector.which, Which::Nth(_)) && selector.pattern.name.is_none()
        })?;
        let id = *self.world.network().select(selector, false).first()?;
        let &(birth, _) = self.births.iter().find(|&&(_, own)| own == id)?;
        Some((birth, self.born(birth).position(|own| own == id)?))
    }
}

/// `actions` without the first `count`. `world` is as it stands before them.
pub(super) fn excised(actions: &[Action], count: usize, world: &World) -> Vec<Action> {
    let (mut original, mut shorter) = (Registry::new(world), Registry::new(world));
    let (mut kept, mut uncopied) = (Vec::new(), Vec::new());
    for (index, action) in actions.iter().enumerate() {
        let target = original.target_of(action);
        original.play(index, action);
        if index < count && matches!(action, Action::Intervene(Intervention::Duplicate, _)) {
            uncopied.push((Some(index), target));
        }
        // What was done to a copy that is no longer made is done to its original.
        let copied =
            uncopied.iter().find(|(maker, _)| target.is_some_and(|(birth, _)| birth.0 == *maker));
        let same = match copied.map_or(target, |&(_, original)| original) {
            _ if index < count => None,
            Some((birth, place)) => {
                let id = shorter.born(birth).nth(place);
                id.and_then(|id| selector_for(&shorter.world, id))
                    .map(|own| with_selector(action, own))
            }
            None => Some(action.clone()),
        };
        kept.extend(same.filter(|action| shorter.play(index, action) != Played::Skipped));
    }
    kept
}
