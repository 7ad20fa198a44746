//! Text in the editor.

use stopsign_app::model::{Branching, Change, Load, Move};
use stopsign_app::viewpoint::View;
use stopsign_app::work::Work;
use stopsign_scenario::history::History;
use stopsign_world::time::Step;

use crate::user::{CHOSEN, LESSON, User, at, draft_of, text_of};

const BROKEN: &str = "campaign 2\nsetle";

#[test]
fn discarding_the_edits_can_be_undone() {
    let mut model = at(CHOSEN, 3);
    model.edit(BROKEN);
    model.send(Change::DiscardDraft);
    model.send(Change::DiscardDraft);
    assert_eq!(draft_of(&model), None);
    model.send(Change::Undo);
    assert_eq!((draft_of(&model), &*text_of(&model)), (Some(BROKEN), CHOSEN));
    assert!(model.draft().unwrap().problem().is_some());
}

#[test]
fn undo_takes_back_typing_first_and_redo_returns_it() {
    let mut model = at(CHOSEN, Step::MAX);
    model.act("crash 2");
    model.edit(BROKEN);
    model.send(Change::Undo);
    assert_eq!((draft_of(&model), text_of(&model).ends_with("crash 2\n")), (None, true));
    model.send(Change::Redo);
    assert_eq!(draft_of(&model), Some(BROKEN));
}

#[test]
fn text_that_does_not_run_stays_with_its_branch() {
    let mut model = at(CHOSEN, 2);
    model.act("crash 2");
    model.edit(BROKEN);
    model.send(Branching::Switch(0));
    assert_eq!((draft_of(&model), &*text_of(&model)), (None, CHOSEN));
    model.send(Branching::Switch(1));
    assert_eq!(draft_of(&model), Some(BROKEN));
}

#[test]
fn an_edit_that_is_left_before_it_runs_runs_on_its_own_branch() {
    let mut model = at(CHOSEN, 2);
    model.act("crash 2");
    model.update(Change::Edit("campaign 3\n".into()).into());
    model.send(Branching::Switch(0));
    assert_eq!(text_of(&model), CHOSEN);
    model.send(Branching::Switch(1));
    assert_eq!((draft_of(&model), &*text_of(&model)), (None, "campaign 3\n"));
}

#[test]
fn mended_text_does_not_wipe_out_an_action_taken_meanwhile() {
    let mut model = at(CHOSEN, Step::MAX);
    model.edit(BROKEN);
    model.act("crash 2");
    model.edit("campaign 2\n");
    let texts: Vec<_> =
        model.session().branches().iter().map(|branch| branch.history.text()).collect();
    assert_eq!(texts, [&format!("format 2\n{CHOSEN}crash 2\n"), "campaign 2\n"]);
}

#[test]
fn a_cancelled_edit_stays_in_the_editor_and_does_not_start_again() {
    let mut model = at(CHOSEN, 0);
    model.update(Change::Edit("chaos 20000s".into()).into());
    model.update(Load::CancelJob.into());
    assert_eq!((draft_of(&model), model.job().is_none()), (Some("chaos 20000s"), true));
}

#[test]
fn expecting_a_state_keeps_all_the_text_at_any_step() {
    let pasted =
        "seed 4\ncampaign 2 # go\nsettle # elect\npropose 2 q\nrun 120ms\nstep 3\n# the end\n";
    let whole = History::of(pasted).unwrap();
    for step in 0..=whole.steps() {
        let mut model = at(pasted, step);
        model.send(Change::ExpectThisState);
        let (text, history) = (text_of(&model), model.session().history());
        assert_eq!((model.session().branches().len(), model.step()), (1, step), "{text}");
        assert!(
            ["expect node", "# go", "# elect", "propose 2 q", "# the end"]
                .iter()
                .all(|part| text.contains(part))
        );
        assert_eq!((history.failure(), history.end().digest()), (None, whole.end().digest()));
    }
}

#[test]
fn expecting_a_state_straight_after_a_paste_means_the_pasted_text() {
    let mut model = at("campaign 1\nsettle\n", 0);
    model.update(Change::Edit(CHOSEN.into()).into());
    model.send(Change::ExpectThisState);
    assert!(text_of(&model).starts_with("format 2\nexpect ") && text_of(&model).ends_with(CHOSEN));

    model.edit(BROKEN);
    model.send(Change::ExpectThisState);
    assert_eq!(draft_of(&model), Some(BROKEN));
    assert!(model.notice().unwrap().contains("has not run"));
}

#[test]
fn expecting_a_state_inside_chaos_says_where_the_rest_went() {
    let mut model = at("chaos 2s\n", 30);
    model.send(Change::ExpectThisState);
    assert_eq!(model.session().branches().len(), 2);
    assert!(model.notice().unwrap().contains("new branch"));
}

#[test]
fn a_file_with_a_typo_opens_as_a_session_of_its_own() {
    let mut model = at(LESSON, 0);
    model.act("crash 2");
    model.open(Work::of_scenario("campaign 2\r\nsetle", 0));
    assert_eq!((draft_of(&model), model.layout().view()), (Some(BROKEN), View::Scenario));
    assert!(model.study().is_none() && model.title().is_empty() && !model.is_modified());
    model.edit(CHOSEN);
    model.send(Move::Seek(Step::MAX));
    assert_eq!((model.session().branches().len(), &*text_of(&model)), (1, CHOSEN));
}

#[test]
fn one_branch_that_no_longer_runs_does_not_keep_the_others_shut() {
    let mut model = at(CHOSEN, 2);
    model.act("crash 2");
    let mut work = stopsign_app::model::whole_work(&model);
    work.session.branches[0].scenario = BROKEN.into();
    model.open(work);
    assert!(text_of(&model).ends_with("crash 2\n"));
    model.send(Branching::Switch(0));
    assert_eq!(draft_of(&model), Some(BROKEN));
}

#[test]
fn names_outlast_an_edit_an_action_and_a_link() {
    let mut model = at(CHOSEN, Step::MAX);
    model.edit(&format!("name 2 São Paulo\n{CHOSEN}"));
    model.send(Move::Seek(3));
    model.act("crash 2");
    for model in [&model, &crate::user::through_link(&model)] {
        assert!(model.sentence().to_string().starts_with("São Paulo crashes"));
    }
}
