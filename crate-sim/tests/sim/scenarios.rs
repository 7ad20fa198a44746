//! The files in `scenarios/`.

use std::fs;
use std::path::{Path, PathBuf};

use stopsign_sim::scenario::{Run, parse};

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../scenarios");

/// The name and the text of each.
pub fn files() -> Vec<(String, String)> {
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = list(FOLDER.as_ref()).flat_map(|topic| list(&topic)).collect();
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &PathBuf| (path.display().to_string(), fs::read_to_string(path).unwrap());
    paths.iter().map(read).collect()
}

#[test]
fn every_file_passes_on_sixteen_seeds() {
    let first_problem = |text: &str| {
        let play = |seed| Run::new(parse(text)?.with_seed(seed))?.finish(|_| {});
        (1..=16).find_map(|seed| Some((seed, play(seed).err()?)))
    };
    let report = |(name, text): (String, String)| {
        let (seed, problem) = first_problem(&text)?;
        Some(format!("seed {seed}: {}\n", problem.render(&text, &name)))
    };
    let failures: String = files().into_iter().filter_map(report).collect();
    assert!(failures.is_empty(), "{failures}");
}

/// Each claim is false at the end of the same run.
#[test]
fn every_kind_of_expectation_can_fail() {
    let run = "campaign 1\nsettle\ncall ann at 1 put k v\npropose 1 a\nsettle\ncrash 3\n";
    let claims = "refused Log_Sealed; node 1 2 leader; node 1 learner; node 1 down; \
        node 3 unsealed; node 3 voter; node 4 joining; node 1 sealed pending; \
        node 1 configuration 2; node 1 applied 1; node 1 key k w; node 1 key k nothing; \
        log 2 b; log 2 noop; log 2 nothing; log 3 a; chosen 2 stop; chosen 2 nothing; \
        chosen 2 a in configuration 2; abandoned 2; sent 3 accept; sent some nack; \
        rejected some; call ann pending; call ann ok w; call bob ok; stall; violation";
    let others = ["propose 2 b\nexpect ok".into(), "crash 2\nexpect progress".into()];
    for ending in claims.split("; ").map(|claim| format!("expect {claim}")).chain(others) {
        let text = format!("{run}{ending}");
        let problem = Run::new(parse(&text).unwrap()).unwrap().finish(|_| {}).expect_err(&ending);
        assert_eq!(problem.kind, stopsign_sim::scenario::ProblemKind::Failed, "{ending}");
        assert_eq!(problem.span.end, text.len(), "{ending}");
    }
}
