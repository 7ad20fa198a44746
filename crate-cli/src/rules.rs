//! `stopsign rules`.

use stopsign_world::rule::Rule;
use strum::VariantArray;

use crate::console::Console;

pub fn run(console: &mut Console) {
    let width = Rule::VARIANTS.iter().map(|rule| rule.to_string().len()).max().unwrap_or(0);
    for rule in Rule::VARIANTS {
        let (guards, protects, off) = (rule.guards(), rule.protects(), rule.when_off());
        console.say(format_args!("{rule:width$}  {guards:10}  {protects} Off: {off}"));
    }
}
