//! `stopsign render`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use stopsign_app::work::Work;
use stopsign_core::{NodeId, Slot};
use stopsign_pictures::export::{self, Animation, Options, Picture};
use stopsign_pictures::picture::SequenceFilter;
use stopsign_player::{CannotBake, Settings, bake};
use stopsign_scenario::history::History;
use stopsign_scenario::parse_node;
use stopsign_trace::{MAX_TRACE_BYTES, TraceHistory};
use stopsign_world::envelope::Kind;
use stopsign_world::notation::spells;
use stopsign_world::text::counted;
use stopsign_world::time::Step;
use strum::VariantArray;

use crate::console::Console;
use crate::node::{NodeCommand, NodeOption};
use crate::output::{OutputFile, cannot_write};
use crate::picture_flags::PictureFlags;
use crate::raster::Rasterizer;
use crate::source::Source;

/// Draw a step as SVG, PNG or Mermaid text, a lesson as numbered frames, or a run as a moving figure
#[derive(clap::Args)]
pub struct Arguments {
    /// A scenario file, a link, or a trace that ends in .jsonl or .gz; `-` is standard input
    file: Source,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE", alias = "out")]
    output: Option<PathBuf>,
    /// What to write [default: by the ending of the output: .png, .gif, .json for a figure, .mmd or .mermaid; otherwise svg]
    #[arg(long)]
    format: Option<Format>,
    /// Write one SVG that plays the run, even as a plain <img>. A GIF always does
    #[arg(long)]
    animate: bool,
    /// Write one picture for each sentence of a lesson, or else for each step, into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "step", "animate"])]
    frames: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureFlags,
    #[command(
        flatten,
        next_help_heading = "Rows of the sequence, and steps of frames and animations"
    )]
    rows: Rows,
}

#[derive(clap::Args)]
struct Rows {
    /// With an id, such as 2 or n2: only what concerns this node. With a command, such as
    /// "python3 paxos.py": run that in place of the built-in core. May be given once for each
    #[arg(long, value_name = "ID|COMMAND", value_parser = parse_node_choice)]
    node: Vec<NodeChoice>,
    /// Only what concerns this slot, which the grid then keeps in sight
    #[arg(long, value_name = "N")]
    slot: Option<Slot>,
    /// Only envelopes of this kind
    #[arg(long, value_parser = parse_kind)]
    kind: Option<Kind>,
    /// Only this step and those that could have influenced it
    #[arg(long, value_name = "STEP")]
    past_of: Option<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Svg,
    Png,
    Gif,
    Mermaid,
    /// What <stopsign-player figure="…"> plays with no wasm
    Figure,
}

#[derive(Clone)]
enum NodeChoice {
    Id(NodeId),
    Command(NodeCommand),
}

fn parse_node_choice(text: &str) -> Result<NodeChoice, String> {
    let number = text.strip_prefix(['n', 'N']).unwrap_or(text);
    match number.bytes().all(|byte| byte.is_ascii_digit()) {
        // A bad id with no `n` would be taken for the number of a pasted line.
        true => {
            parse_node(&format!("n{number}")).map(NodeChoice::Id).map_err(|problem| problem.help)
        }
        false => Ok(NodeChoice::Command(NodeCommand::parse(text)?)),
    }
}

impl Rows {
    fn id(&self) -> Option<NodeId> {
        self.node
            .iter()
            .rev()
            .find_map(|choice| if let NodeChoice::Id(id) = choice { Some(*id) } else { None })
    }

    fn program(&self) -> NodeOption {
        let command = |choice: &NodeChoice| match choice {
            NodeChoice::Command(command) => Some(command.clone()),
            NodeChoice::Id(_) => None,
        };
        NodeOption { command: self.node.iter().rev().find_map(command) }
    }
}

/// A kind of the core's in any case, or else one of a guest's.
fn parse_kind(text: &str) -> Result<Kind, String> {
    Kind::VARIANTS
        .iter()
        .copied()
        .find(|kind| spells(text, kind.name()))
        .map_or_else(|| Kind::named(text), Ok)
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}

impl Arguments {
    fn options(&self) -> Options {
        let (Rows { slot, kind, past_of, .. }, mut options) = (&self.rows, self.picture.options());
        let (node, slot, kind, past_of) = (self.rows.id(), *slot, *kind, *past_of);
        options.filter = SequenceFilter { node, slot, kind, past_of, ..options.filter };
        options
    }

    fn format(&self) -> Result<Format, &'static str> {
        let format = match self.output.as_deref().and_then(extension).as_deref() {
            Some("jpg" | "jpeg" | "webp" | "pdf" | "apng" | "mp4" | "webm") => {
                return Err(
                    "This command writes SVG, PNG, GIF or Mermaid text. For anything else, write one \
                    of those and convert it: `rsvg-convert --format pdf --output picture.pdf picture.svg`.",
                );
            }
            Some("png") => self.format.unwrap_or(Format::Png),
            Some("gif") => self.format.unwrap_or(Format::Gif),
            Some("json") => self.format.unwrap_or(Format::Figure),
            Some("mmd" | "mermaid") => self.format.unwrap_or(Format::Mermaid),
            _ => self.format.unwrap_or(Format::Svg),
        };
        let has_other_views = self.options().pictures != [Picture::Sequence];
        match format {
            Format::Figure if self.frames.is_some() || self.animate || self.is_trace() => Err(
                "A player’s figure is one file, made of a scenario. Give it no trace, `--frames` or `--animate`.",
            ),
            Format::Figure if !self.options().caption => {
                Err("A player always has its caption. Leave out `--no-caption`.")
            }
            Format::Mermaid if self.picture.names_views() && has_other_views => {
                Err("Only the sequence has a Mermaid form. Leave out `--view`.")
            }
            Format::Mermaid | Format::Gif if self.frames.is_some() => {
                Err("Frames are SVG or PNG. For Mermaid or a GIF, leave out `--frames`.")
            }
            Format::Mermaid | Format::Png if self.animate => Err(
                "An animation is an SVG or a GIF. Choose one of those, or leave out `--animate`.",
            ),
            Format::Svg | Format::Png | Format::Mermaid
                if !self.animate && self.picture.sets_pace() =>
            {
                Err("`--loop` and `--speed` are for a figure that moves. Add `--animate`.")
            }
            _ => Ok(format),
        }
    }

    fn is_trace(&self) -> bool {
        let Source::File(path) = &self.file else { return false };
        matches!(extension(path).as_deref(), Some("jsonl" | "gz"))
    }
}

pub fn run(arguments: &Arguments, console: &mut Console) {
    if let Err(message) = render(arguments, console) {
        console.refuse(message);
    }
}

fn render(arguments: &Arguments, console: &mut Console) -> Result<(), String> {
    let format = arguments.format()?;
    let output = arguments.output.clone().filter(|path| path != "-");
    let output = output.map(|path| OutputFile::new(path, Some(&arguments.file))).transpose()?;
    let is_printed = output.is_none() && arguments.frames.is_none();
    let is_raster = matches!(format, Format::Png | Format::Gif);
    if is_raster && is_printed && io::stdout().is_terminal() {
        return Err("A PNG or GIF would garble the terminal. Name a file with `--output`.".into());
    }
    let rasterizer = is_raster.then(Rasterizer::with_system_fonts).transpose()?;
    let history = match arguments.is_trace() {
        true => Some(open_trace(arguments, console)?),
        false => play(&arguments.file, &arguments.rows.program(), console),
    };
    let Some(history) = history else { return Ok(()) };
    let (named, options) = (|why| format!("{}: {why}", arguments.file), arguments.options());
    options.check(&history).map_err(named)?;
    if let Some(folder) = &arguments.frames {
        return save_frames(&history, arguments, folder, rasterizer.as_ref(), console);
    }
    let step = options.step_in(&history).unwrap_or(history.steps());
    let still = || export::svg(&history, step, &options);
    let animation = || Animation::of(&history, &options).map_err(|why| named(why.to_string()));
    let bytes = match (format, rasterizer) {
        (Format::Gif, Some(rasterizer)) => rasterizer.gif(&animation()?, console)?,
        (_, Some(rasterizer)) => rasterizer.png(&still())?,
        (Format::Figure, _) => {
            figure(&history, arguments).map_err(|why| named(why.to_string()))?.into()
        }
        (Format::Mermaid, _) => export::mermaid(&history, step, &options).into(),
        _ if arguments.animate => animation()?.svg().into(),
        _ => still().into(),
    };
    match output {
        Some(output) => output.save(bytes)?,
        None => console
            .print_with(|| io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())),
    }
    Ok(())
}

/// Like the other moving figures, it goes by sentence unless the flags say otherwise.
fn figure(history: &History, arguments: &Arguments) -> Result<String, CannotBake> {
    let (options, mut words) = (arguments.options(), arguments.picture.words());
    let width = words.iter().any(|(name, _)| *name == "width").then_some(options.width);
    words.retain(|(name, _)| Settings::NAMES.contains(name));
    words.extend(options.by.is_none().then(|| ("by", "sentence".into())));
    let attributes = words.into_iter().map(|(name, value)| (name.into(), value)).collect();
    let mut work = Work::of_scenario(&history.shortest_text(), 0);
    work.viewpoint.filter = options.filter;
    bake(&Rc::new(history.clone()), &work, attributes, width)
}

/// A failed run is reported and still drawn as far as it got, to show what went wrong.
fn play(file: &Source, node: &NodeOption, console: &mut Console) -> Option<History> {
    let text = node.read_for_showing(file, console)?;
    let history = History::of(&text);
    if let Some(problem) = history.as_ref().map_or_else(Some, History::failure) {
        console.report(problem, &text, &file.to_string());
    }
    history.ok()
}

/// A trace that differs is reported and still drawn, up to the call that differs.
fn open_trace(arguments: &Arguments, console: &mut Console) -> Result<History, String> {
    let file = &arguments.file;
    if arguments.rows.program().command.is_some() {
        return Err(format!(
            "{file}: A trace is of the core. Give `--node` an id, or leave it out."
        ));
    }
    if arguments.frames.is_some() {
        return Err(format!("{file}: A trace has no frames. Choose a step with `--step`."));
    }
    let bytes = file.read_past(MAX_TRACE_BYTES)?;
    let trace = TraceHistory::open(&bytes).map_err(|error| format!("{file}: {error}"))?;
    if let Some(difference) = trace.difference() {
        console.fail_aside(format_args!("{file}: {difference}"));
    }
    Ok(trace.history().clone())
}

fn save_frames(
    history: &History,
    arguments: &Arguments,
    folder: &Path,
    rasterizer: Option<&Rasterizer>,
    console: &mut Console,
) -> Result<(), String> {
    let options = arguments.options();
    let frames = export::frames(history, &options).map_err(|too_many| too_many.to_string())?;
    std::fs::create_dir_all(folder).map_err(|cause| cannot_write(folder, &cause))?;
    let (count, ending) = (frames.len(), if rasterizer.is_some() { "png" } else { "svg" });
    let path_of = |number| folder.join(format!("frame-{number:03}.{ending}"));
    // All paths are checked first, so that a refusal leaves no half-written set.
    let files = (1..=count).map(|number| OutputFile::new(path_of(number), Some(&arguments.file)));
    for (number, (frame, file)) in (1..).zip(frames.zip(files.collect::<Result<Vec<_>, _>>()?)) {
        console.progress(|| format!("frame {number} of {count}"));
        match rasterizer {
            Some(rasterizer) => file.save(rasterizer.png(&frame)?)?,
            None => file.save(frame)?,
        }
    }
    let stale = path_of(count + 1);
    if stale.exists() {
        console.aside(format_args!("{}: This and any later frames are old.", stale.display()));
    }
    console.say(format_args!("Wrote {} to {}.", counted(count, "frame"), folder.display()));
    Ok(())
}
