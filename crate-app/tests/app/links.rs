//! A link brings back what was on show.

use stopsign_app::link::{self, LinkError};
use stopsign_app::model::{Branching, LessonMove, Model, Move, Show, shared_work};
use stopsign_app::viewpoint::{Panel, View};
use stopsign_app::work::Work;
use stopsign_core::NodeId;
use stopsign_pictures::picture::SequenceFilter;
use stopsign_scenario::with_format_line;
use stopsign_world::envelope::Kind;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use crate::user::{
    CHOSEN, LESSON, User, at, at_challenge, course, draft_of, text_of, through_link,
};

/// All that the views read.
fn on_show(model: &Model) -> impl PartialEq + std::fmt::Debug + use<> {
    let (layout, focus) = (model.layout(), model.focus());
    // A link gives each text its format line.
    let written = |text: &str| with_format_line(text).into_owned();
    let other =
        model.compared().map(|other| (other.is_on_left, written(&text_of(&model.other_half()))));
    (
        (written(&text_of(model)), draft_of(model).map(written), other),
        (model.step(), model.timeline_step(), model.last_step()),
        (layout.view(), layout.panel(), layout.is_exploring(), model.sequence_filter()),
        (focus.selection(), focus.asked_at(), focus.lit().clone()),
        model.study().map(|study| study.bookmark().clone()),
        (model.goals(), model.is_on_lesson(), model.is_attempt(), model.is_solved()),
    )
}

#[track_caller]
pub fn assert_comes_back(model: &Model) {
    assert_eq!(on_show(&through_link(model)), on_show(model));
}

#[test]
fn every_beat_of_the_course_comes_back_before_and_after_its_answer() {
    for text in course() {
        let mut model = at(&text, 0);
        assert_comes_back(&model);
        while model.study().is_some_and(|study| study.awaits_answer() || !study.is_last_beat()) {
            model.send(LessonMove::Next { instantly: true });
            assert_comes_back(&model);
        }
    }
}

#[test]
fn an_attempt_comes_back_and_can_be_finished() {
    let mut model = at_challenge(LESSON);
    model.send(LessonMove::Hint);
    model.act("crash 2");
    assert_comes_back(&model);
    let mut other = through_link(&model);
    other.act("crash 3");
    assert!(other.is_solved());
    assert_comes_back(&other);
}

#[test]
fn what_is_no_attempt_does_not_become_one_in_a_link() {
    let mut model = at_challenge(LESSON);
    let scenario = text_of(&model) + "crash 3\n";
    model.send(Branching::Add { name: "found".into(), scenario, step: None });
    assert_comes_back(&model);
    model.send(LessonMove::ShowSolution);
    assert_comes_back(&model);
    model.send(Move::Seek(Step::MAX));
    model.send(Move::Forward);
    assert_comes_back(&model);
}

#[test]
fn filters_panels_and_a_visit_come_back() {
    let mut model = at(CHOSEN, Step::MAX);
    let filter = SequenceFilter {
        hidden: Vec::new(),
        node: Some(NodeId(2)),
        slot: Some(1),
        kind: Some(Kind::PromiseRange),
        past_of: Some(5),
        quiet: false,
    };
    let changes = [
        Show::View(View::Sequence),
        Show::Filter(filter),
        Show::ToggleQuiet,
        Show::Panel(Panel::Checks),
        Show::Selection(Some(Selection::Node(NodeId(3)))),
        Show::Panel(Panel::Changes),
        Show::Selection(Some(Selection::Step(9))),
    ];
    for change in changes {
        model.send(change);
        assert_comes_back(&model);
    }
    model.send(Move::Visit(4, [3, 4].into()));
    assert_comes_back(&model);
}

#[test]
fn a_comparison_comes_back_without_the_other_branches() {
    let mut model = at(CHOSEN, 2);
    for action in ["crash 2", "crash 3"] {
        model.send(Move::Seek(2));
        model.act(action);
    }
    model.send(Branching::Compare(Some(0)));
    model.send(Move::Seek(9));
    assert_comes_back(&model);
    model.send(Branching::SelectInCompared(Some(Selection::Slot(1, None))));
    assert_comes_back(&model);
    assert_eq!(through_link(&model).session().branches().len(), 2);
}

#[test]
fn text_with_an_error_is_shared_as_it_stands() {
    let mut model = at(CHOSEN, 3);
    model.edit("campaign 2\nsetle");
    assert_comes_back(&model);
    assert!(through_link(&model).draft().unwrap().problem().is_some());
}

#[test]
fn a_run_with_nothing_special_on_show_needs_no_settings() {
    let mut model = at(CHOSEN, 2);
    model.act("crash 2");
    assert!(shared_work(&model).is_plain());
    let plain = Work::of_scenario(&text_of(&model), model.step());
    assert_eq!(link::to_fragment(&shared_work(&model)), link::to_fragment(&plain));
}

#[test]
fn a_link_that_names_no_beat_opens_on_the_first_or_on_the_challenge_that_starts_there() {
    assert_eq!(at(LESSON, 0).study().unwrap().beat(), 0);
    assert!(at(LESSON, at_challenge(LESSON).step()).is_challenge_untried());
}

#[test]
fn settings_that_are_unknown_or_do_not_add_up_are_refused() {
    // The selection is written as it is, at the end of the first line.
    let read = |words: &str| {
        let work = Work { selection: Some(words.into()), ..Work::of_scenario("é\nformat 2\n", 0) };
        link::from_fragment(&link::to_fragment(&work))
    };
    for words in ["zoom=2", "panel=statistics", "kind=gossip"] {
        assert_eq!(read(words), Err(LinkError::Newer), "{words}");
    }
    for words in
        ["text=3", "branch=0 text=13", "branch=0 text=1", "branch=0 text=2", "current=1", "beat=x"]
    {
        assert_eq!(read(words), Err(LinkError::Damaged), "{words}");
    }
    let mut odd = crate::user::opened(
        read("left=7 beat=99 answer=9 past=99 asked=99 lit=99").unwrap().unwrap(),
    );
    odd.send(Move::Forward);
    assert_eq!(odd.compared(), None);
}
