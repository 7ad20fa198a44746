//! Following a lesson, and who gets the credit for a challenge.

use stopsign_app::model::{Branching, Change, LessonMove, Model, Move};
use stopsign_app::session::Goal;
use stopsign_scenario::history::Moment;
use stopsign_scenario::{Cue, Statement, parse};
use stopsign_world::time::Step;

use crate::user::{
    CHALLENGE, LESSON, QUESTION, User, at, at_challenge, course, play, text_of, wait,
};

fn beat(model: &Model) -> usize {
    model.study().unwrap().beat()
}

fn has_credit(model: &Model) -> bool {
    model.is_solved() || model.study().unwrap().is_done()
}

fn challenges() -> Vec<String> {
    let with_challenge = course().into_iter().filter(|text| text.contains("\nchallenge "));
    with_challenge.chain([LESSON.into()]).collect()
}

#[test]
fn play_stops_at_a_question_until_it_is_answered_and_then_at_the_challenge() {
    let mut model = at(LESSON, 0);
    for _ in 0..2 {
        play(&mut model);
        assert_eq!((beat(&model), model.study().unwrap().awaits_answer()), (QUESTION, true));
    }
    assert!(model.notice().unwrap().contains("Pick an answer"));
    model.send(LessonMove::Answer(0));
    play(&mut model);
    assert_eq!(
        (beat(&model), model.is_challenge_untried(), has_credit(&model)),
        (CHALLENGE, true, false)
    );
}

#[test]
fn play_meets_every_question_of_the_course() {
    for text in course() {
        let (mut model, mut asked) = (at(&text, 0), 0);
        model.send(Move::Autoplay { stops_to_ask: true });
        wait(&mut model);
        while model.study().unwrap().awaits_answer() {
            asked += 1;
            model.send(LessonMove::Answer(0));
            model.send(Move::Autoplay { stops_to_ask: true });
            wait(&mut model);
        }
        assert_eq!(asked, text.matches("\nask ").count(), "{}", model.title());
    }
}

#[test]
fn a_player_without_controls_plays_through() {
    let mut model = at(LESSON, 0);
    model.send(Move::Autoplay { stops_to_ask: false });
    wait(&mut model);
    assert!(model.is_on_lesson() && model.step() == model.last_step());
}

#[test]
fn the_model_solution_earns_nothing_however_it_is_reached_and_left() {
    let reach: [fn(&mut Model); 2] = [
        |model| model.send(Move::Seek(Step::MAX)),
        |model| {
            model.send(LessonMove::GoTo(usize::MAX));
            model.send(LessonMove::ShowSolution);
            wait(model);
        },
    ];
    let leave: [fn(&mut Model); 4] = [
        |model| model.send(Move::Forward),
        |model| model.send(Move::TogglePlay),
        |model| model.act("heal"),
        |model| model.send(Change::ExpectThisState),
    ];
    for text in challenges() {
        for (reach, leave) in reach.iter().flat_map(|reach| leave.map(|leave| (reach, leave))) {
            let mut model = at(&text, 0);
            reach(&mut model);
            assert!(model.goals().unwrap().iter().all(|(_, is_met)| *is_met));
            leave(&mut model);
            assert!(!has_credit(&model), "{}", model.title());
        }
    }
}

#[test]
fn the_same_actions_by_the_student_solve_every_challenge() {
    for text in challenges() {
        let (scenario, mut model) = (parse(&text).unwrap(), at_challenge(&text));
        let is_challenge =
            |statement: &&Statement| matches!(statement, Statement::Cue(Cue::Challenge(_)));
        for statement in scenario.statements().skip_while(|statement| !is_challenge(statement)) {
            if let Statement::Act(action) = statement {
                model.send(Change::Act(action.clone()));
                model.send(Move::Seek(Step::MAX));
            }
        }
        assert!(model.is_solved() && model.study().unwrap().is_done(), "{}", model.title());
    }
}

#[test]
fn merely_playing_on_solves_no_challenge() {
    for text in challenges() {
        let mut model = at_challenge(&text);
        model.send(Move::TogglePlay);
        let until = model.world().now() + 3000;
        while model.world().now() < until {
            model.send(Move::Elapsed(1));
        }
        assert!(!has_credit(&model), "{}", model.title());
    }
}

#[test]
fn run_until_into_the_solution_earns_nothing() {
    let mut model = at(LESSON, 0);
    model.send(Change::RunUntil(Goal::Moment(Moment::Crash)));
    assert_eq!((beat(&model), model.is_on_lesson(), has_credit(&model)), (CHALLENGE, true, false));
}

#[test]
fn a_finding_is_no_attempt_and_nor_is_what_grows_from_it() {
    let mut model = at_challenge(LESSON);
    let scenario = text_of(&model) + "crash 3\nrun 50ms\n";
    model.send(Branching::Add { name: "found".into(), scenario, step: None });
    model.send(Move::Back);
    model.act("heal");
    assert!(model.goals().unwrap()[0].1 && !has_credit(&model));
    model.send(LessonMove::GoTo(CHALLENGE));
    model.act("crash 3");
    assert!(model.is_solved());
}

#[test]
fn changing_what_was_given_is_no_attempt() {
    let mut earlier = at_challenge(LESSON);
    earlier.send(Move::Seek(2));
    earlier.act("crash 3");
    assert!(!has_credit(&earlier));

    let mut other_rules = at_challenge(LESSON);
    other_rules.edit(&format!("disable adopt-votes\n{}crash 3\n", text_of(&other_rules)));
    assert!(other_rules.goals().unwrap()[0].1 && !has_credit(&other_rules));
}

#[test]
fn acting_where_the_solution_starts_is_an_attempt() {
    let mut model = at_challenge(LESSON);
    let start = model.step();
    model.send(LessonMove::ShowSolution);
    model.send(Move::Seek(start));
    model.act("crash 3");
    assert!(model.is_solved());
}

#[test]
fn going_to_the_challenge_twice_makes_one_attempt() {
    let mut model = at_challenge(LESSON);
    model.send(Move::Retreat);
    assert_eq!(beat(&model), CHALLENGE - 1);
    model.send(Move::Advance { instantly: true });
    assert_eq!((model.is_challenge_untried(), model.session().branches().len()), (true, 2));
}
