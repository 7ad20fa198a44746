//! What plays by itself, and how long it takes by the wall clock.

use std::rc::Rc;

use stopsign_app::advice::new_cluster;
use stopsign_app::model::{Load, Model, Move, Show, shown_envelopes, whole_work};
use stopsign_app::work::Work;
use stopsign_core::NodeId;
use stopsign_scenario::history::Moment;
use stopsign_words::narrate::describe_chaos;
use stopsign_world::catalog::CallState;
use stopsign_world::configuration::Mode;
use stopsign_world::envelope::Kind;
use stopsign_world::setup::Setup;
use stopsign_world::time::Step;

use crate::user::{CHOSEN, User, at, blank, wait};

const OPENING: &str = include_str!("../../../www/stories/tour.scenario");

fn playing(text: &str) -> Model {
    let mut model = blank();
    model.send(Load::Play(Rc::new(Work::of_scenario(text, 0))));
    model
}

/// Plays as the page's timer does, and returns the seconds until `is_there`.
fn seconds_until(model: &mut Model, is_there: impl Fn(&Model) -> bool) -> f64 {
    let mut millis = 0.0;
    while !is_there(model) {
        assert!(model.playback().is_playing() && millis < 600_000.0, "it never gets there");
        millis += model.step_millis();
        model.send(Move::Elapsed(1));
    }
    millis / 1000.0
}

#[test]
fn the_opening_shows_a_seal_a_handover_and_a_mismatch_well_within_30_seconds() {
    let (mut model, mut seconds) = (playing(OPENING), 0.0);
    for moment in [Moment::Sealed, Moment::Handover, Moment::Mismatch] {
        seconds += seconds_until(&mut model, |model| {
            Moment::all_in(model.world()).any(|met| met == moment)
        });
    }
    assert!(seconds < 26.0, "{seconds}");
    wait(&mut model);
    assert!(!model.playback().is_touring() && !model.is_modified());
}

#[test]
fn the_opening_skips_the_routine_and_leaves_each_sentence_long_enough_to_read() {
    let (mut model, mut shown) = (playing(OPENING), 0);
    let narration =
        |model: &Model| model.shown_history().narration(model.step()).unwrap().to_owned();
    for _ in 1..OPENING.matches("\nsay ").count() {
        let (sentence, mut millis) = (narration(&model), 0.0);
        while narration(&model) == sentence {
            (millis, shown) = (millis + model.step_millis(), shown + 1);
            model.send(Move::Elapsed(1));
        }
        assert!(millis >= 50.0 * sentence.len() as f64, "{millis} ms for: {sentence}");
    }
    assert!(shown < model.last_step() * 2 / 3, "{shown}");
}

#[test]
fn a_tour_outlasts_a_pause_and_ends_when_the_reader_steps() {
    let mut model = playing(OPENING);
    model.send(Move::Elapsed(3));
    assert_eq!(whole_work(&model), Work::of_scenario(OPENING, 0));
    model.send(Move::TogglePlay);
    assert!(model.playback().is_touring() && whole_work(&model).session.step > 0);
    let step = model.step();
    model.send(Move::Forward);
    assert_eq!((model.playback().is_touring(), model.step()), (false, step + 1));
}

#[test]
fn a_new_cluster_runs_at_once_and_answers_a_client() {
    for (voters, mode) in [
        (1, Mode::Leader),
        (3, Mode::Leader),
        (3, Mode::Rotating),
        (5, Mode::Leader),
        (9, Mode::Leader),
    ] {
        let setup = Setup { voters: (1..=voters).map(NodeId).collect(), mode, ..Setup::default() };
        let mut model = playing(&new_cluster(&setup, true));
        let called = seconds_until(&mut model, |model| model.world().catalog().calls().len() > 0);
        let answered = seconds_until(&mut model, |model| {
            model.world().catalog().calls().any(|(_, call)| matches!(call.state, CallState::Ok(_)))
        });
        assert!(called < 3.0 && called + answered < 30.0, "{voters} {mode}: {called}, {answered}");
    }
}

#[test]
fn chaos_starts_playing_and_says_what_it_may_do() {
    let cases = [
        ("with drop crash", "Chaos may drop envelopes, crash nodes and make calls."),
        ("with pause without call", "Chaos may pause nodes."),
    ];
    for (mix, words) in cases {
        let mut model = at(CHOSEN, Step::MAX);
        assert_eq!(model.chaos(), None);
        model.act(&format!("chaos 1s {mix}"));
        assert!(model.playback().is_playing());
        assert_eq!(describe_chaos(model.chaos().unwrap()), words);
    }
}

#[test]
fn a_late_beat_does_not_turn_a_leap_into_a_step() {
    let mut model = playing(OPENING);
    model.send(Move::Seek(30));
    model.send(Move::Elapsed(1));
    assert_eq!((model.step(), model.playback().has_moved_on()), (30, false));
}

const STORY: &str =
    "campaign 1\nsettle\nsay One.\npropose 1 x\nsettle\nsay Two.\npropose 1 y\nsettle";

#[test]
fn a_story_goes_by_sentence_until_the_reader_acts() {
    let mut model = at(STORY, 0);
    model.send(Show::BySentence(true));
    let [start, middle] = [2, 5].map(|line| model.session().history().steps_before(line));
    model.send(Move::Forward);
    assert_eq!((model.step(), model.narration()), (start, Some("One.")));
    model.send(Move::Advance { instantly: false });
    assert_eq!(model.step(), start + 1);
    wait(&mut model);
    assert_eq!((model.step(), model.narration()), (middle, Some("One.")));
    (0..2).for_each(|_| model.send(Move::Advance { instantly: false }));
    assert_eq!((model.step(), model.narration()), (model.last_step(), Some("Two.")));
    model.send(Move::Back);
    assert_eq!(model.step(), middle);
    model.act("crash 3");
    model.send(Move::Back);
    assert_eq!((model.goes_by_sentence(), model.step()), (false, middle));
}

#[test]
fn hidden_envelopes_are_neither_drawn_nor_stopped_at() {
    let stops = |hidden: &[Kind], press: Move, from| {
        let (mut model, mut met) = (at(STORY, from), 0);
        model.send(Show::Hide(hidden.into()));
        for _ in 0..10 {
            model.send(press.clone());
            met += usize::from(model.shown_history().summary(model.step()).carries(Kind::Accepted));
            met += shown_envelopes(&model).filter(|sent| sent.kind() == Kind::Accepted).count();
        }
        met
    };
    for (press, from) in [(Move::Forward, 3), (Move::Back, 18)] {
        assert!(stops(&[], press.clone(), from) > 0);
        assert_eq!(stops(&[Kind::Accepted], press, from), 0);
    }
}
