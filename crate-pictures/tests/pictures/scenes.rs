//! What the cluster and the slot grid say.

use stopsign_pictures::picture::{
    CellLook, ClusterScene, RowOf, Size, SlotsLayout, SlotsScene, draw_cluster, draw_slots,
};
use stopsign_world::names::Names;

use crate::{ELECTED, TOUR, record, says, steps_where, texts};

#[test]
fn the_first_mismatch_of_the_tour_is_raised_by_a_node_that_has_left() {
    let history = record(TOUR);
    let mismatches = steps_where(&history, |world| {
        world.event().refusal.is_some() && world.event().envelope().is_some()
    });
    let scene = ClusterScene::of(&history.at(mismatches[0]).world, None, false);
    let bubble = scene.refusal.unwrap();
    assert_eq!((bubble.at, &*bubble.note), (scene.nodes[0].id, "C1 is over · nothing written"));
    assert_eq!(scene.nodes[0].heading, ["Removed by C2"]);
    let last = ClusterScene::of(history.end(), None, false).refusal.unwrap();
    assert_eq!(last.note, "C1 ≠ C2 · nothing written");
}

#[test]
fn a_node_that_slept_through_two_handovers_names_the_one_that_removed_it() {
    let handovers =
        "reconfigure 1 to 1 2\nsettle\ncampaign 1\nsettle\nreconfigure 1 to 1 2\nsettle";
    let history = record(&format!("{ELECTED}crash 3\n{handovers}\nrestart 3\nrun 1s"));
    assert_eq!(history.end().machines().nth(2).unwrap().configuration_id(), 3);
    assert_eq!(ClusterScene::of(history.end(), None, false).nodes[2].heading, ["Removed by C2"]);
}

#[test]
fn a_label_with_no_room_shrinks_to_its_kind_whatever_it_says() {
    let history = record(&format!("{ELECTED}propose 1 x"));
    let mut scene = ClusterScene::of(history.end(), None, false);
    scene
        .flights
        .iter_mut()
        .for_each(|flight| flight.labels.as_mut().unwrap().slot = "lengthy ".repeat(40));
    let (picture, _) = draw_cluster(&scene, Size { width: 900.0, height: 240.0 }, None);
    assert!(texts(&picture.to_svg()).contains(&"accept".to_owned()));
}

#[test]
fn a_band_shows_metadata_whole_or_not_at_all() {
    let history = record(&format!("{ELECTED}reconfigure 1 to 2 3 metadata \"a · b\"\nsettle"));
    let mut widths_with_metadata = 0;
    for width in (200..900).step_by(10) {
        let layout = SlotsLayout::new(width as f32, &Names::default());
        let scene = SlotsScene::of(history.end(), 1..=layout.columns as u64, None);
        let svg = draw_slots(&scene, layout, 200.0).to_svg();
        assert_eq!(says(&svg, "metadata"), says(&svg, "C2 · n2 n3 · metadata “a · b”"), "{svg}");
        widths_with_metadata += usize::from(says(&svg, "metadata"));
    }
    assert!((1..70).contains(&widths_with_metadata));
}

#[test]
fn what_was_applied_above_the_seal_is_not_shown_as_abandoned() {
    let history = record(include_str!("../../../scenarios/checks/seal.scenario"));
    let rows = SlotsScene::of(history.end(), 2..=2, None).rows;
    assert_eq!(rows[0].cells[0].as_ref().unwrap().look, CellLook::Applied);
    assert!(rows.iter().all(|row| row.of != RowOf::Abandoned));
}

#[test]
fn a_vote_shows_its_ballot_in_memory_and_on_a_disk_and_rivals_differ() {
    let rivals = "propose 1 x\ndrop all accept\ncrash 1\ncampaign 3\nsettle\npropose 3 y";
    let scene = SlotsScene::of(record(&format!("{ELECTED}{rivals}")).end(), 1..=1, None);
    let cell = |row: usize| scene.rows[row].cells[0].as_ref().unwrap();
    let vote = |row| format!("{} in {}", cell(row).label, cell(row).ballot.unwrap());
    assert_eq!([0, 1, 3].map(vote), ["y in 2.3", "x in 1.1", "y in 2.3"]);
    assert_ne!(cell(1).mark.unwrap(), cell(3).mark.unwrap());
    assert_eq!(cell(0).mark, cell(3).mark);
}

#[test]
fn a_vote_for_a_call_keeps_the_number_and_the_ballot_on_a_phone() {
    let history = record(&format!("{ELECTED}call bartholomew at 1 get k"));
    let layout = SlotsLayout::new(286.0, &Names::default());
    let picture = draw_slots(&SlotsScene::of(history.end(), 1..=3, None), layout, 140.0);
    assert!(says(&picture.to_svg(), "1.1ba…#1"), "{:?}", texts(&picture.to_svg()));
}

#[test]
fn a_narrow_vote_is_whole_where_rows_are_tall_and_else_keeps_its_numbers() {
    let history = record(&format!("{ELECTED}call load11 at 1 get k"));
    let scene = SlotsScene::of(history.end(), 1..=4, None);
    let written = |height| {
        texts(&draw_slots(&scene, SlotsLayout::new(344.0, history.end().names()), height).to_svg())
    };
    assert!(written(400.0).windows(2).any(|pair| pair == ["1.1", "load11#1"]));
    assert!(written(120.0).windows(2).any(|pair| pair == ["1.1", "…11#1"]));
}

#[test]
fn a_checkpoint_after_the_last_column_is_whole() {
    let (history, width) = (record(TOUR), 328.0);
    let scene = SlotsScene::of(history.end(), 1..=3, None);
    let svg = draw_slots(&scene, SlotsLayout::new(width, &scene.names), 200.0).to_svg();
    let (before, _) = svg.split_once("m0 -6l6 6").unwrap();
    let (x, _) = before.rsplit_once('M').unwrap().1.split_once([' ', ',']).unwrap();
    assert!((300.0..=width - 6.0).contains(&x.parse().unwrap()), "{x}");
}
