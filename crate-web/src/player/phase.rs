//! How far a player has got with its scenario.

use std::rc::Rc;

use stopsign_scenario::Problem;
use stopsign_world::time::Step;

pub enum Phase {
    /// The step to go to afterwards, if not the attribute's.
    Loading(Option<Step>),
    Showing,
    Failed(Trouble),
}

/// Why there is no run to show.
pub enum Trouble {
    /// With the text that it is in.
    Scenario(Problem, Rc<str>),
    Other(String),
}
