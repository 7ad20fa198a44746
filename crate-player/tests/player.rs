//! What the script is given. tests/figures.spec.js shows it in a browser.

use std::rc::Rc;

use serde_json::{Value, json};
use stopsign_app::link;
use stopsign_app::work::Work;
use stopsign_player::{Attributes, CannotBake, Figure, Frame, Loading, Place, bake};
use stopsign_player::{work_of_file, work_of_link};
use stopsign_scenario::history::History;

const STORY: &str =
    "campaign 1\nsettle\nsay It proposes.\npropose 1 x\nsettle\nsay It crashes.\ncrash 1\n";

fn attributes(pairs: &[(&str, &str)]) -> Attributes {
    pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect()
}

fn figure_of(work: Work, pairs: &[(&str, &str)]) -> Figure {
    let mut loading = Loading::new(work).unwrap().unwrap();
    while !loading.work().unwrap() {}
    loading.figure(attributes(pairs)).unwrap()
}

fn outline(text: &str, pairs: &[(&str, &str)]) -> Value {
    json!(figure_of(Work::of_scenario(text, 0), pairs).outline())
}

fn baked(text: &str, pairs: &[(&str, &str)]) -> Result<Value, CannotBake> {
    let (history, work) = (Rc::new(History::of(text).unwrap()), Work::of_scenario(text, 0));
    Ok(serde_json::from_str(&bake(&history, &work, attributes(pairs), None)?).unwrap())
}

#[test]
fn a_baked_figure_has_its_scenario_and_two_layouts() {
    let baked = baked(STORY, &[]).unwrap();
    assert!(work_of_link(baked["link"].as_str().unwrap()).unwrap().text().ends_with(STORY));
    assert_eq!([&baked["layouts"][0]["width"], &baked["layouts"][1]["width"]], [686, 328]);
}

#[test]
fn a_scrolled_grid_stays_where_the_reader_put_it() {
    let long = format!("campaign 1\nsettle\n{}", "propose 1 x\nsettle\n".repeat(30));
    let mut figure = figure_of(Work::of_scenario(&long, 0), &[("views", "slots")]);
    let mut before = |scrolled| {
        let frame = Frame { scrolled, ..Frame::new(504.0, 182.0) };
        let (_, hidden, before) = figure.pictures(u32::MAX, None, &[frame], false).remove(0);
        (before, hidden)
    };
    let (followed, hidden) = before(None);
    assert!(hidden > 1000 && followed == hidden, "{followed} of {hidden}");
    assert_eq!(before(Some(0.0)), (0, hidden));
}

#[test]
fn what_cannot_be_baked_is_refused() {
    let long = "campaign 1\nsettle\nclients at 1 every 20ms\nrun 5s";
    assert!(matches!(baked(long, &[]), Err(CannotBake::TooLong(_))));
    assert!(baked(long, &[("from", "100"), ("to", "120")]).is_ok());
    assert_eq!(baked(STORY, &[("controls", "full")]), Err(CannotBake::NeedsFullPlayer));
}

#[test]
fn only_going_by_sentence_skips_the_set_up() {
    let set_up = History::of("campaign 1\nsettle").unwrap().steps();
    assert_eq!(outline(STORY, &[])["stops"][0], 0);
    let by_sentence = outline(STORY, &[("by", "sentence")]);
    assert_eq!(by_sentence["stops"][0], set_up);
    assert_eq!(by_sentence["ends"].as_array().unwrap().len(), 2);
}

#[test]
fn a_bad_attribute_is_named_and_keeps_its_default() {
    let outline =
        outline(STORY, &[("views", "slot"), ("from", ""), ("step", "9999"), ("to", "sentence-3")]);
    assert_eq!(outline["views"], json!(["cluster", "slots"]));
    let faults = outline["faults"].to_string();
    assert_eq!(outline["faults"].as_array().unwrap().len(), 2, "{faults}");
    assert!(
        faults.contains("`views=\\\"slot\\\"`") && faults.contains("no sentence 3"),
        "{faults}"
    );
}

#[test]
fn a_lesson_opens_on_its_first_sentence_and_says_where_it_asks() {
    let text = format!("{STORY}ask Is x chosen?\nright Yes | It is.\nwrong No | It is.\n");
    let outline = outline(&text, &[]);
    assert_eq!(
        (&outline["start"], &outline["asksFrom"]),
        (&outline["ends"][0], &outline["ends"][2])
    );
    let step = outline["steps"].as_u64().unwrap() as u32;
    let place = Place { stop: outline["asksFrom"].as_u64().unwrap() as usize, step };
    let words = json!(figure_of(Work::of_scenario(&text, 0), &[]).words(place));
    assert_eq!(
        words["parts"][0],
        json!({"tag": "p", "attributes": {"class": "narration"}, "children": []}),
        "the step's sentence is kept back"
    );
}

#[test]
fn a_step_before_a_link_takes_the_place_of_its_own() {
    let fragment = link::to_fragment(&Work::of_scenario(STORY, 2));
    for (page, step) in [("", 2), ("/?step=5", 5), ("/?a=b&step=0", 0), ("/?misstep=5", 2)] {
        let outline =
            json!(figure_of(work_of_link(&format!("{page}#{fragment}")).unwrap(), &[]).outline());
        assert_eq!(outline["stops"][outline["start"].as_u64().unwrap() as usize], step, "{page}");
    }
}

#[test]
fn a_sentence_that_the_run_lacks_is_named_as_a_step_too() {
    let faults = outline(STORY, &[("step", "sentence-3")])["faults"].to_string();
    assert!(faults.contains("no sentence 3"), "{faults}");
}

#[test]
fn a_baked_figure_given_as_a_scenario_is_told_from_a_trace() {
    let (history, work) = (Rc::new(History::of(STORY).unwrap()), Work::of_scenario(STORY, 0));
    let figure = bake(&history, &work, Vec::new(), None).unwrap();
    let refusal = |file: &str| work_of_file(file.as_bytes(), false).err().unwrap().message;
    assert!(refusal(&figure).contains("as `figure`"));
    assert!(refusal(r#"{"format":1,"source":"a core"}"#).contains("not a scenario"));
}

#[test]
fn a_problem_has_its_place() {
    let work = work_of_file(b"campaign 1\n  setle", false).unwrap();
    let trouble = Loading::new(work).err().unwrap();
    assert_eq!((trouble.line, trouble.column), (Some(2), Some(3)));
}
