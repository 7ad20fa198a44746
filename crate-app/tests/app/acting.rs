//! Cards, and where the answer to an action appears.

use stopsign_app::model::{Change, Form, Model, Move, Notify, Place, Show, next_to_pick};
use stopsign_app::viewpoint::Panel;
use stopsign_core::NodeId;
use stopsign_words::inspect::envelope_fields;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use crate::user::{CHOSEN, LESSON, User, at, text_of};

const PROPOSED: &str = "campaign 1\nsettle\npropose 1 x\n";

fn pick(model: &mut Model, what: &str) {
    model.send(Show::Pick(Some(what.parse().unwrap())));
}

fn pick_an_envelope(model: &mut Model) {
    let id = model.world().network().envelopes().next().unwrap().id;
    model.send(Show::Pick(Some(Selection::Envelope(id))));
}

#[test]
fn what_can_be_acted_on_gets_a_card_and_the_rest_gets_why() {
    for (what, has_card) in
        [("node-2", true), ("link-1-3", true), ("slot-1", false), ("step-2", false)]
    {
        let mut model = at(CHOSEN, Step::MAX);
        pick(&mut model, what);
        let panel = if has_card { Panel::Closed } else { Panel::Why };
        assert_eq!((model.focus().card().is_some(), model.layout().panel()), (has_card, panel));
    }
}

#[test]
fn what_a_lesson_points_at_opens_nothing() {
    let model = at(LESSON, 0);
    assert_eq!(model.selection(), Some(Selection::Node(NodeId(1))));
    assert_eq!((model.focus().card(), model.layout().has_dock()), (None, false));
}

#[test]
fn delete_drops_the_picked_envelope_and_no_other() {
    let mut model = at(PROPOSED, Step::MAX);
    pick_an_envelope(&mut model);
    for _ in 0..2 {
        model.send(Change::DropSelected);
    }
    assert_eq!(text_of(&model).matches("drop").count(), 1);
    assert!(model.notice_in(Place::Headline).unwrap().contains("Pick one first"));
}

#[test]
fn playing_waits_for_a_card_and_goes_on_after_it() {
    let endings: [fn(&mut Model); 3] = [
        |model| model.send(Show::Escape),
        |model| model.send(Show::Pick(None)),
        |model| model.send(Change::DropSelected),
    ];
    for (end, was_playing) in endings.into_iter().flat_map(|end| [(end, true), (end, false)]) {
        let mut model = at(CHOSEN, 0);
        model.send(if was_playing { Move::TogglePlay } else { Move::Forward });
        pick_an_envelope(&mut model);
        assert!(!model.playback().is_playing());
        end(&mut model);
        assert_eq!((model.focus().card(), model.playback().is_playing()), (None, was_playing));
    }
}

#[test]
fn a_refusal_is_answered_in_the_card_and_a_success_closes_it() {
    let mut model = at(CHOSEN, Step::MAX);
    pick(&mut model, "node-2");
    model.act("handover 2");
    assert_eq!((model.answer_place(), model.has_just_acted()), (Place::Card, true));
    model.act("restart 2");
    assert!(model.notice_in(Place::Card).is_some() && model.notice_in(Place::Headline).is_none());
    model.act("crash 2");
    assert_eq!((model.answer_place(), model.has_just_acted()), (Place::Headline, false));
}

#[test]
fn a_form_stays_until_it_succeeds() {
    let mut model = at(CHOSEN, Step::MAX);
    model.send(Show::Form(Some(Form::Propose)));
    pick(&mut model, "slot-1");
    for refused in ["propose 2 y", "propose 7 y"] {
        model.act(refused);
        assert_eq!(
            (model.layout().form(), model.answer_place()),
            (Some(Form::Propose), Place::Dock)
        );
    }
    pick(&mut model, "node-3");
    model.act("crash 3");
    assert_eq!((model.layout().form(), model.layout().spent_form()), (Some(Form::Propose), None));
    model.act("propose 1 y");
    assert_eq!((model.layout().form(), model.layout().spent_form()), (None, Some(Form::Propose)));
}

#[test]
fn a_lasting_warning_stays_in_the_headline() {
    let mut model = at(CHOSEN, 0);
    model.send(Notify::Warning("Full."));
    model.send(Show::Form(Some(Form::Open)));
    assert_eq!(
        [Place::Headline, Place::Dock].map(|place| model.notice_in(place)),
        [Some("Full."), None]
    );
}

#[test]
fn cutting_a_link_both_ways_is_one_change() {
    let mut model = at(CHOSEN, Step::MAX);
    model.send(Change::CutLink(NodeId(1), NodeId(3)));
    assert!(text_of(&model).ends_with("block from 1 to 3\nblock from 3 to 1\n"));
    assert_eq!(model.world().network().cuts().len(), 2);
    model.send(Change::Undo);
    assert_eq!(text_of(&model), CHOSEN);
}

#[test]
fn the_keys_go_round_all_that_is_in_the_picture() {
    let mut model = at(&format!("{PROPOSED}call ann at 1 get k"), Step::MAX);
    let mut kinds = String::new();
    for _ in 0..12 {
        model.send(Show::Pick(next_to_pick(&model, false)));
        kinds += &model.focus().card().unwrap().to_string()[..1];
    }
    assert_eq!(kinds, "nnneeeecllln");
    assert_eq!(next_to_pick(&model, true), "link-2-3".parse().ok());
}

#[test]
fn a_promise_shows_the_vote_that_it_reports() {
    let text = format!("{PROPOSED}deliver accept to 2\ndrop all\ncampaign 3\ndeliver prepare to 2");
    let model = at(&text, Step::MAX);
    let mut answers = model.world().network().envelopes().filter(|sent| sent.from == NodeId(2));
    let fields = envelope_fields(&answers.next().unwrap().payload, model.world());
    let shown: Vec<_> = fields.iter().map(|(name, value)| format!("{name} {value}")).collect();
    assert_eq!(shown, ["ballot 2.3", "slot 1", "value x", "voted in 1.1", "known as chosen no"]);
}
