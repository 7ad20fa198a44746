//! What holds for the output of every subcommand.

use std::fs::File;
use std::io::{self, BufRead};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};

use rustix::pty;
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
fn a_closed_pipe_is_no_error_in_itself() {
    for (arguments, status) in [
        ("run --trace www/stories/tour.scenario", 0),
        ("link www/stories/tour.scenario", 0),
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
fn a_closed_pipe_never_changes_the_status() {
    let folder = tempfile::tempdir().unwrap();
    let trace = format!("{ROOT}/conformance/seed-0013-n1.jsonl.gz");
    std::fs::copy(trace, folder.path().join("matching.gz")).unwrap();
    for (name, text) in [
        ("passing", "campaign 1\nsettle"),
        ("failing", "campaign 1\nsettle\nexpect log 1 absent"),
        ("by-seed", BY_SEED),
        ("differing.jsonl", &crate::conform::differing_trace()),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for (arguments, status) in [
        ("run failing", 1),
        ("run --trace failing", 1),
        ("run --trace --json failing", 1),
        ("run --trace passing failing", 1),
        ("run failing missing", 2),
        ("run --seed 1 by-seed", 0),
        ("run --seeds 1..64 by-seed", 1),
        ("conform matching.gz differing.jsonl", 1),
        ("conform matching.gz missing", 2),
        ("render failing", 1),
        ("render differing.jsonl", 1),
        ("search --disable adopt-votes --threads 1 --time 10m", 1),
        ("search failing --time 1ms", 1),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(STOPSIGN);
        command.current_dir(&folder).args(arguments.split(' '));
        let ended = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{arguments}");
    }
}

/// The seed decides who times out first.
const BY_SEED: &str = "run 2s\nexpect node 1 leader";

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_is_told_once() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = Command::new(STOPSIGN).arg("rules").stdout(full).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), stderr.matches("Cannot write").count()), (Some(2), 1));
}

#[test]
fn a_long_command_tells_a_terminal_how_far_it_is() {
    let terminal = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&terminal).and_then(|()| pty::unlockpt(&terminal)).unwrap();
    let name = pty::ptsname(&terminal, []).unwrap().into_string().unwrap();
    let mut endless = Command::new(STOPSIGN)
        .args(["run", "www/stories/tour.scenario", "--seeds", "1..500000"])
        .current_dir(ROOT)
        .env("TERM", "xterm")
        .stdout(Stdio::null())
        .stderr(File::options().write(true).open(name).unwrap())
        .spawn()
        .unwrap();
    let mut lines = io::BufReader::new(File::from(terminal)).split(b'\r').map_while(Result::ok);
    let is_told = lines.any(|line| String::from_utf8_lossy(&line).contains(", event 1, at "));
    endless.kill().and_then(|()| endless.wait()).unwrap();
    assert!(is_told);
}
