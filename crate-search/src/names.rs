//! Plain names for values, clients and held envelopes.

use std::collections::BTreeSet;
use std::rc::Rc;

use stopsign_world::action::{Action, Intervention};
use stopsign_world::catalog::Request;

const VALUES: &[&str] = &["x", "y", "z", "u", "v", "w"];
const CLIENTS: &[&str] = &["ann", "bob", "cy", "dee", "eve", "fay"];
const ENVELOPES: &[&str] = &["late", "stale", "old"];
pub(super) const KEY: &str = "k";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Value,
    Client,
    Envelope,
}

/// Hands out names that nothing has yet.
#[derive(Clone, Default)]
pub(super) struct Names {
    taken: Rc<BTreeSet<Rc<str>>>,
    counts: [usize; 3],
}

impl Names {
    pub fn also_avoiding<'a>(mut self, actions: impl IntoIterator<Item = &'a Action>) -> Self {
        let taken = Rc::make_mut(&mut self.taken);
        for action in actions {
            visit(&mut action.clone(), |_, name| taken.extend([name.clone()]));
        }
        self
    }

    pub fn fresh(&mut self, sort: Sort) -> Rc<str> {
        let stems = [VALUES, CLIENTS, ENVELOPES][sort as usize];
        loop {
            let count = self.counts[sort as usize];
            self.counts[sort as usize] += 1;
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
        let mut renamed: Vec<(Sort, Rc<str>, Rc<str>)> = Vec::new();
        for action in actions {
            visit(action, |sort, name| {
                if let Some((.., new)) = renamed.iter().find(|it| it.0 == sort && it.1 == *name) {
                    *name = new.clone();
                } else if !self.taken.contains(name) {
                    let new = self.fresh(sort);
                    renamed.push((sort, std::mem::replace(name, new.clone()), new));
                }
            });
        }
    }
}

fn visit(action: &mut Action, mut visit: impl FnMut(Sort, &mut Rc<str>)) {
    match action {
        Action::Propose { value, .. } => visit(Sort::Value, value),
        Action::Call { client, request, .. } => {
            visit(Sort::Client, client);
            // `add` reads a number, so another name would mean something else.
            if let Request::Put(value) = request
                && value.parse::<i64>().is_err()
            {
                visit(Sort::Value, value);
            }
        }
        Action::Intervene(Intervention::Hold { name: Some(name), .. }, _) => {
            visit(Sort::Envelope, name)
        }
        Action::Deliver(selector) | Action::Intervene(_, selector) => {
            selector.pattern.name.iter_mut().for_each(|name| visit(Sort::Envelope, name));
        }
        _ => {}
    }
}
