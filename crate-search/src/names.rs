//! Plain names for values, clients and held envelopes.

use std::collections::BTreeSet;
use std::rc::Rc;

use stopsign_scenario::{Scenario, Statement};
use stopsign_world::action::{Action, Intervention};
use stopsign_world::catalog::Request;

const VALUES: &[&str] = &["x", "y", "z", "u", "v", "w"];
const CLIENTS: &[&str] = &["ann", "bob", "cy", "dee", "eve", "fay"];
const ENVELOPES: &[&str] = &["late", "stale", "old"];
pub(crate) const KEY: &str = "k";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameKind {
    Value,
    Client,
    Envelope,
}

/// Hands out names that nothing has yet.
#[derive(Clone, Default)]
pub(crate) struct Names {
    taken: Rc<BTreeSet<Rc<str>>>,
    counts: [usize; 3],
}

impl Names {
    pub fn unused_in(scenario: &Scenario) -> Self {
        Self::default().also_avoiding(scenario.statements().filter_map(
            |statement| match statement {
                Statement::Act(action) => Some(action),
                _ => None,
            },
        ))
    }

    pub fn also_avoiding<'a>(mut self, actions: impl IntoIterator<Item = &'a Action>) -> Self {
        let taken = Rc::make_mut(&mut self.taken);
        for action in actions {
            visit(&mut action.clone(), |_, name| taken.extend([name.clone()]));
        }
        self
    }

    pub fn fresh(&mut self, kind: NameKind) -> Rc<str> {
        let stems = [VALUES, CLIENTS, ENVELOPES][kind as usize];
        loop {
            let count = self.counts[kind as usize];
            self.counts[kind as usize] += 1;
            let name: Rc<str> = match (stems[count % stems.len()], count / stems.len()) {
                (stem, 0) => stem.into(),
                (stem, lap) => format!("{stem}{}", lap + 1).into(),
            };
            if !self.taken.contains(&name) {
                return name;
            }
        }
    }

    /// Names everything afresh, in order of appearance. Names that were taken before stay.
    pub fn rename(mut self, actions: &mut [Action]) {
        let mut renamed: Vec<(NameKind, Rc<str>, Rc<str>)> = Vec::new();
        for action in actions {
            visit(action, |kind, name| {
                let mut earlier = renamed.iter();
                if let Some((.., new)) = earlier.find(|(of, old, _)| *of == kind && old == name) {
                    *name = new.clone();
                } else if !self.taken.contains(name) {
                    let new = self.fresh(kind);
                    renamed.push((kind, std::mem::replace(name, new.clone()), new));
                }
            });
        }
    }
}

fn visit(action: &mut Action, mut visit: impl FnMut(NameKind, &mut Rc<str>)) {
    match action {
        Action::Propose { value, .. } => visit(NameKind::Value, value),
        Action::Call { client, request, .. } => {
            visit(NameKind::Client, client);
            // `add` reads a number, so another name would mean something else.
            if let Request::Put(value) = request
                && value.parse::<i64>().is_err()
            {
                visit(NameKind::Value, value);
            }
        }
        Action::Intervene(Intervention::Hold { name: Some(name), .. }, _) => {
            visit(NameKind::Envelope, name)
        }
        Action::Deliver(selector) | Action::Intervene(_, selector) => {
            selector.pattern.name.iter_mut().for_each(|name| visit(NameKind::Envelope, name));
        }
        _ => {}
    }
}
