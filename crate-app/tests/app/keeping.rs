//! What tabs keep, and when.

use std::rc::Rc;

use stopsign_app::address::Address;
use stopsign_app::link;
use stopsign_app::model::{Change, LessonMove, Load, Move};
use stopsign_app::session::Goal;
use stopsign_app::storage::{CANNOT_SAVE, Due, Progress, StorageFull, course_progress};
use stopsign_app::work::Work;
use stopsign_scenario::history::Moment;
use stopsign_world::time::Step;

use crate::tab::{Browser, Tab};
use crate::user::{CHALLENGE, CHOSEN, LESSON, QUESTION, User, text_of};

fn tab_after(browser: &Browser, action: &str) -> Tab {
    let mut tab = browser.tab();
    tab.open(Work::of_scenario(CHOSEN, Step::MAX));
    tab.act(action);
    tab
}

#[test]
fn two_tabs_on_one_entry_leave_both_versions() {
    let browser = Browser::default();
    let (mut first, mut second) = (tab_after(&browser, "propose 1 a"), browser.tab());
    second.open_latest();
    assert_eq!(browser.last_lines(), ["propose 1 a"]);
    second.act("crash 2");
    assert_eq!(browser.last_lines(), ["crash 2", "propose 1 a"]);
    first.send(Move::Back);
    first.close();
    second.close();
    assert_eq!(browser.last_lines(), ["crash 2", "propose 1 a"]);
}

#[test]
fn a_tab_goes_on_in_its_own_entry_after_another_has_looked_at_it_or_a_reload() {
    let browser = Browser::default();
    let (mut first, mut second) = (tab_after(&browser, "propose 1 a"), browser.tab());
    second.open_latest();
    second.send(Move::Back);
    second.close();
    first.act("crash 2");
    assert!(first.reload(&Address::Plain));
    first.act("crash 3");
    assert_eq!(browser.last_lines(), ["crash 3"]);
}

#[test]
fn new_work_that_passes_through_an_old_piece_leaves_it_alone() {
    let browser = Browser::default();
    let mut tab = tab_after(&browser, "crash 2");
    tab.open(Work::of_scenario(CHOSEN, Step::MAX));
    tab.act("crash 2");
    tab.act("crash 3");
    assert_eq!(browser.last_lines(), ["crash 2", "crash 3"]);
}

#[test]
fn a_run_made_only_by_letting_time_pass_is_kept() {
    let (step, run_until) =
        (Move::Forward.into(), Change::RunUntil(Goal::Moment(Moment::Election)).into());
    for message in [step, run_until] as [stopsign_app::model::Message; 2] {
        let browser = Browser::default();
        let mut tab = browser.tab();
        tab.open(Work::of_scenario("seed 3\n", 0));
        assert!(browser.shelf().rows().is_empty());
        tab.send(message);
        let mut later = browser.tab();
        later.open_latest();
        assert!(tab.model.step() > 0);
        assert_eq!(
            (later.model.step(), text_of(&later.model)),
            (tab.model.step(), text_of(&tab.model))
        );
    }
}

#[test]
fn reading_a_lesson_up_to_its_challenge_shelves_nothing() {
    let browser = Browser::default();
    let mut tab = browser.tab();
    tab.open(Work::of_scenario(LESSON, 0));
    tab.send(LessonMove::GoTo(CHALLENGE));
    assert!(browser.shelf().rows().is_empty());
}

#[test]
fn a_reload_keeps_the_place_in_a_linked_lesson_but_another_link_opens() {
    let linked = |text| {
        link::from_fragment(&link::to_fragment(&Work::of_scenario(text, 0))).unwrap().unwrap()
    };
    let mut tab = Browser::default().tab();
    tab.open(linked(LESSON));
    tab.send(LessonMove::GoTo(QUESTION));
    tab.send(LessonMove::Answer(0));
    assert!(tab.reload(&Address::Link(Ok(linked(LESSON).into()))));
    let bookmark = tab.model.study().unwrap().bookmark();
    assert_eq!((bookmark.beat, bookmark.answer), (QUESTION, Some(0)));
    assert!(!tab.reload(&Address::Link(Ok(linked(CHOSEN).into()))));
}

#[test]
fn forgetting_twice_forgets_one_piece_and_can_be_undone() {
    let browser = Browser::default();
    let tabs = ["crash 2", "crash 3"].map(|action| tab_after(&browser, action));
    let mut shelf = browser.shelf();
    shelf.forget(0);
    shelf.forget(0);
    tabs.into_iter().for_each(Tab::close);
    assert_eq!((browser.last_lines().len(), shelf.rows().len()), (1, 2));

    browser.shared.is_full.set(true);
    assert_eq!(shelf.bring_back(0), Err(StorageFull));
    browser.shared.is_full.set(false);
    assert_eq!(shelf.bring_back(0), Ok(()));
    assert_eq!(browser.last_lines(), ["crash 2", "crash 3"]);
}

#[test]
fn forgotten_work_is_kept_again_once_it_changes() {
    let browser = Browser::default();
    let mut tab = tab_after(&browser, "crash 2");
    let mut shelf = browser.shelf();
    shelf.forget(0);
    tab.act("crash 3");
    shelf.bring_back(0).unwrap();
    assert_eq!(browser.last_lines(), ["crash 2", "crash 3"]);
}

#[test]
fn progress_that_cannot_be_stored_warns_once_and_is_stored_later() {
    let browser = Browser::default();
    let mut tab = browser.tab();
    tab.open(Work::of_lesson(LESSON, Some("small".into()), 0));
    browser.shared.is_full.set(true);
    tab.send(LessonMove::GoTo(QUESTION));
    tab.send(LessonMove::GoTo(QUESTION + 1));
    assert_eq!(tab.warnings, [CANNOT_SAVE]);
    browser.shared.is_full.set(false);
    tab.keep();
    assert_eq!(
        course_progress(&*browser.shared)["small"],
        Progress { beat: QUESTION + 1, is_done: false }
    );
}

#[test]
fn work_that_met_a_full_shelf_warns_and_is_shelved_when_there_is_room() {
    let browser = Browser::default();
    browser.shared.is_full.set(true);
    let tab = tab_after(&browser, "crash 2");
    assert_eq!(tab.warnings, [CANNOT_SAVE]);
    browser.shared.is_full.set(false);
    tab.close();
    assert_eq!(browser.last_lines(), ["crash 2"]);
}

#[test]
fn an_action_is_saved_soon_but_playing_is_not_held_up() {
    let mut tab = tab_after(&Browser::default(), "crash 2");
    tab.model.send(Move::TogglePlay);
    assert_eq!(tab.keeper.due(&tab.model), Due::Later);
    tab.model.act("restart 2");
    assert_eq!(tab.keeper.due(&tab.model), Due::Soon);
    tab.keep();
    tab.model.send(Move::Back);
    assert_eq!(tab.keeper.due(&tab.model), Due::AfterAPause);
}

#[test]
fn mending_a_file_with_a_typo_leaves_the_earlier_work_alone() {
    let browser = Browser::default();
    let mut tab = tab_after(&browser, "crash 2");
    tab.send(Load::Work(Rc::new(Work::of_scenario("campain 3", 0))));
    tab.edit("campaign 3");
    assert_eq!(browser.last_lines(), ["campaign 3", "crash 2"]);
}
