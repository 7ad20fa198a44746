use stopsign_app::link;
use stopsign_app::viewpoint::View;
use stopsign_app::work::Work;
use stopsign_scenario::history::History;

use crate::stopsign;

const ELECTION: &str = "title An election # of n1\r\ncampaign 1\r\nsettle\r\n";

fn link_to(step: u32, view: View) -> String {
    link::to_fragment(&Work { viewpoint: view.into(), ..Work::of_scenario(ELECTION, step) })
}

#[test]
fn prints_the_link_that_the_page_gives_at_the_last_step() {
    let finished = stopsign(&["link", "-"], ELECTION);
    let fragment = link_to(History::of(ELECTION).unwrap().steps(), View::Cluster);
    assert_eq!(finished.stdout, format!("http://127.0.0.1:8080/#{fragment}\n"));
    assert_eq!((finished.status, &*finished.stderr), (0, ""));
}

#[test]
fn options_choose_the_step_the_view_and_the_page() {
    let options = ["link", "-", "--step", "2", "--view", "sequence", "--base", "/paxos/#old"];
    let finished = stopsign(&options, ELECTION);
    assert_eq!(finished.stdout, format!("/paxos/#{}\n", link_to(2, View::Sequence)));
}

#[test]
fn a_run_that_fails_gets_its_link_and_a_note() {
    let finished = stopsign(&["link", "-"], "campaign 1\nexpect log 1 x\nsettle");
    let (_, fragment) = finished.stdout.split_once('#').unwrap();
    assert_eq!(link::from_fragment(fragment).unwrap().unwrap().session.step, 1);
    assert_eq!(finished.status, 0);
    assert!(finished.stderr.contains("The linked run fails"), "{}", finished.stderr);
}

#[test]
fn a_lesson_opens_at_its_start_unless_a_step_is_given() {
    let lesson =
        "say n1 campaigns.\ncampaign 1\nchallenge Take n3 down.\ngoal node 3 down\ncrash 3\n";
    let step = |arguments: &[&str]| {
        let stdout = stopsign(arguments, lesson).stdout;
        link::from_fragment(stdout.split_once('#').unwrap().1).unwrap().unwrap().session.step
    };
    assert_eq!(step(&["link", "-"]), 0);
    assert_eq!(step(&["link", "-", "--step", "sentence-1"]), 1);
    assert_eq!(step(&["link", "-", "--step", "last"]), 2);
}

#[test]
fn unusable_input_gets_no_link() {
    let cases = [
        (&["link", "-"][..], "campain 1", "<stdin>:1:1"),
        (&["link", "-"], "crash 1\ncampaign 1", "<stdin>:2:1"),
        (&["link", "-", "--step", "2"], "campaign 1", "from 0 to 1"),
        (&["link", "-", "--view", "slots"], "", "cluster, sequence, scenario"),
    ];
    for (arguments, scenario, complaint) in cases {
        let finished = stopsign(arguments, scenario);
        assert_eq!((finished.status, &*finished.stdout), (2, ""));
        assert!(finished.stderr.contains(complaint), "{}", finished.stderr);
    }
}

#[test]
fn a_missing_file_whose_name_begins_like_a_link_is_told_as_missing() {
    for name in ["run1.scenario", "run2.leader-crash.scenario", "run3.txt"] {
        let message = stopsign(&["run", name], "").stderr;
        assert!(message.starts_with(&format!("{name}: Cannot open this")), "{message}");
    }
    let fragment = link_to(0, View::Cluster);
    assert_eq!(stopsign(&["run", &fragment], "").status, 0);
    for length in [20, fragment.len() - 3] {
        assert!(stopsign(&["run", &fragment[..length]], "").stderr.contains("cut off"));
    }
}
