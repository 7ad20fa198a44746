use stopsign_scenario::history::{History, Sequel};
use stopsign_scenario::{Run, decode_file, parse};
use stopsign_world::random::Random;
use stopsign_world::time::Step;

use super::{Recording, ScenarioError, Simulation};

const ELECTED: &str = "campaign 1\nsettle\n";
const LESSON: &str = "say Elect.\ncampaign 1\npoint node 1\nsettle\n\
    say Propose.\npropose 1 x\nstep 2\npoint envelope accepted # on its way\n\
    ask Chosen?\nright Yes | Two votes.\nwrong No | Count them.\nsettle\n\
    challenge Take n3 down.\nhint Crash it.\ngoal node 3 down\nrun 100ms\ncrash 3\n";

fn simulate(text: &str, seed: Option<u64>) -> Result<Simulation, ScenarioError> {
    let mut recording = Recording::new(text.as_bytes(), seed, Default::default())?;
    while !recording.work()? {}
    let (simulation, failure) = recording.finish();
    failure.map_or(Ok(simulation), Err)
}

fn apply(simulation: &mut Simulation, statements: &str) -> Result<(), ScenarioError> {
    simulation.apply(statements.as_bytes())
}

/// Runs its text as `stopsign run` does.
#[track_caller]
fn assert_replays(simulation: &Simulation) {
    let (history, text) = (simulation.history(), simulation.history().text());
    let replay = || {
        let mut run = Run::new(parse(decode_file(text.as_bytes())?)?)?;
        run.finish(|_| {}).map(|()| (run.world().steps(), run.world().digest()))
    };
    assert_eq!(replay(), Ok((history.steps(), history.end().digest())), "{text}");
    assert!(text.starts_with("format 2"), "{text}");
}

fn state(simulation: &Simulation) -> serde_json::Value {
    serde_json::to_value(simulation.state(usize::MAX)).unwrap()
}

#[test]
fn the_state_has_a_nodes_name_and_leaves_data_as_it_is() {
    let text = "name 2 Oslo\ncampaign 1\nsettle\npropose 1 n2\nsettle\ncrash 2";
    let state = state(&simulate(text, None).unwrap());
    assert_eq!(
        [&state["nodes"][0]["name"], &state["nodes"][1]["name"]],
        [&serde_json::Value::Null, &"Oslo".into()]
    );
    assert!(state["sentence"].as_str().unwrap().starts_with("Oslo crashes"));
    assert_eq!(state["log"][0]["value"], "n2");
}

#[test]
fn a_seed_replaces_the_files_in_the_run_and_in_its_text() {
    let cases = [
        ("chaos 1s", "format 2\nseed 5\nchaos 1s"),
        ("\u{feff}say seed 2\n  SEED 1 # old\nchaos 1s", "format 2\nsay seed 2\nseed 5\nchaos 1s"),
        ("format 1\r\nchaos 1s", "format 1\r\nseed 5\r\nchaos 1s"),
        ("format 2\nseed 9\nchaos 1s", "format 2\nseed 5\nchaos 1s"),
    ];
    let digest = |text: &str, seed| simulate(text, seed).unwrap().history().end().digest();
    for (given, written) in cases {
        assert_eq!(simulate(given, Some(5)).unwrap().history().text(), written);
        let plain = format!("{}\nseed 5\nchaos 1s", written.lines().next().unwrap());
        assert_eq!(digest(given, Some(5)), digest(&plain, None));
        assert_ne!(digest(given, Some(5)), digest(given, None));
    }
}

#[test]
fn a_text_that_would_pass_as_format_1_is_told_so_unless_it_gives_its_format() {
    let text = "campaign 1\nrun 1s\nexpect sent 0 heartbeat_ack";
    for seed in [None, Some(5)] {
        let error = simulate(text, seed).err().unwrap();
        assert!(error.line == 3 && error.help.contains("add `format 1`"), "{error:?}");
        let error = simulate(&format!("format 2\n{text}"), seed).err().unwrap();
        assert!(!error.help.contains("format 1"), "{error:?}");
        let older = simulate(&format!("format 1\n{text}"), seed).unwrap();
        assert!(older.history().text().starts_with("format 1\n"));
    }
}

#[test]
fn an_error_has_its_line_in_the_callers_text() {
    for first_line in ["# nothing", "format 1", "seed 2"] {
        for last_line in ["crsh 2", "restart 2", "expect node 2 down", "block to 9"] {
            for seed in [None, Some(5)] {
                let error = simulate(&format!("{first_line}\n {last_line}"), seed).err().unwrap();
                assert_eq!((error.line, error.column), (2, 2), "{first_line}, {last_line}");
            }
        }
    }
}

#[test]
fn text_that_runs_but_is_no_scenario_is_refused() {
    for seed in [None, Some(5)] {
        let error = simulate("# five\nnodes 5", seed).err().unwrap();
        assert_eq!((error.line, error.kind), (2, "unusable"));
    }
    assert_eq!(simulate("# soon", None).err().unwrap().message, "the file has no statements");
}

#[test]
fn a_lesson_can_be_taken_over_at_every_step() {
    for text in [LESSON.to_owned(), LESSON.replace('\n', "\r\n")] {
        for step in 0..=simulate(&text, None).unwrap().step() {
            for statements in ["run 1s", "settle\nwipe 2"] {
                let mut simulation = simulate(&text, None).unwrap();
                simulation.seek(step);
                assert_eq!(apply(&mut simulation, statements), Ok(()), "at step {step}");
                assert_replays(&simulation);
            }
        }
    }
    let mut solved = simulate(LESSON, None).unwrap();
    apply(&mut solved, "restart 3").unwrap();
    let ending = "settle\nsay Take n3 down.\nrun 100ms\ncrash 3\nrestart 3";
    assert!(solved.history().text().ends_with(ending), "{}", solved.history().text());
}

#[test]
fn a_beat_that_a_cut_makes_the_last_loses_its_cues_too() {
    let text = "say Go.\ncampaign 1\npoint envelope prepare\nsay The end.";
    let mut simulation = simulate(text, None).unwrap();
    apply(&mut simulation, "crash 3").unwrap();
    simulation.seek(1);
    apply(&mut simulation, "settle").unwrap();
    assert_replays(&simulation);
}

#[test]
fn an_applied_challenge_is_still_judged_after_parking() {
    let mut simulation = simulate(ELECTED, None).unwrap();
    apply(&mut simulation, "challenge Take n3 down.\ngoal node 3 down\ncrash 3").unwrap();
    let mut resumed = Simulation::resume(&simulation.park(), Default::default()).unwrap();
    assert!(apply(&mut resumed, "restart 3").unwrap_err().message.contains("goal"));
}

#[test]
fn a_cut_may_not_leave_a_machine_that_never_comes() {
    let mut simulation =
        simulate(&format!("block to 4\n{ELECTED}reconfigure 1 to 2 3 4"), None).unwrap();
    simulation.seek(3);
    let error = apply(&mut simulation, "crash 2").unwrap_err();
    assert!(error.message.starts_with("earlier in the run"), "{error:?}");

    let mut simulation = simulate("expect sent 0 to 4\nchaos 30s", None).unwrap();
    simulation.seek(3);
    let error = apply(&mut simulation, "heal").unwrap_err();
    assert_eq!(error.message, "earlier in the run, there is no machine n4");
}

#[test]
fn a_cut_may_not_leave_a_configuration_that_never_comes() {
    let text = format!("block configuration 2\n{ELECTED}reconfigure 1 to 1 2");
    let mut simulation = simulate(&text, None).unwrap();
    simulation.seek(3);
    let error = apply(&mut simulation, "crash 2").unwrap_err();
    assert_eq!(error.message, "earlier in the run, there is no configuration 2");
}

#[test]
fn nothing_is_added_behind_an_expectation_that_failed() {
    let history = History::of(&format!("format 2\n{ELECTED}expect stall\ncrash 3")).unwrap();
    let error = apply(&mut Simulation::new(history), "crash 2").unwrap_err();
    assert!(error.message.starts_with("earlier in the run, expected `stall`"), "{error:?}");
}

#[test]
fn single_actions_stay_within_the_size_of_a_text() {
    let padding = format!("#{}\n", "-".repeat((4 << 20) - 60));
    let mut long = simulate(&format!("{ELECTED}{padding}"), None).unwrap();
    let refusal = (0..10).find_map(|_| apply(&mut long, "propose 1 x").err());
    assert_eq!(refusal.unwrap().message, "earlier in the run, the scenario is larger than 4 MB");
    assert_replays(&long);
}

const STARTS: [&str; 7] = [
    ELECTED,
    LESSON,
    "nodes 1 2 3 4 5\nlatency 1ms..40ms\nchaos 500ms # no line break",
    "mode rotating\r\nsay One.\r\npropose 1 x\r\nrun 200ms\r\nsay Two.\r\n",
    "block to 4\ncampaign 1\nsettle\npropose 1 x\nhold accept as late\nreconfigure 1 to 2 3 4\nrun 300ms",
    "expect sent 0 to 4\ncampaign 1\nsettle\nreconfigure 1 to 1 4\nsettle\nexpect node 4 voter",
    "disable adopt-votes\ncampaign 1\nsettle\npropose 1 x\ndrop accept to 3\ndeliver accept\ndrop all\n\
     isolate 1\ncampaign 3\nsettle\npropose 3 y\nsettle\nrun 50ms\nexpect violation",
];

/// `N` stands for any node.
const STATEMENTS: [&str; 50] = [
    "step",
    "step 3",
    "run 0ms",
    "run 10ms",
    "run 170ms",
    "run 50ms for 2 steps",
    "chaos 200ms",
    "chaos 1s for 9 steps",
    "settle",
    "settle for 1 step",
    "tick N 7",
    "campaign N",
    "propose N «a \"b\" #\\\\»",
    "propose N 'stop' # quoted",
    "call ann at N put k \"\"",
    "call bob at N add k -2",
    "reconfigure N to N 4 metadata «x y»",
    "handover N",
    "crash N",
    "crash N before sync",
    "restart N",
    "wipe N",
    "trim N",
    "deliver all to N",
    "drop all from N",
    "duplicate number 2",
    "hold all as late",
    "release late",
    "block to N",
    "heal",
    "say More.",
    "say Look.\npoint node N\nstep",
    "challenge Down.\ngoal node 2 down\ncrash 2",
    "expect safe",
    "expect ok",
    "campaign N\nsettle\nexpect ok",
    "# Why not?\r\nrun 5ms # soon\r\n  step\r\n# Done.",
    "say Write.\npropose N z\nrun 30ms\nexpect log 1 x",
    "expect sent at most 12 to N",
    "run 20ms\nexpect sent at least 9 from N",
    "expect sent 0 accept slot N",
    "expect sent some late",
    "expect rejected 0 configuration N",
    "expect chosen N nothing in configuration N",
    "expect node N up\ncrash N",
    "expect violation",
    "latency 3ms\nstep",
    "block to N\nreconfigure 1 to 1 N",
    "seed 7",
    "",
];

/// Whether `statements` pass in one file with the run so far, if that has no cues to drop.
fn passes_after(simulation: &Simulation, statements: &str) -> bool {
    let kept = simulation.history().cut_at(simulation.step());
    let text = format!("{}\n{statements}", kept.text());
    !super::last_beat::has_cues(&kept) && History::of(&text).and_then(History::passed).is_ok()
}

#[test]
fn added_text_is_kept_as_it_was_typed() {
    let mut simulation = simulate(ELECTED, None).unwrap();
    apply(&mut simulation, "# Write.\nsay Go.\npropose n1 'x' # mine\nrun 0.05s\n").unwrap();
    apply(&mut simulation, "run 10ms").unwrap();
    let ending = "settle\n# Write.\nsay Go.\npropose n1 'x' # mine\nrun 0.05s\nrun 10ms\n";
    assert!(simulation.history().text().ends_with(ending), "{}", simulation.history().text());
}

#[test]
fn usual_text_is_added_without_running_the_whole_again() {
    let mut history = History::of(ELECTED).unwrap();
    let mut sequel = Sequel::of(&history);
    for slot in 1..=20 {
        let text = format!(
            "say Next.\npropose 1 v{slot}\nsettle\nexpect ok\nexpect log {slot} v{slot}\n\
             expect sent 2 accept slot {slot}\nexpect sent {} accept",
            2 * slot
        );
        history = sequel.add(&history, false, &text).unwrap().unwrap();
        let problem = sequel.add(&history, false, "expect sent 1 accept").unwrap().unwrap_err();
        assert!(problem.message.ends_with(&format!("is {}", 2 * slot)), "{problem:?}");
    }
}

#[test]
fn whatever_is_done_the_text_gives_the_same_run() {
    let (mut accepted, mut refused) = (0, 0);
    for seed in 0..450 {
        let mut random = Random::new(seed, "api");
        let start = STARTS[seed as usize % STARTS.len()];
        let mut simulation = simulate(start, Some(seed).filter(|_| random.one_in(2))).unwrap();
        for _ in 0..12 {
            if random.one_in(3) {
                simulation.seek(random.between(0, simulation.history().steps()));
            }
            let node = random.between(1, 4).to_string();
            let statements = STATEMENTS[random.below(STATEMENTS.len())].replace('N', &node);
            let before = (simulation.history().text(), simulation.step());
            if let Err(error) = apply(&mut simulation, &statements) {
                assert!(!passes_after(&simulation, &statements), "{error:?}\n{}", before.0);
                assert_eq!((simulation.history().text(), simulation.step()), before);
                refused += 1;
                continue;
            }
            accepted += 1;
            assert_replays(&simulation);
            let step = random.between(0, simulation.step());
            for step in [step, Step::MAX] {
                simulation.seek(step);
                let resumed = Simulation::resume(&simulation.park(), Default::default()).unwrap();
                let text = simulation.history().text();
                assert_eq!(state(&resumed), state(&simulation), "seed {seed}:\n{text}");
            }
        }
    }
    assert!(accepted > 2000 && refused > 200, "{accepted} accepted, {refused} refused");
}
