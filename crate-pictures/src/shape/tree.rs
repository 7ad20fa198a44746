//! What a picture is made of. Lengths are whole pixels; paint comes from the classes.

use stopsign_world::names::Names;
use stopsign_world::selection::Selection;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(crate) key: Key,
    /// CSS classes, divided by spaces.
    pub(crate) class: String,
    pub(crate) form: Form,
    /// From back to front.
    pub(crate) children: Vec<Shape>,
}

/// Tells a shape from its siblings. What stands for the same thing has the same key at every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// The node, cell, envelope or step that the shape belongs to.
    pub subject: Option<Selection>,
    /// Tells apart the shapes of one subject and role.
    pub number: u16,
    /// Such as `node` or `halo`. Empty for a part that is known only by its order.
    pub role: &'static str,
}

impl Key {
    /// For a part that comes and goes, and must not be taken for its neighbour.
    pub(crate) fn part(role: &'static str) -> Self {
        Self { subject: None, number: 0, role }
    }

    pub(crate) fn of(role: &'static str, subject: Selection) -> Self {
        Self { subject: Some(subject), number: 0, role }
    }

    pub(crate) fn numbered(self, number: u16) -> Self {
        Self { number, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Picture {
        width: i32,
        height: i32,
        /// The width and height in the units of its shapes.
        drawn: [i32; 2],
        description: String,
    },
    Group {
        pick: Option<Selection>,
    },
    Rect {
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        radius: i32,
    },
    Circle {
        x: i32,
        y: i32,
        radius: i32,
    },
    /// In SVG's path notation.
    Path(String),
    /// A line of type, with its baseline at `y`. Holds words and spans.
    Line {
        x: i32,
        y: i32,
        font_size: i32,
    },
    /// Holds the words that describe its parent.
    Tooltip,
    Words(String),
    /// The pattern that the style sheet calls `#hatch`.
    Hatch,
    /// Moves or scales its parent, from the moment that the picture is shown.
    Animation(Animation),
    // Only exports have the rest.
    /// A group with this transform.
    Posed(String),
    Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Animation {
    /// `translate` or `scale`.
    pub transform: &'static str,
    /// One for each of `times`, divided by semicolons.
    pub values: String,
    /// As shares of `millis`.
    pub times: &'static str,
    pub millis: u32,
    /// With none it runs evenly, on top of the parent's other animations.
    pub easing: Option<&'static str>,
}

impl Shape {
    pub fn key(&self) -> Key {
        self.key
    }

    pub fn children(&self) -> &[Shape] {
        &self.children
    }

    /// Puts names in its description and tooltips. Words that take room have them before they are laid out.
    pub(crate) fn named(mut self, names: &Names) -> Self {
        if !names.all().is_empty() {
            self.name_unseen_words(names, false);
        }
        self
    }

    fn name_unseen_words(&mut self, names: &Names, is_in_tooltip: bool) {
        match &mut self.form {
            Form::Picture { description, .. } => names.put_in_each([description]),
            Form::Words(words) if is_in_tooltip => names.put_in_each([words]),
            _ => {}
        }
        let is_tooltip = self.form == Form::Tooltip;
        self.children.iter_mut().for_each(|child| child.name_unseen_words(names, is_tooltip));
    }

    pub fn is_animated(&self) -> bool {
        matches!(self.form, Form::Animation(_)) || self.children.iter().any(Self::is_animated)
    }
}
