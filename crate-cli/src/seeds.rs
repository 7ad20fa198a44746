//! `--seeds A..B`.

use std::ops::RangeInclusive;

/// Both ends are included.
pub fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let ends =
        text.split_once("..").and_then(|(first, last)| first.parse().ok().zip(last.parse().ok()));
    match ends {
        Some((first, last)) if first <= last => Ok(first..=last),
        _ => Err("write the first and the last seed, like 1..16".into()),
    }
}
