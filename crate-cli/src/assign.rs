//! `stopsign assign`.

use std::path::PathBuf;

use stopsign_app::work::Work;
use stopsign_scenario::homework::Homework;

use crate::console::Console;
use crate::link::Page;
use crate::output::OutputFile;
use crate::source::Source;

/// Print the students' copy of a lesson, with no solution and no marked answers
#[derive(clap::Args)]
pub struct Arguments {
    /// The lesson, as a file or a link; `-` is standard input
    file: Source,
    /// Give the copy as a link to the page
    #[arg(long)]
    link: bool,
    #[command(flatten)]
    page: Page,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// `None` once the console has been told why not.
pub fn read_homework(file: &Source, console: &mut Console) -> Option<Homework> {
    let (_, text) = file.read_scenario(console)?;
    let refuse = |problem: stopsign_scenario::Problem| {
        console.refuse(problem.render(&text, &file.to_string()))
    };
    Homework::new(&text).map_err(refuse).ok()
}

pub fn run(Arguments { file, link, page, output }: &Arguments, console: &mut Console) {
    let Some(homework) = read_homework(file, console) else { return };
    let copy = match link {
        true => page.link_to(&Work::of_scenario(homework.students_copy(), 0)) + "\n",
        false => homework.students_copy().into(),
    };
    match output.clone().filter(|path| path != "-") {
        Some(path) => {
            let saved = OutputFile::new(path, Some(file)).and_then(|output| output.save(&copy));
            saved.unwrap_or_else(|why| console.refuse(why))
        }
        None => console.say(copy.trim_end_matches('\n')),
    }
}
