//! The stories and lessons that come with the page.

use stopsign_scenario::parse;

/// The page opens on the first.
pub const STORIES: [&str; 4] = [
    include_str!("../../www/stories/tour.scenario"),
    include_str!("../../www/stories/call.scenario"),
    include_str!("../../www/stories/owners.scenario"),
    include_str!("../../www/stories/learner.scenario"),
];

pub struct Listed {
    pub chapter: &'static str,
    pub slug: &'static str,
    pub text: &'static str,
}

/// In course order.
pub const LESSONS: &[Listed] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

pub fn index_of_lesson(slug: &str) -> Option<usize> {
    LESSONS.iter().position(|lesson| lesson.slug == slug)
}

/// For a text that cannot be read, the reason; opening it shows where.
pub fn title_of(text: &str) -> String {
    parse(text).map_or_else(|problem| problem.message, |scenario| scenario.setup.title.clone())
}
