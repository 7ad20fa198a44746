//! Many trees of markup in few bytes, for `www/package/baked.js`. An element that has come before is
//! only named. The rest is sorted into columns of like values, which gzip packs a quarter smaller.

use std::collections::HashMap;

use serde::Serialize;

use crate::markup::Markup;

const TEXT: i32 = -1;
/// The element that came after the same sibling last time, or first in the same kind of parent.
const AS_LAST_TIME: i32 = -2;
/// Less the number of an element. They are numbered as they end.
const REPEAT: i32 = -3;

/// Each list is in the order of a walk through the trees, parents first.
#[derive(Default, Serialize)]
pub struct Packed {
    /// For each node one of the constants, or else the index of its kind and its count of children.
    nodes: Vec<i32>,
    texts: Vec<String>,
    kinds: Vec<Kind>,
}

/// The elements of one tag and class.
#[derive(Serialize)]
struct Kind {
    /// The tag, and then the names of the other attributes.
    head: String,
    class: Option<String>,
    /// For each of those, its values, with a tab after each.
    columns: Vec<String>,
}

pub fn pack(trees: &[Markup]) -> Packed {
    let mut packer = Packer::default();
    packer.add(trees, -1);
    packer.packed
}

#[derive(Default)]
struct Packer<'a> {
    packed: Packed,
    numbers: HashMap<&'a Markup, i32>,
    successors: HashMap<i32, i32>,
}

impl<'a> Packer<'a> {
    /// `previous` is negative for the first, and tells the kind of their parent.
    fn add(&mut self, siblings: &'a [Markup], mut previous: i32) {
        for tree in siblings {
            let Packed { nodes, texts, kinds } = &mut self.packed;
            let number = match (tree, self.numbers.get(tree)) {
                (Markup::Text(text), _) => {
                    nodes.push(TEXT);
                    texts.push(text.clone());
                    continue;
                }
                (_, Some(&number)) => {
                    let is_as_last_time = self.successors.get(&previous) == Some(&number);
                    nodes.push(if is_as_last_time { AS_LAST_TIME } else { REPEAT - number });
                    number
                }
                (Markup::Element { tag, attributes, children }, None) => {
                    let kind = file_under_kind(kinds, tag, attributes) as i32;
                    nodes.extend([kind, children.len() as i32]);
                    self.add(children, -2 - kind);
                    let number = self.numbers.len() as i32;
                    self.numbers.insert(tree, number);
                    number
                }
            };
            self.successors.insert(std::mem::replace(&mut previous, number), number);
        }
    }
}

/// Returns the index of the kind.
fn file_under_kind(kinds: &mut Vec<Kind>, tag: &str, attributes: &[(&str, String)]) -> usize {
    let (class, others): (Vec<_>, Vec<_>) =
        attributes.iter().partition(|(name, _)| *name == "class");
    let class = class.first().map(|(_, class)| class.clone());
    let head = others.iter().fold(tag.to_owned(), |head, (name, _)| head + " " + name);
    let known = kinds.iter().position(|kind| kind.head == head && kind.class == class);
    let index = known.unwrap_or_else(|| {
        kinds.push(Kind { head, class, columns: vec![String::new(); others.len()] });
        kinds.len() - 1
    });
    for (column, (_, value)) in kinds[index].columns.iter_mut().zip(others) {
        column.extend([&*value.replace('\t', " "), "\t"]);
    }
    index
}
