//! What the page's address names.

use crate::link::LinkError;
use crate::work::Work;

pub enum Address {
    Plain,
    /// A lesson of the course, by its slug.
    Lesson(String),
    Link(Result<Box<Work>, LinkError>),
}

impl Address {
    /// Whether a reload at this address should bring back `work`, which the tab held before it.
    pub(crate) fn resumes(&self, work: &Work) -> bool {
        match self {
            Self::Plain => work.lesson_slug().is_none(),
            Self::Lesson(slug) => work.lesson_slug() == Some(slug),
            Self::Link(Ok(linked)) => work.from_link == linked.from_link,
            Self::Link(Err(_)) => true,
        }
    }
}
