//! Homework in the page: giving it out, doing it, saving it and handing it in.

use std::fs;

use stopsign_app::model::{
    Branching, Change, HandIn, LessonMove, Model, Move, shared_work, students_copy, text_to_save,
    whole_work,
};
use stopsign_scenario::homework::Homework;
use stopsign_scenario::{Run, Statement, parse};
use stopsign_world::time::Step;

use crate::user::{CHALLENGE, LESSON, QUESTION, User, at, at_challenge, opened, through_link};

fn copy_of(lesson: &str) -> String {
    students_copy(&at(lesson, 0)).unwrap().unwrap()
}

fn passes_run(text: &str) -> bool {
    Run::new(parse(text).unwrap()).unwrap().finish(|_| {}).is_ok()
}

/// With the question answered rightly, and the challenge solved.
fn done() -> Model {
    let mut model = at(&copy_of(LESSON), 0);
    model.send(LessonMove::GoTo(QUESTION));
    model.send(LessonMove::Answer(1));
    model.send(LessonMove::GoTo(CHALLENGE));
    model.act("crash 3");
    model
}

#[test]
fn only_a_lesson_that_passes_is_given_out() {
    assert_eq!(copy_of(LESSON), Homework::new(LESSON).unwrap().students_copy());
    assert_eq!(students_copy(&at_challenge(LESSON)), Some(Ok(copy_of(LESSON))));
    assert_eq!((students_copy(&at("campaign 1", 0)), students_copy(&done())), (None, None));
    let wrong = students_copy(&at(&LESSON.replace("crash 3", "crash 2"), 0));
    assert!(wrong.unwrap().unwrap_err().contains("after the solution"));
}

#[test]
fn a_question_reveals_nothing_and_keeps_its_answer() {
    let mut model = at(&copy_of(LESSON), 0);
    model.send(LessonMove::GoTo(QUESTION));
    assert!(!model.study().unwrap().can_reveal());
    model.send(LessonMove::Next { instantly: true });
    assert_eq!((model.study().unwrap().beat(), model.is_modified()), (QUESTION + 1, false));
    model.send(LessonMove::Previous);
    model.send(LessonMove::Answer(0));
    model.send(LessonMove::GoTo(0));
    model.send(LessonMove::GoTo(QUESTION));
    assert_eq!((model.study().unwrap().bookmark().answer, model.is_modified()), (Some(0), true));
}

#[test]
fn the_work_outlasts_saving_reloading_and_sharing_and_stays_homework() {
    let model = done();
    let stored = serde_json::to_string(&whole_work(&model)).unwrap();
    let hand_in = HandIn::of(&model).unwrap();
    assert_eq!((&hand_in.verdict, hand_in.answered, hand_in.questions), (&Some(Ok(())), 1, 1));
    assert_eq!(shared_work(&model).text(), hand_in.text);
    for mut again in [
        opened(serde_json::from_str(&stored).unwrap()),
        through_link(&model),
        at(&text_to_save(&model), 0),
        at(&hand_in.text, Step::MAX),
    ] {
        assert!(again.is_solved() && again.is_homework() && again.failure().is_none());
        assert_eq!(HandIn::of(&again).unwrap(), hand_in);
        let branches = again.session().branches().len();
        again.send(Branching::Add { name: "found".into(), scenario: "crash 3".into(), step: None });
        again.send(LessonMove::ShowSolution);
        assert!(again.session().branches().len() == branches && !again.playback().is_playing());
    }
    let marks = Homework::new(LESSON).unwrap().grade(&hand_in.text);
    assert_eq!((marks.passed, marks.right_answers), (true, 1));
}

#[test]
fn a_branch_from_the_very_start_is_still_homework() {
    let mut model = done();
    model.send(Move::Seek(0));
    model.act("crash 1");
    assert!(at(&text_to_save(&model), 0).is_homework() && passes_run(&text_to_save(&model)));
}

#[test]
fn a_saved_attempt_keeps_its_challenge() {
    for lesson in [LESSON.into(), copy_of(LESSON)] {
        let mut model = at_challenge(&lesson);
        assert!(!passes_run(&text_to_save(&model)) && model.failure().is_none());
        let start = model.step();
        model.act("crash 2");
        assert!(!passes_run(&text_to_save(&model)));
        model.send(Move::Seek(start));
        model.act("crash 3");
        assert!(
            passes_run(&text_to_save(&model)) && text_to_save(&model).contains("goal node 3 down")
        );
        assert!(at(&text_to_save(&model), 0).is_solved());
    }
}

#[test]
fn the_right_attempt_is_handed_in_wherever_the_student_has_gone_since() {
    let mut model = done();
    let right = HandIn::of(&model);
    model.send(LessonMove::GoTo(CHALLENGE));
    model.act("crash 2");
    assert_eq!(HandIn::of(&model), right);
    model.send(LessonMove::GoTo(0));
    assert_eq!(HandIn::of(&model), right);

    let untouched = HandIn::of(&at(&copy_of(LESSON), 0)).unwrap();
    assert!(untouched.verdict.unwrap().unwrap_err().starts_with("nothing is attempted"));
    assert!(!passes_run(&untouched.text));
    assert_eq!(HandIn::of(&at_challenge(LESSON)), None);
}

#[test]
fn the_page_keeps_score_of_an_order_and_a_bound() {
    let lesson = "challenge c\ngoal node 1 down\nthen node 2 down\ngoal at most 2 actions";
    let met = |actions: &[&str]| {
        let mut model = at_challenge(lesson);
        actions.iter().for_each(|action| model.act(action));
        Vec::from_iter(model.goals().unwrap().into_iter().map(|(_, is_met)| is_met))
    };
    assert_eq!(met(&[]), [false, false, true]);
    assert_eq!(met(&["crash 1", "crash 2"]), [true, true, true]);
    assert_eq!(met(&["crash 2", "crash 1"]), [true, false, true]);
    assert_eq!(met(&["crash 1", "restart 1", "crash 2"]), [true, true, false]);
}

#[test]
fn every_exercise_can_be_done_and_handed_in_from_the_page() {
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../exercises")).unwrap() {
        let lesson = fs::read_to_string(file.unwrap().path()).unwrap();
        let (scenario, mut model) = (parse(&lesson).unwrap(), at_challenge(&copy_of(&lesson)));
        for statement in scenario.statements().skip(scenario.lines_that_set_challenge().unwrap()) {
            if let Statement::Act(action) = statement {
                model.send(Change::Act(action.clone()));
                model.send(Move::Seek(Step::MAX));
            }
        }
        let marks = Homework::new(&lesson).unwrap().grade(&HandIn::of(&model).unwrap().text);
        assert!(model.is_solved() && marks.passed, "{}: {}", model.title(), marks.reason);
    }
}

#[test]
fn what_a_challenge_does_not_allow_is_refused_and_spoils_nothing() {
    let mut model = at_challenge("challenge c\nallow crash\ngoal node 3 down");
    let tries: [fn(&mut Model); 3] = [
        |model| model.act("wipe 3"),
        |model| model.send(Move::Forward),
        |model| model.send(Move::TogglePlay),
    ];
    for forbidden in tries {
        forbidden(&mut model);
        assert!(model.notice().unwrap().contains("is not allowed, only crash"));
        assert!(model.last_step() == 0 && !model.playback().is_playing());
    }
    model.act("crash 3");
    assert!(model.is_solved());
}
