//! `name N TEXT`, from the text to all that a reader sees.

use stopsign_core::NodeId;
use stopsign_scenario::history::History;
use stopsign_scenario::homework::Homework;
use stopsign_scenario::parse;
use stopsign_sim::costs::{Axis, TimelineMark};
use stopsign_sim::export::{self, Options, Picture};
use stopsign_sim::picture::SequenceFilter;
use stopsign_sim::search::shrink;
use stopsign_words::algorithm::Listing;
use stopsign_words::explain::explain;
use stopsign_words::inspect::{changes, envelope_fields, memory_and_disk};
use stopsign_words::narrate::{describe_event, describe_facts};
use stopsign_world::names::Names;
use stopsign_world::selection::Selection;
use strum::VariantArray;

fn name_in(line: &str) -> String {
    let scenario = parse(line).unwrap_or_else(|problem| panic!("{line}: {}", problem.message));
    assert_eq!(parse(&scenario.to_string()).unwrap().setup, scenario.setup);
    scenario.setup.names.given_to(NodeId(1)).unwrap().into()
}

#[test]
fn a_name_is_read_as_people_type_it_and_is_written_back_the_same() {
    for (line, name) in [
        ("name 1 Frankfurt", "Frankfurt"),
        ("NAME n1\tSão\u{a0} Paulo \r\n", "São Paulo"),
        ("name 1 “São Paulo” #1", "São Paulo"),
        ("name 1 Oslo  # the leader", "Oslo"),
        ("name 1 rack #3", "rack #3"),
        ("name 1 \"a # b\"", "a # b"),
        ("name 1 's-Hertogenbosch", "'s-Hertogenbosch"),
        ("name 1 \"Big\" Ben\\", "\"Big\" Ben\\"),
        ("name 1 <b>&amp;</b>", "<b>&amp;</b>"),
        ("name 1 n1-standard", "n1-standard"),
        ("name 1 a\u{1}\u{202e}", "a\u{fffd}\u{fffd}"),
        ("name 1 東京東京東京東京東京東京東京東京東京東京東京東京", &"東京".repeat(12)),
    ] {
        assert_eq!(name_in(line), name);
    }
}

#[test]
fn a_name_that_would_mislead_is_refused() {
    let many: String = (1..=65).map(|id| format!("name {id} x{id}\n")).collect();
    for (text, message) in [
        ("name 1", "a name is missing"),
        ("name 1 # later", "a name is missing"),
        ("name 1 \" \"", "this name is empty"),
        ("name 1 a\nname 1 b", "n1 is already called `a`"),
        ("name 1 a\nname 2 \"a\"", "n1 is called `a` too"),
        ("name 1 old n2", "`n2` in a name would pass for a node's id"),
        ("name 1 abcdefghijklmnopqrstuvwxy", "a name of 25 characters is too long"),
        ("campaign 1\nname 1 a", "`name` comes after an action"),
        (&many, "too many nodes have names"),
    ] {
        assert_eq!(parse(text).unwrap_err().message, message);
    }
}

#[test]
fn the_run_is_the_same_and_no_words_about_it_keep_an_id() {
    let names: String = (1..=64).map(|id| format!("name {id} site {id}\n")).collect();
    for start in ["learners 4", "mode rotating", "proposers 4", "disable adopt-votes"] {
        let text = format!("{start}\nlatency 5ms..40ms\nloss 9% to 2\nchaos 8s");
        let history = History::of(&format!("{names}{text}")).unwrap();
        assert_eq!(history.end().digest_text(), History::of(&text).unwrap().end().digest_text());
        let marks = TimelineMark::all_along(Axis::new(&history, history.steps(), 900.0));
        let mut words = Vec::from_iter(marks.into_iter().map(|mark| mark.name));
        for step in (1..history.steps()).step_by(history.steps() as usize / 60) {
            let (before, world) = (&history.at(step - 1).world, &history.at(step).world);
            let id = world.event().machine.unwrap_or(NodeId(1));
            let picked = [None, Some(Selection::Node(id)), Some(Selection::Slot(1, Some(id)))];
            let fields =
                world.network().envelopes().map(|sent| envelope_fields(&sent.payload, world));
            words.extend([
                describe_event(world).to_string(),
                format!("{:?}", Vec::from_iter(describe_facts(world))),
                format!("{:?}", picked.map(|picked| explain(&history, world, picked))),
                format!("{:?}", (changes(before, world), memory_and_disk(world, id))),
                format!("{:?}", (Listing::of(world, false), Vec::from_iter(fields))),
            ]);
            let filter = SequenceFilter { node: Some(id), ..SequenceFilter::default() };
            let options =
                Options { pictures: Picture::VARIANTS.into(), filter, ..Options::default() };
            // In the cluster, a node has its id above its name.
            let svg = export::svg(&history, step, &options);
            let is_id =
                |part: &&str| part.contains("class=\"id middle heavy\"") && !part.contains("site");
            words.extend(svg.split('<').filter(|part| !is_id(part)).map(String::from));
        }
        assert!(words.iter().any(|words| words.contains("site 1")));
        words.iter().for_each(|words| assert_eq!(Names::id_in(words), None, "{words}"));
    }
}

#[test]
fn a_value_is_never_taken_for_a_node() {
    let history = History::of("name 1 Oslo\ncampaign 1\nsettle\ncall n1 at 1 put n1 n1").unwrap();
    let sentence = describe_event(history.end()).to_string();
    assert!(sentence.contains("“n1”: put “n1” “n1”") && sentence.contains("Oslo"), "{sentence}");
}

#[test]
fn a_name_stays_text_in_a_picture_and_in_mermaid() {
    let history = History::of("name 1 wrap: <b>;\ncampaign 1\nsettle").unwrap();
    let svg = export::svg(&history, 1, &Options::default());
    assert!(svg.contains("wrap: &lt;b") && !svg.contains("<b>"));
    let mermaid = export::mermaid(&history, 1, &export::Options::default());
    assert!(mermaid.contains("participant n1 as wrap#58; #60;b#62;#59;\n    participant n2\n"));
}

#[test]
fn shrinking_leaves_each_name_with_its_part() {
    let text = "disable adopt-votes\nnodes 7 8 9\nname 7 first\nname 8 witness\nname 9 rival\n\
                campaign 7\nsettle\npropose 7 x\ndeliver accept to 8\ndrop all\nisolate 7\n\
                campaign 9\nsettle\npropose 9 y\nsettle\nexpect violation";
    let shrunk = shrink(&parse(text).unwrap(), |_| {}).unwrap().finding.scenario;
    let (text, names) = (shrunk.to_string(), &shrunk.setup.names);
    let campaigns = text.lines().filter_map(|line| line.strip_prefix("campaign "));
    let candidates = campaigns.map(|id| names.of(NodeId(id.parse().unwrap())));
    assert_eq!(Vec::from_iter(candidates), ["first", "rival"], "{text}");
    assert_eq!(Vec::from_iter(names.all().iter().map(|(id, _)| id.0)), [1, 2, 3]);
}

#[test]
fn homework_keeps_its_names_and_does_not_mark_them() {
    let lesson = "name 1 rack #3 # cheap\nchallenge Stop it.\ngoal node 1 down\ncrash 1";
    let homework = Homework::new(lesson).unwrap();
    let copy = homework.students_copy();
    assert_eq!((&*name_in(copy), copy.contains("cheap")), ("rack #3", false));
    assert!(homework.grade(&format!("name 2 mine\n{copy}crash 1")).passed);
}
