//! What browsers and links hold must open in every later version. Add fixtures; never change one.

use stopsign_app::address::Address;
use stopsign_app::link;
use stopsign_app::storage::Storage;
use stopsign_app::viewpoint::{Compared, Panel, View};
use stopsign_world::selection::Selection;

use crate::tab::Browser;
use crate::user::{User, draft_of, opened};

const KEY: &str = "stopsign/work/1798898400000-1";
const FORMAT_1: &str = include_str!("stored/work-1.json");
const FORMAT_1_ATTEMPT: &str = include_str!("stored/work-1-attempt.json");
const FORMAT_2: &str = include_str!("stored/work-2.json");
const LINK_WITH_SETTINGS: &str = include_str!("stored/link-with-settings.txt");

fn browser_with(record: &str) -> Browser {
    let browser = Browser::default();
    browser.shared.set(KEY, record).unwrap();
    browser
}

#[test]
fn work_of_format_1_opens_with_its_draft_on_the_current_branch() {
    let mut tab = browser_with(FORMAT_1).tab();
    tab.open_latest();
    assert!(tab.reload(&Address::Plain));
    let (model, branches) = (&tab.model, tab.model.session().branches());
    assert_eq!((branches.len(), &*model.session().branch().name, model.step()), (2, "crash 2", 3));
    assert_eq!(
        (draft_of(model), branches[0].draft.is_none()),
        (Some("format 1\ntitle Kept\ncampain"), true)
    );
    assert_eq!((model.layout().view(), model.layout().panel()), (View::Scenario, Panel::Node));
    assert_eq!(model.selection(), "node-2".parse::<Selection>().ok());
}

#[test]
fn an_attempt_stored_in_format_1_is_still_judged() {
    let mut tab = browser_with(FORMAT_1_ATTEMPT).tab();
    tab.open_latest();
    assert!(tab.model.is_solved());
}

#[test]
fn work_of_format_2_opens_whole() {
    let mut tab = browser_with(FORMAT_2).tab();
    tab.open_latest();
    let (model, branches) = (&tab.model, tab.model.session().branches());
    assert_eq!((model.layout().panel(), model.sequence_filter().slot), (Panel::Checks, Some(2)));
    assert_eq!(branches[0].draft.as_ref().map(|draft| &**draft.text()), Some("campain"));
    assert!(branches[1].is_generated && draft_of(model).is_none());
}

#[test]
fn work_that_is_newer_or_damaged_is_not_listed_and_not_touched() {
    let no_branches = r#"{"format":1,"key":"","title":"","saved_at":1,"work":{"session":{"branches":[],"current":0,"step":0},"view":"cluster","is_modified":true}}"#;
    for record in [&FORMAT_2.replace("\"format\": 2", "\"format\": 99"), "{", no_branches] {
        let browser = browser_with(record);
        browser.tab().act("crash 1");
        assert_eq!(browser.last_lines(), ["crash 1"]);
        assert_eq!(browser.shared.get(KEY).as_deref(), Some(record));
    }
}

#[test]
fn a_stored_link_with_settings_opens_whole() {
    let model = opened(link::from_fragment(LINK_WITH_SETTINGS).unwrap().unwrap());
    assert!(model.is_solved());
    assert_eq!((model.step(), model.study().unwrap().bookmark().hint), (2, Some(0)));
    assert_eq!((model.layout().view(), model.layout().panel()), (View::Sequence, Panel::Checks));
    assert_eq!(model.compared(), Some(Compared { branch: 0, is_on_left: true }));
    let filter = model.sequence_filter();
    assert_eq!((filter.slot, filter.past_of, filter.quiet), (Some(1), Some(2), true));
    assert_eq!(
        (&*model.session().branch().name, draft_of(&model)),
        ("élan", Some("format 1\ncrsh"))
    );
}
