//! The `stopsign` command. Each subcommand has a file beside this one.

mod assign;
mod choice;
mod conform;
mod console;
mod grade;
mod lab;
mod link;
mod mdbook;
mod node;
mod output;
mod parallel_search;
mod picture_flags;
mod process;
mod progress;
mod raster;
mod render;
mod rules;
mod run;
mod search;
mod seeds;
mod shrink;
mod source;

use std::process::ExitCode;

use clap::Parser;

use console::Console;

/// Multi-Paxos with stop-sign reconfiguration, on the command line.
#[derive(Parser)]
#[command(name = "stopsign", version, after_help = EXIT_STATUS)]
enum Command {
    Run(run::Arguments),
    Link(link::Arguments),
    Assign(assign::Arguments),
    Grade(grade::Arguments),
    Render(Box<render::Arguments>),
    Mdbook(mdbook::Arguments),
    Search(search::Arguments),
    Shrink(shrink::Arguments),
    Lab(lab::Arguments),
    /// List the rules that can be switched off
    Rules,
    Conform(conform::Arguments),
}

const EXIT_STATUS: &str =
    "Exit status: 0 all is well, 1 a check failed, 2 the input cannot be used.";

fn main() -> ExitCode {
    let mut console = Console::default();
    match Command::try_parse() {
        Ok(Command::Run(arguments)) => run::run(&arguments, &mut console),
        Ok(Command::Link(arguments)) => link::run(&arguments, &mut console),
        Ok(Command::Assign(arguments)) => assign::run(&arguments, &mut console),
        Ok(Command::Grade(arguments)) => grade::run(&arguments, &mut console),
        Ok(Command::Render(arguments)) => render::run(&arguments, &mut console),
        Ok(Command::Mdbook(arguments)) => mdbook::run(&arguments, &mut console),
        Ok(Command::Search(arguments)) => search::run(&arguments, &mut console),
        Ok(Command::Shrink(arguments)) => shrink::run(&arguments, &mut console),
        Ok(Command::Lab(arguments)) => lab::run(&arguments, &mut console),
        Ok(Command::Rules) => rules::run(&mut console),
        Ok(Command::Conform(arguments)) => conform::run(&arguments, &mut console),
        // An error quotes the arguments, which may be anybody's file names.
        Err(error) if error.use_stderr() => console.refuse(error.to_string().trim_end()),
        Err(help) => console.print_with(|| help.print()),
    }
    console.exit_status()
}
