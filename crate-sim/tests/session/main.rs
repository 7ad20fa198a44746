//! What the page is built on: histories, sessions, links and opened traces.

mod clicker;
mod clicks;
mod corpus;
mod exploring;
mod link;
mod trace;
