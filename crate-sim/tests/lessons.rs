//! The lesson language, the course in `www/lessons/` and the glossary.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use stopsign_scenario::history::History;
use stopsign_sim::scenario::{Cue, ProblemKind, Statement, parse, parse_under};
use stopsign_words::lesson::{BeatKind, Glossary, Lesson};
use stopsign_world::selection::Selection;

const GLOSSARY: &str = include_str!("../../crate-words/src/lesson/glossary.txt");
const LONGEST_SENTENCE: usize = 170;
const MOST_STEPS_IN_A_BEAT: u32 = 100;

/// Each lesson's file name, without its number, and its recorded run.
fn course() -> Vec<(String, History)> {
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../www/lessons");
    let record = |path: PathBuf| {
        let (name, text) = (path.display().to_string(), fs::read_to_string(&path).unwrap());
        let history = History::of(&text)
            .and_then(|history| history.failure().cloned().map_or(Ok(history), Err));
        let history = history.unwrap_or_else(|problem| panic!("{}", problem.render(&text, &name)));
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let (_, slug) = stem.split_once('-').unwrap_or_else(|| panic!("{name} is not NN-slug"));
        (slug.to_owned(), history)
    };
    let course: Vec<_> =
        list(root.as_ref()).flat_map(|chapter| list(&chapter)).map(record).collect();
    assert!(course.len() >= 24);
    course
}

#[test]
fn every_lesson_has_a_title_and_a_slug_of_its_own() {
    let (mut slugs, mut titles) = (BTreeSet::new(), BTreeSet::new());
    for (slug, history) in course() {
        let title = history.scenario().setup.title.clone();
        assert!(!title.is_empty() && titles.insert(title), "{slug}");
        assert!(slug.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '-')), "{slug}");
        assert!(slugs.insert(slug.clone()), "{slug}");
    }
}

#[test]
fn every_lesson_asks_points_and_keeps_its_beats_short() {
    for (slug, history) in course() {
        let beats = Lesson::of(&history).beats;
        assert!((8..=14).contains(&beats.len()), "{slug} has {} beats", beats.len());
        let asks = |kind: &BeatKind| matches!(kind, BeatKind::Ask(all) if all.iter().any(|answer| answer.is_right));
        assert!(beats.iter().any(|beat| asks(&beat.kind)), "{slug} asks nothing");
        let statements = history.scenario().statements();
        let points = statements
            .filter(|statement| matches!(statement, Statement::Cue(Cue::Point(_))))
            .count();
        assert!(points > 0, "{slug} points at nothing");
        assert_eq!(beats.iter().filter(|beat| beat.points_at.is_some()).count(), points, "{slug}");
        for beat in beats {
            assert!(beat.text.chars().count() <= LONGEST_SENTENCE, "{slug}: {}", beat.text);
            let is_played = !matches!(beat.kind, BeatKind::Challenge(_));
            let steps = beat.last_step - beat.first_step;
            assert!(!is_played || steps <= MOST_STEPS_IN_A_BEAT, "{slug}: {}", beat.text);
        }
    }
}

#[test]
fn every_challenge_has_hints_and_is_judged_both_ways() {
    let mut challenges = 0;
    for (slug, history) in course() {
        let beat = Lesson::of(&history).beats.pop().unwrap();
        let BeatKind::Challenge(challenge) = beat.kind else { continue };
        let is_solved = |step| {
            challenge.judge(&history, &history.at(step).world).iter().all(|verdict| verdict.1)
        };
        assert!(!challenge.hints.is_empty(), "{slug}");
        assert!(!is_solved(beat.first_step) && is_solved(beat.last_step), "{slug}");
        challenges += 1;
    }
    assert!(challenges >= 6);
}

#[test]
fn every_lesson_prints_back() {
    for (slug, history) in course() {
        let again = parse_under(history.premises(), &history.scenario().to_string()).unwrap();
        assert!(again.statements().eq(history.scenario().statements()), "{slug}");
    }
}

const SMALL: &str = "campaign 1\nsay one\npoint envelope prepare to 3\ndeliver prepare to 2\n\
    ask two?\nright a | because # of | this\nwrong b | no\n\
    challenge three\nhint settle\ngoal node 1 leader\ngoal safe\nsettle";

#[test]
fn beats_hold_the_steps_up_to_the_next_sentence() {
    let history = History::of(SMALL).unwrap();
    let beats = Lesson::of(&history).beats;
    let outline: Vec<_> =
        beats.iter().map(|beat| (&*beat.text, beat.first_step, beat.last_step)).collect();
    assert_eq!(outline, [("one", 1, 2), ("two?", 2, 2), ("three", 2, 5)]);
    assert_eq!(history.narration(3), Some("three"));

    let Some(Selection::Envelope(id)) = beats[0].points_at else { panic!("no envelope") };
    assert_eq!(history.at(2).world.network().find(id).unwrap().to.0, 3);
    let BeatKind::Ask(answers) = &beats[1].kind else { panic!("no question") };
    assert_eq!((&*answers[0].text, &*answers[0].explanation), ("a", "because # of | this"));
    assert_eq!((answers[0].is_right, answers[1].is_right), (true, false));
    let BeatKind::Challenge(challenge) = &beats[2].kind else { panic!("no challenge") };
    let verdict = [("n1 is the leader".to_owned(), false), ("Every check holds".to_owned(), true)];
    assert_eq!(challenge.judge(&history, &history.at(2).world), verdict);
}

#[test]
fn only_sentences_that_the_run_reaches_are_beats() {
    let beats = |text| Lesson::of(&History::of(text).unwrap()).beats.len();
    assert_eq!(beats("campaign 1\nsettle"), 0);
    assert_eq!(beats("say one\nexpect node 1 leader\nsay two"), 1);
}

#[test]
fn a_malformed_lesson_is_refused_at_its_line() {
    for (text, line, message) in [
        ("point node 1", 1, "belongs to no beat"),
        ("say a\npoint nod 1", 2, "something to point at"),
        ("say a\npoint slot 0", 2, "a slot"),
        ("say a\npoint envelope all accept", 2, "one envelope"),
        ("say a\npoint node 1\npoint node 2", 3, "points twice"),
        ("ask", 1, "a question is missing"),
        ("ask a\nright b | c", 1, "two answers"),
        ("ask a\nwrong b | c\nwrong d | e", 1, "no right answer"),
        ("ask a\nright b", 2, "an explanation"),
        ("ask a\nright | b", 2, "its text"),
        ("say a\nright b | c", 2, "no question"),
        ("say a\nhint b", 2, "no challenge"),
        ("challenge a", 1, "no goal"),
        ("challenge a\nsettle\ngoal safe", 3, "no challenge"),
        ("challenge a\ngoal sent 1 accept", 2, "cannot count envelopes"),
        ("challenge a\ngoal safe\nsay b", 3, "after the challenge"),
    ] {
        let problem = parse(text).expect_err(text);
        assert!(problem.message.contains(message), "{text}: {}", problem.message);
        assert_eq!(problem.line_and_column(text).0, line, "{text}");
    }
}

#[test]
fn a_lesson_that_is_untrue_fails_at_its_line() {
    let disagree = "disable adopt-votes\ncampaign 1\nsettle\npropose 1 x\ndeliver accept to 2\n\
        crash 1\ndrop all\ncampaign 3\nsettle\npropose 3 y\nsettle\nexpect violation\nexpect safe";
    for (text, line, message) in [
        ("say a\npoint node 4\nsay b", 2, "no `node 4`"),
        ("say a\ncampaign 1\npoint envelope prepare\nsettle", 3, "no `envelope prepare`"),
        ("say a\npoint call c1", 2, "no `call c1`"),
        ("challenge a\ngoal safe\ncrash 1", 1, "met before"),
        ("challenge a\ngoal node 1 down\ngoal node 2 down\ncrash 1", 3, "after the solution"),
        ("expect voters 3 2 1\nexpect voters 1 2", 2, "the voters are n1, n2 and n3"),
        ("expect answered", 1, "no call"),
        (
            "crash 3\ncall c at 3 get k\ncampaign 1\ncall c at 1 get k\nrun 1s\nexpect answered",
            6,
            "unavailable",
        ),
        (disagree, 13, "`agreement` is violated"),
    ] {
        let history = History::of(text).unwrap();
        let problem = history.failure().expect(text);
        assert!(problem.message.contains(message), "{text}: {}", problem.message);
        assert_eq!((problem.kind, problem.line_and_column(text).0), (ProblemKind::Failed, line));
    }
}

#[test]
fn the_glossary_marks_the_first_whole_mention_and_prefers_long_forms() {
    let glossary =
        Glossary::parse("# note: no\nvote, votes: a\nquorum: b\nread quorum: c: d\nop: e");
    let text = "Votes — a devotee’s vote, a no-op, a read quorum, a quorum";
    let pieces = glossary.annotate(text);
    let marked: Vec<_> =
        pieces.iter().filter_map(|(piece, term)| Some((*piece, (*term)?.definition))).collect();
    assert_eq!(marked, [("Votes", "a"), ("read quorum", "c: d"), ("quorum", "b")]);
    assert_eq!(pieces.iter().map(|(piece, _)| *piece).collect::<String>(), text);
    assert_eq!(glossary.terms().count(), 4);
}

#[test]
fn every_line_of_the_glossary_defines_a_term_that_finds_itself() {
    let glossary = Glossary::parse(GLOSSARY);
    let lines = GLOSSARY.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    assert_eq!(glossary.terms().count(), lines.count());
    for term in glossary.terms() {
        assert!(term.definition.ends_with('.'), "{}", term.name);
        assert_eq!(glossary.annotate(term.name), [(term.name, Some(term))]);
    }
}
