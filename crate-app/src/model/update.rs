//! How each message changes the model.

use stopsign_scenario::in_format;
use stopsign_world::action::Intervention;
use stopsign_world::selection::Selection;
use stopsign_world::text::counted;

use super::focus::Focus;
use super::job::{Job, Purpose, Task};
use super::message::{Branching, Change, Load, Message, Move, Notify, Show};
use super::state::Model;
use super::{acting, coding, loading, travel};
use crate::session::{Goal, Session};
use crate::viewpoint::{Compared, Panel, View};

impl Model {
    pub fn update(&mut self, message: Message) {
        coding::update(self, message, reduce);
    }
}

fn reduce(model: &mut Model, message: Message) {
    // A timer can fire between a press that stops the playing and its turn here.
    if matches!(message, Message::Move(Move::Elapsed(_))) && !model.playback.is_playing() {
        return;
    }
    let step = model.timeline_step();
    interrupt(model, &message);
    match message {
        Message::Move(step) => travel::go(model, step),
        Message::Lesson(step) => travel::go_in_lesson(model, step),
        Message::Change(_) | Message::Branching(_) if model.trace().is_some() => {}
        Message::Change(change) => change_run(model, change),
        Message::Branching(change) => change_branches(model, change),
        Message::Coding(_) => {}
        Message::Load(load) => loading::load(model, load),
        Message::Show(change) => show(model, change),
        Message::Notify(Notify::Notice(Some(text))) => model.notices.say(&text),
        Message::Notify(Notify::Notice(None)) => model.notices.clear_notice(),
        Message::Notify(Notify::Warning(text)) => model.notices.warn(text),
        Message::Notify(Notify::Dismiss) => model.notices.dismiss(),
    }
    if model.timeline_step() < step {
        model.playback.set_moved_on(false);
    }
    if model.trace().is_none() {
        model.focus.drop_what_is_not_in(model.subject.session().world());
    }
    loading::schedule_draft(model);
    travel::follow_lesson(model);
}

/// Whatever changes the run or the step first ends what belonged to the old one.
fn interrupt(model: &mut Model, message: &Message) {
    if matches!(message, Message::Show(_) | Message::Notify(_) | Message::Load(Load::ContinueJob)) {
        return;
    }
    let acts = message.acts();
    let steps_on = matches!(
        message,
        Message::Move(Move::Forward | Move::Advance { .. } | Move::Elapsed(_) | Move::TogglePlay)
    );
    model.playback.set_moved_on(acts || steps_on);
    if !matches!(message, Message::Move(Move::Visit(..))) {
        model.focus.end_visit();
    }
    if matches!(message, Message::Move(Move::Elapsed(_))) {
        return;
    }
    if !matches!(message, Message::Move(Move::TogglePlay)) {
        model.playback.set_tour(None);
    }
    model.notices.clear_notice();
    let only_moves = matches!(message, Message::Move(_) | Message::Lesson(_));
    if !(only_moves || acts) {
        model.playback.stop();
    }
    model.job.take_if(|job| match job.0 {
        Task::RunUntil(_) => true,
        // An edit runs for as long as its draft waits.
        Task::Record(_, Purpose::Rewrite(_)) => false,
        // Looking about in time must not cancel the loading of a run.
        Task::Record(..) => !only_moves,
    });
}

fn change_run(model: &mut Model, change: Change) {
    match change {
        Change::Act(action) => acting::act(model, &action),
        Change::ActOn(id, intervention) => acting::act_on(model, id, intervention),
        Change::DropSelected => match model.selection() {
            Some(Selection::Envelope(id)) => acting::act_on(model, id, Some(Intervention::Drop)),
            _ => model.notices.say("Delete drops an envelope. Pick one first."),
        },
        Change::CutLink(one, other) => acting::cut_link(model, one, other),
        Change::SpreadOverRegions(count) => acting::spread_over_regions(model, count),
        Change::RunUntil(goal) => run_until(model, goal),
        Change::ExpectThisState => expect_this_state(model),
        Change::Edit(text) => model.subject.change(|session| session.set_draft(&text)),
        Change::DeclareFormat1 => declare_format_1(model),
        Change::DiscardDraft => model.subject.change(Session::discard_draft),
        Change::Undo => renumbering(model, Session::undo),
        Change::Redo => renumbering(model, Session::redo),
    }
}

/// For a change that can add or remove branches, after which the first or the compared one may be
/// another.
fn renumbering(model: &mut Model, change: impl FnOnce(&mut Session)) {
    let count = model.session().branches().len();
    model.subject.change(change);
    if model.session().branches().len() != count {
        model.subject.compare(None);
    }
    travel::look_for_lesson(model);
}

fn run_until(model: &mut Model, goal: Goal) {
    if let Some(objection) = model.objection_to_waiting() {
        return model.notices.say(&objection);
    }
    match goal.already_chosen(model.world()) {
        Some(slot) => model.notices.say(&format!("Slot {slot} is already chosen.")),
        None => {
            model.layout.close_spent_form();
            loading::start(model, Job::run_until(goal, model.session()));
        }
    }
}

fn declare_format_1(model: &mut Model) {
    let text = model.editor_text();
    model.subject.change(|session| session.set_draft(&in_format(1, &text)));
    // There is no typing to wait for.
    loading::schedule_draft(model);
    loading::continue_job(model);
}

fn expect_this_state(model: &mut Model) {
    // Text that was pasted a moment ago is what the user means.
    loading::continue_job(model);
    if model.draft().is_some() {
        return model
            .notices
            .say("The text in the editor has not run, so it has no state to expect.");
    }
    let branches = model.session().branches().len();
    match model.subject.change(Session::expect_this_state) {
        Ok(count) => {
            let whereabouts = match model.session().branches().len() > branches {
                true => {
                    "in a new branch that ends here. The rest of the run is under Branches".into()
                }
                false => format!("for step {}", model.step()),
            };
            model.notices.say(&format!("Added {} {whereabouts}.", counted(count, "expectation")));
        }
        Err(error) => model.notices.refuse(&error, &model.world().names().clone()),
    }
}

fn change_branches(model: &mut Model, change: Branching) {
    match change {
        Branching::Switch(branch) => {
            let step = model.timeline_step();
            model.subject.change(|session| session.switch_to(branch, step));
        }
        Branching::Rename(branch, name) => {
            model.subject.change(|session| session.rename(branch, &name))
        }
        Branching::Delete(branch) => renumbering(model, |session| session.delete(branch)),
        Branching::Compare(other) => {
            model.subject.compare(other.map(|branch| Compared { branch, is_on_left: false }));
            if let Some(Compared { branch, .. }) = model.compared() {
                model
                    .subject
                    .seek(model.parting_from(branch).map_or(model.step(), |step| step + 1));
                model.layout.show_view(View::Cluster);
            }
        }
        Branching::SelectInCompared(selection) => {
            model.subject.swap_compared();
            model.focus = Focus::on(selection);
        }
        Branching::Add { .. } if model.is_homework() => {
            model.notices.say("This is homework, so the page works nothing out for you.")
        }
        Branching::Add { name, scenario, step } => {
            let (purpose, node) = (Purpose::AddBranch { name, step }, model.live_node().cloned());
            let job = Job::record(vec![scenario.into()], purpose, node);
            loading::start(model, job);
        }
    }
}

fn refocus(model: &mut Model, focus: Focus) {
    model.focus = focus;
    model.playback.set_moved_on(false);
    // A trace cannot be acted on.
    if model.trace().is_some() {
        model.focus.close_card();
    }
    if model.focus.card().is_some() {
        model.notices.clear_notice();
        model.playback.suspend();
    } else {
        model.layout.show_panel_for(model.selection());
    }
}

fn show(model: &mut Model, change: Show) {
    let had_card = model.focus.card().is_some();
    match change {
        Show::Selection(selection) => refocus(model, Focus::on(selection)),
        Show::Pick(selection) => refocus(model, Focus::picked(selection)),
        Show::CloseCard => model.focus.close_card(),
        Show::Escape if had_card => model.focus.close_card(),
        Show::View(view) => {
            model.focus.close_card();
            model.layout.show_view(view);
            model.subject.compare(None);
        }
        Show::Panel(panel) => {
            model.focus.close_card();
            model.notices.clear_notice();
            model.layout.show_panel(panel);
        }
        Show::Form(form) => {
            model.focus.close_card();
            model.notices.clear_notice();
            model.layout.toggle_form(form);
        }
        Show::Filter(filter) => model.layout.set_filter(filter),
        Show::Speed(speed) => model.playback.set_speed(speed),
        Show::ToggleQuiet => model.layout.toggle_quiet(),
        Show::Hide(kinds) => model.layout.hide(kinds),
        Show::BySentence(is_wanted) => {
            let story = is_wanted.then(|| model.tour()).flatten();
            model.story = story.map(|tour| (model.version(), tour));
        }
        Show::TogglePresenting => model.layout.toggle_presenting(),
        Show::ToggleExploring => model.layout.toggle_exploring(),
        Show::Escape => model.layout.escape(),
    }
    if had_card && model.focus.card().is_none() {
        model.notices.clear_notice();
        // An envelope that is still being read about must not arrive meanwhile.
        let is_reading = matches!(model.selection(), Some(Selection::Envelope(_)));
        if !(is_reading && model.layout.panel() == Panel::Why) {
            model.playback.resume();
        }
    }
}
