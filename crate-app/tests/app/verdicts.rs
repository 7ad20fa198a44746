//! What the page says of a run or a trace, and for how long.

use stopsign_app::model::{Load, Notify, TraceVerdict, open_trace};
use stopsign_app::work::Work;

use crate::user::{CHOSEN, User, at, draft_of, through_link};

const TRACE: &[u8] = include_bytes!("../../../conformance/seed-0013-n1.jsonl.gz");

#[test]
fn a_failing_expectation_or_point_is_known_at_every_step() {
    for failing in ["expect log 1 y", "say Look.\npoint envelope prepare"] {
        for step in [0, 5, u32::MAX] {
            assert!(at(&format!("{CHOSEN}{failing}\n"), step).failure().is_some(), "{failing}");
        }
    }
    assert_eq!(at(CHOSEN, 0).failure(), None);
}

#[test]
fn a_stored_run_whose_text_is_now_refused_opens_with_the_problem_beside_it() {
    let model = through_link(&at("nodes 5\ncampaign 5\nsettle\n", 1));
    assert_eq!((model.step(), draft_of(&model)), (1, None));
    assert!(model.failure().is_some());
}

#[test]
fn a_trace_says_whether_it_matches_and_hides_the_sessions_failure() {
    let mut model = at("expect log 1 y", 0);
    model.send(Load::Trace(open_trace(TRACE).unwrap()));
    assert_eq!(model.trace().unwrap().verdict(), TraceVerdict::Matches { calls: 7000 });
    assert_eq!(model.failure(), None);

    let text = std::io::read_to_string(flate2::read::GzDecoder::new(TRACE)).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let verdict = |text: String| open_trace(text.as_bytes()).map(|trace| trace.verdict());
    let changed = lines[1].replace(r#""status":"ok""#, r#""status":"Not_Leader""#);
    assert_eq!(
        verdict(format!("{}\n{changed}\n", lines[0])).unwrap(),
        TraceVerdict::Differs { step: 1 }
    );
    assert!(!matches!(verdict(format!("{}\n", lines[0])), Ok(TraceVerdict::Matches { .. })));
}

#[test]
fn an_error_does_not_outlive_its_cluster_but_a_warning_does() {
    let mut model = at("crash 1", 1);
    model.act("campaign 1");
    assert!(model.notice().unwrap().contains("cannot be done"));
    model.open(Work::of_scenario(CHOSEN, 0));
    assert_eq!(model.notice(), None);

    model.send(Notify::Warning("No room."));
    model.open(Work::of_scenario(CHOSEN, 0));
    assert_eq!(model.notice(), Some("No room."));
}
