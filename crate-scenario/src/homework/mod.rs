//! A lesson as homework: the copy that students get, and the marks for what they hand in.

mod copy;
mod grading;

pub use copy::{students_copy, with_answers};
pub use grading::{Homework, Marks};
