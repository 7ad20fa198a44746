//! A row of pictures as one tree, in which each shape stands once and knows when it is on show.

use std::ops::Range;

use super::tree::{Form, Key, Shape};

/// When one picture of a film is on show, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue {
    /// What moves sets off.
    pub at: u32,
    /// All else changes, since an effect must not come before its envelope.
    pub lands: u32,
    /// How long the motion takes.
    pub motion: u32,
    pub end: u32,
}

#[derive(Default)]
pub(crate) struct Film {
    pub(super) lanes: Vec<Lane>,
    pub(super) cues: Vec<Cue>,
    shapes: usize,
}

/// What stands under one key.
pub(super) struct Lane {
    key: Key,
    /// It has an animation in some picture.
    pub travels: bool,
    pub takes: Vec<Take>,
}

/// One look of a lane. Within it only the class and the children change.
pub(super) struct Take {
    /// With its children if it is text or the like. Those of a group are in `lanes`.
    pub shape: Shape,
    anchor: Option<Form>,
    /// The pictures that it is in, and its class there.
    pub runs: Vec<(Range<usize>, String)>,
    pub lanes: Vec<Lane>,
}

impl Film {
    pub fn add(&mut self, picture: Vec<Shape>, cue: Cue) {
        self.shapes += merge(&mut self.lanes, picture, self.cues.len());
        self.cues.push(cue);
    }

    pub fn shapes(&self) -> usize {
        self.shapes
    }

    pub fn cues(&self) -> &[Cue] {
        &self.cues
    }

    pub fn millis(&self) -> u32 {
        self.cues.last().map_or(0, |cue| cue.end)
    }

    /// When a shape changes to its look in `picture`.
    pub(super) fn change(&self, picture: usize, travels: bool) -> u32 {
        if travels { self.cues[picture].at } else { self.cues[picture].lands }
    }
}

impl Shape {
    /// Makes a plain group of each picture in it. One that grows then keeps its shapes, and none has
    /// a clock of its own, with which Chromium loses the picture on the second lap.
    pub(crate) fn unnest_pictures(&mut self) {
        if let Form::Picture { width, drawn: [across, _], .. } = self.form {
            self.form = Form::Posed(format!("scale({:.4})", width as f32 / across as f32));
        }
        self.children.iter_mut().for_each(Self::unnest_pictures);
    }
}

impl Take {
    pub fn class_in(&self, picture: usize) -> Option<&str> {
        let run = self.runs.iter().find(|(pictures, _)| pictures.contains(&picture));
        run.map(|(_, class)| &**class)
    }
}

fn is_animation(shape: &Shape) -> bool {
    matches!(shape.form, Form::Animation(_))
}

/// Returns how many shapes were new.
fn merge(lanes: &mut Vec<Lane>, shapes: Vec<Shape>, picture: usize) -> usize {
    let (mut next, mut added) = (0, 0);
    // An image has no tooltips, and the still beside the film lends it its hatching.
    for mut shape in
        shapes.into_iter().filter(|shape| !matches!(shape.form, Form::Tooltip | Form::Hatch))
    {
        // A shape that has changed its place in the order gets a second lane.
        let found = lanes[next..].iter().position(|lane| lane.key == shape.key);
        if found.is_none() {
            lanes.insert(next, Lane { key: shape.key, travels: false, takes: Vec::new() });
        }
        next += found.unwrap_or(0) + 1;
        let lane = &mut lanes[next - 1];
        lane.travels |= shape.children.iter().any(is_animation);

        let (anchor, children) = take_apart(&mut shape);
        let class = std::mem::take(&mut shape.class);
        let same = lane.takes.iter().position(|take| take.anchor == anchor && take.shape == shape);
        if same.is_none() {
            lane.takes.push(Take { shape, anchor, runs: Vec::new(), lanes: Vec::new() });
            added += 1;
        }
        let index = same.unwrap_or(lane.takes.len() - 1);
        let take = &mut lane.takes[index];
        match take.runs.last_mut() {
            Some((pictures, own)) if pictures.end == picture && *own == class => pictures.end += 1,
            _ => take.runs.push((picture..picture + 1, class)),
        }
        added += merge(&mut take.lanes, children, picture);
    }
    added
}

/// Takes out the children that can change one by one. A group whose first shape is elsewhere has
/// moved, and is cheaper to draw afresh, so that shape is its anchor.
fn take_apart(shape: &mut Shape) -> (Option<Form>, Vec<Shape>) {
    let anchor = match &mut shape.form {
        Form::Group { pick } => {
            *pick = None;
            let is_drawn = |child: &&Shape| !is_animation(child) && child.form != Form::Tooltip;
            shape.children.iter().find(is_drawn).map(|first| first.form.clone())
        }
        Form::Posed(_) => None,
        _ => {
            shape.children.retain(|child| child.form != Form::Tooltip);
            return (None, Vec::new());
        }
    };
    (anchor, std::mem::take(&mut shape.children))
}
