//! What the page is built on: histories, sessions, links and opened traces.

mod clicker;
mod clicks;
mod corpus;
mod exploring;
mod fuzzed;
mod fuzzing;
mod guest_views;
mod names;
mod replay;
mod trace;

use stopsign_app::session::{SavedSession, Session};
use stopsign_scenario::history::History;

fn restored(saved: &SavedSession) -> Session {
    let histories = saved.branches.iter().map(|branch| History::of(&branch.scenario).unwrap());
    Session::restore(saved, histories.collect())
}
