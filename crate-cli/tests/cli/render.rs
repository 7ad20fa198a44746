use std::fs;

use assert_cmd::Command;
use resvg::tiny_skia::Pixmap;
use stopsign_pictures::export::{self, Options, Picture, Theme};
use stopsign_scenario::history::History;

use crate::{STOPSIGN, stopsign};

const SCENARIO: &str = "say One.\ncampaign 1\nsettle\nsay Two.\npropose 1 x\nsettle\n";

#[test]
fn it_prints_the_very_svg_of_the_library() {
    let history = History::of(SCENARIO).unwrap();
    let slots = Options { pictures: vec![Picture::Slots], ..Options::default() };
    let printed = stopsign(&["render", "-", "--view", "slots"], SCENARIO);
    assert_eq!(
        (printed.status, printed.stdout),
        (0, export::svg(&history, history.steps(), &slots))
    );

    let dark = Options { theme: Theme::Dark, width: 500, ..Options::default() };
    let printed =
        stopsign(&["render", "-", "--theme", "dark", "--width", "500", "--step", "3"], SCENARIO);
    assert_eq!(printed.stdout, export::svg(&history, 3, &dark));
}

#[test]
fn the_extension_of_the_output_chooses_the_format() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", "<svg"), ("a.mmd", "sequenceDiagram")] {
        let path = folder.path().join(name);
        let finished = stopsign(&["render", "-", "--output", path.to_str().unwrap()], SCENARIO);
        assert_eq!((finished.status, &*finished.stdout), (0, ""));
        assert!(fs::read_to_string(path).unwrap().starts_with(start));
    }
    let pdf = folder.path().join("a.PDF");
    let refused = stopsign(&["render", "-", "--output", pdf.to_str().unwrap()], SCENARIO);
    assert!(refused.status == 2 && refused.stderr.contains("rsvg-convert"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

const SMALL: [&str; 6] = ["render", "-", "--view", "slots", "--width", "360"];

fn has_colour(image: &Pixmap, colour: [u8; 3]) -> bool {
    image.pixels().iter().any(|pixel| [pixel.red(), pixel.green(), pixel.blue()] == colour)
}

#[test]
fn a_png_is_twice_the_size_has_its_words_and_is_the_same_on_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.PNG");
    let finished = stopsign(&[&SMALL[..], &["-o", path.to_str().unwrap()]].concat(), SCENARIO);
    assert_eq!((finished.status, &*finished.stdout), (0, ""), "{}", finished.stderr);
    let image = Pixmap::load_png(&path).unwrap();
    let (paper, first_hue, ink) = ([0xff; 3], [0x2b, 0x5f, 0xc7], [0x1b, 0x1f, 0x27]);
    assert_eq!(image.width(), 720);
    assert_eq!([paper, first_hue, ink].map(|colour| has_colour(&image, colour)), [true; 3]);

    let mut command = Command::new(STOPSIGN);
    let printed = command.args(SMALL).args(["--format", "png"]).write_stdin(SCENARIO).unwrap();
    assert!(printed.stdout == fs::read(path).unwrap());
}

#[test]
fn frames_can_be_png_but_not_mermaid() {
    let folder = tempfile::tempdir().unwrap();
    let frames = |format| {
        let more = ["--frames", folder.path().to_str().unwrap(), "--format", format];
        stopsign(&[&["render", "-", "--width", "360"], &more[..]].concat(), SCENARIO)
    };
    let refused = frames("mermaid");
    assert!(refused.status == 2 && refused.stderr.contains("SVG or PNG"), "{}", refused.stderr);
    assert!(frames("png").stdout.starts_with("Wrote 2 frames"));
    let [first, second] = ["frame-001.png", "frame-002.png"]
        .map(|name| Pixmap::load_png(folder.path().join(name)).unwrap());
    assert!(first.height() == second.height() && first != second);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn unusable_input_says_why_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.svg");
    fs::write(&path, "old").unwrap();
    let cases: [(&[&str], &str, &str); 9] = [
        (&["--step", "999"], SCENARIO, "There is no step 999"),
        (&["--view", "slot"], SCENARIO, "cluster, slots and sequence"),
        (&["--width", "5"], SCENARIO, "from 240 to 4000"),
        (&["--view", "slots", "--format", "mermaid"], SCENARIO, "Only the sequence"),
        (&["--speed", "2"], SCENARIO, "Add `--animate`"),
        (&["--animate", "--format", "png"], SCENARIO, "an SVG or a GIF"),
        (&["--animate", "--from", "sentence-3"], SCENARIO, "There is no sentence 3"),
        (&["--animate"], "chaos 20s", "Choose a part with `from` and `to`"),
        (&[], "campain 1", "campaign"),
    ];
    for (more, text, why) in cases {
        let refused =
            stopsign(&[&["render", "-", "-o", path.to_str().unwrap()], more].concat(), text);
        assert!(refused.status == 2 && refused.stderr.contains(why), "{}", refused.stderr);
    }
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
}

#[test]
fn a_failed_run_is_drawn_as_far_as_it_got_and_still_fails() {
    let failed = stopsign(&["render", "-"], "campaign 1\nexpect node 2 leader\nsettle");
    assert!(failed.status == 1 && failed.stderr.contains("<stdin>:2:1"));
    assert!(failed.stdout.contains(">Step 1<"));
}

#[test]
fn frames_are_numbered_and_older_ones_are_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let slides = folder.path().join("talk/slides");
    let arguments = ["render", "-", "--frames", slides.to_str().unwrap()];
    assert!(stopsign(&arguments, SCENARIO).stdout.starts_with("Wrote 2 frames"));
    assert!(fs::read_to_string(slides.join("frame-002.svg")).unwrap().contains(">Two.<"));
    assert_eq!(fs::read_dir(&slides).unwrap().count(), 2);
    assert!(stopsign(&arguments, "say One.\ncampaign 1").stderr.contains("frame-002.svg"));
}

#[test]
fn a_trace_is_drawn_too() {
    let trace = "conformance/seed-0013-n1.jsonl.gz";
    let drawn =
        stopsign(&["render", trace, "--step", "20", "--view", "cluster,slots,sequence"], "");
    assert!(drawn.status == 0 && drawn.stdout.contains(">Step 20<"), "{}", drawn.stderr);
    assert!(drawn.stdout.contains("Trace of"));
}

#[test]
fn an_option_that_names_what_the_run_lacks_is_refused() {
    for (option, complaint) in [
        (["--past-of", "9"], "no step 9"),
        (["--node", "9"], "no machine n9"),
        (["--select", "slot-1-9"], "no machine n9"),
    ] {
        let refused = stopsign(&[&["render", "-"], &option[..]].concat(), "campaign 1");
        assert_eq!(
            (refused.status, refused.stderr.contains(complaint)),
            (2, true),
            "{}",
            refused.stderr
        );
    }
}

#[test]
fn a_trace_that_differs_is_drawn_and_fails_at_any_step() {
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();
    fs::write(&file, crate::conform::differing_trace()).unwrap();
    for step in ["1", "last"] {
        let drawn = stopsign(&["render", file.path().to_str().unwrap(), "--step", step], "");
        assert!(drawn.status == 1 && drawn.stderr.contains("Call 2 differs"), "{}", drawn.stderr);
        assert!(drawn.stdout.starts_with("<svg"));
    }
}

#[test]
fn a_node_is_named_as_in_a_scenario() {
    let only = |node| stopsign(&["render", "-", "--format", "mermaid", "--node", node], SCENARIO);
    let plain = only("2");
    assert_eq!(plain.status, 0);
    assert_ne!(only("n3").stdout, plain.stdout);
    assert_eq!([only("n2").stdout, only("N2").stdout], [plain.stdout.clone(), plain.stdout]);
    for refused in ["0", "n", "two", "2 3"].map(only) {
        assert_eq!((refused.status, &*refused.stdout), (2, ""));
    }
    assert!(only("n0").stderr.contains("from 1 to 65535"));
    assert!(only("0").stderr.contains("from 1 to 65535"));
    assert!(only("two").stderr.contains("cannot be started as `two`"));
}

#[test]
fn it_prints_the_very_animation_of_the_library() {
    let flags = "--animate --speed 2 --loop=false --from sentence-2 --hide commit --fit 16:9";
    let printed =
        stopsign(&[&["render", "-"], &Vec::from_iter(flags.split(' '))[..]].concat(), SCENARIO);
    let options = Options {
        speed_percent: 200,
        loops: Some(false),
        from: Some(export::Place::Sentence(2)),
        hide: vec!["commit".into()],
        fit: Some(export::Fit::Ratio(16, 9)),
        ..Options::default()
    };
    assert!(
        printed.stdout == export::animation(&History::of(SCENARIO).unwrap(), &options).unwrap()
    );
}

#[test]
fn a_gif_loops_and_has_the_size_and_colours_of_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let more =
        ["-o", path.to_str().unwrap(), "--speed", "8", "--fit", "400x240", "--theme", "dark"];
    let finished = stopsign(&[&["render", "-", "--view", "slots"], &more[..]].concat(), SCENARIO);
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    let decoder = gif::Decoder::new(fs::File::open(path).unwrap()).unwrap();
    assert_eq!(
        (decoder.width(), decoder.height(), decoder.repeat()),
        (400, 240, gif::Repeat::Infinite)
    );
    let palettes = Vec::from_iter(decoder.into_iter().map(|frame| frame.unwrap().palette.unwrap()));
    let (paper, first_hue) = ([0x1a, 0x1e, 0x26], [0x82, 0xaa, 0xff]);
    assert!(palettes.len() > 10 && palettes[0].starts_with(&paper));
    assert!(palettes[1..].iter().any(|palette| palette.starts_with(&first_hue)), "a cell fills");
}
