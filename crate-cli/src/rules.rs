//! `stopsign rules`, and `--disable RULE`.

use stopsign_world::rule::{Rule, Rules};
use strum::VariantArray;

use crate::choice::variant;
use crate::console::Console;

#[derive(clap::Args)]
pub struct RulesOption {
    /// Switch a rule off; may be repeated. `stopsign rules` lists them
    #[arg(long, value_name = "RULE", value_parser = variant::<Rule>(), ignore_case = true, hide_possible_values = true)]
    disable: Vec<Rule>,
}

impl RulesOption {
    pub fn rules(&self) -> Rules {
        Rules::default().without(self.disable.iter().copied())
    }
}

pub fn run(console: &mut Console) {
    let width = Rule::VARIANTS.iter().map(|rule| rule.to_string().len()).max().unwrap_or(0);
    for rule in Rule::VARIANTS {
        let (guards, protects, off) = (rule.guards(), rule.protects(), rule.when_off());
        console.say(format_args!("{rule:width$}  {guards:10}  {protects} Off: {off}"));
    }
}
