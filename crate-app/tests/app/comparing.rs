//! Two branches side by side.

use stopsign_app::model::{Branching, Model, Move};
use stopsign_app::viewpoint::Compared;
use stopsign_core::NodeId;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use crate::user::{CHOSEN, User, at, play, text_of};

/// A short branch in which n2 is down, beside the whole run. Returns the whole run's last step too.
fn short_beside_long() -> (Model, Step) {
    let mut model = at(CHOSEN, 2);
    let long = model.last_step();
    model.act("crash 2");
    model.send(Branching::Compare(Some(0)));
    (model, long)
}

#[test]
fn the_timeline_reaches_the_end_of_the_longer_branch_by_every_means() {
    let (start, long) = short_beside_long();
    assert_eq!(start.last_step(), long);
    let means: [fn(&mut Model); 3] = [
        |model| model.send(Move::Seek(Step::MAX)),
        play,
        |model| (0..100).for_each(|_| model.send(Move::Forward)),
    ];
    for go in means {
        let mut model = start.clone();
        go(&mut model);
        assert_eq!(
            (model.timeline_step(), model.step(), model.other_half().step()),
            (long, 3, long)
        );
        assert_eq!(text_of(&model), text_of(&start));
        model.send(Move::Back);
        assert_eq!(model.other_half().step(), long - 1);
    }
}

#[test]
fn a_pick_in_either_half_is_answered_from_that_half_and_nothing_moves() {
    let (mut model, long) = short_beside_long();
    let is_n2_up = |model: &Model| model.world().machine(NodeId(2)).unwrap().is_up;
    let n2 = Some(Selection::Node(NodeId(2)));
    model.send(Move::Seek(long));
    model.send(Branching::SelectInCompared(n2));
    assert_eq!(
        (is_n2_up(&model), model.selection(), model.other_half().selection()),
        (true, n2, None)
    );
    assert_eq!(model.compared(), Some(Compared { branch: 1, is_on_left: true }));
    model.send(Branching::SelectInCompared(n2));
    assert_eq!((is_n2_up(&model), model.timeline_step()), (false, long));
}

#[test]
fn renaming_a_branch_leaves_the_timeline_past_the_shorter_one() {
    let (mut model, long) = short_beside_long();
    model.send(Move::Seek(long));
    model.send(Branching::Rename(0, "whole".into()));
    assert_eq!(model.timeline_step(), long);
}

#[test]
fn deleting_a_branch_ends_the_comparison() {
    let (mut model, _) = short_beside_long();
    model.send(Move::Seek(Step::MAX));
    model.send(Branching::Delete(0));
    assert_eq!((model.compared(), model.timeline_step(), model.last_step()), (None, 3, 3));
}
