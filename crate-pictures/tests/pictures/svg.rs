use roxmltree::Document;
use stopsign_core::NodeId;
use stopsign_pictures::export::{Options, Picture, Theme, WIDTHS, svg};
use stopsign_pictures::picture::SequenceFilter;
use stopsign_words::lesson::Lesson;
use stopsign_words::narrate::describe_event;
use stopsign_world::selection::Selection;
use strum::VariantArray;

use crate::{LESSON, TOUR, VIOLATION, crowd, has_class, long_run, record, says, size, texts};

fn showing(pictures: &[Picture]) -> Options {
    Options { pictures: pictures.into(), ..Options::default() }
}

fn at_end(text: &str, options: &Options) -> String {
    let history = record(text);
    svg(&history, history.steps(), options)
}

#[test]
fn every_step_is_well_formed_and_captioned_by_its_sentence() {
    let history = record(TOUR);
    let filter = SequenceFilter { quiet: true, ..SequenceFilter::default() };
    let options = Options { filter, ..showing(Picture::VARIANTS) };
    for step in 0..=history.steps() {
        let sentence = describe_event(&history.at(step).world).to_string();
        assert!(says(&svg(&history, step, &options), &sentence), "{sentence}");
    }
}

#[test]
fn a_step_of_a_lesson_is_captioned_by_the_sentence_that_tells_of_it() {
    let history = record(LESSON);
    let beats = Lesson::of(&history).beats;
    for step in 0..=history.steps() {
        let beat = beats.iter().find(|beat| step <= beat.last_step).unwrap();
        let picture = svg(&history, step, &showing(&[]));
        let event = describe_event(&history.at(step).world).to_string();
        assert!(says(&picture, &beat.text) && !says(&picture, &event), "{step}");
    }
}

#[test]
fn a_picture_needs_nothing_from_outside_and_styles_nothing_outside() {
    for (theme, paper) in [(Theme::Light, "#fff"), (Theme::Dark, "#1a1e26")] {
        let picture = at_end(TOUR, &Options { theme, ..showing(Picture::VARIANTS) });
        for needy in ["var(", "light-dark(", "href", "<script", "<animate", "foreignObject", "@"] {
            assert!(!picture.contains(needy), "{needy}");
        }
        let document = Document::parse(&picture).unwrap();
        let paper_shape = document.descendants().find(|node| has_class(*node, "paper")).unwrap();
        assert_eq!(paper_shape.attribute("fill"), Some(paper));
        assert!(!picture.contains("<style"));
        let ids: Vec<_> = document.descendants().filter_map(|node| node.attribute("id")).collect();
        assert_eq!(ids, [format!("stopsign-{theme}-hatch")]);
    }
}

#[test]
fn users_text_stays_text() {
    let text = "title </text><script>&]]>\u{ffff}\u{fffe}\u{202e}\ncampaign 1\nsettle\n\
        propose 1 \"<b>&\\\"\u{ffff}\"\nsettle\ncall \"<i>\" at 1 put \"<k>\" \"<pattern id=\\\"\"";
    let picture = at_end(text, &showing(Picture::VARIANTS));
    assert!(says(&picture, "</text><script>&]]>\u{fffd}\u{fffd}\u{fffd}"));
    assert!(says(&picture, "<b>&\"\u{fffd}"));
    assert!(!picture.contains("<script") && !picture.contains("<b>") && !picture.contains("<i>"));
}

#[test]
fn rules_that_are_off_and_violations_show_in_every_picture_even_with_no_caption() {
    for &picture in Picture::VARIANTS {
        let picture = at_end(VIOLATION, &Options { caption: false, ..showing(&[picture]) });
        assert!(says(&picture, "Rule off: intersecting-quorums."));
        assert!(says(&picture, "Violated: agreement at step 5"));
        assert!(says(&picture, "Slot 1 has two values"));
        assert!(!says(&picture, "Quorums that miss"));
    }
    let before = svg(&record(VIOLATION), 4, &Options::default());
    assert!(says(&before, "Rule off") && !says(&before, "Violated"));
    assert!(!says(&at_end(TOUR, &Options::default()), "Rule off"));
}

#[test]
fn a_run_of_format_1_says_so_with_no_alarm() {
    let options = Options { caption: false, ..Options::default() };
    let older = at_end("format 1\ncampaign 1", &options);
    assert!(says(&older, "Format 1") && !says(&older, "off"));
    assert!(!says(&at_end("campaign 1", &options), "Format"));
}

#[test]
fn a_long_log_shows_the_slots_of_interest_and_names_the_rest() {
    let latest = at_end(&long_run(30), &showing(&[Picture::Slots]));
    assert!(says(&latest, "v30") && says(&latest, "Not shown: slots 1 to 21."));
    let selection = Some(Selection::Slot(6, None));
    let picked = at_end(&long_run(30), &Options { selection, ..showing(&[Picture::Slots]) });
    assert!(says(&picked, "Not shown: slot 1 and slots 11 to 30."));
    assert!(!says(&at_end(&long_run(9), &showing(&[Picture::Slots])), "Not shown"));
}

#[test]
fn a_sequence_says_what_it_leaves_out() {
    let filter = SequenceFilter { node: Some(NodeId(2)), ..SequenceFilter::default() };
    let picture = at_end(&long_run(30), &Options { filter, ..showing(&[Picture::Sequence]) });
    assert!(says(&picture, "Filtered by n2. Not shown: ") && says(&picture, " earlier rows."));
    let crowded = at_end(&crowd(30), &showing(&[Picture::Sequence]));
    assert!(says(&crowded, "Not shown: 52 more envelopes in flight."));
}

#[test]
fn a_narrow_picture_wraps_its_caption_and_a_width_out_of_range_is_the_nearest() {
    let narrow = at_end(TOUR, &Options { width: 0, ..showing(&[]) });
    assert_eq!(size(&narrow)[0], *WIDTHS.start());
    assert!(texts(&narrow).iter().all(|line| line.chars().count() < 50));
    assert!(says(&narrow, "n2 refuses it with Configuration_Mismatch and writes nothing."));
    let wide = at_end(TOUR, &Options { width: u32::MAX, ..Options::default() });
    assert_eq!(size(&wide)[0], *WIDTHS.end());
}
