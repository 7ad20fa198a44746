//! What a style sheet gives each shape, as presentation attributes. Many programs that open SVG
//! read no CSS.

use simplecss::{AttributeOperator, Element, PseudoClass, StyleSheet};

use super::element::tag;
use super::tree::Shape;

/// These say how a picture behaves in a page, and not how it looks.
const PAGE_ONLY: [&str; 4] = ["display", "pointer-events", "user-select", "-webkit-user-select"];

/// A shape with its surroundings, which selectors ask about.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub parent: Option<&'a Place<'a>>,
    pub siblings: &'a [Shape],
    pub index: usize,
}

impl<'a> Place<'a> {
    pub fn shape(self) -> &'a Shape {
        &self.siblings[self.index]
    }
}

impl Element for Place<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.parent.copied()
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let earlier = &self.siblings[..self.index];
        let index = earlier.iter().rposition(|shape| tag(&shape.form).is_some())?;
        Some(Self { index, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        tag(&self.shape().form) == Some(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        name == "class" && operator.matches(&self.shape().class)
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}

pub(super) struct Paint<'a> {
    /// What `currentColor` means for the shape and its children.
    pub colour: &'a str,
    pub attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> Paint<'a> {
    pub fn of(place: Place<'_>, sheet: &StyleSheet<'a>, inherited_colour: &'a str) -> Self {
        let mut paint = Self { colour: inherited_colour, attributes: Vec::new() };
        // The rules are in order of precedence, the strongest last.
        let rules = sheet.rules.iter().filter(|rule| rule.selector.matches(&place));
        for declaration in rules.flat_map(|rule| &rule.declarations) {
            match (declaration.name, declaration.value) {
                ("color", colour) => paint.colour = colour,
                ("white-space", "pre") => paint.set("xml:space", "preserve"),
                // Browsers ignore the case. In the usual one, CairoSVG garbles the letters.
                (name, "geometricPrecision") => paint.set(name, "geometricprecision"),
                (name, _) if PAGE_ONLY.contains(&name) => {}
                (name, value) => paint.set(name, value),
            }
        }
        for (_, value) in paint.attributes.iter_mut().filter(|(_, value)| *value == "currentColor")
        {
            *value = paint.colour;
        }
        paint
    }

    fn set(&mut self, name: &'a str, value: &'a str) {
        self.attributes.retain(|(earlier, _)| *earlier != name);
        self.attributes.push((name, value));
    }

    pub fn sets(&self, name: &str) -> bool {
        self.attributes.iter().any(|(own, _)| *own == name)
    }
}
