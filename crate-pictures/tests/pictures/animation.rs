//! A figure that moves by itself. These tests read its SMIL as a browser would.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use roxmltree::{Document, Node};
use stopsign_pictures::export::{Animation, Gif, Options, Place, Timeline, TooLong, animation};
use stopsign_scenario::history::History;

use crate::{LESSON, TOUR, VIOLATION, has_class, long_run, options, record, says, size};

const UNTOLD: &str = "campaign 1\nsettle\nreconfigure 1 to 2 3 4\nrun 200ms\npropose 2 y\nsettle";

fn millis(time: &str) -> u32 {
    time.trim_end_matches("ms").parse().unwrap()
}

fn value_at<'a>(element: Node<'a, '_>, name: &str, clock: u32) -> &'a str {
    let animation = element.children().find(|child| child.attribute("attributeName") == Some(name));
    let value = animation.map_or(element.attribute(name), |animation| {
        let [values, times, whole] =
            ["values", "keyTimes", "dur"].map(|name| animation.attribute(name).unwrap());
        let share = f64::from(clock) / f64::from(millis(whole));
        let begun = times.split(';').filter(|time| time.parse::<f64>().unwrap() <= share).count();
        values.split(';').nth(begun - 1)
    });
    value.filter(|&value| value != "plain").unwrap_or("").trim_end_matches(" pickable")
}

/// Each shape under `parent` that is on show, from back to front.
fn shown(parent: Node<'_, '_>, clock: u32) -> Vec<String> {
    let mut shapes = Vec::new();
    for child in parent.children() {
        let tag = child.tag_name().name();
        if child.is_text() {
            shapes.push(child.text().unwrap().into());
        } else if !["animate", "animateTransform", "title", "pattern"].contains(&tag)
            && value_at(child, "display", clock) != "none"
        {
            let place = ["x", "y", "cx", "cy", "r", "width", "height", "d", "transform"]
                .map(|name| child.attribute(name).unwrap_or(""));
            shapes.push(format!("<{tag} {} {place:?}>", value_at(child, "class", clock)));
            shapes.extend(shown(child, clock));
            shapes.push("</>".into());
        }
    }
    shapes
}

fn part(svg: &str, class: &str, clock: u32) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    shown(document.descendants().find(|node| has_class(*node, class)).unwrap(), clock)
}

fn lap_millis(svg: &str) -> u32 {
    let document = Document::parse(svg).unwrap();
    millis(document.descendants().find_map(|node| node.attribute("dur")).unwrap())
}

fn animated(text: &str, words: &str) -> String {
    animation(&record(text), &options(words)).unwrap()
}

#[test]
fn at_each_stop_it_shows_just_what_is_drawn_for_that_stop_alone() {
    for (text, words) in [
        (TOUR, ""),
        (LESSON, "views=cluster,sequence layout=side-by-side loop=false"),
        (VIOLATION, "by=step fit=16:9"),
        (&long_run(6), "views=slots width=300"),
    ] {
        let (history, options) = (record(text), options(words));
        let (timeline, whole) = (Timeline::of(&history, &options), animation(&history, &options));
        let (whole, mut clock) = (whole.unwrap(), 0);
        for (index, stop) in timeline.stops.iter().enumerate() {
            clock += stop.millis;
            let place = match stop.beat.filter(|_| stop.ends) {
                Some(beat) => Place::Sentence(beat + 1),
                None => Place::Step(stop.step),
            };
            if index % 6 == 0 || stop.ends {
                let alone = Options { step: Some(place), ..options.clone() };
                let alone = part(&animation(&history, &alone).unwrap(), "resting", 0);
                assert!(alone.len() > 50);
                assert_eq!(part(&whole, "playing", clock - 20), alone, "{words}: {stop:?}");
            }
        }
    }
}

#[test]
fn a_handover_is_brisk_and_small_told_or_not() {
    let refused_again_and_again =
        "handover manual\ncampaign 1\nsettle\nreconfigure 1 to 2 3 4\nsettle\nhandover 2\nrun 2s";
    for text in [TOUR, UNTOLD, refused_again_and_again] {
        let svg = animated(text, "");
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(svg.as_bytes()).unwrap();
        assert!(packed.finish().unwrap().len() < 40_000);
        assert!((10_000..30_000).contains(&lap_millis(&svg)), "{}", lap_millis(&svg));
        assert!(svg.matches("<animateTransform").count() > 20);
        assert!(!svg.contains("<script") && !svg.contains("href"));
    }
}

#[test]
fn speed_loop_and_theme_are_the_authors() {
    let usual = animated(TOUR, "");
    assert!(lap_millis(&animated(TOUR, "speed=2")).abs_diff(lap_millis(&usual) / 2) < 60);
    assert!(lap_millis(&animated(TOUR, "speed=0.25")) == lap_millis(&usual) * 4);
    let once = animated(TOUR, "loop=false");
    assert!(usual.contains("repeatCount") && !once.contains("repeatCount"));
    assert_eq!(part(&once, "playing", u32::MAX), part(&once, "resting", 0));
    assert!(usual.contains("prefers-color-scheme: dark"));
    assert!(!animated(TOUR, "theme=light").contains("prefers-color-scheme"));
}

#[test]
fn from_and_to_choose_the_part_and_the_set_up_is_skipped() {
    let part = animated(TOUR, "from=sentence-4 to=sentence-5");
    assert!(says(&part, "n4 is to replace n1") && says(&part, "seals configuration 1"));
    assert!(!says(&part, "gets stuck") && !says(&part, "elects a leader"));

    let history = record("campaign 1\nsettle\nsay One.\npropose 1 x\nsay Two.\nsay Three.\nsettle");
    let ends = |words| {
        let stops = Timeline::of(&history, &options(words)).stops;
        let told = stops.iter().filter(|stop| stop.ends).map(|stop| (stop.beat, stop.step));
        (stops[0].step, Vec::from_iter(told))
    };
    let (set_up, last) = (history.steps_before(2), history.steps());
    let all = vec![(Some(0), set_up + 1), (Some(1), set_up + 1), (Some(2), last)];
    assert_eq!(ends(""), (set_up, all.clone()));
    assert_eq!(ends("from=0"), (0, all.clone()));
    assert_eq!(ends("by=step"), (0, all.clone()));
    assert_eq!(ends("from=sentence-2 to=sentence-2"), (set_up + 1, vec![all[1]]));
    assert_eq!(ends("from=last"), (last, vec![all[2]]));
    assert_eq!(ends("from=1 to=2"), (1, vec![(None, 2)]));
}

#[test]
fn a_challenge_is_not_solved_unless_the_author_says_so() {
    let has_joiner = |words| animated(LESSON, words).contains(">n5<");
    assert_eq!([has_joiner(""), has_joiner("to=last")], [false, true]);
}

#[test]
fn a_rule_that_is_off_is_named_throughout_and_a_violation_from_its_step() {
    let svg = animated(VIOLATION, "caption=false");
    let words_at = |clock| part(&svg, "playing", clock).concat();
    assert!(words_at(0).contains("Rule off:") && !words_at(0).contains("Violated:"));
    assert!(words_at(lap_millis(&svg) - 20).contains("Violated:"));
}

#[test]
fn users_text_stays_text() {
    let text = "title </style>&\u{ffff}\nsay <script>\"\u{202e}\ncampaign 1\nsettle\npropose 1 \"<b>\"\nsettle";
    let svg = animated(text, "");
    assert!(says(&svg, "<script>\"\u{fffd}") && says(&svg, "</style>&\u{fffd}"));
    assert!(!svg.contains("<script") && !svg.contains("<b>"));
}

#[test]
fn a_long_or_crowded_run_is_refused_and_a_part_of_it_is_not() {
    let history = record(&long_run(80));
    assert!(matches!(animation(&history, &options("")), Err(TooLong::Steps(500..))));
    assert!(says(&animation(&history, &options("from=500 to=520")).unwrap(), "v72"));
    let crowd =
        "nodes 1 2 3 4 5 6 7 8 9\nlearners 10 11 12 13 14 15 16\nlatency 5ms..90ms\nchaos 3s";
    let refusal = animation(&History::of(crowd).unwrap(), &options("heartbeats to=399"));
    assert!(matches!(refusal, Err(TooLong::Shapes(_))), "{:?}", refusal.map(|svg| svg.len()));
}

#[test]
fn its_stills_last_as_long_as_it_does_and_envelopes_move_from_one_to_the_next() {
    let moving = Animation::of(&record(TOUR), &options("to=1 views=cluster")).unwrap();
    let (stills, svg) = (Vec::from_iter(moving.stills()), moving.svg());
    assert!(stills.iter().map(|(_, millis)| millis).sum::<u32>().abs_diff(lap_millis(&svg)) < 40);
    assert!(stills.len() > 10 && stills.windows(2).all(|pair| pair[0].0 != pair[1].0));
    assert!(
        stills.iter().all(|(still, _)| size(still) == size(&svg) && !still.contains("<animate"))
    );
    let is_posed = |(still, _): &(String, u32)| still.contains("scale(0.");
    assert!(is_posed(&stills[3]) && !is_posed(stills.last().unwrap()));
}

#[test]
fn a_gif_gives_back_its_pixels_and_keeps_only_what_changed() {
    let moving = Animation::of(&record("campaign 1"), &options("fit=240x240 loop=false")).unwrap();
    let first = [[255, 255, 255, 255]; 240 * 240];
    let mut second = first;
    (second[10 * 240 + 7], second[12 * 240 + 5]) = ([1, 2, 3, 255], [200, 0, 0, 255]);
    let mut gif = Gif::of(&moving).unwrap();
    [first, second, second].iter().for_each(|pixels| gif.add(pixels.as_flattened(), 40));
    let (bytes, mut decoding) = (gif.finish(), gif::DecodeOptions::new());
    decoding.set_color_output(gif::ColorOutput::RGBA);
    let decoder = decoding.read_info(&bytes[..]).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Finite(0));
    let frames = Vec::from_iter(decoder.into_iter().map(Result::unwrap));
    assert_eq!(&*frames[0].buffer, first.as_flattened());
    let gif::Frame { left, top, width, height, delay, ref buffer, .. } = frames[1];
    assert_eq!([left, top, width, height, delay], [5, 10, 3, 3, 4]);
    let opaque = buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0);
    assert_eq!(Vec::from_iter(opaque), [(2, &[1, 2, 3, 255]), (6, &[200, 0, 0, 255])]);
    assert_eq!(frames[2].buffer[3], 0);

    let huge = Animation::of(&record(TOUR), &options("fit=4000x4000")).unwrap();
    assert!(Gif::of(&huge).err().unwrap().contains("the limit is"));
}
