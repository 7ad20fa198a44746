//! Text from before format 2 keeps its run, whichever way it comes in or goes out.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::bufread::DeflateEncoder;
use flate2::{Compression, Crc};
use stopsign_app::address::Address;
use stopsign_app::link;
use stopsign_app::model::{Change, Model, Move};
use stopsign_app::storage::Storage;
use stopsign_app::what_if::{rerun_under, rules_from_scratch, tidy_scenario};
use stopsign_scenario::decode_file;
use stopsign_scenario::history::History;
use stopsign_world::limits::MAX_SCENARIO_BYTES;
use stopsign_world::rule::{Rule, Rules};
use stopsign_world::time::Step;

use crate::tab::Browser;
use crate::user::{CHOSEN, User, at, draft_of, opened, text_of, through_link};

const FAILS_NOW: &str = "campaign 1\nrun 1s\nexpect sent 0 heartbeat_ack\n";
/// Only a leader that has not gone quiet has a `commit` to send by then.
const STOPS_NOW: &str = "campaign 1\nsettle\npropose 1 x\nrun 1s\ntick 1 10\ndeliver commit\n";

/// As a version that knew only format 1 made it.
fn old_link(scenario: &str) -> Model {
    let (contents, mut packed) = (format!("0 cluster\n{scenario}"), Vec::new());
    DeflateEncoder::new(contents.as_bytes(), Compression::fast()).read_to_end(&mut packed).unwrap();
    let (checked, mut crc) = (format!("run1.{}", URL_SAFE_NO_PAD.encode(packed)), Crc::new());
    crc.update(checked.as_bytes());
    opened(link::from_fragment(&format!("{checked}.{:08x}", crc.sum())).unwrap().unwrap())
}

fn format_of(model: &Model) -> u32 {
    model.world().setup().rules.format()
}

#[test]
fn an_old_link_of_the_largest_size_opens_and_can_be_shared_and_saved() {
    for line_break in ["\n", "\r\n"] {
        let start = FAILS_NOW.replace('\n', line_break);
        let model = old_link(&(start.clone() + &"#".repeat(MAX_SCENARIO_BYTES - start.len())));
        for model in [&model, &through_link(&model)] {
            assert!(model.draft().is_none() && model.failure().is_none() && format_of(model) == 1);
        }
        assert!(decode_file(text_of(&model).as_bytes()).is_ok());
    }
}

#[test]
fn a_new_link_and_a_reload_keep_a_text_with_no_format_line_in_format_2() {
    let mut tab = Browser::default().tab();
    tab.edit(CHOSEN);
    assert!(tab.reload(&Address::Plain));
    assert_eq!((&*text_of(&tab.model), format_of(&tab.model)), (CHOSEN, 2));
    assert_eq!(format_of(&through_link(&tab.model)), 2);
}

#[test]
fn every_branch_of_old_work_is_of_format_1_and_stays_so() {
    let browser = Browser::default();
    browser.shared.set("stopsign/work/1-1", include_str!("stored/work-1.json")).unwrap();
    let mut tab = browser.tab();
    tab.open_latest();
    tab.act("crash 3");
    assert!(tab.reload(&Address::Plain));
    for branch in tab.model.session().branches() {
        assert!(branch.history.text().starts_with("format 1\ntitle Kept"));
    }
}

#[test]
fn the_page_writes_the_format_line_with_its_first_line() {
    for (given, format) in [("", "format 2\n"), ("format 1\n", "format 1\n")] {
        let changes: [fn(&mut Model); 3] = [
            |model| model.act("crash 2"),
            |model| model.send(Change::ExpectThisState),
            |model| (0..20).for_each(|_| model.send(Move::Forward)),
        ];
        for (change, step) in changes.iter().flat_map(|change| [(change, 3), (change, Step::MAX)]) {
            let mut model = at(&format!("{given}{CHOSEN}"), step);
            change(&mut model);
            let listing = model.session().history().listing(1);
            assert!(listing.text.starts_with(&format!("{format}campaign 1")), "{}", listing.text);
            assert_eq!(&listing.text[listing.current.unwrap()], "campaign 1");
        }
    }
}

#[test]
fn the_line_is_offered_for_a_text_that_needs_it_and_undo_takes_it_back() {
    let mut model = at(FAILS_NOW, 0);
    assert!(model.passes_as_format_1());
    model.update(Change::DeclareFormat1.into());
    assert_eq!(text_of(&model), format!("format 1\n{FAILS_NOW}"));
    assert!(model.failure().is_none() && !model.passes_as_format_1());
    model.send(Change::Undo);
    assert!(text_of(&model) == FAILS_NOW && model.passes_as_format_1());

    for text in [CHOSEN, "expect log 1 x", "campain 1", &format!("format 2\n{FAILS_NOW}")] {
        assert!(!at(text, 0).passes_as_format_1(), "{text}");
    }
}

#[test]
fn the_line_is_offered_for_a_text_that_stops() {
    let mut model = at(STOPS_NOW, 0);
    assert!(draft_of(&model) == Some(STOPS_NOW) && model.passes_as_format_1());
    model.send(Change::DeclareFormat1);
    assert!(model.draft().is_none() && model.failure().is_none() && format_of(&model) == 1);
}

#[test]
fn breaking_a_rule_keeps_format_1_unless_that_lacks_the_rule() {
    let scenario = tidy_scenario(&History::of(&format!("format 1\n{CHOSEN}")).unwrap());
    let broken = scenario.setup.rules.without([Rule::AdoptVotes]);
    let text = rerun_under(broken, &scenario).unwrap().history.text();
    assert_eq!(text, format!("format 1\ndisable adopt-votes\n{CHOSEN}"));

    assert_eq!(rules_from_scratch(broken, None), Rules::FORMAT_1);
    let (old, new) = (Rule::KeepPromises, Rule::StepDown);
    assert_eq!(rules_from_scratch(broken, Some(old)), Rules::FORMAT_1.without([old]));
    assert_eq!(rules_from_scratch(broken, Some(new)), Rules::default().without([new]));
}
