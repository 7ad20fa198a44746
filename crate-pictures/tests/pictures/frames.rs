use stopsign_pictures::export::{MAX_FRAMES, Options, Picture, frames};
use stopsign_pictures::picture::SequenceFilter;
use stopsign_words::lesson::Lesson;
use stopsign_world::envelope::Kind;
use strum::VariantArray;

use crate::{LESSON, VIOLATION, long_run, record, says, size};

#[test]
fn a_lesson_gives_a_frame_for_each_beat_and_all_have_one_size() {
    let history = record(LESSON);
    let options = Options { pictures: Picture::VARIANTS.into(), ..Options::default() };
    let frames: Vec<_> = frames(&history, &options).unwrap().collect();
    let beats = Lesson::of(&history).beats;
    assert_eq!(frames.len(), beats.len());
    for (frame, beat) in frames.iter().zip(&beats) {
        assert!(says(frame, &beat.text), "{}", beat.text);
        assert_eq!(size(frame), size(&frames[0]));
    }
    assert!(frames[1].contains(r#"class="halo selected""#), "the beat points at n3");
    assert!(!frames.last().unwrap().contains("node-5"), "the challenge is not solved");
}

#[test]
fn a_scenario_with_no_beats_gives_a_frame_for_each_step() {
    let frames: Vec<_> = frames(&record(VIOLATION), &Options::default()).unwrap().collect();
    assert_eq!(frames.len(), 6);
    assert!(says(&frames[5], "Violated") && !says(&frames[4], "Violated"));
    assert_eq!(size(&frames[5]), size(&frames[0]));
}

#[test]
fn a_filter_chooses_the_steps_and_one_that_nothing_passes_leaves_the_start() {
    let count = |kind| {
        let filter = SequenceFilter { kind: Some(kind), ..SequenceFilter::default() };
        frames(&record(&long_run(1)), &Options { filter, ..Options::default() }).unwrap().len()
    };
    assert_eq!([Kind::Accept, Kind::Nack].map(count), [2, 1]);
}

#[test]
fn a_beat_of_any_length_and_letters_gives_a_well_formed_frame() {
    let text = format!("say <b>\u{ffff} {}\ncampaign 1", "漢".repeat(900));
    let frame = frames(&record(&text), &Options::default()).unwrap().next().unwrap();
    assert!(says(&frame, "<b>\u{fffd} 漢漢"));
    assert!(size(&frame)[1] < 1500);
}

#[test]
fn too_many_frames_are_refused() {
    let refusal = frames(&record(&long_run(80)), &Options::default()).err().unwrap();
    assert!(refusal.0 > MAX_FRAMES);
}
