//! Editing and running the user's code, and holding messages back until it has answered.

use std::rc::Rc;

use stopsign_world::action::Action;
use stopsign_world::guest::Trouble;
use stopsign_world::time::Step;

use super::code::Wait;
use super::job::{Job, Purpose};
use super::loading;
use super::message::{Change, Coding, Load, Message};
use super::saving::whole_work;
use super::state::Model;
use crate::code::{Errand, Fault, LiveNode};

/// Enough that playing seldom waits, and few enough that the recording has little to spare.
const STEPS_AHEAD: Step = 100;
const MOST_STEPS_AHEAD: Step = 5000;
const STOPPED: &str = "Stopped. If it did not answer, look for a loop that never ends.";

/// How the model takes a message for which it has all the answers.
type Reduce = fn(&mut Model, Message);

pub(super) fn update(model: &mut Model, message: Message, reduce: Reduce) {
    match (&mut model.wait, message) {
        (_, Message::Coding(coding)) => change_code(model, coding, reduce),
        (_, message) if message.opens() => {
            model.wait = None;
            reduce(model, message);
        }
        (Some(_), Message::Load(Load::CancelJob)) => give_up(model, STOPPED, reduce),
        (Some(_), message) if message.is_from_timer() => {}
        (Some(wait), message) if must_wait(&message) => wait.messages.push(message),
        (_, message) => attempt(model, message, STEPS_AHEAD, reduce),
    }
}

fn must_wait(message: &Message) -> bool {
    !matches!(message, Message::Show(_) | Message::Notify(_) | Message::Change(Change::Edit(_)))
}

/// Takes `message`, unless the recording lacks an answer for it. Then it waits, and changes nothing.
fn attempt(model: &mut Model, message: Message, steps_ahead: Step, reduce: Reduce) {
    let Some(node) = model.live_node().filter(|_| model.wait.is_none()).cloned() else {
        return reduce(model, message);
    };
    let before = model.clone();
    node.guest.take_trouble();
    reduce(model, message.clone());
    if node.guest.take_trouble() == Some(Trouble::Unanswered) {
        *model = before;
        let errand = Errand::new(&node, [&*run_with(model, &message, steps_ahead)]).into();
        model.wait = Some(Wait { errand, messages: vec![message], steps_ahead });
    }
}

/// The run so far, what `message` does to it, and some more steps.
fn run_with(model: &Model, message: &Message, steps_ahead: Step) -> String {
    let history = model.session().history();
    // Only an action leaves the recorded future.
    let so_far = history.cut_at(if message.acts() { model.step() } else { Step::MAX });
    let action = match message {
        Message::Change(Change::Act(action)) => Some(action.clone()),
        Message::Change(Change::ActOn(id, how)) => {
            so_far.end().network().action_on(*id, how.clone())
        }
        _ => None,
    };
    let mut text = so_far.bare_text();
    text.push('\n');
    for action in action.into_iter().chain([Action::Step(steps_ahead)]) {
        text += &format!("{action}\n");
    }
    text
}

fn change_code(model: &mut Model, coding: Coding, reduce: Reduce) {
    match (coding, &mut model.code) {
        (Coding::Answered(lines), _) => take_answers(model, &lines, reduce),
        (Coding::Failed(error), _) => give_up(model, &error, reduce),
        (_, None) => {}
        (Coding::Type(text), Some(code)) => {
            code.text = text.into();
            code.edits += 1;
        }
        (Coding::ToggleHidden, Some(code)) => code.is_hidden ^= true,
        (Coding::Run, Some(code)) => {
            let node = LiveNode::new(&code.text);
            code.failure = None;
            model.wait = None;
            model.playback.stop();
            model.notices.clear_notice();
            let work = Rc::new(whole_work(model));
            let job = Job::record(loading::texts_of(&work), Purpose::Rerun(work), Some(node));
            loading::start(model, job);
        }
    }
}

fn take_answers(model: &mut Model, lines: &str, reduce: Reduce) {
    let Some(wait) = &model.wait else { return };
    if let Err(why) = lines.lines().try_for_each(|line| wait.errand.node.guest.learn(line)) {
        return give_up(model, &format!("the node gave a malformed answer: {why}"), reduce);
    }
    let Some(Wait { mut messages, steps_ahead, .. }) = model.wait.take() else { return };
    if let Some(code) = model.code.as_mut().filter(|code| code.is_running()) {
        code.failure = None;
    }
    match messages.remove(0) {
        // No message goes so far, so asking again would not help. It is told what is missing.
        first if steps_ahead > MOST_STEPS_AHEAD => reduce(model, first),
        first => attempt(model, first, (steps_ahead * 4).max(STEPS_AHEAD), reduce),
    }
    messages.into_iter().for_each(|message| update(model, message, reduce));
}

/// Drops all that was waiting. The runs stay as they were.
fn give_up(model: &mut Model, error: &str, reduce: Reduce) {
    if model.wait.take().is_none() {
        return;
    }
    let unopened = model.job.as_ref().and_then(Job::work_to_open).cloned();
    reduce(model, Load::CancelJob.into());
    // It must still open, or its code could never be mended.
    if let Some(mut work) = unopened {
        Rc::make_mut(&mut work).code.iter_mut().for_each(|code| code.running = None);
        reduce(model, Load::Work(work).into());
    }
    if let Some(code) = &mut model.code {
        (code.failure, code.is_hidden) = (Some(Fault::of_error(error)), false);
    }
}
