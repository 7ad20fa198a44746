//! Messages in any order leave a model that can be shown, linked to and stored.

use stopsign_app::model::{
    Branching, Change, LessonMove, Message, Model, Move, Show, is_lesson, next_to_pick, whole_work,
};
use stopsign_app::session::Goal;
use stopsign_app::viewpoint::{Panel, View};
use stopsign_core::NodeId;
use stopsign_scenario::history::Moment;
use stopsign_scenario::parse_action;
use stopsign_world::random::Random;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use crate::links::assert_comes_back;
use crate::user::{CHOSEN, LESSON, User, at, opened};

const TEXTS: [&str; 5] = [LESSON, CHOSEN, "", "campain 1", "campaign 1\nexpect log 1 x\nsettle\n"];

fn any_message(random: &mut Random, model: &Model) -> Message {
    let (branch, small) = (random.below(model.session().branches().len() + 1), random.below(5));
    let step = random.below(model.last_step() as usize + 3) as Step;
    let action = ["crash 3", "restart 3", "campaign 2", "propose 1 y", "settle"][small];
    let selection = Some(Selection::Node(NodeId(small as u16)));
    let messages: [Message; _] = [
        Move::Forward.into(),
        Move::Back.into(),
        Move::Advance { instantly: small > 1 }.into(),
        Move::Retreat.into(),
        Move::Seek(step).into(),
        Move::Visit(step, [step].into()).into(),
        Move::TogglePlay.into(),
        Move::Elapsed(small as u32).into(),
        LessonMove::GoTo(small).into(),
        LessonMove::Answer(small % 2).into(),
        LessonMove::Hint.into(),
        LessonMove::ShowSolution.into(),
        Change::Act(parse_action(action).unwrap()).into(),
        Change::RunUntil(Goal::Moment(Moment::Election)).into(),
        Change::ExpectThisState.into(),
        Change::Edit(TEXTS[small].into()).into(),
        Change::DiscardDraft.into(),
        Change::Undo.into(),
        Change::Redo.into(),
        Branching::Switch(branch).into(),
        Branching::Delete(branch).into(),
        Branching::Compare(Some(branch)).into(),
        Branching::SelectInCompared(selection).into(),
        Branching::Add { name: "found".into(), scenario: TEXTS[small].into(), step: None }.into(),
        Show::Selection(selection).into(),
        Show::Panel(Panel::Checks).into(),
        Show::View(View::Sequence).into(),
        Show::ToggleQuiet.into(),
        Show::Pick(next_to_pick(model, small > 1)).into(),
        Show::ToggleExploring.into(),
        Show::Escape.into(),
        Change::DropSelected.into(),
    ];
    messages[random.below(messages.len())].clone()
}

#[test]
fn whatever_is_pressed_the_work_comes_back() {
    for seed in 0..60 {
        let (mut random, mut model) =
            (Random::new(seed, "monkey"), at(TEXTS[seed as usize % 2], 0));
        for _ in 0..40 {
            let message = any_message(&mut random, &model);
            // A vain wait would make every later check replay two minutes.
            let is_wait = matches!(message, Message::Change(Change::RunUntil(_)));
            model.send(message);
            if is_wait && model.notice().is_some() {
                model.send(Change::Undo);
            }
            assert!(
                model.step() <= model.timeline_step() && model.timeline_step() <= model.last_step()
            );
            // A lesson's text on a later branch can come first in its link, and open as a lesson.
            let mut branches = model.session().branches().iter().skip(1);
            if model.study().is_some() || !branches.any(|branch| is_lesson(&branch.history)) {
                assert_comes_back(&model);
            }
            assert_eq!(whole_work(&opened(whole_work(&model))), whole_work(&model), "seed {seed}");
        }
    }
}
