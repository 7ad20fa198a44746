//! The examples in the README and under `docs/` work.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::{ROOT, STOPSIGN, stopsign};

const EXAMPLES: [&str; 4] = ["conformance", "exercises", "scenarios", "www"];

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain([Path::new(ROOT).join("README.md")]);
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    paths.filter(|path| path.extension() == Some("md".as_ref())).map(read).collect()
}

/// What stands in the fences of one language, even inside a longer fence.
fn fences<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let tagged = page.split("\n```").filter_map(|piece| piece.split_once('\n'));
    tagged
        .filter(move |(tag, _)| tag.split([' ', ',']).next() == Some(language))
        .map(|(_, body)| body)
}

#[test]
fn every_scenario_passes() {
    let mut count = 0;
    for (path, page) in pages() {
        for scenario in fences(&page, "stopsign") {
            let run = stopsign(&["run", "-"], scenario);
            assert_eq!(run.status, 0, "{}\n{}", path.display(), run.stderr);
            count += 1;
        }
    }
    assert!(count >= 2, "{count}");
}

/// 0, unless a comment gives another or the line ends in a search with a rule off.
fn implied_status(line: &str) -> i32 {
    let last = line.rsplit('|').next().unwrap().trim_start();
    match line.split_once("exit status ") {
        Some((_, status)) => status[..1].parse().unwrap(),
        None => (last.starts_with("stopsign search") && last.contains("--disable")).into(),
    }
}

/// The folder has the repository's examples. Any other scenario that a command names is the first
/// on its page, or else the tour.
#[test]
fn every_command_gives_its_exit_status() {
    let tour = fs::read_to_string(format!("{ROOT}/www/stories/tour.scenario")).unwrap();
    let bin = Path::new(STOPSIGN).parent().unwrap().display();
    let search_path = format!("{bin}:{}", std::env::var("PATH").unwrap());
    let mut count = 0;
    // That page's commands build on each other, so `tests/nodes.spec.js` runs them as one script.
    for (path, page) in pages().into_iter().filter(|(path, _)| !path.ends_with("your-node.md")) {
        let folder = tempfile::tempdir().unwrap();
        for examples in EXAMPLES {
            symlink(Path::new(ROOT).join(examples), folder.path().join(examples)).unwrap();
        }
        let scenario = fences(&page, "stopsign").next().unwrap_or(&tour);
        let script = Vec::from_iter(fences(&page, "sh")).join("\n").replace("\\\n", "");
        for line in script.lines().filter(|line| line.starts_with("stopsign ")) {
            let is_made_up = |name: &&str| {
                name.ends_with(".scenario")
                    && !EXAMPLES.iter().any(|folder| name.starts_with(folder))
            };
            for file in line.split(' ').filter(is_made_up).map(|name| folder.path().join(name)) {
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, scenario).unwrap();
            }
            let mut shell = Command::new("sh");
            let run = shell.current_dir(&folder).env("PATH", &search_path).args(["-c", line]);
            let context = format!("{}: {line}", path.display());
            run.assert().append_context("example", context).code(implied_status(line));
            count += 1;
        }
    }
    assert!(count >= 10, "{count}");
}

#[test]
fn the_readmes_figure_is_what_the_command_draws() {
    let command = "render www/stories/tour.scenario --animate --fit 880x560";
    let drawn = stopsign(&Vec::from_iter(command.split(' ')), "").stdout;
    assert!(
        drawn == fs::read_to_string(format!("{ROOT}/docs/handover.svg")).unwrap(),
        "run `cargo run -p stopsign -- {command} --output docs/handover.svg`"
    );
}
