//! No command writes over its input.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::STOPSIGN;

const SCENARIO: &str = "disable adopt-votes\nsay One.\ncampaign 1\nsay Two.\nsettle\n";
/// A name that `--frames` writes too.
const INPUT: &str = "frame-002.svg";

#[test]
fn the_input_is_refused_as_output_under_any_spelling() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path(INPUT), SCENARIO).unwrap();
    fs::hard_link(path(INPUT), path("hard")).unwrap();
    symlink(INPUT, path("soft")).unwrap();
    symlink(".", path("here")).unwrap();
    let absolute = path(INPUT).display().to_string();
    let files = [INPUT, "./frame-002.svg", "here/frame-002.svg", "soft", "hard", &absolute];
    let outputs =
        files.iter().flat_map(|&file| [["render", "-o", file], ["search", "--out", file]]);
    for output in outputs.chain([".", "here"].map(|frames| ["render", "--frames", frames])) {
        for input in [INPUT, "soft", "-", "/dev/stdin"] {
            let mut command = Command::new(STOPSIGN);
            command.current_dir(&folder).args(output).arg(input);
            let ended = command.stdin(File::open(path(INPUT)).unwrap()).output().unwrap();
            let stderr = String::from_utf8_lossy(&ended.stderr);
            assert_eq!(ended.status.code(), Some(2), "{output:?} {input}: {stderr}");
            assert!(stderr.contains("This is the input"), "{output:?} {input}: {stderr}");
            assert_eq!(fs::read_to_string(path(INPUT)).unwrap(), SCENARIO);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 4, "nothing is written");
        }
    }
}
