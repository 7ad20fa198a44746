//! The reducer: all that the page knows, in parts with one job each, and how messages change it.

mod acting;
mod code;
mod coding;
mod focus;
mod homework;
mod job;
mod layout;
mod loading;
mod message;
mod notices;
mod pace;
mod picking;
mod playback;
mod saving;
mod state;
mod study;
mod subject;
mod trace;
mod travel;
mod update;

pub use code::Code;
pub use focus::Focus;
pub use homework::{HandIn, students_copy, text_to_save};
pub use job::Job;
pub use layout::{Form, Layout};
pub use message::{Branching, Change, Coding, LessonMove, Load, Message, Move, Notify, Show};
pub use notices::Place;
pub use picking::{next_to_pick, shown_envelopes};
pub use playback::{Playback, SPEEDS};
pub use saving::{shared_work, whole_work};
pub use state::{Model, Version};
pub use study::{Study, is_lesson};
pub use trace::{OpenTrace, TraceVerdict, open_trace};
