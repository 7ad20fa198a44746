use stopsign_world::rule::Rule;
use strum::VariantArray;

use crate::stopsign;

#[test]
fn each_rule_has_one_line_that_begins_with_its_name() {
    let listed = stopsign(&["rules"], "");
    assert_eq!((listed.status, listed.stdout.lines().count()), (0, Rule::VARIANTS.len()));
    for (line, rule) in listed.stdout.lines().zip(Rule::VARIANTS) {
        assert!(line.starts_with(&format!("{rule} ")), "{line}");
        assert!(line.contains(rule.protects()) && line.ends_with(rule.when_off()), "{line}");
    }
}
