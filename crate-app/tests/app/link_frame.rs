//! The frame of a link: its checksum, its version and its limits.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stopsign_app::link::{LinkError, fragments_in, from_fragment, to_fragment};
use stopsign_app::viewpoint::View;
use stopsign_app::work::Work;
use stopsign_world::limits::MAX_SCENARIO_BYTES;

fn link_with(scenario: &str) -> Work {
    let selection = Some("slot-3-2".into());
    Work { viewpoint: View::Sequence.into(), selection, ..Work::of_scenario(scenario, 17) }
}

/// Without the note of which link it came from.
fn read(fragment: &str) -> Result<Option<Work>, LinkError> {
    Ok(from_fragment(fragment)?.map(|work| Work { from_link: None, ..work }))
}

fn example() -> Work {
    link_with("format 2\r\ntitle Élection 選挙\r\ncampaign 1\nsettle\npropose 1 x\nsettle\n")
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
        let selection = Some(selection).filter(|text| !text.is_empty());
        let mut link = Work { viewpoint: view.parse()?, selection, ..Work::of_scenario(&scenario, step) };
        let fragment = to_fragment(&link);
        prop_assert!(fragment.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter)));
        prop_assert!(fragment.ends_with(|letter: char| letter.is_ascii_alphanumeric()));
        link.session.declare_format(2);
        prop_assert_eq!(read(&fragment), Ok(Some(link)));
    }
}

#[test]
fn other_fragments_are_left_alone() {
    for fragment in ["", "lesson=handover", "lesson=1.5", "running", "top", "é"] {
        assert_eq!(read(fragment), Ok(None), "{fragment}");
    }
}

#[test]
fn every_cut_and_every_changed_lost_or_added_character_is_noticed() {
    let fragment = to_fragment(&example());
    for index in 0..fragment.len() {
        let (before, own, after) = (&fragment[..index], &fragment[index..], &fragment[index + 1..]);
        let mut damaged = vec![format!("{before}{after}"), format!("{before}A{own}")];
        damaged.extend(('!'..='~').chain(['é']).map(|other| format!("{before}{other}{after}")));
        damaged.extend((index > 0).then(|| before.to_owned()));
        for text in damaged.iter().filter(|&text| *text != fragment) {
            assert_eq!(read(text), Err(LinkError::Damaged), "{text}");
        }
    }
}

#[test]
fn a_link_survives_being_wrapped_or_ending_a_sentence() {
    let fragment = to_fragment(&example());
    let (start, end) = fragment.split_at(40);
    for text in [format!("{start}\r\n{end}"), format!("{start}%20{end}"), format!("{fragment}).")] {
        assert_eq!(read(&text), Ok(Some(example())), "{text}");
    }
}

#[test]
fn a_newer_version_is_told_from_damage() {
    let mut crc = flate2::Crc::new();
    crc.update(b"run2.anything");
    let fragment = format!("run2.anything.{:08x}", crc.sum());
    assert_eq!(read(&fragment), Err(LinkError::Newer));
}

#[test]
fn a_link_may_unpack_to_the_largest_scenario_and_no_more() {
    let reopen = |bytes| read(&to_fragment(&link_with(&"#".repeat(bytes))));
    assert_eq!(
        reopen(MAX_SCENARIO_BYTES).unwrap().unwrap().session.branches[0].scenario.len(),
        "format 2\n".len() + MAX_SCENARIO_BYTES
    );
    assert_eq!(reopen(MAX_SCENARIO_BYTES + 1), Err(LinkError::TooLarge));
    assert_eq!(reopen(MAX_SCENARIO_BYTES * 5), Err(LinkError::TooLarge));
}

/// Going over the blank lines again for each `run` would take hours.
#[test]
fn a_link_is_found_in_the_largest_text_in_one_pass() {
    let (blank, fragment) = ("\n".repeat(MAX_SCENARIO_BYTES / 2), to_fragment(&example()));
    let runs = "run 1ms\n".repeat(MAX_SCENARIO_BYTES / 16);
    let found = Vec::from_iter(fragments_in(&format!("{blank}{fragment}\n{runs}#{fragment}")));
    assert_eq!(found, [&*fragment; 2]);
}
