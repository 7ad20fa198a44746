//! The `stopsign` command. Each subcommand has a file beside this one.

mod choice;
mod conform;
mod console;
mod hunt;
mod link;
mod mdbook;
mod output;
mod render;
mod rules;
mod run;
mod search;
mod seeds;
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
    Render(render::Arguments),
    Mdbook(mdbook::Arguments),
    Search(search::Arguments),
    /// List the rules that can be switched off
    Rules,
    Conform(conform::Arguments),
}

const EXIT_STATUS: &str =
    "Exit status: 0 all is well, 1 a check failed, 2 the input cannot be used.";

fn main() -> ExitCode {
    let mut console = Console::default();
    let command = match Command::try_parse() {
        Ok(command) => command,
        // An error quotes the arguments, which may be anybody's file names.
        Err(error) if error.use_stderr() => {
            let written = console.refuse(error.to_string().trim_end());
            return console.finish(written);
        }
        Err(help) => return console.finish(help.print()),
    };
    let written = match command {
        Command::Run(arguments) => run::run(&arguments, &mut console),
        Command::Link(arguments) => link::run(&arguments, &mut console),
        Command::Render(arguments) => render::run(&arguments, &mut console),
        Command::Mdbook(arguments) => mdbook::run(&arguments, &mut console),
        Command::Search(arguments) => search::run(&arguments, &mut console),
        Command::Rules => rules::run(&mut console),
        Command::Conform(arguments) => conform::run(&arguments, &mut console),
    };
    console.finish(written)
}
