//! Stored work, pinned. A link or a saved session holds only a scenario, so a change to any figure
//! here means that links which people have shared now show another run.
//!
//! The files in `corpus/` are only ever read: add new ones, and leave the old as they are. If the
//! change is meant, `INSTA_UPDATE=always cargo test -p stopsign-sim --test session corpus` rewrites
//! the figures.

use std::fs;

use stopsign_app::link;
use stopsign_app::session::SavedSession;
use stopsign_app::work::Work;
use stopsign_scenario::history::History;
use stopsign_scenario::{Problem, Run, has_format_line, in_format, parse, with_format_advice};
use stopsign_world::world::World;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/session/corpus");
const WARNING: &str =
    "A change here breaks links that people have shared, and their saved work. See docs/links.md.";

fn read(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()
}

fn figures(world: &World) -> String {
    format!("step {} at {} ms, digest {:016x}", world.steps(), world.now(), world.digest())
}

fn ending(history: &History) -> String {
    assert_eq!(history.failure(), None, "{WARNING}\n{}", history.text());
    format!("  ends on {}\n", figures(history.end()))
}

fn assert_pinned(name: &str, figures: &str) {
    insta::with_settings!({
        description => WARNING,
        omit_expression => true,
        prepend_module_to_snapshot => false,
        snapshot_path => "corpus",
    }, { insta::assert_snapshot!(name, figures) });
}

#[test]
fn stored_links_open_the_same_runs_as_ever() {
    let mut pinned = String::new();
    for line in read("links.txt").lines() {
        let (name, fragment) = line.split_once(" #").unwrap();
        let Work { mut session, viewpoint, selection, .. } =
            link::from_fragment(fragment).expect(WARNING).expect(WARNING);
        let (scenario, step, view) = (session.branches.remove(0).scenario, session.step, viewpoint);
        assert_eq!(scenario, in_format(1, &read(&format!("{name}.scenario"))), "{WARNING}");
        let history = History::of(&scenario)
            .unwrap_or_else(|problem| panic!("{WARNING}\n{}", problem.render(&scenario, name)));
        let shown = history.at(step).world;
        assert_eq!(shown.steps(), step, "{WARNING}");
        let selection = selection.unwrap_or("nothing".into());
        pinned += &format!("{name}: {view} view, {selection} selected\n");
        pinned += &format!("  opens on {}\n{}", figures(&shown), ending(&history));
    }
    let files = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let scenarios =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "scenario"));
    assert_eq!(scenarios.count(), read("links.txt").lines().count(), "each scenario needs a link");
    assert_pinned("links", &pinned);
}

#[test]
fn a_stored_session_restores_the_same_branches_as_ever() {
    let mut saved: SavedSession = serde_json::from_str(&read("session.json")).expect(WARNING);
    // As for the work record of format 1 that it was part of.
    saved.declare_format(1);
    let session = crate::restored(&saved);
    assert_eq!(session.saved(), saved, "{WARNING}");
    let mut pinned = format!("opens on {}\n", figures(session.world()));
    for branch in session.branches() {
        pinned += &format!("{}\n{}", branch.name, ending(&branch.history));
    }
    assert_pinned("session", &pinned);
}

/// What `stopsign run` and the page say of a text. They must agree.
fn problem_with(text: &str) -> Option<Problem> {
    let scenario = parse(text).unwrap();
    let problem = Run::new(scenario.clone()).unwrap().finish(|_| {}).err();
    let problem = problem.map(|problem| with_format_advice(problem, &scenario, text));
    assert_eq!(History::of(text).and_then(History::passed).err(), problem, "{text}");
    problem
}

/// The files expect little, so each also expects what only format 2 sends never to be sent.
#[test]
fn a_stored_file_that_fails_only_as_format_2_says_to_add_the_line() {
    let ending =
        "\nexpect sent 0 heartbeat_ack\nexpect sent 0 commit_ack\nexpect sent 0 pre_vote\n";
    let (links, mut advised) = (read("links.txt"), 0);
    let files =
        links.lines().map(|line| read(&format!("{}.scenario", line.split(' ').next().unwrap())));
    for text in files.filter(|text| !has_format_line(text)).map(|text| text + ending) {
        assert_eq!(problem_with(&in_format(1, &text)), None, "{text}");
        if let Some(problem) = problem_with(&text) {
            assert!(
                problem.passes_as_format_1 && problem.message.ends_with("would pass as format 1")
            );
            assert!(problem.help.contains("add `format 1` as its first line"), "{problem:?}");
            advised += 1;
            assert!(!problem_with(&in_format(2, &text)).unwrap().passes_as_format_1, "{text}");
        }
        assert!(!problem_with(&(text + "expect log 9999 x")).unwrap().passes_as_format_1);
    }
    assert!(advised >= 8, "{advised}");
}
