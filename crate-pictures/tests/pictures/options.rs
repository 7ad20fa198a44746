//! The author's options: how they are read, and what they do to a still.

use roxmltree::Document;
use stopsign_pictures::export::{Comparison, Fit, Options, Place, animation, frames, mermaid, svg};

use crate::{ELECTED, TOUR, VIOLATION, has_class, options, record, says, size};

fn still(text: &str, words: &str) -> String {
    let (history, options) = (record(text), options(words));
    svg(&history, options.step_in(&history).unwrap_or(history.steps()), &options)
}

/// The left, top, right and bottom of each view, and the size of the sheet in the same units.
fn views(picture: &str) -> (Vec<[f32; 4]>, [f32; 2]) {
    let document = Document::parse(picture).unwrap();
    let numbers =
        |text: &str| Vec::<f32>::from_iter(text.split([' ', '(', ')']).flat_map(str::parse));
    let views =
        document.descendants().filter(|node| node.has_tag_name("svg")).skip(1).map(|view| {
            let shifts =
                view.ancestors().filter_map(|node| node.attribute("transform")).map(numbers);
            let [x, y] = shifts.fold([0.0; 2], |[x, y], shift| [x + shift[0], y + shift[1]]);
            let [width, height] =
                ["width", "height"].map(|name| numbers(view.attribute(name).unwrap())[0]);
            [x, y, x + width, y + height]
        });
    let sheet = numbers(document.root_element().attribute("viewBox").unwrap());
    (views.collect(), [sheet[2], sheet[3]])
}

#[test]
fn values_are_read_as_people_type_them() {
    let with = |name, value| {
        let mut options = Options::default();
        options.set(name, value).map(|()| options)
    };
    let speeds = ["2", "0.5", ".25", " 1.5x ", "16", "1.259"];
    assert_eq!(
        speeds.map(|speed| with("speed", speed).unwrap().speed_percent),
        [200, 50, 25, 150, 1600, 125]
    );
    assert_eq!(with("fit", "16 / 9").unwrap().fit, Some(Fit::Ratio(16, 9)));
    assert_eq!(with("fit", "1280 × 720").unwrap().fit, Some(Fit::Pixels(1280, 720)));
    assert_eq!(with("from", "Sentence 2").unwrap().from, Some(Place::Sentence(2)));
    assert_eq!(with("width", "600px").unwrap().width, 600);
    assert_eq!(with("views", "Slots, cluster slots").unwrap().pictures.len(), 2);
    for (name, values) in [
        ("speed", &["", "0", "17", "-1", "1,5", "1.é", "1e1", "99999999999"][..]),
        ("fit", &["", "16", "0:9", "100:1", "10x10", "9999x720"]),
        ("from", &["", "-1", "sentence-0", "first"]),
        ("views", &["", "slot"]),
        ("loop", &["maybe"]),
    ] {
        for value in values {
            assert!(with(name, value).unwrap_err().starts_with("It takes "), "{name}={value}");
        }
    }
    let is_known = |name| !with(name, "").is_err_and(|help| help.starts_with("The options are"));
    assert!(Options::NAMES.into_iter().all(is_known) && !is_known("sped"));
}

#[test]
fn what_the_run_lacks_is_refused() {
    let history = record(TOUR);
    for (words, why) in [
        ("to=9999", "no step 9999"),
        ("from=sentence-8", "has 7 sentences"),
        ("from=20 to=10", "comes after"),
        ("from=sentence-3 to=sentence-2", "comes after"),
        ("hide=commit,comit", "no `comit` envelopes"),
        ("select=node-9", "no machine n9"),
    ] {
        assert!(options(words).check(&history).unwrap_err().contains(why), "{words}");
    }
    assert_eq!(options("from=sentence-7 to=last hide=Promise,pre-vote").check(&history), Ok(()));
}

#[test]
fn a_picture_fills_its_box_and_no_view_leaves_it_or_covers_another() {
    let many = "nodes 1 2 3 4 5 6 7 8 9\ncampaign 1\nsettle";
    let boxes = [
        ("16:9", [880, 495]),
        ("1920x1080", [1920, 1080]),
        ("1:2", [880, 1760]),
        ("4:1", [880, 220]),
    ];
    for text in [TOUR, VIOLATION, many] {
        for (fit, pixels) in boxes {
            for layout in ["stacked", "side-by-side"] {
                let picture =
                    still(text, &format!("fit={fit} layout={layout} views=cluster,slots,sequence"));
                let (views, [across, down]) = views(&picture);
                assert_eq!(size(&picture), pixels);
                assert!((across / down * pixels[1] as f32 / pixels[0] as f32 - 1.0).abs() < 0.005);
                assert!(views.iter().all(|view| view[2] < across && view[3] < down), "{fit}");
                let axis = usize::from(layout == "stacked");
                assert!(
                    views.len() == 3
                        && views.windows(2).all(|pair| pair[0][axis + 2] < pair[1][axis])
                );
            }
        }
    }
}

#[test]
fn a_hidden_kind_is_in_no_view_and_the_picture_says_so() {
    let text = format!(
        "{ELECTED}propose 1 x\ndeliver all accept\ndeliver all accepted\ndeliver commit to 2"
    );
    let mentions = |picture: &str| picture.matches("commit").count();
    let words = "views=cluster,sequence caption=false";
    assert!(mentions(&still(&text, words)) > 4);
    let hidden = still(&text, &format!("{words} hide=commit"));
    assert!(says(&hidden, "Hidden: commit envelopes.") && says(&hidden, "accepted"));
    assert_eq!(mentions(&hidden[hidden.find('>').unwrap()..]), 1);
    assert_eq!(mentions(&mermaid(&record(&text), 99, &options("hide=commit"))), 1);
    assert!(!still(&text, "views=sequence hide=promise").contains(">promise "));
}

#[test]
fn a_still_can_be_of_a_sentence_and_frames_of_a_part() {
    assert!(says(&still(TOUR, "step=sentence-2"), "The leader proposes x"));
    assert!(says(&still(TOUR, "to=10 by=sentence"), "The leader proposes x"));
    assert!(!says(&still(TOUR, "to=10"), "The leader proposes x"));
    let count = |words| frames(&record(TOUR), &options(words)).unwrap().len();
    assert_eq!([count(""), count("from=sentence-6"), count("by=step from=1 to=4")], [7, 2, 4]);
    assert!(!mermaid(&record(TOUR), 12, &options("from=sentence-2")).contains("prepare"));
}

#[test]
fn a_comparison_shows_both_branches_at_one_step() {
    let (own, other) =
        (record(&format!("{ELECTED}crash 3")), record(&format!("{ELECTED}propose 1 x\nsettle")));
    let (own_name, other_name, last) = ("crash".into(), "calm <1>".into(), other.steps());
    let comparison = Some(Comparison { other, other_name, own_name, is_other_on_left: true });
    let options = Options { comparison, ..options("select=node-1") };
    let picture = svg(&own, last, &options);
    assert!(says(&picture, &format!("Step {last}calm <1>Step {}, its lastcrash", own.steps())));
    let (views, _) = views(&picture);
    assert!(views.len() == 4 && views[0][2] < views[1][0] && views[0][1] == views[1][1]);
    let document = Document::parse(&picture).unwrap();
    assert_eq!(document.descendants().filter(|node| has_class(*node, "halo")).count(), 1);
    assert_eq!(frames(&own, &options).unwrap().len(), last as usize + 1);
    assert!(says(&animation(&own, &options).unwrap(), &format!("Step {last}")));
}
