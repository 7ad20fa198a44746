//! Particular things that somebody does, and the text that they leave.

use stopsign_app::session::{Goal, Session};
use stopsign_scenario::history::{History, Moment};
use stopsign_sim::scenario::{Statement, parse_action};
use stopsign_world::random::Random;
use stopsign_world::time::Step;

use crate::clicker::TEXTS;
use crate::clicks::assert_seeking_equals_playing;
use crate::replay::assert_text_replays;

fn open(text: &str, step: Step) -> Session {
    let mut session = Session::new(History::of(text).unwrap());
    session.seek(step);
    session
}

fn act(session: &mut Session, action: &str) {
    session.act(|_| parse_action(action).ok()).unwrap();
}

fn text_after(text: &str, step: Step, action: &str) -> String {
    let mut session = open(text, step);
    act(&mut session, action);
    session.history().text()
}

#[test]
fn presses_of_step_are_written_as_one_run() {
    let mut session = open("campaign 1\n", 1);
    let mut press = || {
        session.step_forward(0).unwrap();
        session.history().text().replace("format 2\ncampaign 1\n", "")
    };
    let texts = [press(), press(), press()];
    assert_eq!(texts, ["step\n", "run 10ms\n", "run 10ms\nstep\n"]);
    let after_many = (0..500).map(|_| press()).last().unwrap();
    assert!(after_many.starts_with("run ") && after_many.lines().count() <= 2, "{after_many}");
}

#[test]
fn taking_over_shortens_the_statement_in_progress() {
    let cases = [
        ("campaign 1\nrun 3s\n", 3, "campaign 1\nrun 10ms\nheal\n"),
        ("campaign 1\nrun 3s\n", 4, "campaign 1\nrun 10ms\nstep\nheal\n"),
        ("campaign 1\nsettle\n", 3, "campaign 1\nsettle for 2 steps\nheal\n"),
        ("campaign 1\ndeliver all\n", 2, "campaign 1\ndeliver all for 1 step\nheal\n"),
        ("campaign 1\ndeliver all\nsettle\n", 3, "campaign 1\ndeliver all\nheal\n"),
    ];
    for (text, step, expected) in cases {
        assert_eq!(text_after(text, step, "heal"), format!("format 2\n{expected}"));
    }
}

#[test]
fn taking_over_keeps_comments_set_up_and_line_endings() {
    let text = "# Why\r\nsay Hello\r\nseed 7 # lucky\r\n  campaign 1 # go\r\nsettle\r\n";
    assert_eq!(text_after(text, 0, "heal"), "format 2\r\n# Why\r\nseed 7 # lucky\r\nheal\r\n");
    assert_eq!(
        text_after(text, 1, "heal"),
        format!("format 2\r\n{}", text.replace("settle", "heal"))
    );
}

#[test]
fn every_step_of_every_text_can_be_taken_over() {
    for history in TEXTS.map(|text| History::of(text).unwrap()) {
        for step in 0..=history.steps() {
            let mut cut = history.cut_at(step);
            assert!(cut.steps() >= step && cut.parts_from(&history) == cut.steps());
            cut.push(Statement::Act(parse_action("run 20ms").unwrap())).unwrap();
            assert_text_replays(&cut);
            // A second cut meets the snapshots that the first has left.
            assert_text_replays(&cut.cut_at(step.saturating_sub(1)));
        }
    }
}

#[test]
fn a_run_of_many_snapshots_can_be_cut_again_and_again() {
    let mut random = Random::new(1, "cuts");
    let mut session = open("latency 1ms..20ms\nchaos 200s\n", Step::MAX);
    assert!(session.step() > 16_400, "{}", session.step());
    // Snapshots, waypoints and the pages of the lists end at multiples of powers of two.
    for step in [16_400, 16_384, 16_383, 16_382, 4097, 4096, 4095, 2048] {
        session.seek(step);
        act(&mut session, "run 1s");
        assert_text_replays(session.history());
        assert_seeking_equals_playing(session.history(), &mut random);
    }
}

#[test]
fn going_on_from_a_failed_expectation_leaves_it_in_its_branch() {
    let text = "campaign 1\nexpect log 1 x\nsettle\n";
    let mut session = open(text, Step::MAX);
    assert!(session.history().failure().is_some());
    session.step_forward(0).unwrap();
    let texts: Vec<_> =
        session.saved().branches.into_iter().map(|branch| branch.scenario).collect();
    assert_eq!(texts, [text, "format 2\ncampaign 1\nstep\n"]);
    session.undo();
    assert_eq!(session.branches().len(), 1);
}

#[test]
fn an_action_that_makes_no_sense_changes_nothing() {
    let mut session = open("campaign 1\nsettle\n", 2);
    let before = session.saved();
    for action in ["restart 1", "drop nack", "isolate 9", "block to 9"] {
        assert!(session.act(|_| parse_action(action).ok()).is_err(), "{action}");
        assert_eq!((session.saved(), session.can_undo()), (before.clone(), false));
    }
}

#[test]
fn narration_follows_the_steps_until_somebody_takes_over() {
    let text = "say One\ncampaign 1\nsay Two\ndeliver all\nheal\nsay End\n";
    let said = |session: &Session| {
        let history = session.history();
        let steps = 0..=history.steps();
        steps.map(|step| history.narration(step).unwrap_or("-")).collect::<Vec<_>>().join(" ")
    };
    let mut session = open(text, Step::MAX);
    assert_eq!(said(&session), "One One Two Two End");
    act(&mut session, "heal");
    assert_eq!(said(&session), "One One Two Two End -");
    session.seek(2);
    act(&mut session, "heal");
    assert_eq!(said(&session), "One One Two -");
}

#[test]
fn running_towards_a_goal_stops_on_it_in_the_recorded_future_or_beyond() {
    let commit = Goal::Envelope(
        stopsign_sim::scenario::Scenario::default().parse_pattern("commit to 2").unwrap(),
    );
    for ending in ["", "run 1s\n"] {
        let mut session = open(&format!("campaign 1\ncall ann at 1 get k\n{ending}"), 0);
        assert_eq!(session.run_towards(&Goal::Moment(Moment::Sealed), 3), Ok(false));
        assert_eq!(session.step(), 3);
        for goal in [Goal::Moment(Moment::Election), Goal::SlotChosen(1), commit.clone()] {
            assert_eq!(session.run_towards(&goal, 1000), Ok(true), "{goal:?}");
            assert!(goal.is_met(session.world()));
        }
        assert_eq!(session.branches().len(), 1);
    }
}

#[test]
fn expectations_of_a_state_fail_on_another_run() {
    let mut session = open("campaign 1\nsettle\npropose 1 x\nsettle\n", Step::MAX);
    session.expect_this_state().unwrap();
    let text = session.history().text();
    assert_eq!(History::of(&text).unwrap().failure(), None);
    assert!(History::of(&text.replace("propose 1 x", "propose 1 y")).unwrap().failure().is_some());
}

#[test]
fn deleting_a_branch_keeps_the_view_or_falls_back_to_the_shared_past() {
    let mut session = open("campaign 1\nsettle\n", 2);
    act(&mut session, "crash 3");
    session.seek(2);
    act(&mut session, "crash 2");
    session.delete(1);
    assert_eq!(
        (&*session.branches()[session.current_branch()].name, session.step()),
        ("crash 2", 3)
    );
    session.delete(1);
    session.delete(0);
    assert_eq!((session.branches().len(), session.step()), (1, 2));
}
