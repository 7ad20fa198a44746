//! What the page is built on: histories, sessions, links and opened traces.

mod clicker;
mod clicks;
mod corpus;
mod exploring;
mod fuzzed;
mod fuzzing;
mod link;
mod replay;
mod trace;
