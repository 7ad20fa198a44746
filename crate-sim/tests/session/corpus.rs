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
use stopsign_world::history::History;
use stopsign_world::scenario::in_format;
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
            .unwrap_or_else(|it| panic!("{WARNING}\n{}", it.render(&scenario, name)));
        let shown = history.at(step).world;
        assert_eq!(shown.steps(), step, "{WARNING}");
        let selection = selection.unwrap_or("nothing".into());
        pinned += &format!("{name}: {view} view, {selection} selected\n");
        pinned += &format!("  opens on {}\n{}", figures(&shown), ending(&history));
    }
    let files = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let scenarios = files.filter(|path| path.extension().is_some_and(|it| it == "scenario"));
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
