//! What holds for the output of every subcommand.

use std::io;
use std::process::Command;

use stopsign_sim::text::harmless;

use crate::{Finished, ROOT, STOPSIGN, stopsign};

/// Clears the screen, sets the window's title, and writes backwards.
const HOSTILE: &str = "\x1b[2J\x1b]0;x\x07\u{9b}\u{202e}evil";

#[test]
fn users_text_cannot_drive_the_terminal() {
    let opening = format!(
        "title {HOSTILE}\nsay {HOSTILE}\ncampaign 1\nsettle\npropose 1 {HOSTILE}\n\
         hold accept as {HOSTILE}\ncall {HOSTILE} at 1 put {HOSTILE} {HOSTILE}\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(format!("{HOSTILE}\nforged"));
    let (file, option) = (file.to_str().unwrap(), format!("--{HOSTILE}"));
    for ending in [
        format!("reconfigure 1 to 1 2 metadata {HOSTILE}\nsettle\nexpect log 1 \"{HOSTILE} \""),
        format!("drop nack # {HOSTILE}"),
        HOSTILE.into(),
    ] {
        std::fs::write(file, format!("{opening}{ending}")).unwrap();
        for arguments in [
            &["run", "--trace", file][..],
            &["run", "--trace", "--json", file],
            &["link", "--base", HOSTILE, file],
            &["search", "--disable", "adopt-votes", "--threads", "1", file],
            &["conform", file],
            &["run", &option],
        ] {
            let Finished { stdout, stderr, .. } = stopsign(arguments, "");
            let shown = stdout + &stderr;
            assert!(shown.contains("evil"), "{arguments:?}: {shown}");
            for line in shown.split('\n') {
                assert!(line == harmless(line) && !line.starts_with("forged"), "{line:?}");
            }
        }
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for (arguments, status) in [
        ("run --trace www/stories/tour.scenario", 0),
        ("link www/stories/tour.scenario", 0),
        ("search --disable adopt-votes --threads 1 --time 10m", 1),
        ("rules", 0),
        ("conform conformance/seed-0013-n1.jsonl.gz", 0),
        ("--help", 0),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(STOPSIGN);
        let run = command.current_dir(ROOT).args(arguments.split(' ')).stdout(writer);
        let output = run.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &*stderr), (Some(status), ""), "{arguments}");
    }
}
