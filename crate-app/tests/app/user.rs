//! Somebody at the page.

use std::fs;
use std::rc::Rc;

use stopsign_app::link;
use stopsign_app::model::{Change, LessonMove, Load, Message, Model, Move, shared_work};
use stopsign_app::session::Session;
use stopsign_app::work::Work;
use stopsign_scenario::history::History;
use stopsign_scenario::parse_action;
use stopsign_world::time::Step;

pub const CHOSEN: &str = "campaign 1\nsettle\npropose 1 x\nsettle\n";
pub const LESSON: &str = "\
title A small lesson
campaign 1
settle
say n1 leads.
point node 1
ask Is one vote enough?
wrong Yes | Two of three are needed.
right No | It takes a quorum.
say n1 proposes x, and it is applied.
propose 1 x
settle
point slot 1
challenge Take n3 down.
hint Pick n3 first.
goal node 3 down
crash 3
run 50ms
";
pub const QUESTION: usize = 1;
pub const CHALLENGE: usize = 3;

pub trait User {
    /// Sends a message, and waits for any job to end.
    fn send(&mut self, message: impl Into<Message>);

    fn open(&mut self, work: Work) {
        self.send(Load::Work(Rc::new(work)));
    }

    fn act(&mut self, action: &str) {
        self.send(Change::Act(parse_action(action).unwrap()));
    }

    fn edit(&mut self, text: &str) {
        self.send(Change::Edit(text.into()));
    }
}

impl User for Model {
    fn send(&mut self, message: impl Into<Message>) {
        self.update(message.into());
        while self.job().is_some() {
            self.update(Load::ContinueJob.into());
        }
    }
}

pub fn blank() -> Model {
    Model::new(Session::new(History::of("").unwrap()))
}

pub fn opened(work: Work) -> Model {
    let mut model = blank();
    model.open(work);
    model
}

pub fn at(text: &str, step: Step) -> Model {
    opened(Work::of_scenario(text, step))
}

pub fn at_challenge(lesson: &str) -> Model {
    let mut model = at(lesson, 0);
    model.send(LessonMove::GoTo(usize::MAX));
    model
}

/// Lets what is playing come to its end.
pub fn wait(model: &mut Model) {
    for _ in 0..100_000 {
        if !model.playback().is_playing() {
            return;
        }
        model.send(Move::Elapsed(3));
    }
    panic!("it never stops playing");
}

pub fn play(model: &mut Model) {
    model.send(Move::TogglePlay);
    wait(model);
}

/// What somebody else sees who opens the link that Share gives.
pub fn through_link(model: &Model) -> Model {
    opened(link::from_fragment(&link::to_fragment(&shared_work(model))).unwrap().unwrap())
}

pub fn text_of(model: &Model) -> String {
    model.session().history().text()
}

pub fn draft_of(model: &Model) -> Option<&str> {
    model.draft().map(|draft| &**draft.text())
}

/// The text of each lesson of the course, in order.
pub fn course() -> Vec<String> {
    let entries =
        |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let chapters = entries(concat!(env!("CARGO_MANIFEST_DIR"), "/../www/lessons").into());
    let mut files: Vec<std::path::PathBuf> = chapters.flat_map(entries).collect();
    files.sort();
    assert!(files.len() >= 24);
    files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}
