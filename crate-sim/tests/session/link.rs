use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stopsign_app::link::{Link, LinkError};
use stopsign_app::viewpoint::View;
use stopsign_world::limits::MAX_SCENARIO_BYTES;

fn link_with(scenario: &str) -> Link {
    let selection = "slot-3-2".parse().ok();
    Link { scenario: scenario.into(), step: 17, view: View::Sequence, selection }
}

fn example() -> Link {
    link_with("title Élection 選挙\r\ncampaign 1\nsettle\npropose 1 x\nsettle\n")
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_link_comes_back_whole_and_needs_no_escaping(
        scenario in "(?s).{0,200}",
        step: u32,
        view in "cluster|sequence|scenario",
        selection in "|(node|slot|slot-7|envelope|call|step)-[1-9][0-9]{0,3}",
    ) {
        let link = Link { scenario, step, view: view.parse()?, selection: selection.parse().ok() };
        let fragment = link.to_fragment();
        prop_assert!(fragment.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it)));
        prop_assert!(fragment.ends_with(|it: char| it.is_ascii_alphanumeric()));
        prop_assert_eq!(Link::from_fragment(&fragment), Ok(Some(link)));
    }
}

#[test]
fn other_fragments_are_left_alone() {
    for fragment in ["", "lesson=handover", "lesson=1.5", "running", "top", "é"] {
        assert_eq!(Link::from_fragment(fragment), Ok(None), "{fragment}");
    }
}

#[test]
fn every_cut_and_every_changed_lost_or_added_character_is_noticed() {
    let fragment = example().to_fragment();
    for place in 0..fragment.len() {
        let (before, own, after) = (&fragment[..place], &fragment[place..], &fragment[place + 1..]);
        let mut damaged = vec![format!("{before}{after}"), format!("{before}A{own}")];
        damaged.extend(('!'..='~').chain(['é']).map(|other| format!("{before}{other}{after}")));
        damaged.extend((place > 0).then(|| before.to_owned()));
        for text in damaged.iter().filter(|&text| *text != fragment) {
            assert_eq!(Link::from_fragment(text), Err(LinkError::Damaged), "{text}");
        }
    }
}

#[test]
fn a_link_survives_being_wrapped_or_ending_a_sentence() {
    let fragment = example().to_fragment();
    let (start, end) = fragment.split_at(40);
    for text in [format!("{start}\r\n{end}"), format!("{start}%20{end}"), format!("{fragment}).")] {
        assert_eq!(Link::from_fragment(&text), Ok(Some(example())), "{text}");
    }
}

#[test]
fn a_newer_version_is_told_from_damage() {
    let mut crc = flate2::Crc::new();
    crc.update(b"run2.anything");
    let fragment = format!("run2.anything.{:08x}", crc.sum());
    assert_eq!(Link::from_fragment(&fragment), Err(LinkError::Newer));
}

#[test]
fn a_link_may_unpack_to_the_largest_scenario_and_no_more() {
    let reopen = |bytes| Link::from_fragment(&link_with(&"#".repeat(bytes)).to_fragment());
    assert_eq!(reopen(MAX_SCENARIO_BYTES).unwrap().unwrap().scenario.len(), MAX_SCENARIO_BYTES);
    assert_eq!(reopen(MAX_SCENARIO_BYTES + 1), Err(LinkError::TooLarge));
    assert_eq!(reopen(MAX_SCENARIO_BYTES + 1000), Err(LinkError::TooLarge));
}
