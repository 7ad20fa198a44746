//! What holds after any sequence of clicks. `CLICK_SEEDS=20000` tries more of them.

use std::ops::Range;

use stopsign_app::session::Session;
use stopsign_scenario::history::{History, Moment};
use stopsign_sim::scenario::{Run, parse};
use stopsign_world::random::Random;
use stopsign_world::time::{Millis, Step};

use crate::clicker::{Click, Clicker, TEXTS};
use crate::replay::{assert_text_replays, state};

const CLICKS: usize = 40;

/// One step of a text that is played straight through.
struct Played {
    state: (Step, Millis, u64, usize),
    statement: Option<Range<usize>>,
    moments: Vec<Moment>,
}

fn play(text: &str) -> Vec<Played> {
    let scenario = parse(text).unwrap_or_else(|problem| panic!("{}", problem.render(text, "")));
    let mut run = Run::new(scenario.clone()).unwrap();
    let mut steps = Vec::new();
    while steps.is_empty() || run.advance() == Ok(true) {
        let line = run.playhead().lines_begun.checked_sub(1);
        steps.push(Played {
            state: state(run.world()),
            statement: line.map(|line| scenario.lines[line].span.clone()),
            moments: Moment::all_in(run.world()).collect(),
        });
    }
    steps
}

pub fn assert_seeking_equals_playing(history: &History, random: &mut Random) {
    let text = history.text();
    let played = play(&text);
    let (mut playhead, mut step) = (history.at(0), 0);
    for _ in 0..24 {
        let anywhere = random.between(0, history.steps());
        step = if random.one_in(2) { anywhere } else { (step + 1).min(history.steps()) };
        history.seek(&mut playhead, step);
        let expected = &played[step as usize];
        assert_eq!(state(&playhead.world), expected.state, "{text}");
        assert_eq!(history.summary(step).time(), expected.state.1);
        assert_eq!(history.listing(step).current, expected.statement, "step {step} of\n{text}");
    }
    let moments =
        played.iter().flat_map(|step| step.moments.iter().map(|&one| (step.state.0, one)));
    assert!(history.moments_after(0).eq(moments), "{text}");
}

fn assert_parting_is_found(one: &History, other: &History) {
    let digests = |history: &History| play(&history.text()).into_iter().map(|step| step.state.2);
    let shared = digests(one).zip(digests(other)).take_while(|(one, other)| one == other).count();
    assert_eq!(one.parts_from(other) as usize, shared.saturating_sub(1));
}

/// Calls `check` after each click, with the sessions before and after it.
fn explore(mut check: impl FnMut(Click, &Session, &Session, &mut Random)) {
    let seeds = std::env::var("CLICK_SEEDS").map_or(90, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut clicker = Clicker(Random::new(seed, "clicks"));
        let mut random = Random::new(seed, "checks");
        let mut session = Session::new(History::of(TEXTS[seed as usize % TEXTS.len()]).unwrap());
        println!("seed {seed}");
        for _ in 0..CLICKS {
            let before = session.clone();
            let click = clicker.click(&mut session);
            check(click, &before, &session, &mut random);
        }
    }
}

#[test]
fn the_text_replays_to_the_same_run_and_the_world_on_show_is_in_it() {
    let mut seen = ["settle for", "deliver all for", "chaos 300ms for", "\nstep", "release"]
        .map(|words| (words, false));
    explore(|_, _, session, _| {
        let text = session.history().text();
        assert_text_replays(session.history());
        assert_eq!(state(session.world()), play(&text)[session.step() as usize].state, "{text}");
        seen.iter_mut().for_each(|(words, found)| *found |= text.contains(*words));
    });
    assert!(seen.iter().all(|(_, found)| *found), "{seen:?}");
}

#[test]
fn seeking_in_any_order_equals_playing_and_marks_the_right_statement() {
    explore(|click, _, session, random| {
        if matches!(click, Click::Act | Click::RunTowards | Click::Switch) {
            assert_seeking_equals_playing(session.history(), random);
        }
    });
}

#[test]
fn acting_keeps_the_past_and_the_old_future() {
    let mut branched = 0;
    explore(|click, before, after, _| {
        use Click::{Act, ActOnEnvelope, Expect, Forward, RunTowards};
        if !matches!(click, Act | ActOnEnvelope | Expect | Forward | RunTowards) {
            return;
        }
        let (old, new) = (before.history(), after.history());
        assert!(old.parts_from(new) >= before.step());
        if after.branches().len() > before.branches().len() {
            branched += 1;
            assert!(after.saved().branches.starts_with(&before.saved().branches));
            assert_parting_is_found(old, new);
        } else {
            assert_eq!(old.parts_from(new), old.steps());
            assert!(new.scenario().lines.len() >= old.scenario().lines.len());
        }
    });
    assert!(branched > 100, "{branched}");
}

#[test]
fn undo_restores_what_was_before_an_edit_and_redo_what_was_after() {
    explore(|click, before, after, _| {
        use Click::{Act, ActOnEnvelope, Delete, Expect, Rename, Rewrite};
        let edits = matches!(click, Act | ActOnEnvelope | Delete | Expect | Rename | Rewrite);
        if edits && before.saved() != after.saved() {
            let mut session = after.clone();
            session.undo();
            assert_eq!(session.saved(), before.saved());
            assert_eq!(state(session.world()), state(before.world()));
            session.redo();
            assert_eq!(session.saved(), after.saved());
            assert!(!session.can_redo());
        }
    });
}

#[test]
fn a_saved_session_comes_back_with_all_its_branches() {
    explore(|_, _, session, random| {
        if random.one_in(20) {
            let restored = crate::restored(&session.saved());
            assert_eq!(restored.saved(), session.saved());
            assert_eq!(state(restored.world()), state(session.world()));
            for (one, other) in restored.branches().iter().zip(session.branches()) {
                assert_eq!(state(one.history.end()), state(other.history.end()));
            }
        }
    });
}
