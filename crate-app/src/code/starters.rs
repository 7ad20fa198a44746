//! Work to begin from.

use stopsign_scenario::with_format_line;
use stopsign_world::time::Step;

use crate::work::{SavedCode, Work};

const FIRST_RUN: &str = "\
nodes 1 2 3
say n1 is asked to lead, and to propose x. Step through it, or pick a node to act.
campaign 1
settle
propose 1 x
run 150ms
";

pub struct Starter {
    pub name: &'static str,
    pub about: &'static str,
    pub title: &'static str,
    pub code: &'static str,
}

impl Starter {
    pub fn work(&self) -> Work {
        first_run(self.title, SavedCode { text: self.code.into(), running: Some(self.code.into()) })
    }
}

/// Code that has arrived in a file. It waits until the user agrees to run it.
pub fn work_of_file(code: &str) -> Work {
    first_run("Your node", SavedCode { text: code.replace("\r\n", "\n"), running: None })
}

fn first_run(title: &str, code: SavedCode) -> Work {
    let scenario = format!("title {title}\n{FIRST_RUN}");
    Work { code: Some(code), ..Work::of_scenario(&with_format_line(&scenario), Step::MAX) }
}
