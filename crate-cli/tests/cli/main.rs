//! The built command, run as a user runs it.

mod conform;
#[cfg(unix)]
mod docs;
mod formats;
mod homework;
mod link;
mod mdbook;
#[cfg(unix)]
mod overwriting;
#[cfg(unix)]
mod own_nodes;
mod render;
mod rules;
mod run;
mod search;
mod shrink;
#[cfg(unix)]
mod terminal;

use assert_cmd::Command;

const STOPSIGN: &str = env!("CARGO_BIN_EXE_stopsign");
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

struct Finished {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs the command at the top of the repository.
fn stopsign(arguments: &[&str], stdin: impl Into<Vec<u8>>) -> Finished {
    let mut command = Command::new(STOPSIGN);
    let output = command.current_dir(ROOT).args(arguments).write_stdin(stdin).output().unwrap();
    Finished {
        status: output.status.code().expect("no signal ends the command"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
