//! Run until.

use stopsign_app::model::{Change, Load};
use stopsign_app::session::Goal;
use stopsign_scenario::history::Moment;
use stopsign_world::time::Step;

use crate::user::{CHOSEN, LESSON, User, at, text_of};

#[test]
fn waiting_for_a_slot_that_is_chosen_says_so_and_changes_nothing() {
    let mut model = at(CHOSEN, Step::MAX);
    model.send(Change::RunUntil(Goal::SlotChosen(1)));
    assert_eq!((model.notice(), model.is_modified()), (Some("Slot 1 is already chosen."), false));
}

#[test]
fn a_goal_inside_the_recording_is_only_a_move() {
    let mut model = at(CHOSEN, 0);
    model.send(Change::RunUntil(Goal::SlotChosen(1)));
    assert!(model.world().observer().choices.chosen(1).next().is_some());
    assert_eq!(
        (model.notice(), model.is_modified(), model.session().can_undo()),
        (None, false, false)
    );
}

#[test]
fn one_undo_takes_back_a_vain_wait() {
    for text in [CHOSEN, LESSON] {
        let mut model = at(text, 3);
        model.send(Change::RunUntil(Goal::Moment(Moment::Sealed)));
        assert!(model.notice().unwrap().contains("did not happen") && model.step() > 4000);
        model.send(Change::Undo);
        assert_eq!(
            (&*text_of(&model), model.step(), model.session().branches().len()),
            (text, 3, 1)
        );
        assert!(!model.session().can_undo());
    }
}

#[test]
fn one_undo_takes_back_a_cancelled_wait() {
    let mut model = at(CHOSEN, Step::MAX);
    model.update(Change::RunUntil(Goal::SlotChosen(9)).into());
    assert!(model.job_progress().is_some());
    model.send(Load::CancelJob);
    model.send(Change::Undo);
    assert_eq!(text_of(&model), CHOSEN);
}
