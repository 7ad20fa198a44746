//! `stopsign shrink`.

use std::time::Instant;

use stopsign_scenario::with_format_advice;
use stopsign_search::{NotShrunk, Shrunk, shrink};

use crate::console::Console;
use crate::node::{Keeps, NodeOption};
use crate::rules::RulesOption;
use crate::source::Source;

/// Turn a run that violates a check or stalls into a few plain statements
#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file or a link; `-` is standard input
    file: Source,
    #[command(flatten)]
    node: NodeOption,
    #[command(flatten)]
    disable: RulesOption,
    /// Play it with this seed, in place of its own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(Arguments { file, node, disable, seed }: &Arguments, console: &mut Console) {
    let Some(premises) = node.premises(disable.rules(), Keeps::Nothing, console) else { return };
    let Some((scenario, text)) = file.read_scenario_under(premises, console) else { return };
    let scenario = scenario.with_seed(seed.unwrap_or(scenario.setup.seed));
    let began = Instant::now();
    let outcome =
        shrink(&scenario, |count| console.progress(|| format!("shrinking: {count} statements")));
    match outcome {
        Ok(Shrunk { finding, is_detour }) => {
            console.say(finding.scenario.to_string().trim_end());
            let (seconds, symptom) = (began.elapsed().as_secs_f64(), finding.symptom.in_words());
            console.aside(format_args!("Shrunk in {seconds:.1} s: {symptom}."));
            if is_detour {
                console.aside(Shrunk::DETOUR);
            }
        }
        Err(NotShrunk::Unusable(problem)) => {
            let problem = with_format_advice(problem, &scenario, &text);
            console.report(&problem, &text, &file.to_string());
        }
        Err(reason) => console.refuse(format_args!(
            "{file}: There is nothing to shrink: {reason}. `stopsign run --seeds` or `stopsign search` \
             may find a run that fails."
        )),
    }
}
