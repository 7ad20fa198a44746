//! The page's logic, driven by the messages that its buttons send.

mod acting;
mod coding;
mod comparing;
mod editing;
mod exporting;
mod formats;
mod homework;
mod keeping;
mod layouts;
mod lessons;
mod link_frame;
mod links;
mod monkey;
mod playing;
mod rules;
mod running;
mod stored;
mod tab;
mod user;
mod verdicts;
