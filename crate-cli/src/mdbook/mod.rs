//! `stopsign mdbook`: a preprocessor that turns fenced `stopsign` blocks into players.

mod block;
mod fence;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;
use stopsign_app::work::Work;
use stopsign_pictures::export::{Options, Place, Timeline, snippet};
use stopsign_player::{bake, data_address};
use stopsign_scenario::history::History;
use stopsign_scenario::{Problem, with_format_line};

use crate::console::Console;
use crate::source::Source;
use block::{Block, WIDTH};
use fence::{Fence, fences};

/// From the root of the built book.
const SCRIPT: &str = "stopsign/stopsign.js";

/// Turn the `stopsign` blocks of an mdBook into players; mdBook runs this itself
#[derive(clap::Args)]
#[command(after_help = SET_UP)]
pub struct Arguments {
    #[command(subcommand)]
    question: Option<Question>,
}

const SET_UP: &str = r#"Copy dist/ to the book's src/stopsign/, and add to book.toml:

  [preprocessor.stopsign]
  command = "stopsign mdbook"
  before = ["links"]"#;

#[derive(clap::Subcommand)]
enum Question {
    /// Tell mdBook that every renderer is supported: those without scripts get the picture
    Supports { renderer: String },
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    if arguments.question.is_some() {
        return;
    }
    let (context, mut contents): (Value, Value) = match serde_json::from_reader(io::stdin().lock())
    {
        Ok(input) => input,
        Err(cause) => {
            return console
                .refuse(format_args!("This is not a book from mdBook: {cause}.\n{SET_UP}"));
        }
    };
    let text_at = |pointer| context.pointer(pointer).and_then(Value::as_str);
    let sources = text_at("/config/book/src").unwrap_or("src");
    let script = text_at("/config/preprocessor/stopsign/script");
    let mut book = Book {
        sources: Path::new(text_at("/root").unwrap_or_default()).join(sources),
        loader: loader(script.unwrap_or(SCRIPT)),
        players: 0,
        console,
    };
    book.visit(&mut contents);
    let expected = book.sources.join(SCRIPT);
    if book.players > 0 && script.is_none() && !expected.exists() {
        let path = expected.display();
        console.aside(format_args!(
            "{path} is missing, so readers will see only pictures. Copy Stopsign's dist/ there."
        ));
    }
    // `say` would change control characters in the chapters.
    console.print_with(|| io::stdout().write_all(format!("{contents}\n").as_bytes()));
}

/// mdBook's `additional-js` cannot load a module, and print.html keeps a chapter's `src` as it is.
/// But every page defines `path_to_root`.
///
/// A line that starts with a script is a whole HTML block to Markdown, even in a list or a quote.
fn loader(script: &str) -> String {
    let script = Value::from(script).to_string().replace('<', "\\u003c");
    format!(
        r#"<script type="module">import(new URL({script}, new URL(path_to_root, location)))</script>"#
    )
}

struct Book<'a> {
    sources: PathBuf,
    loader: String,
    players: usize,
    console: &'a mut Console,
}

impl Book<'_> {
    /// Chapters nest, and mdBook 0.4 and 0.5 name their lists differently.
    fn visit(&mut self, value: &mut Value) {
        if let Some(chapter) = value.get_mut("Chapter") {
            let path = self.sources.join(chapter["source_path"].as_str().unwrap_or("SUMMARY.md"));
            if let Some(Value::String(markdown)) = chapter.get_mut("content") {
                *markdown = self.with_players(markdown, &path);
            }
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.visit(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.visit(field)),
            _ => {}
        }
    }

    fn with_players(&mut self, markdown: &str, chapter: &Path) -> String {
        let (mut text, mut from) = (String::new(), 0);
        for fence in fences(markdown) {
            if let Some(player) = self.player(&fence, chapter) {
                text.extend([&markdown[from..fence.bytes.start], &self.loader, &player]);
                from = fence.bytes.end;
                self.players += 1;
            }
        }
        text + &markdown[from..]
    }

    /// `None` once the console has been told why not, which fails the build.
    fn player(&mut self, fence: &Fence, chapter: &Path) -> Option<String> {
        let refuse = |console: &mut Console, why: &str| {
            console.refuse(format_args!("{}:{}: {why}", chapter.display(), fence.line));
            None
        };
        let Block { attributes, settings, file } = match Block::parse(&fence.options) {
            Ok(block) => block,
            Err(why) => return refuse(self.console, &why),
        };
        let (scenario, path, lines_above) = match file {
            None => (fence.text.clone(), chapter.to_owned(), fence.line),
            Some(_) if !fence.text.trim().is_empty() => {
                return refuse(self.console, "A block with `file=` must be empty.");
            }
            Some(file) => {
                let path = chapter.with_file_name("").join(file);
                match Source::File(path.clone()).read_scenario(self.console) {
                    Some((_, text)) => (text, path, 0),
                    None => return refuse(self.console, "This block names that file."),
                }
            }
        };
        let history = match History::of(&scenario).and_then(History::passed) {
            Ok(history) => Rc::new(history),
            Err(problem) => {
                let span = problem.span.start + lines_above..problem.span.end + lines_above;
                let text = "\n".repeat(lines_above) + &scenario;
                let name = path.display().to_string();
                self.console.report(&Problem { span, ..problem }, &text, &name);
                return None;
            }
        };
        if let Err(why) = settings.options.check(&history) {
            return refuse(self.console, &why);
        }
        let picture = Options { by: None, ..settings.options };
        let timeline = Timeline::of(&history, &picture);
        let step = timeline.stops[timeline.find(picture.step.unwrap_or(Place::Last))].step;
        // What cannot be baked, such as a long run, is run by the player.
        let work = Work::of_scenario(&scenario, 0);
        let source = match bake(&history, &work, attributes.clone(), Some(WIDTH)) {
            Ok(baked) => ("figure", data_address(&baked)),
            Err(_) => ("scenario", with_format_line(&scenario).into_owned()),
        };
        let attributes = attributes.iter().map(|(name, value)| (&**name, &**value));
        let attributes: Vec<_> = attributes.chain([(source.0, &*source.1)]).collect();
        Some(snippet::player(&attributes, &snippet::image(&history, step, &picture)))
    }
}
