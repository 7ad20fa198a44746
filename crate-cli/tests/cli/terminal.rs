//! What holds for the output of every subcommand.

use std::io;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::process::Command;

use stopsign_world::text::harmless;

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
            &["render", file],
            &["render", "--format", "mermaid", file],
            &["render", "www/stories/tour.scenario", "--output", &format!("{file}/x.svg")],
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
        ("render www/stories/tour.scenario", 0),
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

#[test]
fn an_output_goes_through_a_link_and_replaces_only_a_regular_file() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link, socket] = ["file", "link", "socket"].map(|name| folder.path().join(name));
    std::fs::write(&file, "before").unwrap();
    symlink(&file, &link).unwrap();
    let _listener = UnixListener::bind(&socket).unwrap();
    for (path, status) in [(&link, 0), (&socket, 2)] {
        let run = stopsign(&["render", "-", "--output", path.to_str().unwrap()], "campaign 1");
        assert_eq!(run.status, status, "{}", run.stderr);
    }
    assert!(link.is_symlink() && !socket.is_file());
    assert!(std::fs::read_to_string(file).unwrap().contains("</svg>"));
}

#[test]
fn a_closed_pipe_does_not_hide_a_failure() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "expect log 1 absent").unwrap();
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let output = Command::new(STOPSIGN).arg("run").arg(file.path()).stdout(writer).output();
    assert_eq!(output.unwrap().status.code(), Some(1));
}
