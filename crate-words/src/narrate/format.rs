//! What a run's format means.

use stopsign_world::rule::Rules;

/// For a run of an older format, whose missing rules are not listed as switched off.
pub fn describe_format(rules: Rules) -> Option<&'static str> {
    (rules.format() == 1).then_some("Format 1: without the seven rules that came with format 2.")
}
