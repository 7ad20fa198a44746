//! Acting on the world, and what becomes of the card, the form and the playing.

use stopsign_core::NodeId;
use stopsign_scenario::Statement;
use stopsign_world::action::{Action, Intervention};
use stopsign_world::envelope::EnvelopeId;
use stopsign_world::world::ActionError;

use super::notices::Place;
use super::playback::Playing;
use super::state::Model;
use super::travel;
use crate::advice::one_way_cut;
use crate::regions::spread_over;
use crate::session::Session;

/// Only what reads back from its own text may be done, so that every run can be saved.
pub(super) fn act(model: &mut Model, action: &Action) {
    match model.session().history().scenario().parse_action(&action.to_string()) {
        Ok(action) => {
            let (is_chaos, before) = (matches!(action, Action::Chaos(..)), model.version());
            act_in_turn(model, vec![action]);
            // Its first step may be one in which nothing is to be seen.
            if is_chaos && model.version() != before && !model.playback.is_playing() {
                model.playback.play(Playing::Recording { stops_to_ask: true });
            }
        }
        Err(problem) => model
            .notices
            .say(&format!("That cannot be done: {}; {}.", problem.message, problem.help)),
    }
}

pub(super) fn act_on(model: &mut Model, id: EnvelopeId, intervention: Option<Intervention>) {
    act_on_session(model, |session| {
        session.act(|world| world.network().action_on(id, intervention))
    });
}

pub(super) fn cut_link(model: &mut Model, one: NodeId, other: NodeId) {
    let cuts = [one_way_cut(one, other), one_way_cut(other, one)];
    act_in_turn(model, cuts.map(Action::Cut).into());
}

pub(super) fn spread_over_regions(model: &mut Model, count: usize) {
    let ids: Vec<_> = model.world().machines().map(|machine| machine.id).collect();
    act_in_turn(model, spread_over(count, &ids));
}

fn act_in_turn(model: &mut Model, actions: Vec<Action>) {
    act_on_session(model, |session| {
        actions.into_iter().try_for_each(|action| session.act(|_| Some(action)))
    });
}

fn objection_to_latest(model: &Model, session: &Session) -> Option<String> {
    let Statement::Act(action) = &session.history().scenario().lines.last()?.statement else {
        return None;
    };
    model.study()?.objection_to(action, session.branch())
}

/// All that `deed` does is one change to undo. If it is refused, the card or form stays, with the
/// answer in it, and playing waits.
fn act_on_session(model: &mut Model, deed: impl FnOnce(&mut Session) -> Result<(), ActionError>) {
    let (mut session, origin) = (model.session().clone(), model.answer_place());
    if let Some(study) = model.study().filter(|_| model.is_on_lesson()) {
        match study.is_challenge() && session.step() == study.current().first_step {
            true => study.begin_attempt(&mut session),
            false => travel::branch_off_lesson(&mut session),
        }
    }
    model.playback.resume();
    let was_playing = model.playback.stop().is_some();
    let is_refused = match deed(&mut session).map(|()| objection_to_latest(model, &session)) {
        Ok(Some(objection)) => {
            model.notices.say(&objection);
            true
        }
        Ok(None) => {
            session.join_changes_since(model.session());
            model.subject.change(|own| *own = session);
            model.world().event().refusal.is_some()
        }
        Err(error) => {
            model.notices.refuse(&error, &model.world().names().clone());
            true
        }
    };
    if was_playing {
        model.playback.play(Playing::Live);
    }
    model.focus.drop_what_is_not_in(model.subject.session().world());
    match origin {
        _ if is_refused => model.playback.suspend(),
        Place::Card => model.focus.close_card(),
        _ => model.layout.close_spent_form(),
    }
    if origin == Place::Headline || origin == model.answer_place() {
        model.notices.note_action(model.step());
    }
}
