//! What is on show: a step of the session, or of an opened trace.

use stopsign_app::link::Link;
use stopsign_pictures::picture::{ClusterScene, Drawable, SequenceFilter};
use stopsign_words::narrate::{FactGroup, Sentence, describe_facts};
use stopsign_world::time::Step;
use stopsign_world::world::World;

use super::Model;

impl Model {
    pub fn world(&self) -> &World {
        self.session.world()
    }

    pub fn shown(&self) -> &dyn Drawable {
        self.trace.as_ref().map_or(self.world(), |trace| trace.shown())
    }

    pub fn step(&self) -> Step {
        self.shown().step()
    }

    pub fn last_step(&self) -> Step {
        self.trace.as_ref().map_or(self.session.history().steps(), |trace| trace.history().steps())
    }

    pub fn title(&self) -> String {
        let title = self
            .trace
            .as_ref()
            .map_or_else(|| self.world().setup().title.clone(), |trace| trace.title());
        stopsign_world::text::harmless(&title)
    }

    /// Whether the step is background that the viewer has not asked to see.
    pub fn is_quiet(&self) -> bool {
        self.trace.is_none() && self.world().event().is_quiet() && !self.shows_quiet
    }

    pub fn sentence(&self) -> Sentence {
        self.shown().sentence(self.shows_quiet)
    }

    pub fn facts(&self) -> Vec<(FactGroup, String)> {
        self.trace
            .as_ref()
            .map_or_else(|| describe_facts(self.world()).collect(), |trace| trace.facts())
    }

    pub fn cluster_scene(&self) -> ClusterScene {
        self.shown().cluster_scene(self.selection, self.shows_quiet)
    }

    pub fn link(&self) -> Link {
        // An attempt ends before its challenge, so a link to an empty one would lose that.
        let (branch, selection) = match self.is_challenge_untried() {
            true => (0, None),
            false => (self.session.current_branch(), self.selection),
        };
        let scenario = self.session.branches()[branch].history.text();
        Link { scenario, step: self.step(), view: self.view, selection }
    }

    pub fn sequence_filter(&self) -> SequenceFilter {
        let past_of = self.filter.past_of.filter(|&step| step <= self.last_step());
        SequenceFilter { quiet: self.shows_quiet, past_of, ..self.filter.clone() }
    }

    /// The last step that `branch` shares with the one on show, unless their set-ups differ.
    pub fn parting_from(&self, branch: usize) -> Option<Step> {
        let (own, other) = (self.session.history(), &self.session.branches()[branch].history);
        let parting = own.parts_from(other);
        (parting > 0 || own.at(0).world.digest() == other.at(0).world.digest()).then_some(parting)
    }

    /// This model with another branch on show, at the same step or that branch's last.
    pub fn showing_branch(&self, branch: usize) -> Self {
        let mut other = self.clone();
        other.session.switch_to(branch, self.step());
        other
    }
}
