//! The scenarios that come with the page.

/// The page opens on the first.
pub const STORIES: [&str; 4] = [
    include_str!("../../www/stories/tour.scenario"),
    include_str!("../../www/stories/call.scenario"),
    include_str!("../../www/stories/owners.scenario"),
    include_str!("../../www/stories/learner.scenario"),
];
