//! Your code, with a stand-in for the sandbox.

use std::rc::Rc;

use serde_json::{Value, json};
use stopsign_app::address::Address;
use stopsign_app::code::{Fault, LiveNode, Recordist, work_of_file};
use stopsign_app::link;
use stopsign_app::model::{
    Branching, Change, Coding, Load, Message, Model, Move, shared_work, whole_work,
};
use stopsign_app::session::Goal;
use stopsign_app::work::{SavedCode, Work};
use stopsign_scenario::history::History;
use stopsign_scenario::{parse_action, without_recording};
use stopsign_world::guest::Program;

use crate::tab::Browser;
use crate::user::{User, blank, draft_of, text_of};

/// Decides slot 1 alone and tells the others. Its code is its role, or else says how it fails.
struct Rash(Rc<str>);

impl Program for Rash {
    fn ask(&mut self, requests: &[String], answers: &mut Vec<String>) -> Result<(), String> {
        for request in requests {
            let request: Value = request.parse().unwrap();
            let commit =
                |to| json!({"to": to, "body": {"type": "commit", "value": request["value"]}});
            let answer = match (request["type"].as_str().unwrap(), &*self.0) {
                ("start", role) => json!({"show": {"role": role}}),
                ("propose", "throws") => json!({"error": "node.js:7: TypeError: no"}),
                ("propose", _) => json!({"send": ([1, 2, 3].map(commit))}),
                ("message", _) => {
                    json!({"decided": [{"slot": 1, "value": request["body"]["value"]}]})
                }
                _ => json!({}),
            };
            answers.push(answer.to_string());
        }
        Ok(())
    }

    fn take_log(&mut self) -> String {
        String::new()
    }

    fn restart(&mut self) -> Result<(), String> {
        Ok(())
    }
}

struct Coder {
    model: Model,
    sandbox: Option<(LiveNode, Recordist)>,
    errands: usize,
}

impl User for Coder {
    fn send(&mut self, message: impl Into<Message>) {
        self.model.update(message.into());
        loop {
            let next = match self.model.errand().cloned() {
                None if self.model.job().is_some() => Load::ContinueJob.into(),
                None => return,
                Some(errand) if &*errand.node.code == "loops" => return,
                Some(errand) if &*errand.node.code == "{" => {
                    Coding::Failed("node.js:1: SyntaxError: end".into()).into()
                }
                Some(errand) => {
                    self.errands += 1;
                    self.sandbox.take_if(|(node, _)| *node != errand.node);
                    let new =
                        || (errand.node.clone(), Recordist::new(Rash(errand.node.code.clone())));
                    let (_, recordist) = self.sandbox.get_or_insert_with(new);
                    Coding::Answered(recordist.record(&errand.scenarios).unwrap().into()).into()
                }
            };
            self.model.update(next);
        }
    }
}

impl Coder {
    fn with(work: Work) -> Self {
        let mut coder = Self { model: blank(), sandbox: None, errands: 0 };
        coder.open(work);
        coder
    }

    fn running(code: &str) -> Self {
        let code = Some(SavedCode { text: code.into(), running: Some(code.into()) });
        Self::with(Work { code, ..work_of_file("") })
    }

    fn run(&mut self, code: &str) {
        self.send(Coding::Type(code.into()));
        self.send(Coding::Run);
    }

    /// That of n1, which tells the code that the run on show is over.
    fn role(&self) -> String {
        let text = text_of(&self.model);
        text.split("\"role\":\"").nth(1).unwrap().split('"').next().unwrap().into()
    }

    fn script(&self) -> String {
        without_recording(&text_of(&self.model)).into()
    }
}

#[test]
fn acting_and_playing_give_the_run_that_the_code_itself_gives() {
    let mut coder = Coder::running("sound");
    coder.act("crash 3");
    coder.act("restart 3");
    coder.act("run 2s");
    coder.send(Move::Seek(u32::MAX));
    (0..20).for_each(|_| coder.send(Move::Forward));
    assert_eq!(coder.model.notice(), None);
    coder.send(Change::RunUntil(Goal::SlotChosen(9)));
    assert!(coder.model.notice().unwrap().contains("did not happen in two more minutes"));

    let guest = stopsign_world::guest::Guest::new(Rash("sound".into()));
    let direct = History::under(guest, &coder.script()).unwrap();
    assert_eq!(direct.end().digest(), coder.model.session().history().end().digest());
}

#[test]
fn rewinding_asks_nothing_and_acting_in_the_past_branches() {
    let mut coder = Coder::running("sound");
    let errands = coder.errands;
    coder.send(Move::Seek(4));
    coder.send(Move::Forward);
    assert_eq!(coder.errands, errands);
    coder.act("propose 2 y");
    assert_eq!(coder.model.session().branches().len(), 2);
    assert!(coder.script().ends_with("propose 2 y\n"));
    coder.send(Change::Undo);
    assert_eq!(coder.model.session().branches().len(), 1);
}

#[test]
fn actions_that_come_while_it_waits_are_done_in_order() {
    let mut coder = Coder::running("sound");
    let before = coder.script();
    coder.model.update(Change::Act(parse_action("propose 2 y").unwrap()).into());
    assert!(coder.model.errand().is_some());
    assert_eq!(coder.script(), before);
    coder.act("propose 3 z");
    assert_eq!(coder.script(), before + "propose 2 y\npropose 3 z\n");
}

#[test]
fn run_plays_every_branch_again_as_the_same_work() {
    let mut coder = Coder::running("old");
    let scenario = "campaign 2\npropose 2 y\nsettle\n".into();
    coder.send(Branching::Add { name: "bug".into(), scenario, step: None });
    let before = coder.model.version();
    coder.send(Coding::Type("new".into()));
    assert_eq!(coder.role(), "old");
    coder.send(Coding::Run);
    for branch in [0, 1] {
        coder.send(Branching::Switch(branch));
        assert_eq!(coder.role(), "new");
    }
    let after = coder.model.version();
    assert!(after.generation == before.generation && after.edits > before.edits + 1);
}

#[test]
fn an_exception_names_its_line_and_its_step_until_it_is_mended() {
    let mut coder = Coder::running("sound");
    coder.run("throws");
    let step = Some(coder.model.step());
    let fault = Fault { message: "TypeError: no".into(), line: Some(7), step };
    assert_eq!(coder.model.code_fault(), Some(fault));
    coder.run("sound");
    assert_eq!(coder.model.code_fault(), None);
}

#[test]
fn code_that_does_not_load_or_is_stopped_leaves_the_run_alive() {
    let mut coder = Coder::running("sound");
    coder.run("{");
    assert_eq!(coder.model.code_fault().unwrap().line, Some(1));
    coder.run("loops");
    assert!(coder.model.errand().is_some());
    coder.send(Load::CancelJob);
    assert!(coder.model.errand().is_none() && coder.model.job().is_none());
    coder.act("propose 2 y");
    assert!(coder.script().ends_with("propose 2 y\n"));
    assert_eq!((&*coder.role(), &**coder.model.code().unwrap().text()), ("sound", "loops"));
}

#[test]
fn kept_work_opens_even_if_its_code_must_be_stopped() {
    let mut work = whole_work(&Coder::running("sound").model);
    work.code = Some(SavedCode { text: "loops".into(), running: Some("loops".into()) });
    let mut coder = Coder::with(work);
    coder.send(Load::CancelJob);
    assert!(draft_of(&coder.model).unwrap().contains("propose 1 x"));
    coder.run("sound");
    assert!(coder.script().contains("propose 1 x") && draft_of(&coder.model).is_none());
}

#[test]
fn code_is_kept_as_one_piece_of_work_without_its_recording() {
    let mut coder = Coder::running("one");
    let browser = Browser::default();
    let mut tab = browser.tab();
    for (code, runs) in [("two", true), ("three", true), ("half typed", false)] {
        coder.send(Coding::Type(code.into()));
        if runs {
            coder.send(Coding::Run);
        }
        tab.keeper.keep(&coder.model, 1_000);
    }
    assert_eq!(browser.last_lines(), ["recording"]);

    let again = Coder::with(tab.keeper.resume(&Address::Plain).unwrap());
    assert_eq!((&*again.role(), &**again.model.code().unwrap().text()), ("three", "half typed"));
    assert_eq!(again.model.world().digest(), coder.model.world().digest());
}

#[test]
fn work_that_differs_only_in_its_code_is_kept_apart() {
    let browser = Browser::default();
    for code in ["mine", "yours"] {
        let mut coder = Coder::running("sound");
        coder.send(Coding::Type(code.into()));
        browser.tab().keeper.keep(&coder.model, 1_000);
    }
    assert_eq!(browser.shelf().rows().len(), 2);
}

#[test]
fn code_from_a_link_or_a_file_runs_only_when_asked() {
    let author = Coder::running("theirs");
    let fragment = link::to_fragment(&shared_work(&author.model));
    let linked = link::from_fragment(&fragment).unwrap().unwrap();
    assert_eq!(Coder::with(linked.clone()).model.world().digest(), author.model.world().digest());

    for work in [linked, work_of_file("theirs")] {
        let mut reader = Coder::with(work);
        reader.act("propose 2 y");
        reader.edit("campaign 2\nrun 1s\n");
        reader.send(Coding::Type("theirs".into()));
        let mut reloaded = Coder::with(whole_work(&reader.model));
        assert_eq!((reader.errands, reloaded.errands), (0, 0));
        reloaded.send(Coding::Run);
        assert_eq!(reloaded.role(), "theirs");
    }
}

#[test]
fn a_branch_that_new_code_cannot_follow_waits_in_the_editor() {
    let mut coder = Coder::running("sound");
    coder.edit("propose 1 x\ndeliver commit to 2\n");
    coder.run("throws");
    assert!(coder.model.world().guest().is_some());
    coder.run("sound");
    assert!(coder.script().ends_with("deliver commit to 2\n") && draft_of(&coder.model).is_none());
}

#[test]
fn a_recorded_run_is_edited_without_its_recording_and_shared_with_what_it_uses() {
    let mut author = Coder::running("sound");
    author.act("run 5s");
    author.send(Change::Undo);
    let shared = shared_work(&author.model).session.branches.remove(0).scenario;
    assert!(shared.len() < text_of(&author.model).len() / 2);

    let mut reader = Coder::with(Work::of_scenario(&shared, u32::MAX));
    assert_eq!(reader.model.session().history().listing(0).text, author.script());
    reader.edit(&(author.script() + "expect log 1 x\n"));
    assert!(draft_of(&reader.model).is_none() && reader.model.failure().is_none());
    assert_eq!(reader.model.world().digest(), author.model.world().digest());

    author.send(Change::ExpectThisState);
    author.act("campaign 2");
    assert!(author.script().ends_with("campaign 2\n"));
}
