//! What a link holds: a line of words, and then the texts that it gives the lengths of.

use std::fmt::{self, Write};

use stopsign_scenario::{FORMAT, is_too_large};
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use super::frame::LinkError;
use crate::session::SavedBranch;
use crate::viewpoint::{View, write_setting};
use crate::work::{SavedCode, Work};

/// A lesson, the current branch and the compared one. Each costs a run to open.
const MOST_BRANCHES: usize = 3;
/// What text with no `format` line is in. Only links from before format 2 hold such text.
const UNDECLARED_FORMAT: u32 = 1;

pub(super) fn write(work: &Work) -> String {
    let mut contents = String::new();
    write_to(&mut contents, work).expect("writing to a string cannot fail");
    contents
}

fn write_to(out: &mut String, work: &Work) -> fmt::Result {
    let (session, mut texts) = (&mut work.session.clone(), String::new());
    session.declare_format(FORMAT);
    write!(out, "{} {}", session.step, work.viewpoint)?;
    if let Some(bookmark) = &work.lesson {
        write_setting(out, "beat", Some(bookmark.beat))?;
        write_setting(out, "answer", bookmark.answer)?;
        write_setting(out, "hint", bookmark.hint)?;
        for (question, pick) in bookmark.picks.iter().enumerate() {
            write_setting(out, "pick", pick.map(|option| format!("{question}-{option}")))?;
        }
    }
    if let Some(SavedCode { text, .. }) = &work.code {
        write_setting(out, "code", Some(text.len()))?;
        texts += text;
    }
    match &session.branches[..] {
        [only] if only.is_plain() => texts += &only.scenario,
        branches => {
            for SavedBranch { name, scenario, draft, is_generated } in branches {
                let parts =
                    [("branch", Some(name)), ("text", Some(scenario)), ("draft", draft.as_ref())];
                for (setting, text) in parts {
                    write_setting(out, setting, text.map(String::len))?;
                    texts += text.map_or("", String::as_str);
                }
                write_setting(out, "generated", is_generated.then_some("true"))?;
            }
            write_setting(out, "current", Some(session.current))?;
        }
    }
    // Last, so that a reader who knows no settings meets one first, and says that it is too old.
    if let Some(selection) = &work.selection {
        write!(out, " {selection}")?;
    }
    write!(out, "\n{texts}")
}

pub(super) fn read(contents: &str) -> Result<Work, LinkError> {
    let (line, texts) = contents.split_once('\n').ok_or(LinkError::Damaged)?;
    let mut words = line.split(' ');
    let step: Step = words.next().and_then(|word| word.parse().ok()).ok_or(LinkError::Damaged)?;
    // The checksum held, so a name that is unknown here is one that was added later.
    let view: View = words.next().ok_or(LinkError::Damaged)?.parse().or(Err(LinkError::Newer))?;
    let work = Work { viewpoint: view.into(), ..Work::of_scenario("", step) };
    let mut reader = Reader { work, branches: Vec::new(), texts };
    for word in words {
        match word.split_once('=') {
            Some((name, value)) => reader.set(name, value)?,
            None => {
                let selection: Selection = word.parse().or(Err(LinkError::Newer))?;
                reader.work.selection = Some(selection.to_string());
            }
        }
    }
    reader.finish()
}

struct Reader<'a> {
    work: Work,
    branches: Vec<SavedBranch>,
    /// What no setting has claimed yet.
    texts: &'a str,
}

impl Reader<'_> {
    fn set(&mut self, name: &str, value: &str) -> Result<(), LinkError> {
        let number = value.parse::<usize>().or(Err(LinkError::Damaged));
        match name {
            "beat" => self.work.lesson.get_or_insert_default().beat = number?,
            "answer" => self.work.lesson.get_or_insert_default().answer = Some(number?),
            "hint" => self.work.lesson.get_or_insert_default().hint = Some(number?),
            "pick" => {
                let (question, option) = value.split_once('-').ok_or(LinkError::Damaged)?;
                let numbers = question.parse::<u16>().ok().zip(option.parse::<u16>().ok());
                let (question, option) = numbers.ok_or(LinkError::Damaged)?;
                self.work.lesson.get_or_insert_default().pick(question.into(), option.into());
            }
            "code" => self.work.code = Some(SavedCode { text: self.take(number?)?, running: None }),
            "current" => self.work.session.current = number?,
            "branch" if self.branches.len() == MOST_BRANCHES => return Err(LinkError::Newer),
            "branch" => {
                let name = self.take(number?)?;
                self.branches.push(SavedBranch { name, ..SavedBranch::main("") });
            }
            "text" => self.branch()?.scenario = self.take(number?)?,
            "draft" => self.branch()?.draft = Some(self.take(number?)?),
            "generated" => self.branch()?.is_generated = value == "true",
            _ => self.work.viewpoint.set(name, value).ok_or(LinkError::Newer)?,
        }
        Ok(())
    }

    fn branch(&mut self) -> Result<&mut SavedBranch, LinkError> {
        self.branches.last_mut().ok_or(LinkError::Damaged)
    }

    fn take(&mut self, bytes: usize) -> Result<String, LinkError> {
        let (text, rest) = self.texts.split_at_checked(bytes).ok_or(LinkError::Damaged)?;
        self.texts = rest;
        (!is_too_large(text.as_bytes())).then(|| text.into()).ok_or(LinkError::TooLarge)
    }

    fn finish(mut self) -> Result<Work, LinkError> {
        if self.branches.is_empty() {
            let scenario = self.take(self.texts.len())?;
            self.branches.push(SavedBranch::main(&scenario));
        }
        if !self.texts.is_empty() || self.work.session.current >= self.branches.len() {
            return Err(LinkError::Damaged);
        }
        self.work.session.branches = self.branches;
        self.work.session.declare_format(UNDECLARED_FORMAT);
        Ok(self.work)
    }
}
