//! The back end for a live document. Two pictures are compared here, and the document is only ever
//! written to, where they differ.

use std::rc::Rc;

use super::element::{attributes, tag};
use super::tree::{Form, Shape};

/// The few operations of the DOM that showing a picture takes.
pub trait Document {
    type Node;
    type Error;

    /// In the SVG namespace.
    fn create_element(&self, tag: &'static str) -> Result<Self::Node, Self::Error>;
    fn create_words(&self, words: &str) -> Self::Node;
    fn set_words(&self, node: &Self::Node, words: &str);
    /// `None` removes it.
    fn set_attribute(
        &self,
        element: &Self::Node,
        name: &'static str,
        value: Option<&str>,
    ) -> Result<(), Self::Error>;
    /// Adds `child`, or moves it if it is there. With no `next` it comes last.
    fn insert(
        &self,
        parent: &Self::Node,
        child: &Self::Node,
        next: Option<&Self::Node>,
    ) -> Result<(), Self::Error>;
    fn remove(&self, parent: &Self::Node, child: &Self::Node) -> Result<(), Self::Error>;
}

/// A picture, and the nodes that show it.
pub struct Mounted<D: Document> {
    picture: Rc<Shape>,
    nodes: Nodes<D>,
}

/// The node of a shape, and those of its children in the same order.
struct Nodes<D: Document> {
    own: D::Node,
    children: Vec<Nodes<D>>,
}

impl<D: Document> Mounted<D> {
    /// The caller puts [`Self::root`] in its place.
    pub fn new(document: &D, picture: Rc<Shape>) -> Result<Self, D::Error> {
        Ok(Self { nodes: create(document, &picture)?, picture })
    }

    pub fn root(&self) -> &D::Node {
        &self.nodes.own
    }

    /// Changes the nodes to show `picture`. After an error they are half changed, and of no more use.
    pub fn update(mut self, document: &D, picture: Rc<Shape>) -> Result<Self, D::Error> {
        patch(document, &mut self.nodes, &self.picture, &picture)?;
        Ok(Self { picture, ..self })
    }
}

fn create<D: Document>(document: &D, shape: &Shape) -> Result<Nodes<D>, D::Error> {
    let own = match (tag(&shape.form), &shape.form) {
        (_, Form::Words(words)) => document.create_words(words),
        (tag, _) => document.create_element(tag.unwrap_or_default())?,
    };
    for (name, value) in attributes(shape) {
        document.set_attribute(&own, name, Some(&value))?;
    }
    let mut children = Vec::with_capacity(shape.children.len());
    for child in &shape.children {
        let child = create(document, child)?;
        document.insert(&own, &child.own, None)?;
        children.push(child);
    }
    Ok(Nodes { own, children })
}

/// `old` and `new` have the same tag.
fn patch<D: Document>(
    document: &D,
    nodes: &mut Nodes<D>,
    old: &Shape,
    new: &Shape,
) -> Result<(), D::Error> {
    if old.form != new.form || old.class != new.class {
        patch_own(document, &nodes.own, old, new)?;
    }
    let (old, new) = (&old.children, &new.children);
    if old.len() != new.len() || !old.iter().zip(new).all(|(old, new)| is_same_thing(old, new)) {
        return rearrange(document, nodes, old, new);
    }
    for ((child, old), new) in nodes.children.iter_mut().zip(old).zip(new) {
        patch(document, child, old, new)?;
    }
    Ok(())
}

fn patch_own<D: Document>(
    document: &D,
    node: &D::Node,
    old: &Shape,
    new: &Shape,
) -> Result<(), D::Error> {
    if let Form::Words(words) = &new.form {
        document.set_words(node, words);
        return Ok(());
    }
    let (old, new) = (attributes(old), attributes(new));
    for (name, value) in new.iter().filter(|attribute| !old.contains(attribute)) {
        document.set_attribute(node, name, Some(value))?;
    }
    for (name, _) in old.iter().filter(|(name, _)| new.iter().all(|(kept, _)| kept != name)) {
        document.set_attribute(node, name, None)?;
    }
    Ok(())
}

/// For children that have come, gone or changed their order.
fn rearrange<D: Document>(
    document: &D,
    parent: &mut Nodes<D>,
    old: &[Shape],
    new: &[Shape],
) -> Result<(), D::Error> {
    let sources = sources(old, new);
    let stays = longest_rising_run(&sources);
    let mut spare: Vec<_> = parent.children.drain(..).map(Some).collect();
    // From the last to the first, so that the node to insert before is always in its place.
    for ((shape, source), stays) in new.iter().zip(sources).zip(stays).rev() {
        let child = match source.and_then(|index| Some((index, spare[index].take()?))) {
            Some((index, mut child)) => {
                patch(document, &mut child, &old[index], shape)?;
                child
            }
            None => create(document, shape)?,
        };
        if !stays {
            document.insert(
                &parent.own,
                &child.own,
                parent.children.last().map(|next| &next.own),
            )?;
        }
        parent.children.push(child);
    }
    parent.children.reverse();
    spare.into_iter().flatten().try_for_each(|gone| document.remove(&parent.own, &gone.own))
}

fn is_same_thing(old: &Shape, new: &Shape) -> bool {
    old.key == new.key && tag(&old.form) == tag(&new.form)
}

/// For each new shape, the index of the old one whose nodes it takes over: that with its key, or
/// else a leftover in the same role. After a long seek few keys remain, and changing an element
/// costs the browser far less than making one.
fn sources(old: &[Shape], new: &[Shape]) -> Vec<Option<usize>> {
    let is_alike =
        |old: &Shape, new: &Shape| old.key.role == new.key.role && tag(&old.form) == tag(&new.form);
    let (mut sources, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for fits in [is_same_thing as fn(&Shape, &Shape) -> bool, is_alike] {
        // Shapes mostly keep their order, so each search starts after the last match.
        let mut start = 0;
        for (shape, source) in new.iter().zip(&mut sources) {
            if source.is_none() {
                let mut indexes = (start..old.len()).chain(0..start);
                *source = indexes.find(|&index| !is_taken[index] && fits(&old[index], shape));
            }
            if let Some(index) = *source {
                (is_taken[index], start) = (true, index + 1);
            }
        }
    }
    sources
}

/// Marks as many of `sources` as are already in order. Only the others need to move.
fn longest_rising_run(sources: &[Option<usize>]) -> Vec<bool> {
    // For each length, the run of that length with the lowest end, as the index of that end.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = vec![None; sources.len()];
    for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.is_some()) {
        let length = ends.partition_point(|&end| sources[end] < *source);
        before[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut is_in_run = vec![false; sources.len()];
    for index in std::iter::successors(ends.last().copied(), |&index| before[index]) {
        is_in_run[index] = true;
    }
    is_in_run
}
