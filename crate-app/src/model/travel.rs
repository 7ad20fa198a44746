//! Moving through a run and through a lesson, by hand or by playing.

use stopsign_words::lesson::Beat;
use stopsign_world::time::{Millis, Step};

use super::focus::Focus;
use super::message::{LessonMove, Move};
use super::playback::Playing;
use super::state::Model;
use super::study::Study;
use crate::session::Session;

/// How much virtual time a step may pass over in search of something to show.
const PATIENCE_OF_A_PRESS: Millis = 1000;
const PATIENCE_IN_PLAY: Millis = 100;

pub(super) fn go(model: &mut Model, step: Move) {
    match step {
        Move::Advance { instantly } if follows_lesson(model) => {
            go_in_lesson(model, LessonMove::Next { instantly })
        }
        Move::Retreat if follows_lesson(model) || model.is_challenge_untried() => {
            go_in_lesson(model, LessonMove::Previous)
        }
        Move::Elapsed(steps) => (0..steps).for_each(|_| play_step(model)),
        Move::TogglePlay => toggle_play(model),
        Move::Autoplay { .. } if model.goes_by_sentence() => go(model, Move::Tour),
        Move::Autoplay { stops_to_ask } => model.playback.play(Playing::Recording { stops_to_ask }),
        Move::Tour => match model.story().cloned().or_else(|| model.tour()) {
            Some(tour) => {
                model.playback.set_tour(Some(tour));
                model.playback.play(Playing::Tour);
            }
            None => {
                model.playback.play(Playing::Live);
                play_step(model);
            }
        },
        Move::Forward | Move::Advance { .. } => {
            let was_playing = model.playback.stop();
            // A second press skips the rest of the sentence.
            let plays = matches!(step, Move::Advance { instantly: false })
                && !matches!(was_playing, Some(Playing::Beat { .. }));
            match model.story().and_then(|story| story.rest_after(model.step())) {
                Some(rest) if plays => play_through(model, model.step(), rest),
                Some(rest) => model.subject.seek(rest),
                None => forward(model, PATIENCE_OF_A_PRESS),
            }
        }
        Move::Back | Move::Retreat => {
            model.playback.stop();
            match model.story().map(|story| story.rest_before(model.step())) {
                Some(rest) => model.subject.seek(rest),
                None => back(model),
            }
        }
        Move::Seek(step) => {
            model.playback.stop();
            model.subject.seek(step);
        }
        Move::Visit(step, lit) => {
            model.playback.stop();
            model.focus.visit(model.step(), lit);
            model.subject.seek(step);
        }
    }
}

/// In a comparison, the lesson's run is one of two, and is moved through like any other.
fn follows_lesson(model: &Model) -> bool {
    model.is_on_lesson() && model.compared().is_none()
}

fn forward(model: &mut Model, patience: Millis) {
    if model.step() == model.last_step()
        && let Some(objection) = model.objection_to_waiting()
    {
        model.playback.stop();
        return model.notices.say(&objection);
    }
    if model.is_on_lesson() && model.step() == model.last_step() {
        model.subject.change(branch_off_lesson);
    }
    let patience = if model.layout.shows_quiet() { 0 } else { patience };
    let mut outcome = model.subject.forward(patience);
    while outcome.is_ok() && is_hidden(model) && model.timeline_step() < model.last_step() {
        outcome = model.subject.forward(patience);
    }
    if let Err(error) = outcome {
        model.playback.stop();
        model.notices.refuse(&error, &model.world().names().clone());
    }
}

fn back(model: &mut Model) {
    model.subject.back(model.layout.shows_quiet());
    while is_hidden(model) {
        model.subject.back(model.layout.shows_quiet());
    }
}

/// Whether the step on show is that of a hidden envelope. Step 0 never is.
fn is_hidden(model: &Model) -> bool {
    model.layout.filter().hides(model.shown_history().summary(model.step()))
}

/// What goes on from the end of the lesson must not become part of it.
pub(super) fn branch_off_lesson(session: &mut Session) {
    let cut = session.history().cut_at(session.step());
    if cut.steps() == session.history().steps() {
        session.add_branch(cut, "after the lesson", session.step());
    }
}

/// The beat at which playing must wait for the student, and its step.
fn next_halt(model: &Model) -> Option<(usize, Step)> {
    model.study().filter(|_| follows_lesson(model))?.next_halt()
}

fn toggle_play(model: &mut Model) {
    if model.playback.stop().is_some() {
        return;
    }
    let halt = next_halt(model);
    if halt.is_some() && halt == model.study().map(|study| (study.beat(), model.step())) {
        return model.notices.say(match model.study().is_some_and(Study::can_reveal) {
            true => "Pick an answer, or press Reveal, and then play on.",
            false => "Pick an answer, and then play on.",
        });
    }
    model.focus.close_card();
    if model.goes_by_sentence() && model.step() < model.last_step() {
        model.playback.set_tour(model.story().cloned());
    }
    model.playback.play(playing_on(model));
    play_step(model);
}

/// What playing on from the step on show means.
fn playing_on(model: &Model) -> Playing {
    if model.playback.is_touring() {
        Playing::Tour
    } else if model.timeline_step() < model.last_step() || next_halt(model).is_some() {
        Playing::Recording { stops_to_ask: true }
    } else {
        Playing::Live
    }
}

fn tour_step(model: &mut Model) {
    match model.playback.tour().and_then(|tour| tour.stop_after(model.step())) {
        Some(step) => model.subject.seek(step),
        None => {
            model.playback.stop();
            model.playback.set_tour(None);
        }
    }
}

fn play_step(model: &mut Model) {
    let Some(playing) = model.playback.playing() else { return };
    if playing == Playing::Tour {
        return tour_step(model);
    }
    let halt = next_halt(model).filter(|_| playing == Playing::Recording { stops_to_ask: true });
    let last = match (playing, halt) {
        // The sentence before it ends on the same step, and has had its time by now.
        (_, Some((beat, step))) if model.step() >= step => {
            model.playback.stop();
            return go_to_beat(model, beat);
        }
        (_, Some((_, step))) | (Playing::Beat { last: step, .. }, _) => step,
        (Playing::Live, _) if model.subject.can_let_time_pass() => Step::MAX,
        _ => model.last_step(),
    };
    forward(model, PATIENCE_IN_PLAY);
    if model.timeline_step() >= last {
        model.subject.seek(last);
        if halt.is_none() {
            model.playback.stop();
        }
    }
}

pub(super) fn go_in_lesson(model: &mut Model, step: LessonMove) {
    let (was_playing, is_on_lesson) = (model.playback.stop(), model.is_on_lesson());
    let Some(study) = &mut model.study else { return };
    let beat = study.beat();
    if !matches!(step, LessonMove::Answer(_) | LessonMove::Hint) {
        model.layout.clear_for_beat();
    }
    match (step, was_playing) {
        (LessonMove::Next { .. }, Some(Playing::Beat { last, .. })) => {
            model.focus = Focus::on(study.current().points_at);
            model.subject.seek(last);
        }
        // A slide clicker cannot pick an answer, so going on reveals the right one first.
        (LessonMove::Next { .. }, _) if study.can_reveal() => study.reveal_answer(),
        (LessonMove::Next { .. }, _) if study.is_last_beat() => {}
        (LessonMove::Next { instantly }, _) => {
            study.turn_to(beat + 1);
            match instantly || !is_on_lesson || study.is_challenge() {
                true => go_to_beat(model, beat + 1),
                false => play_beat(model),
            }
        }
        (LessonMove::Previous, _) => go_to_beat(model, beat.saturating_sub(1)),
        (LessonMove::GoTo(beat), _) => go_to_beat(model, beat),
        (LessonMove::Answer(answer), _) => {
            if study.answer(answer) {
                model.subject.change(Session::note_edit);
            }
        }
        (LessonMove::Hint, _) => study.show_next_hint(),
        (LessonMove::ShowSolution, _) => {
            if study.challenge().is_some_and(|challenge| challenge.has_solution) {
                play_beat(model);
            }
        }
    }
}

/// Shows the step that a beat's sentence is true of, or the start of its challenge.
pub(super) fn go_to_beat(model: &mut Model, beat: usize) {
    let Some(study) = &mut model.study else { return };
    study.turn_to(beat);
    model.subject.compare(None);
    if study.is_challenge() {
        model.subject.change(|session| study.begin_attempt(session));
        model.focus = Focus::default();
    } else {
        model.subject.change(|session| session.switch_to(0, study.current().last_step));
        model.focus = Focus::on(study.current().points_at);
    }
}

/// Plays the current beat's actions. What it points at may not be there until they end.
fn play_beat(model: &mut Model) {
    let Some(study) = &model.study else { return };
    let Beat { first_step, last_step, .. } = *study.current();
    model.subject.compare(None);
    model.subject.change(|session| session.switch_to(0, first_step));
    model.focus = Focus::default();
    model.playback.set_moved_on(true);
    play_through(model, first_step, last_step);
}

fn play_through(model: &mut Model, first: Step, last: Step) {
    if first < last {
        model.playback.play(Playing::Beat { first, last });
        play_step(model);
    }
}

/// For when the first branch may have become a lesson.
pub(super) fn look_for_lesson(model: &mut Model) {
    model.study = model.study.take().or_else(|| Study::of(model.session(), None));
}

/// Keeps the beat in line with the step and the text, however they were changed.
pub(super) fn follow_lesson(model: &mut Model) {
    model.study = model.study.take().and_then(|study| study.in_line_with(model.session()));
    let (step, is_on_lesson) = (model.step(), model.is_on_lesson());
    let Some(study) = model.study.as_mut().filter(|_| model.subject.trace().is_none()) else {
        return;
    };
    if is_on_lesson && model.focus.asked_at().is_none() {
        study.follow(step);
        let has_played_beat = step == study.current().last_step && model.playback.has_moved_on();
        if has_played_beat && model.focus.selection().is_none() {
            model.focus = Focus::on(study.current().points_at);
        }
    }
    study.note_if_done(model.subject.session());
}
