//! Keys, and the back end for a live document, on a document that is a tree in memory.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use stopsign_pictures::picture::{
    ClusterScene, Motion, Positions, SequenceFilter, SequenceScene, Size, SlotsLayout, SlotsScene,
    draw_cluster, draw_sequence, draw_slots, sequence_steps,
};
use stopsign_pictures::shape::{Document, Mounted, Shape};
use stopsign_scenario::history::History;
use stopsign_world::names::Names;
use stopsign_world::selection::Selection;
use stopsign_world::time::Step;

use crate::{ELECTED, TOUR, record};

const STORM: &str = "nodes 1 2 3 4 5\nseed 3\ncampaign 1\nsettle\npropose 1 \"<a> & b\"\nchaos 4s";
const SIZE: Size = Size { width: 900.0, height: 500.0 };

#[derive(Debug, Default, PartialEq)]
struct Element {
    tag: String,
    words: String,
    attributes: BTreeMap<String, String>,
    children: Vec<Node>,
}

type Node = Rc<RefCell<Element>>;

#[derive(Default)]
struct Memory {
    created: Cell<usize>,
    /// Every other operation.
    writes: Cell<usize>,
}

impl Memory {
    fn create(&self, element: Element) -> Node {
        self.created.update(|count| count + 1);
        Rc::new(RefCell::new(element))
    }

    fn write<T>(&self, node: &Node, change: impl FnOnce(&mut Element) -> T) -> T {
        self.writes.update(|count| count + 1);
        change(&mut node.borrow_mut())
    }
}

impl Document for Memory {
    type Node = Node;
    type Error = &'static str;

    fn create_element(&self, tag: &'static str) -> Result<Node, Self::Error> {
        Ok(self.create(Element { tag: tag.into(), ..Element::default() }))
    }

    fn create_words(&self, words: &str) -> Node {
        self.create(Element { words: words.into(), ..Element::default() })
    }

    fn set_words(&self, node: &Node, words: &str) {
        self.write(node, |node| node.words = words.into());
    }

    fn set_attribute(
        &self,
        element: &Node,
        name: &'static str,
        value: Option<&str>,
    ) -> Result<(), Self::Error> {
        self.write(element, |element| match value {
            Some(value) => element.attributes.insert(name.into(), value.into()),
            None => element.attributes.remove(name),
        });
        Ok(())
    }

    fn insert(&self, parent: &Node, child: &Node, next: Option<&Node>) -> Result<(), Self::Error> {
        self.write(parent, |Element { children, .. }| {
            children.retain(|other| !Rc::ptr_eq(other, child));
            let index = next.map_or(Ok(children.len()), |next| index_of(next, children))?;
            children.insert(index, child.clone());
            Ok(())
        })
    }

    fn remove(&self, parent: &Node, child: &Node) -> Result<(), Self::Error> {
        self.write(parent, |Element { children, .. }| {
            children.remove(index_of(child, children)?);
            Ok(())
        })
    }
}

fn index_of(child: &Node, children: &[Node]) -> Result<usize, &'static str> {
    children.iter().position(|other| Rc::ptr_eq(other, child)).ok_or("not a child")
}

/// What an XML parser makes of the other back end's text.
fn parsed(node: roxmltree::Node<'_, '_>) -> Node {
    let mut element = Element { tag: node.tag_name().name().into(), ..Element::default() };
    element.words = node.text().filter(|_| node.is_text()).unwrap_or_default().into();
    let attributes = node.attributes().map(|attribute| (attribute.name(), attribute.value()));
    let namespace = node.default_namespace().filter(|_| element.tag == "svg");
    for (name, value) in attributes.chain(namespace.map(|namespace| ("xmlns", namespace))) {
        element.attributes.insert(name.into(), value.into());
    }
    element.children = node.children().map(parsed).collect();
    if matches!(&*element.tag, "text" | "title") && element.children.is_empty() {
        element.children.push(Node::default());
    }
    Rc::new(RefCell::new(element))
}

fn picked(node: &Node, pick: &str) -> Option<Node> {
    let element = node.borrow();
    match element.attributes.get("data-pick").is_some_and(|own| own == pick) {
        true => Some(node.clone()),
        false => element.children.iter().find_map(|child| picked(child, pick)),
    }
}

/// The cluster, animated, then the slots and the sequence.
fn pictures(history: &History, step: Step, selection: Option<Selection>) -> [Rc<Shape>; 3] {
    let world = history.at(step).world;
    let motion = Motion { from: &Positions::default(), millis: 500 };
    let (cluster, _) =
        draw_cluster(&ClusterScene::of(&world, selection, false), SIZE, Some(motion));
    let first = SlotsScene::last_slot(&world).saturating_sub(8) + 1;
    let slots = SlotsScene::of(&world, first..=first + 9, selection);
    let rows = sequence_steps(history, &SequenceFilter::default());
    let end = rows.partition_point(|&row| row <= step);
    let sequence = SequenceScene::of(history, &world, &rows, end.saturating_sub(12)..end, &[]);
    [
        cluster,
        draw_slots(&slots, SlotsLayout::new(SIZE.width, &Names::default()), 300.0),
        draw_sequence(&sequence, SIZE),
    ]
    .map(Rc::new)
}

/// Steps forwards, backwards and by leaps, some with a selection.
fn wander(history: &History) -> impl Iterator<Item = [Rc<Shape>; 3]> {
    let leaps = (1..=25).map(|leap| leap * 7919 % history.steps());
    let steps = leaps.flat_map(|step| [step, step + 1, step + 2, step.saturating_sub(1)]);
    let selections = ["", "node-2", "", "", "slot-2", "", "slot-1-1"].into_iter().cycle();
    steps.zip(selections).map(|(step, pick)| pictures(history, step, pick.parse().ok()))
}

#[test]
fn a_patched_document_is_what_the_svg_text_parses_to() {
    for history in [TOUR, STORM, "mode rotating\nseed 2\nchaos 4s"].map(record) {
        let document = Memory::default();
        let mut all = pictures(&history, 0, None).map(|first| Mounted::new(&document, first).ok());
        for pictures in wander(&history) {
            for (mounted, picture) in all.iter_mut().zip(pictures) {
                let svg = picture.to_svg();
                let updated = mounted.take().unwrap().update(&document, picture).unwrap();
                let expected = parsed(roxmltree::Document::parse(&svg).unwrap().root_element());
                assert!(*updated.root() == expected, "{svg}");
                *mounted = Some(updated);
            }
        }
    }
}

#[test]
fn siblings_never_share_a_key() {
    fn check(shape: &Shape) {
        for (index, child) in shape.children().iter().enumerate() {
            let earlier = &shape.children()[..index];
            assert!(earlier.iter().all(|other| other.key() != child.key()), "{:?}", child.key());
            check(child);
        }
    }
    for history in [TOUR, STORM, "mode rotating\nseed 2\nchaos 4s"].map(record) {
        wander(&history).flatten().for_each(|picture| check(&picture));
    }
}

#[test]
fn an_envelope_a_node_a_cell_and_a_row_keep_their_elements() {
    let history = record(&format!("{ELECTED}propose 1 x\ndeliver accept to 3"));
    let held = history.end().network().envelopes().next().unwrap().id;
    let envelope = Selection::Envelope(held).to_string();
    let picks = [[&*envelope, "node-3"], ["slot-1-3", "slot-1"], ["step-6", &*envelope]];
    let [before, after] = [6, 7].map(|step| pictures(&history, step, None));
    for ((before, after), picks) in before.into_iter().zip(after).zip(picks) {
        let document = Memory::default();
        let mounted = Mounted::new(&document, before).unwrap();
        let elements = picks.map(|pick| picked(mounted.root(), pick).unwrap());
        let mounted = mounted.update(&document, after).unwrap();
        for (pick, element) in picks.into_iter().zip(elements) {
            assert!(Rc::ptr_eq(&picked(mounted.root(), pick).unwrap(), &element), "{pick}");
        }
    }
}

#[test]
fn only_what_differs_is_written() {
    let history = record(&format!("{ELECTED}propose 1 x"));
    let slots = |pick: &str| pictures(&history, history.steps(), pick.parse().ok())[1].clone();
    let document = Memory::default();
    let mounted = Mounted::new(&document, slots("slot-1-1")).unwrap();
    let document = Memory::default();
    let mounted = mounted.update(&document, slots("slot-1-1")).unwrap();
    assert_eq!((document.created.get(), document.writes.get()), (0, 0));
    // One cell loses a class, and another gains it.
    mounted.update(&document, slots("slot-1-2")).unwrap();
    assert_eq!((document.created.get(), document.writes.get()), (0, 2));
}

#[test]
fn a_leap_through_the_log_makes_no_new_elements() {
    let history = record(&crate::long_run(60));
    let slots = |first| {
        let scene = SlotsScene::of(history.end(), first..=first + 3, None);
        Rc::new(draw_slots(&scene, SlotsLayout::new(SIZE.width, &Names::default()), 300.0))
    };
    let mounted = Mounted::new(&Memory::default(), slots(1)).unwrap();
    let document = Memory::default();
    mounted.update(&document, slots(33)).unwrap();
    assert_eq!(document.created.get(), 0);
}
