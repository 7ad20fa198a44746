//! `stopsign link`.

use stopsign_app::link;
use stopsign_app::model::is_lesson;
use stopsign_app::viewpoint::View;
use stopsign_app::work::Work;
use stopsign_pictures::export::{Options, Place};
use stopsign_scenario::history::History;

use crate::choice::variant;
use crate::console::Console;
use crate::node::NodeOption;
use crate::source::Source;

/// Print a link that opens a scenario in the page
#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file or a link; `-` is standard input
    file: Source,
    #[command(flatten)]
    node: NodeOption,
    /// The step to open at [default: a lesson's first sentence, or else the last step]
    #[arg(long, value_name = "N|last|sentence-N")]
    step: Option<Place>,
    /// The view to open in
    #[arg(long, default_value_t, value_parser = variant::<View>(), ignore_case = true)]
    view: View,
    #[command(flatten)]
    page: Page,
}

#[derive(clap::Args)]
pub struct Page {
    /// The address of the page
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/")]
    base: String,
}

impl Page {
    pub fn link_to(&self, work: &Work) -> String {
        let page = self.base.split_once('#').map_or(self.base.as_str(), |(page, _)| page);
        format!("{page}#{}", link::to_fragment(work))
    }
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    let Arguments { file, node, step, view, page } = arguments;
    let Some(text) = node.read_for_showing(file, console) else { return };
    // The page records the run, and must not refuse what this has let through.
    let history = match History::of(&text) {
        Ok(history) => history,
        Err(problem) => return console.report(&problem, &text, &file.to_string()),
    };
    // A run that fails is the kind most worth sending.
    if let Some(problem) = history.failure() {
        console.aside(format_args!("{file}: The linked run fails: {}", problem.message));
        if problem.passes_as_format_1 {
            console.aside(format_args!("help: {}", problem.help));
        }
    }
    let options = Options { step: *step, ..Options::default() };
    if let Err(why) = options.check(&history) {
        return console.refuse(format_args!("{file}: {why}"));
    }
    let usual = || if is_lesson(&history) { 0 } else { history.steps() };
    let step = options.step_in(&history).unwrap_or_else(usual);
    let work = Work { viewpoint: (*view).into(), ..Work::of_scenario(&text, step) };
    console.say(page.link_to(&work))
}
