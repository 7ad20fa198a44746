//! The page's logic, driven by the messages that its buttons send.

mod comparing;
mod editing;
mod formats;
mod homework;
mod keeping;
mod lessons;
mod link_frame;
mod links;
mod monkey;
mod rules;
mod running;
mod stored;
mod tab;
mod user;
mod verdicts;
