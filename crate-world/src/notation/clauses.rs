//! The pieces that statements are written from.

use std::fmt::Display;

use stopsign_core::{NodeId, Quorums};

/// `1 2 3`.
pub fn ids(ids: &[NodeId]) -> String {
    ids.iter().map(|id| id.0.to_string()).collect::<Vec<_>>().join(" ")
}

pub(super) fn sizes(Quorums { read, write }: Quorums) -> String {
    format!("read {read} write {write}")
}

/// ` keyword value`, or nothing.
pub fn part(keyword: &str, value: Option<impl Display>) -> String {
    let space = if keyword.is_empty() { "" } else { " " };
    value.map(|value| format!("{space}{keyword} {value}")).unwrap_or_default()
}
