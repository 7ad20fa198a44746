//! `--node`, with real processes.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use stopsign_core::NodeId;
use stopsign_scenario::history::History;
use stopsign_words::explain::explain;
use stopsign_words::inspect::{changes, memory_and_disk};
use stopsign_words::narrate::{describe_event, describe_facts};
use stopsign_world::catalog::CallId;
use stopsign_world::selection::Selection;

use crate::{ROOT, STOPSIGN, stopsign};

const PAXOS: &str = "python3 nodes/python/paxos.py";
const RAFT: &str = "node nodes/javascript/raft.js";

/// A node that runs `body` for each `request`, and then answers `answer`.
fn node_with(folder: &Path, body: &str) -> String {
    let path = folder.join("my node.py");
    let start = "import json, os, random, subprocess, sys, time\nfor line in sys.stdin:\n    request, answer = json.loads(line), {}";
    fs::write(&path, format!("{start}\n    {body}\n    print(json.dumps(answer), flush=True)\n"))
        .unwrap();
    format!("python3 '{}'", path.display())
}

/// The example, with a promise that is not saved.
fn forgetful_paxos(folder: &Path) -> String {
    let example = fs::read_to_string(format!("{ROOT}/nodes/python/paxos.py")).unwrap();
    let broken = example.replace("self.save(\"promise\", ballot)", "print('forgets', ballot)");
    assert_ne!(broken, example);
    fs::write(folder.join("paxos.py"), broken).unwrap();
    fs::copy(format!("{ROOT}/nodes/python/stopsign_node.py"), folder.join("stopsign_node.py"))
        .unwrap();
    format!("python3 '{}/paxos.py'", folder.display())
}

#[test]
fn a_bug_is_found_repeated_recorded_linked_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let node = &forgetful_paxos(folder.path());
    let found = stopsign(&["search", "--node", node, "--time", "5m", "--threads", "2"], "");
    assert_eq!(found.status, 1, "{}", found.stderr);
    let bug = &*found.stdout;
    assert!(bug.ends_with("expect violation one-log\n") && bug.lines().count() <= 30, "{bug}");
    let run = stopsign(&["run", "-", "--node", node, "--trace"], bug);
    assert!(run.status == 0 && run.stdout.contains("| forgets ["), "{}", run.stdout);
    assert!(
        run.stdout.contains("one-log violated; agreement, learned and no-conflict do not apply")
    );
    assert_ne!(stopsign(&["run", "-", "--node", PAXOS], bug).status, 0);

    let path = folder.path().join("recorded.scenario");
    assert_eq!(
        stopsign(&["run", "-", "--node", node, "--record", path.to_str().unwrap()], bug).status,
        0
    );
    let link = stopsign(&["link", "-", "--node", node], bug).stdout;
    for source in [path.to_str().unwrap(), link.trim()] {
        assert_eq!(
            stopsign(&["run", source, "--trace"], "").stdout.lines().count(),
            run.stdout.lines().count()
        );
    }
    assert!(!fs::read_to_string(&path).unwrap().contains("python"));
    let drawn =
        stopsign(&["render", "-", "--node", node, "--node", "n1", "--view", "sequence"], bug);
    assert!(drawn.status == 0 && drawn.stdout.contains("one-log"), "{}", drawn.stderr);
}

#[test]
fn chaos_over_a_broken_node_shrinks_to_plain_statements() {
    let folder = tempfile::tempdir().unwrap();
    let body = "if request['type'] == 'start' and request['disk']: answer = {'error': 'I woke up'}\n    if request['type'] == 'campaign': answer = {'save': {'k': 1}}";
    let shrunk = stopsign(
        &["shrink", "-", "--node", &node_with(folder.path(), body)],
        "chaos 10s with crash campaign",
    );
    assert_eq!(shrunk.status, 0, "{}", shrunk.stderr);
    assert!(
        shrunk.stdout.ends_with("expect violation no-error\n")
            && shrunk.stdout.lines().count() <= 7,
        "{}",
        shrunk.stdout
    );
}

#[test]
fn a_node_that_breaks_the_protocol_gets_a_message_with_the_request_and_its_log() {
    let cases = [
        ("sys.exit(3)", "ended without an answer (exit status: 3)"),
        ("print('hello')", "malformed answer: it is not a JSON object"),
        (
            "answer = {'send': [{'to': 'n2', 'body': {}}]}",
            "malformed answer: invalid type: string \"n2\"",
        ),
        (
            "answer = {'send': [{'to': 9, 'body': {}}]}",
            "it sends to 9, which is not among its `members`",
        ),
        ("answer = {'decided': [{'slot': 0, 'value': 'x'}]}", "slots count from 1"),
        ("sys.stdout.write('{}\\n{}\\n')", "more than one line"),
        ("sys.stdout.buffer.write(b'\\xff\\n')", "not UTF-8"),
        ("[sys.stdout.write('x' * 65536) for _ in iter(int, 1)]", "a line of over 16 MB"),
        ("answer = {'save': {'k': random.random()}}", "is not deterministic"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (deed, message) in cases {
        let body =
            format!("if request['type'] == 'campaign': sys.stderr.write('last words\\n'); {deed}");
        let node = &node_with(folder.path(), &body);
        for command in [&["run", "-"][..], &["link", "-"], &["search", "--time", "5m"], &["lab"]] {
            let ended = stopsign(&[command, &["--node", node]].concat(), "campaign 1");
            assert_eq!(ended.status, 2, "{deed}, {command:?}: {}{}", ended.stdout, ended.stderr);
            for part in [message, "\"type\":\"campaign\"", "last words"] {
                assert!(ended.stderr.contains(part), "{deed}, {command:?}: {}", ended.stderr);
            }
        }
    }
    let missing = stopsign(&["run", "-", "--node", "no-such-program x"], "settle");
    assert!(
        missing.status == 2 && missing.stderr.contains("cannot be started as `no-such-program`")
    );
}

/// It starts a helper, notes both their ids, and hangs.
fn hanging_node(folder: &Path) -> String {
    let pids = folder.join("pids");
    let note = format!(
        "open('{0}~', 'w').write(f'{{os.getpid()}} {{helper.pid}}'); os.rename('{0}~', '{0}')",
        pids.display()
    );
    node_with(
        folder,
        &format!("helper = subprocess.Popen(['sleep', '600']); {note}; time.sleep(600)"),
    )
}

fn assert_both_end(folder: &Path) {
    for pid in fs::read_to_string(folder.join("pids")).unwrap().split(' ') {
        let has_ended = || {
            std::thread::sleep(Duration::from_millis(50));
            let state =
                Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            state.trim_ascii().first().is_none_or(|&letter| letter == b'Z')
        };
        assert!((0..200).any(|_| has_ended()), "{pid} is left behind");
    }
}

#[test]
fn a_node_that_hangs_is_ended_with_all_that_it_started() {
    let folder = tempfile::tempdir().unwrap();
    let ended = stopsign(&["run", "-", "--node", &hanging_node(folder.path())], "settle");
    assert!(
        ended.status == 2 && ended.stderr.contains("gave no answer in 10 s"),
        "{}",
        ended.stderr
    );
    assert_both_end(folder.path());
}

#[test]
fn an_interrupt_leaves_no_process_behind() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["search", "--threads", "1", "--node", &hanging_node(folder.path())];
    let mut command = Command::new(STOPSIGN).args(arguments).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path().join("pids").exists() && command.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    Command::new("kill").args(["-INT", &command.id().to_string()]).status().unwrap();
    assert_eq!(command.wait().unwrap().code(), Some(130));
    assert_both_end(folder.path());
}

#[test]
fn the_lab_fails_the_stage_of_a_mistake_and_tells_nothing_of_a_node_that_chooses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let node = &forgetful_paxos(folder.path());
    let lab =
        stopsign(&["lab", "--node", node, "--stage", "log", "--stage", "restarts", "--json"], "");
    let stages =
        Vec::from_iter(lab.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(Vec::from_iter(stages.iter().map(|stage| &stage["passed"])), [true, true, false]);
    assert_eq!(lab.status, 1);
    assert_eq!(
        stopsign(&["run", "-", "--node", node], stages[2]["scenario"].as_str().unwrap()).status,
        0
    );

    let idle = stopsign(&["lab", "--junit", "--node", "python3 nodes/python/skeleton.py"], "");
    assert_eq!(
        (
            idle.status,
            idle.stdout.matches("<failure").count(),
            idle.stdout.matches("<skipped").count()
        ),
        (1, 1, 8)
    );
}

#[test]
fn the_examples_pass_the_lab() {
    for node in [PAXOS, RAFT] {
        let lab = stopsign(&["lab", "--node", node], "");
        assert!(
            lab.status == 0 && lab.stdout.ends_with("9 of 9 stages passed.\n"),
            "{}{}",
            lab.stdout,
            lab.stderr
        );
    }
}

#[test]
fn every_step_over_a_guest_has_words_and_none_of_them_invents_a_ballot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chaos.scenario");
    let text = "learners 4\nlatency 1ms..30ms\ndisk 2 5ms\nrun 1s\nchaos 2s with drop crash pause campaign reconfigure partition";
    let run = stopsign(&["run", "-", "--node", RAFT, "--record", path.to_str().unwrap()], text);
    assert_eq!(run.status, 0, "{}", run.stderr);
    let history = History::of(&fs::read_to_string(path).unwrap()).unwrap();
    assert!(history.end().observer().log.epochs().len() > 1);
    for step in 1..=history.steps() {
        let (before, world) = (history.at(step - 1).world, history.at(step).world);
        let mut words = vec![describe_event(&world).to_string()];
        words.extend(describe_facts(&world).map(|(_, line)| line));
        words.extend(changes(&before, &world).into_iter().map(|change| change.after));
        if step % 16 == 0 {
            let (id, slot) =
                (NodeId(1 + step as u16 / 16 % 4), world.observer().choices.highest_slot().max(1));
            words.extend(memory_and_disk(&world, id).into_iter().map(|row| row.memory));
            let envelope =
                world.network().envelopes().next().map(|envelope| Selection::Envelope(envelope.id));
            let call = world.catalog().calls().len().saturating_sub(1) as u32;
            let picks = [
                Selection::Node(id),
                Selection::Slot(slot, Some(id)),
                Selection::Slot(slot + 1, None),
                Selection::Call(CallId(call)),
            ];
            for pick in picks.map(Some).into_iter().chain([envelope, None]) {
                let reasons =
                    explain(&history, &world, pick).into_iter().flat_map(|answer| answer.reasons);
                words.extend(reasons.map(|reason| reason.sentence.to_string()));
            }
        }
        let invented =
            words.iter().find(|line| line.contains("ballot 0.0") || line.contains("in 0.0"));
        assert!(invented.is_none() && !words[0].is_empty(), "step {step}: {invented:?}");
    }
}

#[test]
fn a_kind_that_the_node_never_sends_is_pointed_out() {
    let text =
        "block acept to 2\ncampaign 1\nsettle\nexpect sent some prepare\nexpect sent 0 status";
    let run = stopsign(&["run", "-", "--node", PAXOS], text);
    assert_eq!((run.status, run.stderr.lines().count()), (0, 1), "{}", run.stderr);
    assert!(run.stderr.contains("sent no `acept`") && run.stderr.contains("prepare"));
}

/// The example as the class `Changed`, which has `methods`.
fn paxos_with(methods: &str) -> String {
    let imports = "import sys; sys.path.append('nodes/python')\nfrom paxos import *";
    shell_words::join([
        "python3",
        "-c",
        &format!("{imports}\nclass Changed(Paxos):\n{methods}\nserve(Changed)"),
    ])
}

#[test]
fn a_step_in_which_a_node_crashes_or_is_stopped_tells_of_nothing_that_it_did_not_do() {
    let told = |node: &str, actions: &str| {
        stopsign(&["run", "-", "--node", node, "--trace"], format!("campaign 1\nsettle\n{actions}"))
            .stdout
    };
    let lost = told(PAXOS, "crash 1 before sync\ncall a at 1 put k v");
    assert!(lost.contains("what it was writing is lost, and nothing leaves.\n"), "{lost}");

    // A check tells only of its first violation, so the later ones need sentences of their own.
    let restarts = "crash 2\nrestart 2\ncrash 3\nrestart 3\ncall a at 1 put k v";
    let frail = " def start(self): super().start(); assert not self.disk\n def propose(self, value): assert False";
    let failed = told(&paxos_with(frail), restarts);
    assert!(failed.contains("n3 restarts, and fails.\n"), "{failed}");
    assert!(failed.contains("n1 is asked to propose a: put k v, and fails."), "{failed}");
    let loud = " def start(self): super().start(); self.disk and self.on_echo(0)\n def on_echo(self, _): self.send(self.id, 'echo')";
    let flooded = told(&paxos_with(loud), restarts);
    assert!(flooded.contains("n3 restarts, and is stopped to end a flood.\n"), "{flooded}");
}

#[test]
fn a_python_node_is_shown_anew_after_a_refusal() {
    let node = paxos_with(
        " def propose(self, value): self.role = 'leader'; self.leader = self.id; self.refuse('next time')",
    );
    let finished = stopsign(&["run", "-", "--node", &node], "propose 2 x\nexpect node 2 leader");
    assert_eq!(finished.status, 0, "{}", finished.stderr);
}

#[test]
fn a_javascript_node_can_be_imported_whatever_the_programs_arguments() {
    let script = "import Raft from './nodes/javascript/raft.js'; console.log(Raft.name)";
    let mut node = Command::new("node");
    let output = node
        .current_dir(ROOT)
        .args(["--input-type=module", "-e", script, "no-file"])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "Raft\n");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_node_is_run() {
    let lab = stopsign(&["lab", "--node", PAXOS, "--out", "Cargo.toml/failures"], "");
    let run = stopsign(&["run", "-", "--node", PAXOS, "--record", "-"], "campaign 1");
    assert!(lab.stderr.contains("Cannot write") && run.stderr.contains("Name a file"));
    for finished in [lab, run] {
        assert_eq!((finished.status, &*finished.stdout), (2, ""));
    }
}
