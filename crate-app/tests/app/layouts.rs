//! What the lesson's layout and the live one have on show.

use stopsign_app::model::{Form, LessonMove, Show};
use stopsign_app::viewpoint::{Panel, View};

use crate::user::{CHOSEN, LESSON, User, at, at_challenge};

#[test]
fn a_lesson_has_controls_only_where_the_student_acts() {
    let mut model = at(LESSON, 0);
    assert!(model.is_guided() && !model.needs_controls());
    model.act("crash 2");
    assert!(model.is_guided() && model.needs_controls());
    assert!(at_challenge(LESSON).needs_controls());
    assert!(!at(CHOSEN, 0).is_guided());
}

#[test]
fn the_next_sentence_clears_the_side_unless_the_student_explores() {
    for explores in [false, true] {
        let mut model = at(LESSON, 0);
        if explores {
            model.send(Show::ToggleExploring);
        }
        model.send(Show::Panel(Panel::Checks));
        model.send(LessonMove::Next { instantly: true });
        assert_eq!((model.layout().has_dock(), model.needs_controls()), (explores, explores));
    }
}

#[test]
fn leaving_the_debugger_brings_back_the_picture() {
    let mut model = at(LESSON, 0);
    for change in [Show::ToggleExploring, Show::View(View::Scenario), Show::ToggleExploring] {
        model.send(change);
    }
    assert_eq!((model.is_guided(), model.layout().view()), (true, View::Cluster));
}

#[test]
fn escape_closes_one_thing_at_a_time() {
    let mut model = at(CHOSEN, 0);
    model.send(Show::TogglePresenting);
    model.send(Show::Panel(Panel::Why));
    model.send(Show::Form(Some(Form::Network)));
    model.send(Show::Pick("node-1".parse().ok()));
    for open in (0..4).rev() {
        model.send(Show::Escape);
        let layout = model.layout();
        let parts = [
            layout.is_presenting(),
            layout.panel() != Panel::Closed,
            layout.form().is_some(),
            model.focus().card().is_some(),
        ];
        assert_eq!(parts, [0, 1, 2, 3].map(|part| part < open));
    }
}
