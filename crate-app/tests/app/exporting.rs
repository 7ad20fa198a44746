//! An export shows what the page shows.

use stopsign_app::exporting::{for_still, options};
use stopsign_app::model::{Branching, Model, Move, Show};
use stopsign_core::NodeId;
use stopsign_pictures::export::{Picture, svg};
use stopsign_pictures::picture::SequenceFilter;
use stopsign_world::time::Step;

use crate::user::{CHOSEN, LESSON, QUESTION, User, at, play};

fn exported(model: &Model) -> String {
    svg(model.shown_history(), model.timeline_step(), &for_still(model, options(model, None)))
}

#[test]
fn both_halves_of_a_comparison_stand_as_they_do_on_the_page() {
    let mut model = at(CHOSEN, 2);
    model.act("crash 2");
    model.send(Branching::Compare(Some(0)));
    model.send(Move::Seek(Step::MAX));
    let (picture, other) = (exported(&model), model.other_half());
    let [own, other] = [&model, &other].map(|half| {
        assert!(picture.contains(&half.sentence().to_string()), "{}", half.sentence());
        picture.find(&format!(">{}<", half.session().branch().name)).unwrap()
    });
    assert_eq!(other < own, model.compared().unwrap().is_on_left);
}

#[test]
fn a_question_is_captioned_by_itself_though_it_has_no_step() {
    let mut model = at(LESSON, 0);
    play(&mut model);
    let study = model.study().unwrap();
    assert_eq!(study.beat(), QUESTION);
    assert!(exported(&model).contains(&*study.current().text));
}

#[test]
fn a_filter_counts_only_with_the_sequence() {
    let mut model = at(CHOSEN, 2);
    model.send(Show::Filter(SequenceFilter { node: Some(NodeId(2)), ..SequenceFilter::default() }));
    let node_for = |picture| options(&model, Some(vec![picture])).filter.node;
    assert_eq!([Picture::Cluster, Picture::Sequence].map(node_for), [None, Some(NodeId(2))]);
}
